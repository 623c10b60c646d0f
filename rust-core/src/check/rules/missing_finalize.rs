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

/// No path need reach the end of a program that starts MPI, and in which nothing leads to `MPI_Finalize`.
pub fn of_program(program: &Program, reporter: &mut Reporter) {
    let code = program.code;
    let calls_of = |class: Class| {
        let calls = program.calls.calls.iter();
        calls.filter(move |call| matches!(call.callee, MpiSymbol::Routine(it) if it.routine.has_class(class)))
    };
    let is_open = !program.calls.address_taken.is_empty();
    let (&[main], true) = (&code.mains()[..], program.is_whole && !is_open) else { return };
    if program.kinds_of_body(main) & kinds::UNKNOWN != 0 {
        return;
    }
    let stored = code.module.symbols_in_initializers.iter().filter_map(|&symbol| code.meaning(symbol).body);
    let reached = program.graph.reached_from(stored.chain([main]));
    let Some(start) = calls_of(Class::Initialize).find(|call| reached[call.body as usize]) else { return };
    if program.shape(main).is_live[0]
        && !calls_of(Class::Finalize).any(|call| reached[call.body as usize])
        && reporter.outcome.findings.iter().all(|finding| finding.rule != RULE.name)
    {
        let at = Event::at(Site { body: start.body, instruction: start.instruction });
        reporter.report(program, Draft::new(&RULE, &at, "MPI is initialised here, and nothing leads to MPI_Finalize"));
    }
}
