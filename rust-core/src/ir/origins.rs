//! Finds where a call's argument comes from, through the variables that unoptimised code and Fortran keep it in.

use rustc_hash::FxHashMap;

use super::{Body, Module, NONE, Opcode, Operand, OperandKind, Value};

/// Real code copies a value through a variable or two.
const MAX_STEPS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Integer(i64),
    Address {
        symbol: u32,
        offset: i64,
    },
    /// The value of a variable that another module defines or that can change.
    Content {
        symbol: u32,
    },
    Parameter(u32),
    /// What a parameter points to.
    Pointee(u32),
    Unknown,
}

pub struct Origins<'a> {
    module: &'a Module<'a>,
    body: &'a Body<'a>,
    variables: FxHashMap<u32, Variable>,
}

#[derive(Default)]
struct Variable {
    stored: Vec<Value>,
    /// The addresses that it is copied from.
    copied: Vec<Value>,
    /// The other instructions that may write it.
    writers: Vec<u32>,
}

/// What a call does with an address that it is given.
pub enum Use {
    Reads,
    /// It copies there from its second argument.
    Fills,
    MayWrite,
}

impl<'a> Origins<'a> {
    /// `use_of` is given a callee's symbol and an argument's position.
    pub fn of(module: &'a Module<'a>, body: &'a Body<'a>, use_of: impl Fn(u32, usize) -> Use) -> Self {
        let mut variables = FxHashMap::<u32, Variable>::default();
        for (user, instruction) in (0..).zip(body.instructions) {
            for (position, operand) in body.operands_of(user).iter().enumerate() {
                let Some(alloca) = body.defined_by(without_zero_offset(body, operand.get()), Opcode::Alloca) else {
                    continue;
                };
                let variable = variables.entry(alloca).or_default();
                match (instruction.opcode, body.callee(user).map(|callee| use_of(callee, position))) {
                    (Opcode::Load | Opcode::Marker | Opcode::LifetimeStart | Opcode::LifetimeEnd, _) => {}
                    (Opcode::Offset, _) if without_zero_offset(body, Value::Instruction(user)) == operand.get() => {}
                    (Opcode::Store, _) if position == 1 => variable.stored.push(body.operand(user, 0)),
                    (_, Some(Use::Reads)) => {}
                    (_, Some(Use::Fills)) => variable.copied.push(body.operand(user, 1)),
                    _ => variable.writers.push(user),
                }
            }
        }
        Self { module, body, variables }
    }

    /// All that a value can be.
    pub fn of_value(&self, value: Value) -> Vec<Origin> {
        let mut search = Search { origins: self, reader: NONE, steps: MAX_STEPS, found: Vec::new() };
        search.value(value, false);
        search.found
    }

    /// All that an address can point to when the call `reader` starts.
    pub fn at_address(&self, address: Value, reader: u32) -> Vec<Origin> {
        let mut search = Search { origins: self, reader, steps: MAX_STEPS, found: Vec::new() };
        search.content(address, false);
        search.found
    }
}

fn without_zero_offset(body: &Body, address: Value) -> Value {
    body.constant_offset(address).filter(|(_, bytes)| *bytes == 0).map_or(address, |(base, _)| base)
}

struct Search<'a> {
    origins: &'a Origins<'a>,
    reader: u32,
    steps: u32,
    found: Vec<Origin>,
}

impl Search<'_> {
    /// With `is_address`, what is wanted is the value that this one points to.
    fn value(&mut self, value: Value, is_address: bool) {
        let body = self.origins.body;
        self.steps = self.steps.saturating_sub(1);
        let index = match value {
            _ if self.steps == 0 => return self.add(Origin::Unknown),
            Value::Argument(position) if is_address => return self.add(Origin::Pointee(position)),
            Value::Argument(position) => return self.add(Origin::Parameter(position)),
            Value::Instruction(index) => index,
            _ if is_address => return self.add(Origin::Unknown),
            Value::Integer(integer) => return self.add(Origin::Integer(integer)),
            Value::Symbol { symbol, offset } => return self.add(Origin::Address { symbol, offset }),
            Value::Other => return self.add(Origin::Unknown),
        };
        let operands = body.operands_of(index).iter().map(|operand| operand.get());
        match body.instruction(index).opcode {
            Opcode::Load => self.content(body.operand(index, 0), is_address),
            Opcode::Copy | Opcode::SignExtend | Opcode::Truncate => self.value(body.operand(index, 0), is_address),
            Opcode::Select => operands.skip(1).for_each(|choice| self.value(choice, is_address)),
            Opcode::Phi => operands.step_by(2).for_each(|choice| self.value(choice, is_address)),
            _ => self.add(Origin::Unknown),
        }
    }

    fn content(&mut self, address: Value, is_address: bool) {
        let Origins { module, body, variables } = self.origins;
        self.steps = self.steps.saturating_sub(1);
        match without_zero_offset(body, address) {
            _ if self.steps == 0 => self.add(Origin::Unknown),
            Value::Symbol { symbol, offset } if !is_address => {
                let facts = module.symbol(symbol);
                self.add(match module.scalar_at(facts.initial, offset).filter(|_| facts.is_constant) {
                    Some(Operand { kind: OperandKind::Integer, value, .. }) => Origin::Integer(value),
                    Some(Operand { kind: OperandKind::Symbol, index, value }) => {
                        Origin::Address { symbol: index, offset: value }
                    }
                    _ => Origin::Content { symbol },
                });
            }
            Value::Instruction(index) if body.instruction(index).opcode == Opcode::Alloca => {
                let Variable { stored, copied, writers } = &variables[&index];
                if writers.iter().any(|&writer| writer != self.reader) || stored.len() + copied.len() == 0 {
                    return self.add(Origin::Unknown);
                }
                stored.iter().for_each(|&value| self.value(value, is_address));
                copied.iter().for_each(|&source| self.content(source, is_address));
            }
            other if !is_address => self.value(other, true),
            _ => self.add(Origin::Unknown),
        }
    }

    fn add(&mut self, origin: Origin) {
        if !self.found.contains(&origin) {
            self.found.push(origin);
        }
    }
}
