//! Resolves virtual calls to MPI's C++ bindings, such as `comm.Send(...)` on a reference.
//!
//! IR gives such a call a slot number but no class. The class comes from where the object was declared, built or
//! passed in, and is followed through variables, fields and results.

use rustc_hash::FxHashMap;

use crate::catalog::cxx_bindings::{self, VirtualMethod};
use crate::catalog::spelling::Spelling;
use crate::ir::{Body, Module, Opcode, Value, names};

/// Each round follows an object through one more variable, field or result that comes earlier in the module.
const MAX_ROUNDS: usize = 8;
/// The targets of the table of virtual methods have 64-bit pointers.
const SLOT_BYTES: i64 = 8;

pub enum Target {
    Certain(Spelling),
    /// The call has this routine's shape, but the object could be of any class.
    Possible(Spelling),
}

/// The class of each object of the bindings that a module handles.
pub struct Receivers<'a> {
    module: &'a Module<'a>,
    is_open_mpi: bool,
    classes: FxHashMap<Holder, &'static str>,
}

/// Something that holds the address of an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value { body: u32, value: Value },
    Local { body: u32, alloca: u32 },
    Field { structure: u32, offset: i64 },
    Global { symbol: u32, offset: i64 },
    Result { function: u32 },
}

impl<'a> Receivers<'a> {
    pub fn of(module: &'a Module<'a>) -> Self {
        let is_open_mpi = module.symbols.iter().any(|symbol| cxx_bindings::is_of_open_mpi(symbol.name));
        let mut receivers = Self { module, is_open_mpi, classes: FxHashMap::default() };
        (0..).zip(module.bodies).for_each(|(index, body)| receivers.learn_parameters(index, body));
        for _ in 0..MAX_ROUNDS {
            let known = receivers.classes.len();
            (0..).zip(module.bodies).for_each(|(index, body)| receivers.follow(index, body));
            if receivers.classes.len() == known {
                break;
            }
        }
        receivers
    }

    /// The routine that an indirect call reaches, if it is a virtual call that fits the bindings.
    pub fn target_of(&self, body_index: u32, call: u32) -> Option<Target> {
        let body = &self.module.bodies[body_index as usize];
        let (callee, arguments) = body.call(call);
        let entry = body.operand(body.defined_by(callee, Opcode::Load)?, 0);
        let (table, offset) = body.constant_offset(entry).unwrap_or((entry, 0));
        let receiver = body.operand(body.defined_by(table, Opcode::Load)?, 0);
        // A result that is returned in memory comes before `this`.
        let position = arguments.iter().take(2).position(|argument| argument.get() == receiver)?;

        let fits = |method: &&VirtualMethod| {
            (method.is_open_mpi, method.slot * SLOT_BYTES, method.arguments, method.receiver_size)
                == (self.is_open_mpi, offset, arguments.len(), body.instruction(call).receiver_size)
        };
        let candidates: Vec<_> = cxx_bindings::virtual_methods().iter().filter(fits).collect();
        let class = self.class_of(body_index, receiver);
        if let Some(method) = candidates.iter().find(|method| Some(method.class) == class) {
            return Some(Target::Certain(method.spelling));
        }
        let spelling = candidates.first()?.spelling;
        let is_unique = candidates.iter().all(|method| std::ptr::eq(method.spelling.routine, spelling.routine));
        let passes_object =
            arguments[position + 1..].iter().any(|argument| self.class_of(body_index, argument.get()).is_some());
        Some(if is_unique && (class.is_some() || passes_object) {
            Target::Certain(spelling)
        } else {
            Target::Possible(spelling)
        })
    }

    fn learn_parameters(&mut self, body_index: u32, body: &Body) {
        let function = self.module.symbol(body.symbol);
        if !cxx_bindings::is_mentioned_in(function.name) {
            return;
        }
        // Hidden arguments come first, so the lists are matched from the end. A structure passed by value can take
        // any number of arguments, and so ends the match.
        let types = names::parameter_types(function.name).unwrap_or_default();
        for (position, text) in (0..function.arity).rev().zip(types.iter().rev()) {
            match cxx_bindings::class_of_parameter(text) {
                Some(class) => self.learn(Holder::Value { body: body_index, value: Value::Argument(position) }, class),
                None if is_one_argument(text) => {}
                None => return,
            }
        }
    }

    fn follow(&mut self, body_index: u32, body: &Body) {
        for (index, instruction) in (0..).zip(body.instructions) {
            let first = body.operand(index, 0);
            let result = Holder::Value { body: body_index, value: Value::Instruction(index) };
            let (holder, class) = match (instruction.opcode, body.call(index).0) {
                (Opcode::Alloca | Opcode::Offset, _) => (Some(result), self.class_of_type(instruction.object_type)),
                (Opcode::Load, _) => (
                    Some(result),
                    holder_at(self.module, body_index, body, first).and_then(|place| self.held_in(place)),
                ),
                (Opcode::Store, address) => {
                    (holder_at(self.module, body_index, body, address), self.class_of(body_index, first))
                }
                (Opcode::Return, _) => {
                    (Some(Holder::Result { function: body.symbol }), self.class_of(body_index, first))
                }
                (Opcode::Call, Value::Symbol { symbol, .. }) => {
                    match cxx_bindings::class_of_constructor(self.module.symbol(symbol).name) {
                        Some(class) => (Some(Holder::Value { body: body_index, value: first }), Some(class)),
                        None => (Some(result), self.held_in(Holder::Result { function: symbol })),
                    }
                }
                _ => continue,
            };
            if let (Some(holder), Some(class)) = (holder, class) {
                self.learn(holder, class);
            }
        }
    }

    fn learn(&mut self, holder: Holder, class: &'static str) {
        self.classes.entry(holder).or_insert(class);
    }

    fn held_in(&self, holder: Holder) -> Option<&'static str> {
        self.classes.get(&holder).copied()
    }

    fn class_of(&self, body: u32, value: Value) -> Option<&'static str> {
        match value {
            Value::Symbol { symbol, .. } => self.class_of_type(self.module.symbol(symbol).object_type),
            _ => self.held_in(Holder::Value { body, value }),
        }
    }

    fn class_of_type(&self, named_type: u32) -> Option<&'static str> {
        cxx_bindings::class_of_type(self.module.type_name(named_type)?)
    }
}

fn holder_at(module: &Module, body_index: u32, body: &Body, address: Value) -> Option<Holder> {
    match address {
        Value::Symbol { symbol, offset } => Some(Holder::Global { symbol, offset }),
        Value::Instruction(index) => match (body.instruction(index), body.constant_offset(address)) {
            (alloca, _) if alloca.opcode == Opcode::Alloca => Some(Holder::Local { body: body_index, alloca: index }),
            (field, Some((_, offset))) => {
                module.type_name(field.base_type).map(|_| Holder::Field { structure: field.base_type, offset })
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether a parameter of this type is certain to be one argument in IR.
fn is_one_argument(source_text: &str) -> bool {
    const SCALARS: [&str; 9] = ["bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"];
    source_text.ends_with(['*', '&']) || source_text.split(' ').all(|word| SCALARS.contains(&word))
}
