//! Finds the constant behind a call's argument, which unoptimised code and Fortran keep in memory.

use super::{Body, Module, Opcode, Symbol, Value};

/// Real code copies a constant through a variable or two.
const MAX_COPIES: u32 = 4;

/// Gives the value of a constant that another module defines.
pub type KnownConstant = fn(&Symbol) -> Option<i64>;

/// The integer that `value` is in the call `reader`, if it is the same on every path.
pub fn integer_in(module: &Module, body: &Body, reader: u32, value: Value, known: KnownConstant) -> Option<i64> {
    Search { module, body, reader, known }.value(value, MAX_COPIES)
}

/// The integer that `address` points to in the call `reader`, which must not write it.
pub fn integer_at(module: &Module, body: &Body, reader: u32, address: Value, known: KnownConstant) -> Option<i64> {
    Search { module, body, reader, known }.content(address, MAX_COPIES)
}

struct Search<'a> {
    module: &'a Module<'a>,
    body: &'a Body<'a>,
    reader: u32,
    known: KnownConstant,
}

impl Search<'_> {
    fn value(&self, value: Value, copies: u32) -> Option<i64> {
        match value {
            Value::Integer(integer) => Some(integer),
            _ => self.content(self.body.operand(self.body.defined_by(value, Opcode::Load)?, 0), copies.checked_sub(1)?),
        }
    }

    fn content(&self, address: Value, copies: u32) -> Option<i64> {
        if let Value::Symbol { symbol, offset: 0 } = address {
            let symbol = self.module.symbol(symbol);
            return symbol.has_value.then_some(symbol.value).or_else(|| (self.known)(symbol));
        }
        self.body.defined_by(address, Opcode::Alloca)?;
        let mut stored = None;
        for user in 0..self.body.instructions.len() as u32 {
            let uses = self.body.operands_of(user).iter().filter(|operand| operand.get() == address).count();
            match self.body.instruction(user).opcode {
                _ if uses == 0 || (user == self.reader && uses == 1) => {}
                Opcode::Load | Opcode::Marker => {}
                Opcode::Store if stored.is_none() && self.body.operand(user, 0) != address => {
                    stored = Some(self.body.operand(user, 0));
                }
                // A second store, or the address escapes.
                _ => return None,
            }
        }
        self.value(stored?, copies)
    }
}
