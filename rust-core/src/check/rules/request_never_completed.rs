use super::*;

rule! {
    /// A request is started, and no wait or test completes it.
    ///
    /// The operation may never finish, its buffer is not safe to use, and MPI leaks the request. This is reported where the
    /// last copy of the request goes out of scope, or at `MPI_Finalize`.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Isend(data, n, MPI_INT, peer, 0, comm, &request);
    /// return;
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Isend(data, n, MPI_INT, peer, 0, comm, &request);
    /// MPI_Wait(&request, MPI_STATUS_IGNORE);
    /// ```
    "request-never-completed"
}

pub fn at_end(machine: &mut Machine, handle: u32, how: &str) {
    let Some(start) = certainly_active(machine, handle) else { return };
    let routine = &machine.process.mpi.handles[handle as usize].routine.name;
    let message = format!("the request of this {routine} is never completed");
    machine.report(Draft::new(&RULE, &start, message).note(&machine.process.event(), how));
    machine.lose(Val::Handle(handle));
}

/// The start of a request that no code, seen or passed over, has completed.
pub fn certainly_active(machine: &Machine, handle: u32) -> Option<Event> {
    let (mpi, value) = (&machine.process.mpi, Val::Handle(handle));
    let start = mpi.request(value)?.active.as_ref().filter(|_| mpi.handles[handle as usize].freed.is_none())?;
    machine.process.is_certain_since(start.mark, kinds::COMPLETES).then(|| start.clone())
}
