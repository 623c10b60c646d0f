use super::*;

rule! {
    /// A wait or test is given a variable that holds no request.
    ///
    /// MPI takes whatever is in the variable for a request. A null request is legal, so start each with `MPI_REQUEST_NULL`.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Request request;
    /// if (n > 0) MPI_Irecv(data, n, MPI_INT, peer, 0, comm, &request);
    /// MPI_Wait(&request, MPI_STATUS_IGNORE);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Request request = MPI_REQUEST_NULL;
    /// if (n > 0) MPI_Irecv(data, n, MPI_INT, peer, 0, comm, &request);
    /// MPI_Wait(&request, MPI_STATUS_IGNORE);
    /// ```
    "request-not-started"
}

pub fn check(machine: &mut Machine, call: &Call) {
    let (given, _) = machine.given_requests(call);
    let is_unset = |value: Val| {
        value == Val::Undefined
            || (machine.number(value) == Some(0)
                && machine.program.code.library(call.is_fortran).is_some()
                && !machine.is_null(call, value, Role::Request))
    };
    if let Some(&(index, _)) = given.iter().find(|it| is_unset(it.1)).filter(|_| {
        machine.process.assumptions <= 2 && machine.process.is_certain_since(Mark::default(), kinds::STARTS)
    }) {
        let which = if given.len() > 1 { format!("request {index}") } else { "the request".to_owned() };
        machine.report(Draft::new(
            &RULE,
            &call.event,
            format!("{which} given to {} was never started", call.routine.name),
        ));
    }
}
