use super::*;

rule! {
    /// The program can end well without calling `MPI_Finalize`.
    ///
    /// The launcher takes that for a crash, and messages may be lost. A path that ends with a failure is not reported.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Init(&argc, &argv);
    /// return 0;
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Init(&argc, &argv);
    /// MPI_Finalize();
    /// return 0;
    /// ```
    "missing-finalize"
}

pub fn check(machine: &mut Machine) {
    if let Phase::Running(start) = &machine.process.mpi.phase
        && machine.process.is_certain_since(start.mark, kinds::BRACKETS)
    {
        let draft = Draft::new(&RULE, &machine.process.event(), "the program ends here without MPI_Finalize");
        machine.report(draft.note(start, "MPI is initialised here"));
    }
}
