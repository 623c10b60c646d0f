use super::*;

rule! {
    /// MPI is called in a parallel region that needs more thread support than was requested.
    ///
    /// A call that only the master thread makes needs `MPI_THREAD_FUNNELED`. One in a `single`, `critical` or `ordered`
    /// construct, in one section alone, or under a lock, needs `MPI_THREAD_SERIALIZED`, and any other `MPI_THREAD_MULTIPLE`. Threads with plain
    /// `MPI_Init` and no MPI inside them get a note.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    /// #pragma omp parallel
    /// MPI_Send(data, n, MPI_INT, peer, 0, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    /// #pragma omp parallel
    /// MPI_Send(data, n, MPI_INT, peer, 0, comm);
    /// ```
    "insufficient-thread-level"
}

use crate::catalog::thread_level::NAMES;
use crate::census::threading::outlined_by;
use crate::ir::{Dominators, Opcode};

/// Positions in `NAMES`.
const FUNNELED: usize = 1;
const SERIALIZED: usize = 2;
const MULTIPLE: usize = 3;

pub fn check(program: &Program, reporter: &mut Reporter) {
    let code = program.code;
    let starts: Vec<_> = program
        .calls
        .calls
        .iter()
        .filter(|it| matches!(it.callee, MpiSymbol::Routine(it) if it.routine.has_class(Class::Initialize)))
        .copied()
        .collect();
    let level = crate::census::mpi_usage::thread_level_of(code, &starts)
        .and_then(|name| NAMES.iter().position(|it| *it == name));
    let (Some(level), Some(start), true) = (level, starts.first(), code.mains().len() <= 1) else { return };
    let start = Event::at(Site { body: start.body, instruction: start.instruction });
    let regions: Vec<_> = code
        .bodies()
        .flat_map(|(position, body)| {
            body.find(Opcode::Call)
                .filter(move |&call| code.action_of(body, call) == Some(Action::Parallel))
                .map(move |instruction| Site { body: position, instruction })
        })
        .collect();
    let asking = code
        .bodies()
        .filter(|(_, body)| body.find(Opcode::Call).any(|call| code.action_of(body, call) == Some(Action::ThreadId)));
    let knows_thread = program.graph.reaching(asking.map(|(position, _)| position));
    let mut seen = rustc_hash::FxHashSet::default();
    for &region in &regions {
        let mut pending: Vec<_> = outlined_by(code, region.body, region.instruction)
            .map(|body| (body, MULTIPLE, vec![region]))
            .into_iter()
            .collect();
        while let Some((body, most, callers)) = pending.pop() {
            if program.kinds_of_body(body) & kinds::QUERIES == 0 || most <= level || !seen.insert((body, most)) {
                continue;
            }
            for (call, needed) in calls_with_levels(program, body, most, knows_thread[body as usize]) {
                let chain: Vec<_> =
                    [Site { body, instruction: call }].iter().chain(callers.iter().take(8)).copied().collect();
                let callee = code.body(body).callee(call).map(|callee| code.meaning(callee));
                if let Some(MpiSymbol::Routine(spelling)) = callee.map(|it| it.identity).filter(|_| needed > level) {
                    let message = format!(
                        "{} here needs {}, but {} is requested",
                        spelling.routine.name, NAMES[needed], NAMES[level]
                    );
                    let draft = Draft::new(&RULE, &Event { chain: chain.into(), mark: Mark::default() }, message)
                        .note(&start, "the level is requested here");
                    // Every library answers a query from any thread.
                    let is_query = spelling
                        .model()
                        .is_some_and(|it| !it.writes_state || it.returns == crate::catalog::Returns::Never);
                    reporter.report(program, if is_query { draft.advice() } else { draft });
                } else if let Some(callee) = callee.and_then(|it| it.body) {
                    pending.push((callee, needed, chain));
                } else if let Some(task) = outlined_by(code, body, call)
                    .filter(|_| code.action_of(code.body(body), call) == Some(Action::CreateTask))
                {
                    pending.push((task, SERIALIZED, chain));
                }
            }
        }
    }
    if let (0, Some(&region), true) =
        (level, regions.first(), reporter.outcome.findings.iter().all(|it| it.rule != RULE.name))
    {
        let draft = Draft::new(&RULE, &start, "the program has threads, so it should request MPI_THREAD_FUNNELED");
        reporter.report(program, draft.note(&Event::at(region), "a parallel region is here").advice());
    }
}

/// Each call of a body that threads run, with the level that it needs, which is at most `most`.
fn calls_with_levels(program: &Program, position: u32, most: usize, asks_for_thread: bool) -> Vec<(u32, usize)> {
    let (code, body) = (program.code, program.code.body(position));
    let (tree, shape) = (Dominators::of(body), program.shape(position));
    // For each node of the tree, the guards that hold at its end, each with its level and the block at which it ends.
    let mut guards: Vec<Vec<(usize, u32)>> = Vec::new();
    let (mut found, mut shares_work) = (Vec::new(), false);
    for (node, &block) in tree.blocks.iter().enumerate() {
        let mut open = guards.get(tree.parents[node] as usize).cloned().unwrap_or_default();
        open.retain(|guard| guard.1 != block);
        let (join, guarded) = (shape.joins[block as usize], open.len());
        for call in
            body.instructions_of(block).map(|at| at as u32).filter(|&at| body.instruction(at).opcode == Opcode::Call)
        {
            match code.action_of(body, call) {
                Some(Action::Worksharing) => shares_work = true,
                Some(Action::Master) => open.push((FUNNELED, join)),
                Some(Action::Single) => open.push((SERIALIZED, join)),
                Some(Action::Critical | Action::Ordered | Action::Lock) => open.push((SERIALIZED, crate::ir::NONE)),
                Some(Action::EndExclusive | Action::Unlock) => _ = open.pop(),
                _ if program.aborting.is_doomed(position, block) => {}
                _ => found.push((call, open.iter().map(|guard| guard.0).fold(most, usize::min))),
            }
        }
        // A condition in code that knows its thread may leave one thread alone, and that is not guessed at.
        let (sides, is_runtimes) =
            (body.normal_successors_of(block), open.len() > guarded && open[open.len() - 1].1 == join);
        if asks_for_thread && sides.len() > 1 && !shape.loops.is_header(block) && !is_runtimes {
            open.push((FUNNELED, join));
        }
        // Sections are the cases of a switch in a shared loop, and each runs once.
        let has_mpi = |side: &&u32| program.kinds_between(position, **side, join) & kinds::QUERIES != 0;
        if shares_work
            && body.instruction(body.terminator_of(block)).opcode == Opcode::Switch
            && sides.iter().filter(has_mpi).count() == 1
        {
            open.push((SERIALIZED, join));
        }
        guards.push(open);
    }
    found
}
