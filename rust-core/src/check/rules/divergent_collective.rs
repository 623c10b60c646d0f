use super::*;

rule! {
    /// Only some ranks reach a collective.
    ///
    /// Whether it is called depends on the rank or on a clock, and the other side of the condition does not call it. The others
    /// then wait for ever. Nothing is said where the other side aborts, or of a communicator that the condition may have split.
    ///
    /// Bad:
    ///
    /// ```c
    /// if (rank == 0) MPI_Bcast(&n, 1, MPI_INT, 0, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Bcast(&n, 1, MPI_INT, 0, comm);
    /// ```
    "divergent-collective"
}

pub fn check(machine: &mut Machine, call: &Call) {
    let Some(over) = call.routine.collective_over.as_ref().and_then(|name| call.named(&[name])) else { return };
    let Some(communicator) =
        machine.process.mpi.window(call.values[over]).map_or(Some(call.values[over]), |window| window.communicator)
    else {
        return;
    };
    let is_world = machine.is_constant(call, communicator, Kind::Communicator, "MPI_COMM_WORLD");
    let mut branches = machine.process.frames.iter().flat_map(|frame| {
        frame.joins.iter().filter_map(move |join| Some((frame.body, join.block, join.divergence.as_ref()?)))
    });
    let found = branches.find(|(body, join, it)| {
        (is_world || it.source.communicator == Some(communicator))
            && !it.others.iter().any(|&other| machine.program.may_call(*body, other, *join, &call.routine.name))
    });
    // The evaluation of ranks may have shown the same fault.
    let is_known = |it: &Finding| {
        it.rule == mismatched_collective::RULE.name
            && [it.site]
                .into_iter()
                .chain(it.notes.iter().map(|note| note.site))
                .any(|site| call.event.chain.contains(&site))
    };
    if let Some((_, _, divergence)) = found.filter(|_| !machine.reporter.outcome.findings.iter().any(is_known)) {
        let draft = Draft::new(&RULE, &call.event, format!("not every rank reaches this {}", call.routine.name));
        let draft = draft.note(&divergence.branch, format!("this condition depends on {}", divergence.source.what));
        machine.report(draft.note(&divergence.source.event, "that value comes from here"));
    }
}
