use super::*;

rule! {
    /// The program can end well without calling `MPI_Finalize`.
    ///
    /// The launcher takes that for a crash, and messages may be lost. A path that ends with a failure is not reported,
    /// and one that prints something and exits, as for `--help`, gets a note.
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
        let (body, frame) = (machine.body(), machine.frame());
        let is_call = |at: usize| {
            body.callee(at as u32).is_some_and(|it| !machine.program.code.module.symbol(it).name.starts_with(b"llvm."))
        };
        let has_message = body.instructions_of(frame.block).filter(|&at| is_call(at)).count() > 1;
        let gives_up = is_call(frame.next as usize)
            && has_message
            && frame.block != 0
            && machine.program.kinds_of_block(frame.body, frame.block) & kinds::QUERIES == 0;
        let draft = draft.note(start, "MPI is initialised here");
        machine.report(if gives_up { draft.advice() } else { draft });
    }
}
