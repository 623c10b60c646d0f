//! Gives an input one value where a symbol for it would keep the control flow from folding.
//!
//! Any value that the path allows gives a real run, so what goes wrong in it is a fault.

use crate::catalog::Role;
use crate::check::machine::Machine;
use crate::check::memory::Val;
use crate::check::mpi::call::Call;
use crate::check::terms::Term;

/// The first is divisible by each default number of ranks. The others are for a program that refuses it.
const SAMPLES: [usize; 3] = [12, 2, 120];

impl Machine<'_> {
    /// Fixes the inputs behind a call's counts, sizes and displacements, and says whether there were any.
    pub fn sample_amounts(&mut self, call: &Call) -> bool {
        let known = self.world().samples.len();
        for position in [Role::Count, Role::Size, Role::Displacement].into_iter().flat_map(|role| call.positions(role)) {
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
            self.world().has_no_arguments |= is_argument_count && value == 1;
        }
    }
}
