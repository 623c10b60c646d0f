//! Tells the functions that only stand for one MPI routine from those that do work of their own.

use rustc_hash::FxHashMap;

use super::aborting::Aborting;
use super::call_graph::CallGraph;
use super::code::Code;
use super::mpi_calls::MpiCall;
use crate::catalog::constants::{Constant, Kind};
use crate::catalog::{Model, MpiSymbol, Passing, Role};
use crate::ir::{Loops, Opcode, Origin, Origins, Value};

/// What a wrapper may spend, in unoptimised instructions: a fixed part, and a part for each argument that it passes on.
const ALLOWANCE: (usize, usize) = (24, 12);
/// One that hands on its caller's buffer can do more, such as convert an array of counts.
const BUFFER_FACTOR: usize = 3;
/// Longer chains of wrappers are not followed, which keeps each chain's cost fixed.
const MAX_DEPTH: usize = 8;

/// A call that leads to MPI: directly, or through wrappers.
#[derive(Clone)]
pub struct Lead {
    /// Its callee is the routine at the end of the chain, and its symbol what it calls itself.
    pub call: MpiCall,
    /// The calls inside the wrappers, outermost first.
    pub through: Vec<(u32, u32)>,
    /// Where each of the routine's arguments comes from, in the terms of the calling function.
    pub arguments: Vec<Argument>,
    pub is_fortran: bool,
}

#[derive(Clone)]
pub struct Argument {
    pub role: Role,
    pub origins: Vec<Origin>,
    is_output: bool,
}

pub struct Wrappers {
    /// The leads in each body.
    pub leads: Vec<Vec<Lead>>,
    /// For each wrapper, the one lead that it stands for.
    pub wrapped: FxHashMap<u32, Lead>,
}

impl Wrappers {
    pub fn of(code: &Code, graph: &CallGraph, aborting: &Aborting, calls: &[MpiCall]) -> Self {
        let mut found = Self { leads: vec![Vec::new(); code.module.bodies.len()], wrapped: FxHashMap::default() };
        for calls in calls.chunk_by(|left, right| left.body == right.body) {
            let origins = code.origins(code.body(calls[0].body));
            found.leads[calls[0].body as usize] = calls.iter().map(|call| direct_lead(code, &origins, call)).collect();
        }
        let reaches_mpi = graph.reaching(calls.iter().map(|call| call.body));
        let mut candidates: Vec<_> = calls.iter().map(|call| call.body).collect();
        for _ in 0..MAX_DEPTH {
            candidates.dedup();
            let is_new = |position: &&u32| {
                !found.wrapped.contains_key(position) && !graph.callers[**position as usize].is_empty()
            };
            let wrapped =
                |&position: &u32| Some((position, found.wrapped_by(code, aborting, &reaches_mpi, position)?.clone()));
            let new: FxHashMap<_, _> = candidates.iter().filter(is_new).filter_map(wrapped).collect();
            candidates = new.keys().flat_map(|&wrapper| &graph.callers[wrapper as usize]).copied().collect();
            candidates.sort_unstable();
            candidates.dedup();
            for &caller in &candidates {
                let (body, origins) = (code.body(caller), code.origins(code.body(caller)));
                let lead = |call| {
                    Some(outer_lead(code, &origins, caller, call, new.get(&code.meaning(body.callee(call)?).body?)?))
                };
                found.leads[caller as usize].extend(body.find(Opcode::Call).filter_map(lead));
            }
            found.wrapped.extend(new);
        }
        found.leads.iter_mut().for_each(|leads| leads.sort_by_key(|lead| lead.call.instruction));
        found
    }

    pub fn lead_at(&self, body: u32, instruction: u32) -> Option<&Lead> {
        let leads = &self.leads[body as usize];
        leads.binary_search_by_key(&instruction, |lead| lead.call.instruction).ok().map(|position| &leads[position])
    }

    fn wrapped_by(&self, code: &Code, aborting: &Aborting, reaches_mpi: &[bool], position: u32) -> Option<&Lead> {
        let (body, leads) = (code.body(position), &self.leads[position as usize]);
        let is_ordinary =
            |call: u32| aborting.always_aborts(position) || !aborting.is_doomed(position, body.block_of(call));
        let ordinary: Vec<_> = leads.iter().filter(|lead| is_ordinary(lead.call.instruction)).collect();
        // A wrapper may ask for a rank or a count on the side.
        let transfers: Vec<_> = ordinary.iter().filter(|lead| lead.buffers().next().is_some()).collect();
        let lead = match (&transfers[..], &ordinary[..]) {
            ([lead], _) if ordinary.iter().filter(|other| !is_query(other)).count() == 1 => **lead,
            (_, [lead]) => *lead,
            _ => return None,
        };

        let is_passed_on = |argument: &Argument| {
            argument.origins.iter().any(|origin| matches!(origin, Origin::Parameter(_) | Origin::Pointee(_)))
        };
        let has_buffer = lead.buffers().next().is_some();
        let allowance = (ALLOWANCE.0 + ALLOWANCE.1 * lead.arguments.len()) * if has_buffer { BUFFER_FACTOR } else { 1 };
        let counts = |at: &u32| {
            !matches!(body.instruction(*at).opcode, Opcode::LifetimeStart | Opcode::LifetimeEnd | Opcode::Marker)
        };
        let has_other_work = body.find(Opcode::Call).filter(|&call| is_ordinary(call)).any(|call| {
            let callee = body.callee(call).and_then(|callee| code.meaning(callee).body);
            let is_lead = || leads.iter().any(|lead| lead.call.instruction == call);
            !has_buffer && callee.is_some_and(|callee| reaches_mpi[callee as usize]) && !is_lead()
        });
        let is_bare = body.blocks.len() == 1 && body.find(Opcode::Call).count() == 1;
        let is_thin = !has_other_work
            && (0..body.instructions.len() as u32).filter(counts).count() <= allowance
            && if has_buffer {
                lead.buffers().any(is_passed_on)
            } else {
                hands_on_arguments(lead, is_passed_on, is_bare)
            }
            && Loops::of(body).depth_of(body.block_of(lead.call.instruction)) == 0;
        is_thin.then_some(lead)
    }
}

impl Lead {
    fn buffers(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| argument.role == Role::Buffer)
    }

    /// The predefined constants among its arguments.
    pub fn constants(&self, code: &Code) -> impl Iterator<Item = &'static Constant> {
        let origins = self.arguments.iter().flat_map(|it| it.origins.iter().map(|&origin| (it.role, origin)));
        origins.filter_map(|(role, origin)| self.constant(code, Kind::of(role)?, origin))
    }

    /// The predefined constant that an argument is, if it is one.
    pub fn constant(&self, code: &Code, kind: Kind, origin: Origin) -> Option<&'static Constant> {
        match origin {
            Origin::Integer(value) => code.constant_of_integer(kind, self.is_fortran, value),
            Origin::Address { symbol, offset } => Constant::of_address(code.module.symbol(symbol).name, offset),
            _ => None,
        }
        .filter(|constant| constant.kind == kind)
    }
}

fn model_of(callee: MpiSymbol) -> Option<&'static Model> {
    match callee {
        MpiSymbol::Routine(spelling) => spelling.model(),
        _ => None,
    }
}

fn is_query(lead: &Lead) -> bool {
    model_of(lead.call.callee).is_some_and(|model| !model.writes_state) && lead.buffers().next().is_none()
}

/// A function that works out the arguments by itself is no wrapper. Nor is one that asks MPI something for its own
/// use, as to print only on rank 0.
fn hands_on_arguments(lead: &Lead, is_passed_on: impl Fn(&Argument) -> bool, is_bare: bool) -> bool {
    let (outputs, inputs): (Vec<_>, Vec<_>) =
        lead.arguments.iter().filter(|it| it.role != Role::ErrorCode).partition(|it| it.is_output);
    let keeps_answer = is_query(lead) && !outputs.is_empty() && !outputs.iter().any(|it| is_passed_on(it)) && !is_bare;
    !keeps_answer
        && (lead.arguments.iter().any(is_passed_on) || inputs.iter().all(|it| !it.origins.contains(&Origin::Unknown)))
}

pub fn direct_lead(code: &Code, origins: &Origins, call: &MpiCall) -> Lead {
    let model = call.symbol.and_then(|symbol| code.meaning(symbol).model);
    let is_fortran = model.is_some_and(|model| model.fortran_arity.is_some());
    let parameters = model.into_iter().flat_map(|model| model.parameters.iter());
    let arguments = parameters.zip(code.body(call.body).call(call.instruction).1).map(|(parameter, operand)| {
        let role = parameter.role.as_ref().copied().unwrap_or(Role::Other);
        let is_by_reference =
            parameter.passing == Passing::Pointer && is_fortran && role != Role::Buffer && parameter.write.is_none();
        let origins = match is_by_reference {
            true => origins.at_address(operand.get(), call.instruction),
            false => origins.of_value(operand.get()),
        };
        Argument {
            role: if parameter.is_array && role != Role::Buffer { Role::Other } else { role },
            origins,
            is_output: parameter.write.is_some(),
        }
    });
    Lead { call: *call, through: Vec::new(), arguments: arguments.collect(), is_fortran }
}

fn outer_lead(code: &Code, origins: &Origins, body: u32, instruction: u32, inner: &Lead) -> Lead {
    let passed =
        |position: u32| code.body(body).call(instruction).1.get(position as usize).map_or(Value::Other, |it| it.get());
    let resolve = |origin: &Origin| match *origin {
        Origin::Parameter(position) => origins.of_value(passed(position)),
        Origin::Pointee(position) => origins.at_address(passed(position), instruction),
        other => vec![other],
    };
    let arguments = inner.arguments.iter().map(|argument| {
        let mut origins: Vec<_> = argument.origins.iter().flat_map(resolve).collect();
        origins.sort_unstable();
        origins.dedup();
        Argument { origins, ..*argument }
    });
    Lead {
        call: MpiCall { body, instruction, symbol: code.body(body).callee(instruction), callee: inner.call.callee },
        through: [(inner.call.body, inner.call.instruction)].iter().chain(&inner.through).copied().collect(),
        arguments: arguments.collect(),
        is_fortran: inner.is_fortran,
    }
}
