use super::*;

rule! {
    /// A derived datatype is used for communication before it is committed.
    ///
    /// Only the constructors of other types, and queries, may take it before.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Type_contiguous(3, MPI_INT, &triple);
    /// MPI_Send(data, 1, triple, peer, 0, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Type_contiguous(3, MPI_INT, &triple);
    /// MPI_Type_commit(&triple);
    /// MPI_Send(data, 1, triple, peer, 0, comm);
    /// ```
    "uncommitted-datatype"
}

pub fn check(machine: &mut Machine, call: &Call) {
    for position in call.positions(Role::Datatype).filter(|_| call.value(Role::Buffer).is_some()) {
        let Some(handle) = machine.process.mpi.handle(call.values[position]).filter(|it| it.freed.is_none()) else {
            continue;
        };
        let is_uncommitted = matches!(handle.data, Data::Datatype { is_committed: false, .. });
        if is_uncommitted
            && call.is_significant(machine, position)
            && machine.process.is_certain_since(handle.made.mark, kinds::MANAGES)
        {
            let message = format!("`{}` of {} has not been committed", call.name_of(position), call.routine.name);
            machine.report(Draft::new(&RULE, &call.event, message).note(&handle.made, "the datatype is made here"));
        }
    }
}
