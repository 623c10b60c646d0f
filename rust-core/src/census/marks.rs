//! The change of the census between a named mark and a later point of a pipeline.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::counters::{Change, InstructionCounts};
use crate::ir::names;
use crate::options::mark::{MarkOptions, Threshold};

/// The census of each function, by symbol. Unnamed functions cannot be told apart, so they count as one.
pub type Snapshot = BTreeMap<Vec<u8>, InstructionCounts>;

#[derive(Default)]
pub struct Marks {
    snapshots: BTreeMap<String, Snapshot>,
    /// The latest change of each function under each name, and whether it raised the flag.
    outcomes: BTreeMap<String, BTreeMap<Vec<u8>, (Change, bool)>>,
    /// The same for the last delta in a module pipeline.
    totals: BTreeMap<String, (Change, bool)>,
}

#[derive(Serialize)]
pub struct Delta {
    pub name: String,
    pub total: Change,
    /// The functions that changed.
    pub functions: Vec<FunctionDelta>,
    pub flags: Vec<Flag>,
}

#[derive(Serialize)]
pub struct FunctionDelta {
    pub name: String,
    pub symbol: String,
    pub fate: &'static str,
    pub change: Change,
}

#[derive(Serialize)]
pub struct Flag {
    /// None for the total.
    pub function: Option<String>,
    pub counters: String,
    pub change: i64,
    pub threshold: i64,
    #[serde(skip)]
    pub symbol: Vec<u8>,
}

impl Marks {
    /// A mark of the whole module forgets what the name held. A mark of one function adds to it.
    pub fn mark(&mut self, name: &str, now: Snapshot, is_whole_module: bool) {
        let snapshot = self.snapshots.entry(name.to_owned()).or_default();
        if is_whole_module {
            snapshot.clear();
        }
        snapshot.extend(now);
    }

    pub fn delta(&mut self, options: &MarkOptions, now: &Snapshot, is_whole_module: bool) -> Result<Delta, String> {
        let name = &options.name;
        let missing = || format!("parlens-delta<name={name}> has no parlens-mark<name={name}> before it");
        let earlier = self.snapshots.get(name).ok_or_else(missing)?;
        let symbols: BTreeSet<_> =
            now.keys().chain(is_whole_module.then(|| earlier.keys()).into_iter().flatten()).collect();
        let outcomes = self.outcomes.entry(name.clone()).or_default();
        if is_whole_module {
            outcomes.clear();
        }

        let (mut before, mut after) = (InstructionCounts::default(), InstructionCounts::default());
        let (mut functions, mut flags) = (Vec::new(), Vec::new());
        for symbol in symbols {
            let (old, new) = (earlier.get(symbol), now.get(symbol));
            let fate = old.map_or("created", |_| new.map_or("deleted", |_| "changed"));
            let (old, new) = (old.copied().unwrap_or_default(), new.copied().unwrap_or_default());
            before.add(&old);
            after.add(&new);
            let change = Change::between(&old, &new);
            let raised = raise(&options.thresholds, &change, Some(symbol), &mut flags);
            outcomes.insert(symbol.clone(), (change.clone(), raised));
            if old != new {
                functions.push(FunctionDelta {
                    name: names::source_name(symbol),
                    symbol: names::text(symbol),
                    fate,
                    change,
                });
            }
        }
        let total = Change::between(&before, &after);
        self.totals.remove(name);
        if is_whole_module {
            self.totals.insert(name.clone(), (total.clone(), raise(&options.thresholds, &total, None, &mut flags)));
        }
        Ok(Delta { name: name.clone(), total, functions, flags })
    }

    /// Whether the flag is raised for this function or, without one, for any function or the total.
    pub fn is_raised(&self, name: &str, symbol: Option<&[u8]>) -> bool {
        self.outcomes_of(name, symbol)
            .chain(self.totals.get(name).filter(|_| symbol.is_none()))
            .any(|(_, raised)| *raised)
    }

    /// The change of the counter at `position`, in this function or in all.
    pub fn change(&self, name: &str, symbol: Option<&[u8]>, position: usize) -> i64 {
        match self.totals.get(name).filter(|_| symbol.is_none()) {
            Some((total, _)) => total.0[position],
            None => self.outcomes_of(name, symbol).map(|(change, _)| change.0[position]).sum(),
        }
    }

    fn outcomes_of(&self, name: &str, symbol: Option<&[u8]>) -> impl Iterator<Item = &(Change, bool)> {
        let outcomes = self.outcomes.get(name);
        let one = outcomes.zip(symbol).and_then(|(outcomes, symbol)| outcomes.get(symbol));
        outcomes.filter(|_| symbol.is_none()).into_iter().flat_map(BTreeMap::values).chain(one)
    }
}

/// Adds a flag for each threshold that is passed, and says whether there is one.
fn raise(thresholds: &[Threshold], change: &Change, symbol: Option<&Vec<u8>>, flags: &mut Vec<Flag>) -> bool {
    let earlier = flags.len();
    for threshold in thresholds {
        let sum = threshold.positions.iter().map(|&position| change.0[position]).sum::<i64>();
        if sum * threshold.direction > threshold.limit {
            flags.push(Flag {
                function: symbol.map(|symbol| names::source_name(symbol)),
                counters: threshold.counters.clone(),
                change: sum,
                threshold: threshold.limit,
                symbol: symbol.cloned().unwrap_or_default(),
            });
        }
    }
    flags.len() > earlier
}
