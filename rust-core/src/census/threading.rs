//! OpenMP as the IR shows it: calls to its runtime, and the MPI calls that each parallel region can reach.

use std::collections::BTreeMap;

use serde::Serialize;

use super::call_graph::CallGraph;
use super::code::{Code, Place};
use super::mpi_calls::MpiCall;
use crate::catalog::{Action, MpiSymbol};
use crate::ir::{Opcode, Value};

/// Call sites, so the barrier that ends a worksharing loop counts too.
#[derive(Default, Serialize)]
pub struct Threading {
    pub parallel_regions: u32,
    /// A `sections` construct is compiled as one.
    pub worksharing_loops: u32,
    pub tasks: u32,
    pub barriers: u32,
    pub target_regions: u32,
    pub regions: Vec<Region>,
}

#[derive(Serialize)]
pub struct Region {
    #[serde(flatten)]
    pub place: Place,
    /// The call sites of each routine that it can reach.
    pub mpi: BTreeMap<&'static str, u32>,
}

impl Threading {
    pub fn of(code: &Code, graph: &CallGraph, calls: &[MpiCall]) -> Self {
        let (mut threading, reaches_mpi) = (Self::default(), graph.reaching(calls.iter().map(|call| call.body)));
        for (position, body) in code.bodies() {
            for call in body.find(Opcode::Call) {
                match code.action_of(body, call) {
                    Some(Action::Worksharing) => threading.worksharing_loops += 1,
                    Some(Action::CreateTask) => threading.tasks += 1,
                    Some(Action::Barrier) => threading.barriers += 1,
                    Some(Action::Target) => threading.target_regions += 1,
                    Some(Action::Parallel) => {
                        let outlined =
                            outlined_by(code, position, call).filter(|&outlined| reaches_mpi[outlined as usize]);
                        let mpi = outlined
                            .map(|outlined| routines_in(calls, &graph.reached_from([outlined])))
                            .unwrap_or_default();
                        threading.regions.push(Region { place: code.place(position, call), mpi });
                    }
                    _ => {}
                }
            }
        }
        threading.regions.sort_by(|left, right| left.place.cmp(&right.place));
        threading.parallel_regions = threading.regions.len() as u32;
        threading
    }
}

/// The function that holds the code of a region or a task.
pub fn outlined_by(code: &Code, body: u32, call: u32) -> Option<u32> {
    code.body(body).call(call).1.iter().find_map(|argument| match argument.get() {
        Value::Symbol { symbol, .. } => code.meaning(symbol).body,
        _ => None,
    })
}

fn routines_in(calls: &[MpiCall], reached: &[bool]) -> BTreeMap<&'static str, u32> {
    let mut routines = BTreeMap::new();
    for call in calls.iter().filter(|call| reached[call.body as usize]) {
        if let MpiSymbol::Routine(spelling) = call.callee {
            *routines.entry(spelling.routine.name.as_str()).or_default() += 1;
        }
    }
    routines
}
