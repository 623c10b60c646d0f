use super::*;

rule! {
    /// A reduction applies an operation to a datatype that it is not defined on.
    ///
    /// Each predefined operation has its groups of predefined datatypes. `MPI_REPLACE` and `MPI_NO_OP` are for one-sided
    /// accumulates alone, and these take no operation of your own. Common libraries reduce `MPI_CHAR`, so that gets a note.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Allreduce(&x, &y, 1, MPI_DOUBLE, MPI_BAND, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Allreduce(&x, &y, 1, MPI_DOUBLE, MPI_SUM, comm);
    /// ```
    "undefined-operation"
}

pub fn check(machine: &mut Machine, call: &Call) {
    let (Some(value), Some(position)) = (call.value(Role::Operation), call.positions(Role::Datatype).last()) else {
        return;
    };
    let draft = |message: String| Draft::new(&RULE, &call.event, message);
    if call.is_one_sided_transfer() && machine.process.mpi.handle(value).is_some_and(|it| it.role == Role::Operation) {
        return machine.report(draft(format!("{} takes only predefined operations", call.routine.name)));
    }
    let Some(operation) =
        machine.constant(call, value, Kind::Operation).filter(|it| it.kind == Kind::Operation && it.details != "null")
    else {
        return;
    };
    let datatype = machine.datatype_of(call.values[position], call.is_fortran);
    let only_stores = call.transfers.iter().all(|it| !it.is_written)
        && operation.name == "MPI_NO_OP"
        && call.named(&["result_addr"]).is_none();
    match (operation.details, datatype.as_ref().map(|it| it.predefined)) {
        ("any", _) if !call.is_one_sided_transfer() || only_stores => {
            machine.report(draft(format!("{} is not defined for {}", operation.name, call.routine.name)))
        }
        ("any", _) => {}
        (groups, Some(Some(datatype)))
            if !groups.split(' ').any(|group| datatype.details.split(' ').next() == Some(group)) =>
        {
            let draft = draft(format!("{} is not defined on {}", operation.name, datatype.name));
            machine.report(if datatype.name == "MPI_CHAR" && groups.contains("c-integer") {
                draft.advice()
            } else {
                draft
            });
        }
        (_, Some(None)) if !call.is_one_sided_transfer() => {
            machine.report(draft(format!("{} is not defined on a derived datatype", operation.name)))
        }
        _ => {}
    }
}
