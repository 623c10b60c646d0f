use super::*;

rule! {
    /// MPI is called before `MPI_Init` or after `MPI_Finalize`, or is initialised twice.
    ///
    /// Only a few queries, the info and tool routines, and sessions may be used outside.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /// MPI_Init(&argc, &argv);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Init(&argc, &argv);
    /// MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /// ```
    "call-outside-mpi"
}

pub fn check(machine: &mut Machine, call: &Call) {
    let is_free = matches!(
        call.procedure,
        Procedure::Always | Procedure::Initialized | Procedure::Finalized | Procedure::SessionInit
    );
    if is_free
        || call.has(Class::Tool)
        || call.routine.chapter == Chapter::Info
        || !gives_error_code(call.routine) && call.procedure != Procedure::Wtime
    {
        return;
    }
    let draft = |when: &str| Draft::new(&RULE, &call.event, format!("{} is called {when}", call.routine.name));
    let (draft, since) = match &machine.process.mpi.phase {
        Phase::Before if !call.has(Class::Initialize) => (draft("before MPI is initialised"), Mark::default()),
        Phase::Running(first) if call.has(Class::Initialize) => {
            (draft("when MPI is already initialised").note(first, "it is initialised here"), first.mark)
        }
        Phase::After(end) => (draft("after MPI is finalised").note(end, "it is finalised here"), end.mark),
        _ => return,
    };
    if machine.process.is_certain_since(since, kinds::BRACKETS) {
        machine.report(draft);
        // One cause gives one finding.
        machine.process.mpi.phase = Phase::Unknown;
    }
}
