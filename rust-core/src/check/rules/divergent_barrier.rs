use super::*;

rule! {
    /// Only some threads reach an OpenMP barrier or worksharing construct, or a GPU group barrier.
    ///
    /// Every thread of the team or group must reach it. This is reported where a condition in the same function depends on
    /// the thread's id, and its sides do not have the same number of them.
    ///
    /// Bad:
    ///
    /// ```c
    /// if (omp_get_thread_num() == 0) {
    /// #pragma omp barrier
    /// }
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// if (omp_get_thread_num() == 0) prepare();
    /// #pragma omp barrier
    /// ```
    "divergent-barrier"
}

use crate::catalog::gpu::Operation as GpuOperation;
use crate::ir::{Body, Opcode, Value};

pub fn check(program: &Program, reporter: &mut Reporter) {
    let code = program.code;
    let operation = |symbol: u32| {
        if code.meaning(symbol).body.is_none() {
            GpuOperation::in_team(code.module.symbol(symbol).name)
        } else {
            GpuOperation::None
        }
    };
    let operations: Vec<_> = (0..code.meanings.len() as u32).map(operation).collect();
    if !operations.contains(&GpuOperation::ThreadId) || !operations.contains(&GpuOperation::Barrier) {
        return;
    }
    let is = |body: &Body, at: u32, wanted| body.callee(at).is_some_and(|callee| operations[callee as usize] == wanted);
    let bodies_with = |wanted| {
        code.bodies()
            .filter(move |(_, body)| body.find(Opcode::Call).any(|at| is(body, at, wanted)))
            .map(|(position, _)| position)
    };
    let has_barrier = program.graph.reaching(bodies_with(GpuOperation::Barrier));
    // A small function that asks for the id is taken to give it.
    let gives_id: Vec<_> =
        bodies_with(GpuOperation::ThreadId).filter(|&position| code.body(position).blocks.len() == 1).collect();
    for (position, body) in code.bodies().filter(|(position, _)| has_barrier[*position as usize]) {
        let callee = |at: u32| code.meaning(body.callee(at)?).body;
        let origins = thread_dependence(program, position, |at| {
            is(body, at, GpuOperation::ThreadId) || callee(at).is_some_and(|it| gives_id.contains(&it))
        });
        for block in 0..body.blocks.len() as u32 {
            let (end, join) = (body.terminator_of(block), program.shape(position).joins[block as usize]);
            let (Some(origin), &[left, right], Opcode::Branch) =
                (origins[end as usize], body.successors_of(block), body.instruction(end).opcode)
            else {
                continue;
            };
            let barriers = |side: u32| -> Vec<_> {
                let calls = program
                    .blocks_between(position, &[side], join)
                    .into_iter()
                    .flat_map(|block| body.instructions_of(block))
                    .map(|at| at as u32);
                calls
                    .filter(|&at| {
                        is(body, at, GpuOperation::Barrier)
                            || callee(at).is_some_and(|it| has_barrier[it as usize] && !forks(program, it))
                    })
                    .collect()
            };
            let (ours, theirs) = (barriers(left), barriers(right));
            let are_live = [left, right].iter().all(|&side| program.shape(position).is_live[side as usize]);
            if let Some(&barrier) = ours.first().xor(theirs.first()).filter(|_| are_live) {
                let at = |instruction| Event::at(Site { body: position, instruction });
                let draft =
                    Draft::new(&RULE, &at(barrier), "not every thread reaches this barrier or worksharing construct");
                reporter.report(
                    program,
                    draft
                        .note(&at(end), "this condition depends on the thread")
                        .note(&at(origin), "its id comes from here"),
                );
            }
        }
    }
}

/// Whether a function starts a team of its own, to which its barriers may belong.
fn forks(program: &Program, position: u32) -> bool {
    let (code, reached) = (program.code, program.graph.reached_from([position]));
    code.bodies().any(|(other, body)| {
        reached[other as usize] && body.find(Opcode::Call).any(|at| code.action_of(body, at) == Some(Action::Parallel))
    })
}

/// For each instruction, the call for the thread's id that it is computed from. A variable that is given any other
/// value too does not count.
fn thread_dependence(program: &Program, position: u32, is_id: impl Fn(u32) -> bool) -> Vec<Option<u32>> {
    let body = program.code.body(position);
    let mut origins: Vec<Option<u32>> = vec![None; body.instructions.len()];
    let mut variables = rustc_hash::FxHashMap::default();
    let variable =
        |address: Value| body.defined_by(address, Opcode::Copy).map_or(address, |cast| body.operand(cast, 0));
    for (at, instruction) in (0..).zip(body.instructions) {
        let of = |value: Value| if let Value::Instruction(used) = value { origins[used as usize] } else { None };
        origins[at as usize] = match instruction.opcode {
            Opcode::Call => is_id(at).then_some(at),
            Opcode::Store => {
                let origin = of(body.operand(at, 0));
                variables
                    .entry(variable(body.operand(at, 1)))
                    .and_modify(|known: &mut Option<u32>| *known = known.and(origin))
                    .or_insert(origin);
                None
            }
            Opcode::Load => variables.get(&variable(body.operand(at, 0))).copied().flatten(),
            Opcode::Offset | Opcode::Phi => None,
            _ => body.operands_of(at).iter().find_map(|operand| of(operand.get())),
        };
    }
    origins
}
