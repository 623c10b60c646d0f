//! Finds the calls to MPI in the user's code.

use rustc_hash::FxHashMap;

use super::code::Code;
use super::virtual_calls::{Receivers, Target};
use crate::catalog::MpiSymbol;
use crate::catalog::spelling::Binding;
use crate::ir::{Opcode, Value};

pub struct MpiCalls {
    /// In the order of the module.
    pub calls: Vec<MpiCall>,
    /// Virtual calls that have the shape of a call to the C++ bindings, on an object whose class is not known.
    pub undecided: Vec<MpiCall>,
    /// The MPI functions that are used other than by calling them.
    pub address_taken: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct MpiCall {
    pub body: u32,
    pub instruction: u32,
    /// `None` for a virtual call.
    pub symbol: Option<u32>,
    /// A routine, or an unclassified function.
    pub callee: MpiSymbol,
}

impl MpiCalls {
    /// If the code uses the C++ bindings, the module must have all its bodies.
    pub fn of(code: &Code) -> Self {
        let module = code.module;
        let receivers = code.uses_cxx_bindings().then(|| Receivers::of(module));
        let mut found =
            Self { calls: Vec::new(), undecided: Vec::new(), address_taken: module.symbols_in_initializers.to_vec() };

        for (body_index, body) in code.bodies() {
            for instruction in 0..body.instructions.len() as u32 {
                let mut operands = body.operands_of(instruction);
                if body.instruction(instruction).opcode == Opcode::Call {
                    let call = |symbol, callee| MpiCall { body: body_index, instruction, symbol, callee };
                    let callee;
                    (callee, operands) = body.call(instruction);
                    if let Value::Symbol { symbol, offset: 0 } = callee {
                        let identity = code.meaning(symbol).identity;
                        let is_mpi = matches!(identity, MpiSymbol::Routine(_) | MpiSymbol::Unclassified);
                        found.calls.extend(is_mpi.then(|| call(Some(symbol), identity)));
                    } else {
                        match receivers.as_ref().and_then(|receivers| receivers.target_of(body_index, instruction)) {
                            Some(Target::Certain(spelling)) => {
                                found.calls.push(call(None, MpiSymbol::Routine(spelling)))
                            }
                            Some(Target::Possible(spelling)) => {
                                found.undecided.push(call(None, MpiSymbol::Routine(spelling)))
                            }
                            None => {}
                        }
                    }
                }
                found.address_taken.extend(operands.iter().filter_map(|operand| match operand.get() {
                    Value::Symbol { symbol, .. } => Some(symbol),
                    _ => None,
                }));
            }
        }
        // The bindings' virtual tables hold all their methods, which says nothing about the program.
        found.address_taken.retain(|&symbol| match code.meaning(symbol).identity {
            MpiSymbol::Routine(spelling) => spelling.binding != Binding::Cxx,
            identity => matches!(identity, MpiSymbol::Unclassified),
        });
        found.address_taken.sort_unstable();
        found.address_taken.dedup();
        found
    }
}

/// Keeps one of the copies of a call that several files hold: a header's static function, or a file compiled twice.
pub fn drop_copies(code: &Code, calls: &mut Vec<MpiCall>) {
    let mut owners = FxHashMap::default();
    calls.retain(|call| {
        let mut chain = code.module.inlining_chain(code.body(call.body).instruction(call.instruction).location);
        chain.next().is_none_or(|at| {
            let callee = call.symbol.map(|symbol| code.module.symbol(symbol).name);
            let key = (code.symbol_of(call.body), code.module.scope(at).file, at.line, at.column, callee);
            *owners.entry(key).or_insert(call.body) == call.body
        })
    });
}
