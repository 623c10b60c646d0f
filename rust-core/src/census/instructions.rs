//! The instruction census of one function.

use super::counters::{Counter, InstructionCounts};
use crate::catalog::gpu::{self, Operation, Space, Target};
use crate::ir::{Body, Family, Kinds, Loops};

impl InstructionCounts {
    pub fn of(function: &Kinds) -> Self {
        let (mut counts, target) = (Self::default(), Target::of(function.target));
        counts[Counter::Functions] = 1;
        counts[Counter::Kernels] = function.is_kernel.into();
        counts[Counter::AddressTakenFunctions] = function.is_address_taken.into();
        counts[Counter::FunctionsWithDebugInfo] = function.has_debug_info.into();
        counts[Counter::All] = function.instructions.len() as u32;
        counts[Counter::Blocks] = function.blocks.len() as u32;
        counts.count_instructions(function, target);
        counts.count_loops(function);
        if target != Target::Cpu {
            counts.count_gpu_calls(function, target);
        }
        counts
    }

    fn count_instructions(&mut self, function: &Kinds, target: Target) {
        // Tallying the records' own numbers first keeps branches out of the loop.
        let (mut families, mut used_elsewhere, mut generic) = ([0; 16], 0, 0);
        let generic_space = if target == Target::Spir { 4 } else { 0 };
        let mut accesses = [[0; 2]; 16];
        for kind in function.instructions {
            self.opcodes[usize::from(kind.opcode)] += 1;
            used_elsewhere += u32::from(kind.is_used_in_other_block);
            generic += u32::from(kind.gives_pointer & (kind.result_space == generic_space));
            let family = usize::from(kind.family.repr) % families.len();
            families[family] += 1;
            if kind.space == 0 && !kind.is_atomic {
                accesses[family][usize::from(kind.is_to_stack)] += 1;
            } else {
                self.count_access(kind.family, target.space(kind.space), kind.is_to_stack, 1);
                self.count_in_space(Counter::Atomics, target.space(kind.space), kind.is_atomic.into());
            }
        }
        for family in [Family::Load, Family::Store, Family::MemoryIntrinsic] {
            let [elsewhere, to_stack] = accesses[usize::from(family.repr)];
            self.count_access(family, target.space(0), false, elsewhere);
            self.count_access(family, target.space(0), true, to_stack);
        }

        self[Counter::UsedInOtherBlocks] = used_elsewhere;
        self[Counter::NotUsedInOtherBlocks] = self[Counter::All] - used_elsewhere;
        self[Counter::GenericPointers] = generic;
        let shares: [(Family, &[Counter]); 11] = [
            (Family::Fence, &[Counter::Fences]),
            (Family::AddressSpaceCast, &[Counter::AddressSpaceCasts]),
            (Family::ScalarAlloca, &[Counter::Allocas, Counter::ScalarAllocas]),
            (Family::AggregateAlloca, &[Counter::Allocas, Counter::AggregateAllocas]),
            (Family::DefinedCall, &[Counter::Calls, Counter::DefinedCalls]),
            (Family::ExternalCall, &[Counter::Calls, Counter::ExternalCalls]),
            (Family::IndirectCall, &[Counter::Calls, Counter::IndirectCalls]),
            (Family::Intrinsic, &[Counter::Calls, Counter::IntrinsicCalls]),
            (Family::MemoryIntrinsic, &[Counter::Calls, Counter::IntrinsicCalls]),
            (Family::Assembly, &[Counter::Calls, Counter::AssemblyCalls]),
            (
                Family::AssemblyWithPointers,
                &[Counter::Calls, Counter::AssemblyCalls, Counter::AssemblyCallsWithPointers],
            ),
        ];
        for (family, counters) in shares {
            counters.iter().for_each(|&counter| self[counter] += families[usize::from(family.repr)]);
        }
    }

    fn count_access(&mut self, family: Family, space: Space, is_to_stack: bool, count: u32) {
        match family {
            Family::Load => self.count_in_space(Counter::Loads, space, count),
            Family::MemoryIntrinsic => self.count_in_space(Counter::MemoryIntrinsics, space, count),
            Family::Store => {
                self.count_in_space(Counter::Stores, space, count);
                self[Counter::StoresOutsidePrivate] += if space == Space::Private || is_to_stack { 0 } else { count };
            }
            _ => {}
        }
    }

    fn count_in_space(&mut self, total: Counter, space: Space, count: u32) {
        self[total] += count;
        self[Counter { repr: total.repr + 1 + space as u8 }] += count;
    }

    fn count_loops(&mut self, function: &Kinds) {
        let Kinds { blocks, successors, .. } = *function;
        let loops = Loops::of(&Body { symbol: 0, blocks, successors, instructions: &[], operands: &[] });
        if loops.headers.is_empty() {
            return;
        }
        let size = |block: u32| {
            let end = blocks.get(block as usize + 1).map(|next| next.first_instruction);
            end.unwrap_or(function.instructions.len() as u32) - blocks[block as usize].first_instruction
        };
        self[Counter::InLoops] = (0..blocks.len() as u32).filter(|&block| loops.depth_of(block) > 0).map(size).sum();
        for &header in &loops.headers {
            let depth = loops.depth_of(header);
            self[Counter::Loops] += 1;
            self[Counter::OuterLoops] += u32::from(depth == 1);
            self[Counter::MaxLoopDepth] = self[Counter::MaxLoopDepth].max(depth);
            self[Counter::InLoopHeaders] += if depth <= 2 { size(header) } else { 0 };
        }
    }

    fn count_gpu_calls(&mut self, function: &Kinds, target: Target) {
        for call in function.calls {
            match Operation::of(call.name) {
                Operation::Fence => self[Counter::Fences] += 1,
                Operation::Barrier => self[Counter::Barriers] += 1,
                Operation::CrossLane => self[Counter::CrossLaneOperations] += 1,
                Operation::Image => self[Counter::ImageAccesses] += 1,
                Operation::Atomic => self.count_in_space(Counter::Atomics, target.space(call.space), 1),
                Operation::None | Operation::ThreadId => {}
            }
            self.is_duplicate |= gpu::kernel_of_twin(call.name) == Some(function.symbol);
        }
        // The twin stands for the kernel until the optimiser has inlined it there.
        if gpu::kernel_of_twin(function.symbol).is_some() {
            self[Counter::Kernels] = 1;
            self.is_duplicate = !function.is_used;
        }
    }
}
