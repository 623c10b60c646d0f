use super::*;

rule! {
    /// The address of a pointer is passed where the data was meant.
    ///
    /// MPI then reads or writes the pointer itself, and what lies behind it.
    ///
    /// Bad:
    ///
    /// ```c
    /// double *data = malloc(n * sizeof *data);
    /// MPI_Bcast(&data, n, MPI_DOUBLE, 0, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// double *data = malloc(n * sizeof *data);
    /// MPI_Bcast(data, n, MPI_DOUBLE, 0, comm);
    /// ```
    "buffer-is-pointer"
}

pub fn report(machine: &mut Machine, call: &Call, name: &str, datatype: &Datatype) -> bool {
    machine.report(Draft::new(
        &RULE,
        &call.event,
        format!("{name} holds a pointer, not the data that {} describes", datatype.name()),
    ));
    true
}
