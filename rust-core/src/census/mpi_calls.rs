//! Finds the calls to MPI in the user's code.

use super::virtual_calls::{Receivers, Target};
use crate::catalog::spelling::Binding;
use crate::catalog::{Catalog, MpiSymbol};
use crate::ir::{Module, Opcode, Value};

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
    /// `uses_cxx_bindings` says whether to look into virtual calls, for which the module must have all its bodies.
    pub fn of(module: &Module, catalog: &Catalog, uses_cxx_bindings: bool) -> Self {
        let identities: Vec<_> =
            (0..module.symbols.len() as u32).map(|index| catalog.identify(module.symbols, index)).collect();
        let receivers = uses_cxx_bindings.then(|| Receivers::of(module));
        let mut found =
            Self { calls: Vec::new(), undecided: Vec::new(), address_taken: module.symbols_in_initializers.to_vec() };

        for (body_index, body) in
            (0..).zip(module.bodies).filter(|(_, body)| !identities[body.symbol as usize].is_library_code())
        {
            for instruction in 0..body.instructions.len() as u32 {
                let mut operands = body.operands_of(instruction);
                if body.instruction(instruction).opcode == Opcode::Call {
                    let call = |symbol, callee| MpiCall { body: body_index, instruction, symbol, callee };
                    let callee;
                    (callee, operands) = body.call(instruction);
                    if let Value::Symbol { symbol, offset: 0 } = callee {
                        let identity = identities[symbol as usize];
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
        found.address_taken.retain(|&symbol| match identities[symbol as usize] {
            MpiSymbol::Routine(spelling) => spelling.binding != Binding::Cxx,
            identity => matches!(identity, MpiSymbol::Unclassified),
        });
        found.address_taken.sort_unstable();
        found.address_taken.dedup();
        found
    }
}
