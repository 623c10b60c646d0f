//! The flat copy of a module that all else reads.

#[cfg(test)]
pub(crate) mod builder;
mod dominators;
mod kinds;
mod loops;
pub mod names;
mod records;
mod values;

use std::ops::Range;

pub use kinds::{Family, Kind, Kinds, NamedCall};
pub use loops::Loops;
pub use records::*;
pub use values::{integer_at, integer_in};

/// An index that refers to nothing.
pub const NONE: u32 = u32::MAX;

/// An operand, in a form that can be matched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Instruction(u32),
    Argument(u32),
    Symbol { symbol: u32, offset: i64 },
    Integer(i64),
    Other,
}

impl Operand {
    pub fn get(self) -> Value {
        match self.kind {
            OperandKind::Instruction => Value::Instruction(self.index),
            OperandKind::Argument => Value::Argument(self.index),
            OperandKind::Symbol => Value::Symbol { symbol: self.index, offset: self.value },
            OperandKind::Integer => Value::Integer(self.value),
            _ => Value::Other,
        }
    }
}

impl<'a> Module<'a> {
    pub fn symbol(&self, index: u32) -> &'a Symbol<'a> {
        &self.symbols[index as usize]
    }

    pub fn type_name(&self, index: u32) -> Option<&'a [u8]> {
        self.types.get(index as usize).map(|named| named.name)
    }

    /// A location, and then those of the calls that it was inlined into.
    pub fn inlining_chain(&self, location: u32) -> impl Iterator<Item = &'a Location<'a>> {
        let locations = self.locations;
        std::iter::successors(locations.get(location as usize), |inner| locations.get(inner.inlined_at as usize))
    }
}

impl<'a> Body<'a> {
    pub fn instruction(&self, index: u32) -> &'a Instruction {
        &self.instructions[index as usize]
    }

    /// The positions of all instructions with this opcode.
    pub fn find(&self, opcode: Opcode) -> impl Iterator<Item = u32> + use<'a> {
        (0..)
            .zip(self.instructions)
            .filter(move |(_, instruction)| instruction.opcode == opcode)
            .map(|(index, _)| index)
    }

    pub fn operands_of(&self, instruction: u32) -> &'a [Operand] {
        &self.operands[owned_range(self.instructions, instruction, self.operands.len(), |it| it.first_operand)]
    }

    pub fn operand(&self, instruction: u32, position: usize) -> Value {
        self.operands_of(instruction).get(position).map_or(Value::Other, |operand| operand.get())
    }

    /// The callee and the arguments of a call.
    pub fn call(&self, instruction: u32) -> (Value, &'a [Operand]) {
        self.operands_of(instruction).split_last().map_or((Value::Other, &[]), |(callee, rest)| (callee.get(), rest))
    }

    /// The instruction that gives `value`, if it has this opcode.
    pub fn defined_by(&self, value: Value, opcode: Opcode) -> Option<u32> {
        match value {
            Value::Instruction(index) if self.instruction(index).opcode == opcode => Some(index),
            _ => None,
        }
    }

    pub fn successors_of(&self, block: u32) -> &'a [u32] {
        &self.successors[owned_range(self.blocks, block, self.successors.len(), |it| it.first_successor)]
    }

    pub fn instructions_of(&self, block: u32) -> Range<usize> {
        owned_range(self.blocks, block, self.instructions.len(), |it| it.first_instruction)
    }

    pub fn block_of(&self, instruction: u32) -> u32 {
        self.blocks.partition_point(|block| block.first_instruction <= instruction) as u32 - 1
    }
}

fn owned_range<T>(owners: &[T], index: u32, end: usize, first: impl Fn(&T) -> u32) -> Range<usize> {
    let index = index as usize;
    first(&owners[index]) as usize..owners.get(index + 1).map_or(end, |next| first(next) as usize)
}
