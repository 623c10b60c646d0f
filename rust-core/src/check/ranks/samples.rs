//! Gives an input one value where a symbol for it would keep the control flow from folding.
//!
//! Any value that the path allows gives a real run, so what goes wrong in it is a fault.

use crate::catalog::Role;
use crate::check::finding::Site;
use crate::check::machine::Machine;
use crate::check::memory::Val;
use crate::check::mpi::call::Call;
use crate::check::terms::Term;

/// The first is divisible by each default number of ranks. The others are for a program that refuses it.
const SAMPLES: [usize; 3] = [12, 2, 120];

impl Machine<'_> {
    /// Whether this run has no arguments and no variables in its environment. That is chosen when it first matters.
    pub fn is_bare_run(&mut self) -> bool {
        let site = Site { instruction: u32::MAX, ..self.process.event().chain.last().copied().unwrap_or_default() };
        let is_bare = self.world().is_bare.unwrap_or_else(|| self.chooser.choose(site, &[0, 1], true) == 0);
        self.world().is_bare = Some(is_bare);
        self.argument_count.into_iter().filter(|_| is_bare).for_each(|count| self.terms.confine(count, 1, 1));
        is_bare
    }

    /// The path is about to branch on a condition that is not known.
    pub fn before_guess(&mut self, condition: Term, tests_plain_loop: bool) {
        if self.terms.depends_only_on(condition, |symbol| Some(symbol) == self.argument_count) {
            self.is_bare_run();
        }
        if tests_plain_loop {
            self.sample(condition);
        }
    }

    /// Takes a side of a selection that depends on the input alone.
    pub fn decide_by_input(&mut self, condition: Term) {
        self.before_guess(condition, false);
        if self.terms.truth(condition).is_none() && self.terms.depends_only_on(condition, |it| self.terms.is_input(it))
        {
            let holds = self.chooser.choose(self.site(), &[1, 0], true) == 1;
            self.terms.assume(condition, holds);
        }
    }

    /// Where only one side has a collective, a program that is right takes the same side on every rank.
    pub fn agree(&mut self, sides: &[usize]) -> usize {
        let key = (self.site(), self.process.count_visit(self.site()));
        let known = self.world().agreements.get(&key).copied();
        let (side, ranks) = known.unwrap_or_else(|| (self.chooser.choose(key.0, sides, true), 0));
        self.world().agreements.insert(key, (side, ranks + 1));
        side
    }

    /// Fixes the inputs behind a call's counts, sizes and displacements, and says whether there were any.
    pub fn sample_amounts(&mut self, call: &Call) -> bool {
        let known = self.world().samples.len();
        for position in [Role::Count, Role::Size, Role::Displacement].into_iter().flat_map(|role| call.positions(role))
        {
            if let (Val::Int(amount), false) = (call.values[position], call.model.parameters[position].is_array) {
                self.sample(amount);
            }
        }
        self.world().samples.len() > known
    }

    /// Fixes the inputs that a term is computed from.
    pub fn sample(&mut self, term: Term) {
        while let Some(input) = self.world.as_ref().and_then(|_| self.terms.open_input_of(term)) {
            let (low, high) = self.terms.bounds(input);
            let is_argument_count = Some(input) == self.argument_count;
            let wanted = if is_argument_count { low } else { self.chooser.prefer(self.site(), &SAMPLES) as i64 };
            let step = SAMPLES[0] as i64;
            let start = if wanted < low { (low + step - 1) / step * step } else { wanted }.min(high);
            let allowed = |value: &i64| self.terms.truth(input.plus(-value)) != Some(true);
            let value = (start..=high).take(16).find(allowed).unwrap_or(start);
            self.terms.confine(input, value, value);
            let event = self.process.event();
            self.world().samples.extend((!is_argument_count).then_some((event, value)));
        }
    }
}
