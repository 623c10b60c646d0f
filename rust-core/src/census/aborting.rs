//! Finds the code from which every path ends the job with a failure.

use super::call_graph::{CallGraph, spread};
use super::code::{Code, Meaning};
use crate::catalog::Returns;
use crate::catalog::builtins::Builtin;
use crate::ir::{Body, Opcode, Value};

pub struct Aborting {
    /// For each block of each body. Empty for a body without such a block.
    blocks: Vec<Vec<bool>>,
    /// The bodies that only such blocks call.
    is_only_called_there: Vec<bool>,
}

impl Aborting {
    pub fn of(code: &Code, graph: &CallGraph) -> Self {
        let count = code.module.bodies.len();
        let mut found = Self { blocks: vec![Vec::new(); count], is_only_called_there: Vec::new() };
        let mut pending: Vec<_> = code.bodies().map(|(position, _)| position).collect();
        while let Some(position) = pending.pop() {
            let was_aborting = found.always_aborts(position);
            found.blocks[position as usize] = found.blocks_of(code, code.body(position));
            if found.always_aborts(position) && !was_aborting {
                pending.extend(&graph.callers[position as usize]);
            }
        }

        let mut ordinary = graph.callees.clone();
        for (position, body) in code.bodies().filter(|(position, _)| !found.blocks[*position as usize].is_empty()) {
            let callee_of =
                |call| Some((code.meaning(body.callee(call)?).body?, found.is_doomed(position, body.block_of(call))));
            let mut calls: Vec<_> = body.find(Opcode::Call).filter_map(callee_of).collect();
            calls.sort_unstable();
            // A callee's ordinary calls sort before its doomed ones.
            let first_call = |callee: u32| calls.get(calls.partition_point(|call| call.0 < callee)).copied();
            ordinary[position as usize].retain(|&callee| first_call(callee) != Some((callee, true)));
        }
        let roots = || (0..count as u32).filter(|&position| graph.callers[position as usize].is_empty());
        let (at_all, ordinarily) = (graph.reached_from(roots()), spread(&ordinary, roots()));
        found.is_only_called_there =
            at_all.iter().zip(ordinarily).map(|(&is_reached, is_ordinary)| is_reached && !is_ordinary).collect();
        found
    }

    /// Whether a block runs only on paths that abort.
    pub fn covers(&self, body: u32, block: u32) -> bool {
        self.is_only_called_there[body as usize] || self.is_doomed(body, block)
    }

    /// Whether every path from a block aborts.
    pub fn is_doomed(&self, body: u32, block: u32) -> bool {
        self.blocks[body as usize].get(block as usize) == Some(&true)
    }

    pub fn always_aborts(&self, body: u32) -> bool {
        self.is_doomed(body, 0)
    }

    fn blocks_of(&self, code: &Code, body: &Body) -> Vec<bool> {
        let mut pending: Vec<_> = body
            .find(Opcode::Call)
            .filter(|&call| self.aborts(code, body, call))
            .map(|call| body.block_of(call))
            .collect();
        if pending.is_empty() {
            return Vec::new();
        }
        let count = body.blocks.len();
        let (mut doomed, mut predecessors, mut ways_out) =
            (vec![false; count], vec![Vec::new(); count], vec![0; count]);
        for block in 0..count as u32 {
            for &successor in body.normal_successors_of(block) {
                predecessors[successor as usize].push(block);
                ways_out[block as usize] += 1;
            }
        }
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut doomed[block as usize], true) {
                for &predecessor in &predecessors[block as usize] {
                    ways_out[predecessor as usize] -= 1;
                    pending.extend((ways_out[predecessor as usize] == 0).then_some(predecessor));
                }
            }
        }
        doomed
    }

    fn aborts(&self, code: &Code, body: &Body, call: u32) -> bool {
        match body.callee(call).map(|callee| code.meaning(callee)) {
            Some(Meaning { body: Some(callee), .. }) => self.always_aborts(*callee),
            Some(Meaning { builtin: Some(Builtin::Exit), .. }) => {
                matches!(body.operand(call, 0), Value::Integer(status) if status != 0)
            }
            Some(Meaning { builtin: Some(Builtin::Stop), .. }) => body.operand(call, 2) == Value::Integer(1),
            Some(Meaning { builtin: None, model: Some(model), .. }) => model.returns == Returns::Never,
            _ => false,
        }
    }
}
