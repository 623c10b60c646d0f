use super::*;

rule! {
    /// A Fortran call has fewer arguments than its routine.
    ///
    /// Without an explicit interface the compiler cannot see this, and MPI writes its error code to a stray address. Only
    /// `mpi_f08` lets `ierror` be left out.
    ///
    /// Bad:
    ///
    /// ```fortran
    /// call MPI_Barrier(comm)
    /// ```
    ///
    /// Good:
    ///
    /// ```fortran
    /// call MPI_Barrier(comm, ierror)
    /// ```
    "missing-arguments"
}

pub fn check(program: &Program, reporter: &mut Reporter) {
    for call in &program.calls.calls {
        let MpiSymbol::Routine(spelling @ Spelling { binding: Binding::Fortran, .. }) = call.callee else { continue };
        let Some((model, arity)) =
            spelling.model().and_then(|model| Some((model, usize::from(*model.fortran_arity.as_ref()?))))
        else {
            continue;
        };
        let arguments = program.code.body(call.body).call(call.instruction).1;
        // A null pointer is an absent argument, and any other number is the length of a string.
        let given = arguments.iter().take_while(|it| it.kind != crate::ir::OperandKind::Integer).count();
        if given < arity && !model.is_variadic {
            let message = format!("this call to {} has {given} of its {arity} arguments", spelling.routine.name);
            reporter.report(
                program,
                Draft::new(&RULE, &Event::at(Site { body: call.body, instruction: call.instruction }), message),
            );
        }
    }
}
