use super::*;

rule! {
    /// Partners disagree on the type, the amount, the root or the operation.
    ///
    /// A receive may have room to spare, but its elements must be those that are sent. In a collective and in a one-sided
    /// transfer, both sides must describe exactly the same data.
    ///
    /// Bad:
    ///
    /// ```c
    /// if (rank == 0) MPI_Send(data, 4, MPI_INT, 1, 0, comm);
    /// if (rank == 1) MPI_Recv(data, 2, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// if (rank == 0) MPI_Send(data, 4, MPI_INT, 1, 0, comm);
    /// if (rank == 1) MPI_Recv(data, 4, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    /// ```
    "partner-mismatch"
}

pub fn of_messages(machine: &mut Machine, send: &Message, receive: &Message) {
    if let Some(fault) = difference(send.signature.as_ref(), receive.signature.as_ref(), send.is_partitioned()) {
        let draft =
            Draft::new(&RULE, &receive.event, format!("from rank {} to rank {}, {fault}", send.rank, receive.rank));
        machine.report(draft.note(&send.event, format!("rank {} sends here", send.rank)));
    }
}

/// Each comes with its rank in the communicator. Says whether they differ.
pub fn of_collectives(
    machine: &mut Machine,
    call: &Call,
    (ours, own): (usize, &Entry),
    (theirs, other): (usize, &Entry),
) -> bool {
    let is_root = |rank: usize| own.root.is_none_or(|root| root == rank as i64);
    let flows = |from: usize, to: usize| {
        (is_root(from) || !call.has(Class::Scatter)) && (is_root(to) || !call.has(Class::Gather))
    };
    let data = |(from, sender): (usize, &Entry), (to, receiver): (usize, &Entry)| {
        let fault = difference(sender.sends[to].as_ref(), receiver.receives[from].as_ref(), true)
            .filter(|_| flows(from, to))?;
        Some(format!("from rank {} to rank {}, {fault}", sender.rank, receiver.rank))
    };
    let asserts = |entry: &Entry| {
        entry
            .assertion
            .map(|it| ["MPI_MODE_NOPRECEDE", "MPI_MODE_NOSUCCEED"].map(|name| machine.asserts(call, it, name)))
    };
    let differ = |what: &str| Some(format!("ranks {} and {} give different {what}", other.rank, own.rank));
    let fault = match () {
        () if own.root.zip(other.root).is_some_and(|(left, right)| left != right) => differ("roots"),
        () if own.operation.zip(other.operation).is_some_and(|(left, right)| left != right) => differ("operations"),
        () if asserts(own).zip(asserts(other)).is_some_and(|(left, right)| left != right) => differ("assertions"),
        () => data((ours, own), (theirs, other)).or_else(|| data((theirs, other), (ours, own))),
    };
    let draft = fault.map(|fault| Draft::new(&RULE, &own.event, format!("in this {}, {fault}", own.routine.name)));
    draft.map(|draft| machine.report(draft.note(&other.event, format!("rank {} calls it here", other.rank)))).is_some()
}

/// The two sides of a one-sided transfer are in one call.
pub fn of_transfer(machine: &mut Machine, call: &Call) {
    let side = |name: &str| {
        let (count, datatype) = (call.named(&[&format!("{name}_count")])?, call.named(&[&format!("{name}_datatype")])?);
        let datatype = machine
            .datatype_of(call.values[datatype], call.is_fortran)
            .filter(|_| call.is_significant(machine, count))?;
        Signature::of(&datatype, machine.number(call.values[count])?)
    };
    let (origin, target) = (side("origin"), side("target"));
    let (from, to) = if call.counter() == Some(RmaCounter::Get) { (&target, &origin) } else { (&origin, &target) };
    if let Some(fault) = difference(from.as_ref(), to.as_ref(), false)
        .or_else(|| difference(target.as_ref(), side("result").as_ref(), false))
    {
        machine.report(Draft::new(&RULE, &call.event, format!("in this {}, {fault}", call.routine.name)));
    }
}

fn difference(sent: Option<&Signature>, received: Option<&Signature>, must_be_equal: bool) -> Option<String> {
    let (sent, received) = (sent?, received?);
    let (mut theirs, mut left) = (received.0.iter().copied(), (Element::Byte, 0, 0));
    for &(class, size, mut count) in &sent.0 {
        while count > 0 {
            let Some(run) = Some(left).filter(|run| run.2 > 0).or_else(|| theirs.next()) else { break };
            if size != run.1 || (class != run.0 && size > 1) {
                return Some(format!(
                    "{size}-byte {class} elements are sent, but {}-byte {} ones are received",
                    run.1, run.0
                ));
            }
            (left, count) = ((run.0, run.1, run.2 - count), count - run.2);
        }
    }
    let is_wrong = sent.bytes() > received.bytes() || (must_be_equal && sent.bytes() != received.bytes());
    is_wrong.then(|| format!("{} bytes are sent, but {} are received", sent.bytes(), received.bytes()))
}
