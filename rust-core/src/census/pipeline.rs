//! Follows the census through a pipeline, and says which pass made each change.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::counters::{Change, Counter, InstructionCounts};

#[derive(Default)]
pub struct Tracker {
    /// By a number that the caller gives each function.
    functions: FxHashMap<usize, InstructionCounts>,
    /// How many functions have each greatest loop depth.
    depths: BTreeMap<u32, u32>,
    total: InstructionCounts,
    first: InstructionCounts,
    /// The total when the last change was charged to a pass.
    charged: InstructionCounts,
    passes: BTreeMap<String, Change>,
}

#[derive(Serialize)]
pub struct Pipeline {
    pub before: InstructionCounts,
    pub after: InstructionCounts,
    /// What all runs of each pass changed together. For each counter these add up to the difference above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passes: Option<BTreeMap<String, Change>>,
}

impl Tracker {
    pub fn update(&mut self, function: usize, counts: &InstructionCounts) {
        if self.functions.get(&function) == Some(counts) {
            return;
        }
        self.remove(function);
        if !counts.is_duplicate {
            self.functions.insert(function, *counts);
            *self.depths.entry(counts[Counter::MaxLoopDepth]).or_default() += 1;
            self.total.add(counts);
        }
    }

    pub fn remove(&mut self, function: usize) {
        if let Some(old) = self.functions.remove(&function) {
            self.depths.entry(old[Counter::MaxLoopDepth]).and_modify(|functions| *functions -= 1);
            self.total.combine(&old, u32::wrapping_sub);
            let deepest = self.depths.iter().rfind(|(_, functions)| **functions > 0);
            self.total[Counter::MaxLoopDepth] = deepest.map_or(0, |(depth, _)| *depth);
        }
    }

    pub fn knows(&self, function: usize) -> bool {
        self.functions.contains_key(&function)
    }

    /// Takes the functions so far as the start of the pipeline.
    pub fn start(&mut self) {
        (self.first, self.charged) = (self.total, self.total);
    }

    /// Charges all changes since the last call to `pass`.
    pub fn charge(&mut self, pass: &[u8]) {
        if self.total != self.charged {
            self.passes.entry(String::from_utf8_lossy(pass).into()).or_default().add_step(&self.charged, &self.total);
            self.charged = self.total;
        }
    }

    pub fn pipeline(&self, with_passes: bool) -> Pipeline {
        Pipeline { before: self.first, after: self.total, passes: with_passes.then(|| self.passes.clone()) }
    }
}
