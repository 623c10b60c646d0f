//! The flat copy of a module that all else reads.

#[cfg(test)]
pub(crate) mod builder;
mod dominators;
mod kinds;
mod loops;
pub mod names;
mod origins;
mod records;
pub mod wire;

use std::ops::{Deref, Range};

pub use dominators::Dominators;
pub use kinds::{Family, Kind, Kinds, NamedCall};
pub use loops::Loops;
pub use origins::{Origin, Origins, Use};
pub use records::*;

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

    pub fn layout(&self, index: u32) -> Option<&'a Layout> {
        self.types.get(index as usize).map(|it| &it.layout)
    }

    /// The name of a structure, or of the structures in an array.
    pub fn type_name(&self, index: u32) -> Option<&'a [u8]> {
        let found = self.types.get(index as usize)?;
        match found.layout.kind {
            TypeKind::Array => self.type_name(found.layout.element),
            _ => Some(found.name).filter(|name| !name.is_empty()),
        }
    }

    pub fn pieces_of(&self, aggregate: Operand) -> &'a [Piece] {
        &self.pieces[aggregate.index as usize..][..aggregate.value as usize]
    }

    /// The scalar at an offset in a constant.
    pub fn scalar_at(&self, constant: Operand, offset: i64) -> Option<Operand> {
        if constant.kind != OperandKind::Aggregate {
            return (offset == 0).then_some(constant);
        }
        let piece = self.pieces_of(constant).iter().find(|piece| i64::from(piece.offset) == offset);
        Some(piece.map_or(Operand { kind: OperandKind::Integer, index: 0, value: 0 }, |piece| piece.value))
    }

    pub fn scope(&self, location: &Location) -> &'a Scope<'a> {
        &self.scopes[location.scope as usize]
    }

    /// A location, and then those of the calls that it was inlined into.
    pub fn inlining_chain(&self, location: u32) -> impl Iterator<Item = &'a Location> + use<'a> {
        let locations = self.locations;
        std::iter::successors(locations.get(location as usize), |inner| locations.get(inner.inlined_at as usize))
    }

    /// The position of each symbol's body, or [`NONE`]. An alias has that of what it stands for.
    pub fn body_by_symbol(&self) -> Vec<u32> {
        let mut positions = vec![NONE; self.symbols.len()];
        (0..).zip(self.bodies).for_each(|(position, body)| positions[body.symbol as usize] = position);
        for (index, alias) in self.symbols.iter().enumerate().filter(|(_, symbol)| symbol.aliasee != NONE) {
            positions[index] = positions[alias.aliasee as usize];
        }
        positions
    }
}

impl Deref for Symbol<'_> {
    type Target = SymbolFacts;

    fn deref(&self) -> &SymbolFacts {
        &self.facts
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

    /// The symbol that an instruction calls directly.
    pub fn callee(&self, instruction: u32) -> Option<u32> {
        match (self.instruction(instruction).opcode, self.call(instruction).0) {
            (Opcode::Call, Value::Symbol { symbol, offset: 0 }) => Some(symbol),
            _ => None,
        }
    }

    /// The address and the bytes added, if `value` is an `Offset` by a constant.
    pub fn constant_offset(&self, value: Value) -> Option<(Value, i64)> {
        match self.operands_of(self.defined_by(value, Opcode::Offset)?) {
            [base, bytes] if bytes.kind == OperandKind::Integer => Some((base.get(), bytes.value)),
            _ => None,
        }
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

    /// Leaves out where a call goes if it throws.
    pub fn normal_successors_of(&self, block: u32) -> &'a [u32] {
        let all = self.successors_of(block);
        if self.instruction(self.terminator_of(block)).opcode == Opcode::Call { &all[..all.len().min(1)] } else { all }
    }

    pub fn terminator_of(&self, block: u32) -> u32 {
        self.instructions_of(block).end as u32 - 1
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
