use super::*;

rule! {
    /// The ranks of a communicator call different collectives, or not all call one.
    ///
    /// Every member must make the same collectives, in the same order.
    ///
    /// Bad:
    ///
    /// ```c
    /// if (rank == 0) MPI_Barrier(comm);
    /// MPI_Bcast(&n, 1, MPI_INT, 0, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Barrier(comm);
    /// MPI_Bcast(&n, 1, MPI_INT, 0, comm);
    /// ```
    "mismatched-collective"
}

/// Says whether the entries differ.
pub fn check(machine: &mut Machine, own: &Entry, other: &Entry) -> bool {
    if own.routine.name != other.routine.name {
        let message = format!(
            "rank {} calls {} where rank {} calls {}",
            own.rank, own.routine.name, other.rank, other.routine.name
        );
        machine
            .report(Draft::new(&RULE, &own.event, message).note(&other.event, format!("rank {} is here", other.rank)));
    }
    own.routine.name != other.routine.name
}
