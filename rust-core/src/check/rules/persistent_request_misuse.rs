use super::*;

rule! {
    /// A persistent or partitioned request is used in the wrong state.
    ///
    /// Only an inactive persistent request can be started. A partition can be marked ready once in each round, on an active
    /// partitioned send, and must exist. The request of a nonblocking collective cannot be freed or cancelled.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Start(&request);
    /// MPI_Start(&request);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Start(&request);
    /// MPI_Wait(&request, MPI_STATUS_IGNORE);
    /// MPI_Start(&request);
    /// ```
    "persistent-request-misuse"
}

pub fn check(machine: &mut Machine, call: &Call) {
    let partitions: Vec<_> =
        call.positions(Role::Partition).filter_map(|position| machine.number(call.values[position])).collect();
    for (_, value) in machine.given_requests(call).0 {
        let mpi = &machine.process.mpi;
        if call.has(Class::Start) && machine.is_null(call, value, Role::Request) {
            return machine.report(Draft::new(&RULE, &call.event, "this starts a null request"));
        }
        let (Some(handle), Some(request)) = (mpi.handle(value).filter(|it| it.freed.is_none()), mpi.request(value))
        else {
            continue;
        };
        let count = request.partitions.and_then(|count| machine.terms.value(count)).unwrap_or(i64::MAX);
        let is_ready_call = call.has(Class::Partitioned) && call.value(Role::Flag).is_none();
        let abandons = matches!(call.procedure, Procedure::RequestFree | Procedure::Cancel);
        let message = match () {
            () if call.has(Class::Start) && !request.is_persistent => "this starts a request that is not persistent",
            () if call.has(Class::Start) && request.active.is_some() => "this starts a request that is still active",
            () if abandons && request.active.is_some() && handle.routine.has_class(Class::Collective) => {
                "the request of a collective can only be completed"
            }
            () if !call.has(Class::Partitioned) => continue,
            () if request.partitions.is_none() => "the request is not partitioned",
            () if is_ready_call != handle.routine.has_class(Class::Send) => "the request is for the other direction",
            () if is_ready_call && request.active.is_none() => "the request has not been started",
            () if partitions.iter().any(|partition| !(0..count).contains(partition)) => {
                "the request has no such partition"
            }
            () if call.procedure == Procedure::Pready && partitions.iter().any(|it| request.ready.contains(it)) => {
                "the partition is already marked ready"
            }
            () => continue,
        };
        let earlier = request.active.as_ref().unwrap_or(&handle.made);
        if machine.process.is_certain_since(earlier.mark, kinds::STARTS | kinds::COMPLETES) {
            machine.report(Draft::new(&RULE, &call.event, message).note(earlier, "the request comes from here"));
        }
    }
}
