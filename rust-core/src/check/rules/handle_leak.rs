use super::*;

rule! {
    /// A datatype, communicator, group, operation, window or file is never freed.
    ///
    /// Libraries have room for only so many. It is a warning where the last copy of a handle is lost while MPI runs on, and
    /// for a window or a file that is still open at `MPI_Finalize`. For other handles that live until then, it is a note.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Comm_dup(comm, &copy);
    /// MPI_Comm_dup(comm, &copy);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Comm_dup(comm, &copy);
    /// MPI_Comm_free(&copy);
    /// ```
    "handle-leak"
}

pub fn check(machine: &mut Machine, handle: u32, how: &str, is_at_end: bool) {
    let Some(own) = machine.process.mpi.handle(Val::Handle(handle)).filter(|it| it.freed.is_none()) else { return };
    let is_owned = !matches!(own.role, Role::Other | Role::Request) && machine.terms.truth(own.is_null) != Some(true);
    // Any condition may stand for the test of whether this rank is in the group.
    let is_doubtful = machine.terms.truth(own.is_null).is_none()
        && machine.process.assumptions > 0
        && Procedure::of(own.routine) != Procedure::CommSplit;
    if is_owned && !is_doubtful && machine.process.is_certain_since(own.made.mark, kinds::MANAGES) {
        let message = format!("the {} of this {} is never freed", own.role, own.routine.name);
        let draft = Draft::new(&RULE, &own.made, message).note(&machine.process.event(), how);
        let is_harmless = (is_at_end && !matches!(own.role, Role::Window | Role::File)) || own.role == Role::Group;
        machine.report(if is_harmless { draft.advice() } else { draft });
        machine.lose(Val::Handle(handle));
    }
}
