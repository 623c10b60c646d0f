use super::*;

rule! {
    /// One call reads and writes the same bytes through two buffers.
    ///
    /// MPI forbids that. A collective has `MPI_IN_PLACE` for the purpose, and an exchange has `MPI_Sendrecv_replace`.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Allreduce(&x, &x, 1, MPI_INT, MPI_SUM, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_INT, MPI_SUM, comm);
    /// ```
    "overlapping-buffers"
}

pub fn check(machine: &mut Machine, call: &Call) {
    for (first, second) in call
        .transfers
        .iter()
        .zip(call.transfers.iter().skip(1))
        .filter(|(first, second)| first.is_written || second.is_written)
    {
        if first.place.zip(second.place).is_some_and(|(first, second)| first.0 == second.0)
            && !call.is_one_sided_transfer()
        {
            let (ours, theirs) = (ranges_of(machine, first), ranges_of(machine, second));
            if overlap(machine, &ours, &theirs) {
                let (first, second) = (call.name_of(first.position), call.name_of(second.position));
                machine.report(Draft::new(
                    &RULE,
                    &call.event,
                    format!("`{first}` and `{second}` of {} overlap", call.routine.name),
                ));
            }
        }
    }
}
