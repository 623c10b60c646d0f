use super::*;

rule! {
    /// The only copy of an active request is overwritten.
    ///
    /// The first operation can then never be completed.
    ///
    /// Bad:
    ///
    /// ```c
    /// for (int i = 0; i < n; i++)
    ///   MPI_Isend(&data[i], 1, MPI_INT, peer, i, comm, &requests[0]);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// for (int i = 0; i < n; i++)
    ///   MPI_Isend(&data[i], 1, MPI_INT, peer, i, comm, &requests[i]);
    /// ```
    "request-overwritten"
}

pub fn check(machine: &mut Machine, handle: u32) {
    let Some(start) = request_never_completed::certainly_active(machine, handle) else { return };
    let draft = Draft::new(&RULE, &machine.process.event(), "this overwrites a request that is still active");
    machine.report(draft.note(&start, "the request was started here"));
    machine.lose(Val::Handle(handle));
}
