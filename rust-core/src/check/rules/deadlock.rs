use super::*;

rule! {
    /// Ranks wait for each other, and none can go on.
    ///
    /// A standard send may wait until its receive is posted, and a collective until all have joined it. A program that needs
    /// the library to buffer works for small messages and hangs for large ones. Each matching of a wildcard is a run of its own.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Send(out, n, MPI_INT, peer, 0, comm);
    /// MPI_Recv(in, n, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Sendrecv(out, n, MPI_INT, peer, 0, in, n, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
    /// ```
    "deadlock"
}

/// No rank can move. Which rule that breaks depends on what they wait for.
pub fn check(machine: &mut Machine) {
    let Some(world) = machine.world.as_deref() else { return };
    let has_ended = |rank: usize| world.waits[rank].as_ref().is_none_or(|wait| wait.routine.has_class(Class::Finalize));
    let Some((rank, wait)) =
        (0..world.size()).find(|&rank| !has_ended(rank)).and_then(|rank| Some((rank, world.waits[rank].as_ref()?)))
    else {
        return unmatched_message::check(machine);
    };
    let name = &wait.routine.name;
    let (rule, message) = match wait.operations.iter().find(|&&operation| !world.is_done(operation)) {
        Some(&Operation::Message(position)) => {
            let message = &world.messages.all[position];
            // Where the peer is waiting for this rank, only the tag or the communicator can be what keeps them apart.
            let is_opposite = |&open: &usize| {
                let other = &world.messages.all[open];
                Some(other.rank) == message.peer
                    && other.is_send != message.is_send
                    && other.peer.is_none_or(|peer| peer == rank)
            };
            let has_no_peer =
                message.peer.map_or((0..world.size()).all(|other| other == rank || has_ended(other)), has_ended);
            match has_no_peer || world.messages.open.iter().any(is_opposite) {
                true => (&unmatched_message::RULE, unmatched_message::describe(message)),
                false if message.is_send && Procedure::of(message.routine) != Procedure::SynchronousSend => {
                    (&RULE, format!("rank {rank} waits for ever in {name}, unless MPI buffers its message"))
                }
                false => (&RULE, format!("rank {rank} waits for ever in {name}")),
            }
        }
        Some(&Operation::Collective(position))
            if let Some(absent) = {
                let collective = &world.collectives[position];
                world.contexts[collective.context]
                    .members
                    .iter()
                    .zip(&collective.entries)
                    .find(|(member, entry)| entry.is_none() && has_ended(**member))
            } =>
        {
            // A nonblocking one is waited for in another routine.
            let name = world.collectives[position].entries.iter().flatten().next().map_or(name, |it| &it.routine.name);
            (&mismatched_collective::RULE, format!("rank {rank} calls {name}, and rank {} never does", absent.0))
        }
        _ => (&RULE, format!("rank {rank} waits for ever in {name}")),
    };
    let others = world
        .waits
        .iter()
        .enumerate()
        .filter(|(other, _)| *other != rank)
        .filter_map(|(other, wait)| Some((other, wait.as_ref()?)));
    let draft = others.take(8).fold(Draft::new(rule, &wait.event, message), |draft, (other, wait)| {
        draft.note(&wait.event, format!("rank {other} is in {}", wait.routine.name))
    });
    machine.report(draft);
}
