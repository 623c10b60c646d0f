//! Chooses where paths start, and how many are followed.
//!
//! Paths are never merged, so each is one that the code can take. A few are followed from `main`, and a few from each
//! other function that reaches MPI, with unknown arguments. They are chosen to take every side of every branch.

use super::finding::Site;
use super::kinds;
use super::machine::{Chooser, Machine, Stop};
use super::program::{Program, Region};
use super::reporter::Reporter;
use crate::catalog::MpiSymbol;
use crate::catalog::procedure::Procedure;

/// The steps that one start may use: a fixed part, and a part for each instruction of its weight.
pub struct Budget {
    pub fixed: u64,
    pub per_instruction: u64,
    /// Weight beyond this, and beyond the function's own size, earns nothing.
    pub max_weight: u64,
}

const SMALL: usize = 400;
const MAX_PATHS: u32 = 24;
/// Paths go on this often without a new side, since a fault can need two sides together.
const SPARE_PATHS: u32 = 4;

pub fn each_function(program: &Program, budget: &Budget, reporter: &mut Reporter) {
    let mains = program.code.mains();
    let is_start = |body: &u32| {
        let is_only_called = program.wrappers.wrapped.contains_key(body) && program.is_whole;
        program.kinds_of_body(*body) & (kinds::QUERIES | kinds::RELEVANT) & !kinds::EXITS != 0
            && !is_only_called
            && !mains.contains(body)
    };
    let others: Vec<_> = program.code.bodies().map(|(position, _)| position).filter(is_start).collect();
    // Small functions that ask for the rank come first, since they show which variables hold it.
    let asks_for_rank = |body: &u32| {
        let is_rank = |it: &crate::census::wrappers::Lead| matches!(it.call.callee, MpiSymbol::Routine(it) if Procedure::of(it.routine) == Procedure::CommRank);
        program.wrappers.leads[*body as usize].iter().any(is_rank)
    };
    let (first, rest): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|body| asks_for_rank(body) && program.code.body(*body).instructions.len() < SMALL);
    for &body in first.iter().chain(&mains).chain(&rest) {
        let own = program.code.body(body).instructions.len() as u64;
        let weight = program.writes_of(body, Region::Function).weight.min(budget.max_weight + own);
        follow_paths(program, body, mains.contains(&body), budget.fixed + budget.per_instruction * weight, reporter);
    }
}

fn follow_paths(program: &Program, body: u32, is_main: bool, mut steps: u64, reporter: &mut Reporter) {
    let (mut chooser, mut spare) = (Chooser::default(), SPARE_PATHS);
    for path in 0..MAX_PATHS {
        let (choices, new_choices) = (chooser.choices, chooser.new_choices);
        program.effort.set(0);
        let mut machine = Machine::new(program, reporter, &mut chooser, steps);
        machine.start(body, is_main);
        let stop = machine.run();
        steps = steps.saturating_sub(machine.steps + program.effort.get());
        let last = machine.process.frames.first().map(|frame| Site { body, instruction: frame.next });
        match (stop, last) {
            (Stop::OutOfSteps, Some(site)) => {
                let reason = if path == 0 {
                    "the step budget ran out here, on the first path".to_owned()
                } else {
                    format!("the step budget ran out after {path} paths")
                };
                if path == 0 || spare == SPARE_PATHS {
                    reporter.give_up(program, site, reason);
                }
                return;
            }
            (Stop::Undecided(reason), Some(site)) => {
                reporter.give_up(program, site, format!("a path was not followed: {reason}"))
            }
            _ => {}
        }
        spare -= u32::from(chooser.new_choices == new_choices);
        if chooser.choices == choices || spare == 0 {
            return;
        }
    }
}
