use super::*;

rule! {
    /// A one-sided transfer reaches outside its target's window, or names a target that does not exist.
    ///
    /// The displacement counts in the unit that the target gave when the window was made.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Win_allocate(4 * sizeof(int), sizeof(int), info, comm, &base, &window);
    /// MPI_Put(&x, 1, MPI_INT, peer, 4, 1, MPI_INT, window);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Win_allocate(4 * sizeof(int), sizeof(int), info, comm, &base, &window);
    /// MPI_Put(&x, 1, MPI_INT, peer, 3, 1, MPI_INT, window);
    /// ```
    "window-overrun"
}

/// Says whether it is outside.
pub fn check(machine: &mut Machine, call: &Call, runs: &[Run], size: Option<i64>) -> bool {
    let Some((run, size)) =
        size.and_then(|size| Some((runs.iter().find(|run| run.offset < 0 || run.end() > size)?, size)))
    else {
        return false;
    };
    let message =
        format!("this {} uses bytes {} to {} of a window that has {size}", call.routine.name, run.offset, run.end());
    machine.report(Draft::new(&RULE, &call.event, message));
    true
}

pub fn check_target(machine: &mut Machine, call: &Call) {
    let window = call.value(Role::Window).and_then(|window| machine.context_of(call.is_fortran, window));
    if let (Some(window), Some(target)) = (window, call.value(Role::Target).and_then(|target| machine.number(target)))
        && target >= machine.world().contexts[window].members.len() as i64
    {
        machine.report(Draft::new(
            &RULE,
            &call.event,
            format!("the window of this {} has no rank {target}", call.routine.name),
        ));
    }
}
