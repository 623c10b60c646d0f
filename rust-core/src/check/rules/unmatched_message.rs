use super::*;

rule! {
    /// A send has no receive, or a receive no send.
    ///
    /// Partners must agree on the communicator, the ranks and the tag. A ready send needs its receive to be posted first.
    ///
    /// Bad:
    ///
    /// ```c
    /// if (rank == 0) MPI_Send(&n, 1, MPI_INT, 1, 7, comm);
    /// if (rank == 1) MPI_Recv(&n, 1, MPI_INT, 0, 8, comm, MPI_STATUS_IGNORE);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// if (rank == 0) MPI_Send(&n, 1, MPI_INT, 1, 7, comm);
    /// if (rank == 1) MPI_Recv(&n, 1, MPI_INT, 0, 7, comm, MPI_STATUS_IGNORE);
    /// ```
    "unmatched-message"
}

/// Every rank has ended.
pub fn check(machine: &mut Machine) {
    let messages = &machine.world().messages;
    if let Some(draft) =
        messages.open.first().map(|&open| Draft::new(&RULE, &messages.all[open].event, describe(&messages.all[open])))
    {
        machine.report(draft);
    }
}

pub fn check_ready(machine: &mut Machine, send: &Message, receive: &Message) {
    let is_early = Procedure::of(send.routine) == Procedure::ReadySend && !send.clock.has_seen(receive.posted);
    if is_early && !machine.world().has_threads {
        let message = format!("rank {}'s {} may start before its receive is posted", send.rank, send.routine.name);
        machine.report(
            Draft::new(&RULE, &send.event, message)
                .note(&receive.event, format!("rank {} posts it here", receive.rank)),
        );
    }
}

pub fn describe(message: &Message) -> String {
    let peer = message.peer.map_or("any rank".to_owned(), |peer| format!("rank {peer}"));
    let (direction, lacking) = if message.is_send { ("to", "receive") } else { ("from", "send") };
    let tag = message.tag.map(|tag| format!(" with tag {tag}")).unwrap_or_default();
    format!("rank {}'s {} {direction} {peer}{tag} has no {lacking}", message.rank, message.routine.name)
}
