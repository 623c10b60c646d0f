use super::*;

rule! {
    /// A buffer is used while a nonblocking or one-sided operation on it has not completed.
    ///
    /// Until then MPI may read a send buffer, and write a receive buffer, at any time. Conflicts are judged by byte range,
    /// and two reads do not conflict. A flush or an unlock completes the operations of its own window and target.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Get(&x, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
    /// printf("%d", x);
    /// MPI_Win_fence(0, window);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Get(&x, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
    /// MPI_Win_fence(0, window);
    /// printf("%d", x);
    /// ```
    "pending-buffer-conflict"
}

pub fn on_call(machine: &mut Machine, call: &Call) {
    let started = machine.given_requests(call).0.into_iter().filter(|_| call.has(Class::Start));
    let requests = started.filter_map(|(_, value)| {
        machine.process.mpi.request(value).filter(|it| it.active.is_none() && it.partitions.is_none())
    });
    let own = call.transfers.iter().filter(|it| !call.has(Class::Persistent) && it.keep != Some(Keep::Window));
    for transfer in requests.flat_map(|request| &request.transfers).chain(own).cloned().collect::<Vec<_>>() {
        if let Some((object, _)) = transfer.place.filter(|(object, _)| machine.process.memory[*object].is_watched) {
            let ranges = ranges_of(machine, &transfer);
            check(machine, object, &ranges, transfer.is_written, &format!("this {}", call.routine.name));
        }
    }
}

pub fn check(machine: &mut Machine, object: u32, ranges: &[(Term, Term)], is_write: bool, subject: &str) {
    machine.steps += machine.process.mpi.pending.len() as u64 / 8;
    let is_candidate = |it: &&Pending| {
        it.transfer.place.is_some_and(|place| place.0 == object) && (is_write || it.transfer.is_written)
    };
    for pending in machine.process.mpi.pending.iter().filter(is_candidate).cloned().collect::<Vec<_>>() {
        let theirs = ranges_of(machine, &pending.transfer);
        if overlap(machine, ranges, &theirs) && is_certainly_pending(machine, &pending) {
            let name = layout::name_of(machine.program.code.module, machine.process.memory[object].declared);
            let (verb, theirs) = (
                if is_write { "writes" } else { "reads" },
                if pending.transfer.is_written { "writing" } else { "reading" },
            );
            let message = format!("{subject} {verb} {name} while {} may still be {theirs} it", pending.routine.name);
            machine.report(
                Draft::new(&RULE, &machine.process.event(), message)
                    .note(&pending.started, "that operation starts here"),
            );
            // One cause gives one finding.
            machine.process.mpi.pending.retain(|other| other.started.chain != pending.started.chain);
            return;
        }
    }
}
