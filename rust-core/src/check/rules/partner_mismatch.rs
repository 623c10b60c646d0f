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

use crate::check::divergence::Divergence;
use crate::ir::{NONE, Opcode};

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

/// Both sides of a branch that splits the ranks start with this collective. Their literals must agree.
pub fn of_sides(machine: &Machine, call: &Call, divergence: &Divergence, join: u32) -> Option<Draft> {
    let (program, position) = (machine.program, divergence.branch.chain[0].body);
    let body = program.code.body(position);
    let lead_of = |side: u32| {
        let blocks = program.blocks_between(position, &[side], join);
        let all = blocks.into_iter().flat_map(|block| body.instructions_of(block)).map(|at| at as u32);
        let mut calls = all.filter(|&at| {
            body.instruction(at).opcode == Opcode::Call
                && program.kinds_of_call(position, at) & (kinds::COLLECTIVE | kinds::UNKNOWN) != 0
        });
        let only = calls.next().filter(|&at| body.block_of(at) == side && calls.next().is_none())?;
        program.wrappers.lead_at(position, only)
    };
    let (&[other], false) = (&divergence.others[..], join == NONE) else { return None };
    let (ours, theirs) = (lead_of(divergence.side)?, lead_of(other)?);
    let pairs = |role: Role| {
        let all = ours.arguments.iter().zip(&theirs.arguments).filter(move |(own, _)| own.role == role);
        all.map(|(own, other)| (&own.origins[..], &other.origins[..]))
    };
    // A root across two groups is negative.
    let differs = |role: Role| {
        pairs(role).count() == 1
            && pairs(role).all(|pair| match pair {
                ([Origin::Integer(0..)], [Origin::Integer(0..)])
                | ([Origin::Address { .. }], [Origin::Address { .. }]) => pair.0 != pair.1,
                _ => false,
            })
    };
    let agrees = |role: Role| pairs(role).all(|(own, other)| own == other);
    let has_one_type = agrees(Role::Datatype) && pairs(Role::Datatype).all(|it| !it.0.contains(&Origin::Unknown));
    let what = match () {
        () if !agrees(Role::Communicator) => return None,
        () if differs(Role::Root) => "roots",
        () if differs(Role::Operation) => "operations",
        () if differs(Role::Count) && has_one_type && !pairs(Role::Root).any(is_across) => "counts",
        () => return None,
    };
    let sites = [ours, theirs].map(|lead| Site { body: position, instruction: lead.call.instruction });
    let is_reported = |it: &Finding| it.rule == RULE.name && sites.contains(&it.site);
    let message = format!("in this {}, the ranks give different {what}", call.routine.name);
    let draft = Draft::new(&RULE, &call.event, message)
        .note(&Event::at(sites[1]), "the other ranks call it here")
        .note(&divergence.branch, format!("this condition depends on {}", divergence.source.what));
    (!machine.reporter.outcome.findings.iter().any(is_reported)).then_some(draft)
}

fn is_across((own, other): (&[Origin], &[Origin])) -> bool {
    own.iter().chain(other).any(|origin| matches!(origin, Origin::Integer(..0)))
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
