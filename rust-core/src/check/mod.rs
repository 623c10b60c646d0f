//! Finds faults in the use of MPI.
//!
//! One [`machine`] follows paths over one model of values ([`terms`]), [`memory`] and [`mpi`]'s objects. Each of the
//! [`rules`] looks at that state.

mod divergence;
mod explore;
mod finding;
mod kinds;
mod layout;
mod machine;
mod memory;
mod mpi;
mod process;
mod program;
mod ranks;
mod reporter;
mod rules;
mod sequences;
mod shape;
mod terms;
mod writes;

pub use finding::*;
pub use rules::RULES;

use crate::census::code::Code;
use crate::census::mpi_usage::NotAnalysed;
use explore::Budget;
use program::Program;
use reporter::Reporter;

/// How much of the program the module is.
#[derive(Clone)]
pub enum Scope {
    /// One file of a compile, which must not be slowed.
    File,
    /// A whole program, to be evaluated for these numbers of ranks.
    Program { ranks: Vec<u32> },
}

pub fn run(code: &Code, scope: &Scope) -> Outcome {
    let (program, mut reporter) = (Program::of(code, !matches!(scope, Scope::File)), Reporter::default());
    if program.is_whole {
        reporter.outcome.not_analysed = missing_parts(&program);
    }
    rules::on_program(&program, &mut reporter);
    if program.calls.calls.is_empty() {
        return reporter.finish();
    }
    let budget = match scope {
        Scope::File => Budget { fixed: 1500, per_instruction: 6, max_weight: 1000 },
        Scope::Program { .. } => Budget { fixed: 20_000, per_instruction: 10, max_weight: 6000 },
    };
    if let Scope::Program { ranks } = scope {
        ranks::evaluate(&program, ranks, &mut reporter);
    }
    explore::each_function(&program, &budget, &mut reporter);
    rules::after_paths(&program, &mut reporter);
    reporter.outcome.coverage.calls = program.written_calls().count();
    reporter.outcome.coverage.calls_reached =
        program.written_calls().filter(|it| reporter.reached.contains(it)).count();
    reporter.finish()
}

/// What a whole program should have, and these inputs lack.
fn missing_parts(program: &Program) -> Vec<NotAnalysed> {
    let undefined = program.code.undefined_callees();
    let callees = undefined.first().map(|first| {
        let others = if undefined.len() > 1 { format!(" and {} more", undefined.len() - 1) } else { String::new() };
        let reason = format!("no input or model defines `{}`{others}; such a function may call MPI", first.name);
        NotAnalysed { place: first.first_call.clone(), reason }
    });
    let main = program.calls.calls.first().filter(|_| program.code.mains().is_empty()).map(|call| NotAnalysed {
        place: program.code.place(call.body, call.instruction),
        reason: "no input has a main program, so ranks were not evaluated together".to_owned(),
    });
    main.into_iter().chain(callees).collect()
}
