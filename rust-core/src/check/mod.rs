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
