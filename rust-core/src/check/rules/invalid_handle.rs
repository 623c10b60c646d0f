use super::*;

rule! {
    /// A handle is null, freed, never set, or of another kind.
    ///
    /// Freeing a handle sets the variable to null, but not its copies. A predefined handle cannot be freed.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Comm_free(&row);
    /// MPI_Barrier(row);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Barrier(row);
    /// MPI_Comm_free(&row);
    /// ```
    "invalid-handle"
}

pub fn check(machine: &mut Machine, call: &Call) {
    for (position, parameter) in call.parameters() {
        let (role, value) = (call.role(position), call.values[position]);
        let is_read = is_handle(role) && !parameter.is_array && (parameter.read.is_some() || parameter.write.is_none());
        let Some(kind) = Kind::of(role).filter(|_| is_read && call.is_significant(machine, position)) else { continue };
        let draft = |fault: &str| {
            Draft::new(&RULE, &call.event, format!("`{}` of {} {fault}", call.name_of(position), call.routine.name))
        };
        let (handle, constant) = (machine.process.mpi.handle(value), machine.constant(call, value, kind));
        let library = machine.program.code.library(call.is_fortran);
        // A null request or info is legal, and so is any null handle that is only converted, or has a count of zero.
        let has_no_data = call.positions(Role::Count).all(|at| machine.number(call.values[at]) == Some(0))
            && call.value(Role::Buffer).and(call.value(Role::Count)).is_some();
        let must_exist = !matches!(role, Role::Info | Role::Message | Role::ErrorHandler | Role::File)
            && (role != Role::Request
                || call.procedure == Procedure::RequestFree
                || call.procedure == Procedure::Cancel);
        let must_exist = must_exist
            && gives_error_code(call.routine)
            && parameter.name != "peer_comm"
            && !(role == Role::Datatype && has_no_data);
        let is_other_kind = |other: Kind| {
            other != kind && library == Some(Library::Mpich) && machine.constant(call, value, other).is_some()
        };
        let draft = match (handle, constant) {
            (Some(Handle { freed: Some(freed), .. }), _) if machine.process.is_certain_since(freed.mark, 0) => {
                draft("has been freed").note(freed, "it is freed, or completed, here")
            }
            // Code that tests for a null handle and goes on does not show that there is one.
            _ if matches!(value, Val::Int(term) if term.form != 0) => continue,
            _ if !is_literal(machine, call, position) && !is_set_as_seen(machine, call, role) => continue,
            _ if machine.is_null(call, value, role) && constant.is_none_or(|it| it.kind == kind) => {
                if must_exist {
                    draft("is the null handle")
                } else {
                    continue;
                }
            }
            (Some(handle), _) if handle.role != role => {
                draft("is a handle of another kind").note(&handle.made, "it is made here")
            }
            (_, Some(constant)) if constant.kind != kind => {
                draft(&format!("is {}, a handle of another kind", constant.name))
            }
            (_, Some(constant)) if call.procedure == Procedure::Free && role != Role::Group => {
                draft(&format!("is {}, which cannot be freed", constant.name))
            }
            _ if role == Role::Request => continue,
            _ if value == Val::Undefined && machine.process.assumptions <= 1 => draft("was never set"),
            (_, None) if machine.number(value) == Some(0) && library.is_some() && role != Role::Info => {
                draft("is zero, which is no handle")
            }
            (_, None) if [Kind::Datatype, Kind::Operation, Kind::Communicator].into_iter().any(is_other_kind) => {
                draft("is a handle of another kind")
            }
            _ => continue,
        };
        machine.report(draft);
    }
}

/// A handle that was just freed is null however the path came here.
fn is_set_as_seen(machine: &Machine, call: &Call, role: Role) -> bool {
    let last_freed =
        machine.process.mpi.handles.iter().rev().filter(|it| it.role == role).find_map(|it| it.freed.as_ref());
    let since = last_freed.filter(|freed| freed.chain[0] != call.event.chain[0]).map(|freed| freed.mark);
    (since.is_some() || machine.process.assumptions <= 1)
        && machine.process.is_certain_since(since.unwrap_or_default(), kinds::MANAGES)
}
