use super::*;

rule! {
    /// A call reads or writes past the end of its buffer.
    ///
    /// The count, times the extent of the datatype, must fit. The buffer of a gather or an all-to-all holds a block for each
    /// rank, and a window cannot be larger than its memory. A status needs its room too: in Fortran it is an array of
    /// `MPI_STATUS_SIZE` integers.
    ///
    /// Bad:
    ///
    /// ```c
    /// int data[4];
    /// MPI_Recv(data, 8, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// int data[8];
    /// MPI_Recv(data, 8, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
    /// ```
    "buffer-overrun"
}

pub fn check(machine: &mut Machine, call: &Call, transfer: &Transfer) {
    let (Some((object, start)), Some(span)) = (transfer.place, transfer.span) else { return };
    let own = &machine.process.memory[object];
    let (Some(size), name, made_at) =
        (own.size, layout::name_of(machine.program.code.module, own.declared), own.made_at)
    else {
        return;
    };
    let left = machine.terms.subtract(size, start);
    // Where both grow with one unknown count, it is enough that the need grows faster.
    let excess = machine.terms.subtract(span, left);
    let grows_faster = transfer.count.is_some_and(|count| {
        count.form != 0
            && excess.constant >= 0
            && (1..=64).any(|factor| machine.terms.combine(excess, -factor, count).form == 0)
    });
    // Otherwise it follows from what was guessed.
    let is_guessed = machine.world.is_none() && (transfer.is_guessed || machine.terms.is_guessed(size));
    let is_plain =
        !transfer.is_guessed && (excess.form == 0 || grows_faster) || (machine.process.assumptions <= 1 && !is_guessed);
    if is_plain
        && machine.terms.value(span) != Some(0)
        && (machine.terms.surely_less(left, span) || (grows_faster && left.form != 0))
    {
        let amounts = machine.terms.value(span).zip(machine.terms.value(left));
        let amounts = amounts
            .map_or("more bytes than are".to_owned(), |(span, left)| format!("{span} bytes, but {} are", left.max(0)));
        let draft = Draft::new(&RULE, &call.event, format!("{} needs {amounts} left in {name}", call.routine.name));
        machine.report(
            made_at.into_iter().fold(draft, |draft, site| draft.note(&Event::at(site), "the buffer is made here")),
        );
    }
}

pub fn check_statuses(machine: &mut Machine, call: &Call) {
    /// No library's status is smaller.
    const STATUS_BYTES: i64 = 20;
    for (position, parameter) in
        call.parameters().filter(|(at, it)| call.role(*at) == Role::Status && it.write.is_some())
    {
        let Val::Pointer(object, start) = call.addresses[position] else { continue };
        // Routines that complete only some requests write fewer.
        let count = call.value(Role::Count).filter(|_| parameter.is_array && call.value(Role::Index).is_none());
        let count = count.and_then(|count| machine.number(count)).filter(|_| machine.process.assumptions <= 1);
        let own = &machine.process.memory[object];
        let left = own.size.filter(|size| size.form == 0 && start.form == 0).map(|size| size.constant - start.constant);
        if let Some((left, count)) = left.zip(if parameter.is_array { count } else { Some(1) })
            && left < count.saturating_mul(STATUS_BYTES)
            && machine.constant(call, call.addresses[position], Kind::Status).is_none()
        {
            let name = layout::name_of(machine.program.code.module, own.declared);
            let wanted = if count == 1 { "a status".to_owned() } else { format!("{count} statuses") };
            let message = format!("{} writes {wanted}, but only {left} bytes are left in {name}", call.routine.name);
            machine.report(Draft::new(&RULE, &call.event, message));
        }
    }
}
