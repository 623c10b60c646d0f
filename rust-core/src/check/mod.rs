//! Finds faults in the use of MPI.

mod finding;

pub use finding::*;

use crate::census::code::Code;

pub const RULES: &[&Rule] = &[&Rule { name: "request-never-completed", page: " A request is started and never completed.\n" }];

/// How much of the program the module is.
#[derive(Clone)]
pub enum Scope {
    /// One file of a compile, which must not be slowed.
    File,
    /// A whole program, to be evaluated for these numbers of ranks.
    Program { ranks: Vec<u32> },
}

pub fn run(_code: &Code, _scope: &Scope) -> Outcome {
    Outcome::default()
}
