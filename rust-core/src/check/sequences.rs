//! Which collectives the sides of a branch make, as far as the code alone tells.

use super::kinds;
use super::program::Program;
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, MpiSymbol};
use crate::ir::{NONE, Opcode};

const MAX_DEPTH: u32 = 6;
const MAX_LENGTH: usize = 64;

impl Program<'_> {
    /// Whether the code from `start` up to `end` may call this collective.
    pub fn may_call(&self, position: u32, start: u32, end: u32, routine: &str) -> bool {
        let (body, kinds) = (self.code.body(position), self.kinds_between(position, start, end));
        // Without a join, the other side may leave the function and call it later.
        if kinds & kinds::UNKNOWN != 0 || (end == NONE && kinds & kinds::EXITS == 0) {
            return true;
        }
        let blocks = self
            .blocks_between(position, &[start], end)
            .into_iter()
            .filter(|&block| self.kinds_of_block(position, block) & kinds::COLLECTIVE != 0);
        let calls = blocks
            .flat_map(|block| body.instructions_of(block))
            .filter(|&at| body.instructions[at].opcode == Opcode::Call);
        calls.map(|at| body.callee(at as u32).map(|callee| self.code.meaning(callee))).any(|callee| {
            match callee.map(|it| (it.identity, it.body)) {
                Some((MpiSymbol::Routine(spelling), _)) => spelling.routine.name == routine,
                Some((_, callee)) => callee.is_some_and(|callee| self.reaches_collective(callee, routine)),
                None => true,
            }
        })
    }

    fn reaches_collective(&self, body: u32, routine: &str) -> bool {
        let find = || {
            let reached = self.graph.reached_from([body]);
            let calls = self.calls.calls.iter().filter(|call| reached[call.body as usize]);
            calls
                .filter_map(|call| {
                    if let MpiSymbol::Routine(it) = call.callee { Some(it.routine.name.as_str()) } else { None }
                })
                .collect()
        };
        self.kinds_of_body(body) & kinds::COLLECTIVE != 0
            && self.learned.borrow_mut().collectives.entry(body).or_insert_with(find).contains(&routine)
    }

    /// The collectives from `start` up to `end`, if they are the same on every path and can only be the world's.
    pub fn sequence_between(&self, position: u32, start: u32, end: u32) -> Option<Vec<&'static str>> {
        use Procedure::{CartSub, CommCreate, CommSplit, CommSplitType};
        let has_groups =
            self.procedures.iter().any(|it| matches!(it, CartSub | CommCreate | CommSplit | CommSplitType));
        let mut sequence = Vec::new();
        (self.is_whole && !has_groups)
            .then(|| self.extend_sequence(&mut sequence, position, (start, end), MAX_DEPTH))??;
        Some(sequence)
    }

    fn extend_sequence(
        &self,
        sequence: &mut Vec<&'static str>,
        position: u32,
        (start, end): (u32, u32),
        depth: u32,
    ) -> Option<()> {
        const MATTERS: kinds::Kinds = kinds::COLLECTIVE | kinds::UNKNOWN | kinds::EXITS;
        let (body, shape) = (self.code.body(position), self.shape(position));
        let chain =
            std::iter::successors(Some(start), |&block| Some(shape.joins[block as usize]).filter(|&it| it != NONE));
        let always: Vec<_> = chain.take_while(|&block| block != end).collect();
        let is_conditional = |&block: &u32| match shape.loops.is_header(block) {
            true => self.kinds_of_loop(position, block) & MATTERS != 0,
            false => self.kinds_of_block(position, block) & MATTERS != 0 && !always.contains(&block),
        };
        if self.blocks_between(position, &[start], end).iter().any(is_conditional) {
            return None;
        }
        let instructions = always.iter().flat_map(|&block| body.instructions_of(block)).map(|at| at as u32);
        for at in instructions.filter(|&at| {
            body.instruction(at).opcode == Opcode::Call && self.kinds_of_call(position, at) & MATTERS != 0
        }) {
            let callee = self.code.meaning(body.callee(at).filter(|_| sequence.len() < MAX_LENGTH)?);
            match (callee.identity, callee.body) {
                (MpiSymbol::Routine(it), _) if it.routine.has_class(Class::Collective) => {
                    sequence.push(&it.routine.name)
                }
                (_, callee) => self.extend_sequence(sequence, callee?, (0, NONE), depth.checked_sub(1)?)?,
            }
        }
        Some(())
    }
}
