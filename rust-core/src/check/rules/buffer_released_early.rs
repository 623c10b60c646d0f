use super::*;

rule! {
    /// Memory is freed, or goes out of scope, while MPI may still use it.
    ///
    /// This covers the buffer of a pending operation and the memory of a window. In Fortran, an array section that is not
    /// contiguous is passed as a temporary copy, which dies when the call returns. With `mpi_f08` that is a note, since some
    /// libraries take the section itself. Where a variable that MPI only reads leaves
    /// its block, that is a note until the variable is written again or its function returns.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Isend(data, n, MPI_INT, peer, 0, comm, &request);
    /// free(data);
    /// MPI_Wait(&request, MPI_STATUS_IGNORE);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Isend(data, n, MPI_INT, peer, 0, comm, &request);
    /// MPI_Wait(&request, MPI_STATUS_IGNORE);
    /// free(data);
    /// ```
    "buffer-released-early"
}

pub fn check(machine: &mut Machine, object: u32) {
    let (process, now) = (&machine.process, release_of(machine, object));
    let (own, is_here) =
        (&process.memory[object], |place: Option<(u32, Term)>| place.is_some_and(|place| place.0 == object));
    let name = layout::name_of(machine.program.code.module, own.declared);
    let how = if own.storage == Storage::Stack { "goes out of scope" } else { "is freed" };
    let pending = process.mpi.pending.iter().find(|it| is_here(it.transfer.place) && is_certainly_pending(machine, it));
    let is_exposing =
        |handle: &&Handle| matches!(&handle.data, Data::Window(it) if is_here(it.memory) && it.size != Some(0.into()));
    let window = process.mpi.handles.iter().filter(is_exposing).find(|it| {
        it.freed.is_none() && !it.is_lost && matches!(process.mpi.phase, Phase::Running(_) | Phase::Unknown)
    });
    let draft = match (pending, window) {
        // A request that dies with its buffer is the one cause.
        (Some(Pending { request: Some(request), .. }), _)
            if own.storage == Storage::Stack && dies_too(machine, *request) =>
        {
            None
        }
        (Some(pending), _) if own.storage == Storage::Temporary => Some(Draft::new(
            &RULE,
            &pending.started,
            format!(
                "{} is given a temporary copy of an array section, which dies when it returns",
                pending.routine.name
            ),
        )),
        (Some(pending), _) => {
            let message = format!("{name} {how} while {} may still be using it", pending.routine.name);
            Some(Draft::new(&RULE, &now, message).note(&pending.started, "that operation starts here"))
        }
        (_, Some(window)) if process.is_certain_since(window.made.mark, kinds::MANAGES) => Some(
            Draft::new(&RULE, &now, format!("{name} {how} while a window exposes it"))
                .note(&window.made, "the window is made here"),
        ),
        _ => None,
    };
    // The bytes of a block's variable stay as they are until something reuses them, which is then a conflict.
    let only_leaves_block = own.storage == Storage::Stack
        && process.mpi.returned.is_none()
        && pending.is_none_or(|it| !it.transfer.is_written);
    let may_be_supported = own.storage == Storage::Temporary && pending.is_some_and(|it| is_f08(machine, &it.started));
    let is_advice = only_leaves_block || may_be_supported;
    draft.into_iter().for_each(|draft| machine.report(if is_advice { draft.advice() } else { draft }));
    machine.process.mpi.pending.retain(|pending| only_leaves_block || !is_here(pending.transfer.place));
}

fn is_f08(machine: &Machine, call: &Event) -> bool {
    let (code, site) = (machine.program.code, call.chain[0]);
    let callee = code.body(site.body).callee(site.instruction).map(|callee| code.meaning(callee).identity);
    matches!(callee, Some(MpiSymbol::Routine(Spelling { binding: Binding::F08, .. })))
}

/// The present place. Programs free all their memory through a small function or two, whose caller is at fault.
fn release_of(machine: &Machine, object: u32) -> Event {
    const SMALL: usize = 40;
    let (program, now) = (machine.program, machine.process.event());
    let is_helper = |site: &&Site| {
        machine.process.memory[object].storage != Storage::Stack
            && program.kinds_of_body(site.body) & kinds::RELEVANT == 0
            && program.code.body(site.body).instructions.len() < SMALL
    };
    let helpers = now.chain.iter().take(now.chain.len() - 1).take_while(is_helper).count();
    Event { chain: now.chain[helpers..].into(), ..now }
}

/// Whether a request is held in a variable of the present function that no later code waits for.
fn dies_too(machine: &Machine, request: u32) -> bool {
    let (frame, memory) = (machine.frame(), &machine.process.memory);
    let is_local =
        frame.objects.iter().any(|&object| memory[object].cells.iter().any(|cell| cell.value == Val::Handle(request)));
    is_local && machine.program.kinds_between(frame.body, frame.block, crate::ir::NONE) & kinds::COMPLETES == 0
}
