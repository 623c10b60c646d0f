//! The census's counters as a list with names, and sums and differences of them.

use std::ops::{Index, IndexMut};
use std::sync::{LazyLock, OnceLock};

use heck::ToSnakeCase;
use serde::ser::{Serialize, SerializeMap, Serializer};

pub use crate::bridge::results::{Counter, InstructionCounts};

const COUNTERS: usize = Counter::ImageAccesses.repr as usize + 1;
const OPCODES: usize = 96;
/// The start of an opcode's name among the counters.
pub const OPCODE_PREFIX: &str = "opcodes.";

static OPCODE_NAMES: OnceLock<Vec<String>> = OnceLock::new();

/// Takes the host's name for each opcode number, so that an opcode which a later LLVM adds needs no change here.
pub fn name_opcodes(names: impl Iterator<Item = String>) {
    OPCODE_NAMES.get_or_init(|| names.collect());
}

/// The names of the counters and then of the opcodes, in the order of [`InstructionCounts::values`].
pub fn names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let counters = (0..COUNTERS as u8).map(|repr| format!("{:?}", Counter { repr }).to_snake_case());
        counters.chain(OPCODE_NAMES.get().into_iter().flatten().map(|name| format!("{OPCODE_PREFIX}{name}"))).collect()
    });
    &NAMES
}

impl InstructionCounts {
    pub fn values(&self) -> impl Iterator<Item = u32> {
        self.counters.iter().chain(&self.opcodes).copied()
    }

    pub fn named(&self) -> impl Iterator<Item = (&'static str, u32)> {
        names().iter().map(String::as_str).zip(self.values())
    }

    pub fn add(&mut self, other: &Self) {
        let depth = self[Counter::MaxLoopDepth].max(other[Counter::MaxLoopDepth]);
        self.combine(other, u32::wrapping_add);
        self[Counter::MaxLoopDepth] = depth;
    }

    pub(super) fn combine(&mut self, other: &Self, operation: impl Fn(u32, u32) -> u32) {
        let combine = |mine: &mut [u32], theirs: &[u32]| {
            mine.iter_mut().zip(theirs).for_each(|(mine, &theirs)| *mine = operation(*mine, theirs));
        };
        combine(&mut self.counters, &other.counters);
        combine(&mut self.opcodes, &other.opcodes);
    }
}

impl Default for InstructionCounts {
    fn default() -> Self {
        Self { counters: [0; COUNTERS], opcodes: [0; OPCODES], is_duplicate: false }
    }
}

impl Index<Counter> for InstructionCounts {
    type Output = u32;

    fn index(&self, counter: Counter) -> &u32 {
        &self.counters[usize::from(counter.repr)]
    }
}

impl IndexMut<Counter> for InstructionCounts {
    fn index_mut(&mut self, counter: Counter) -> &mut u32 {
        &mut self.counters[usize::from(counter.repr)]
    }
}

impl Serialize for InstructionCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.named().take(COUNTERS).try_for_each(|(name, count)| map.serialize_entry(name, &count))?;
        let opcodes = self.named().skip(COUNTERS).filter(|(_, count)| *count > 0);
        let opcodes = opcodes.map(|(name, count)| (&name[OPCODE_PREFIX.len()..], count));
        map.serialize_entry("opcodes", &opcodes.collect::<std::collections::BTreeMap<_, _>>())?;
        map.end()
    }
}

/// A signed change of every counter, in the order of [`names`].
#[derive(Clone, PartialEq, Eq)]
pub struct Change(pub [i64; COUNTERS + OPCODES]);

impl Default for Change {
    fn default() -> Self {
        Self([0; COUNTERS + OPCODES])
    }
}

impl Change {
    pub fn between(before: &InstructionCounts, after: &InstructionCounts) -> Self {
        let mut change = Self::default();
        change.add_step(before, after);
        change
    }

    pub fn add_step(&mut self, before: &InstructionCounts, after: &InstructionCounts) {
        for (sum, (old, new)) in self.0.iter_mut().zip(before.values().zip(after.values())) {
            *sum += i64::from(new) - i64::from(old);
        }
    }

    /// The counters that changed.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, i64)> {
        names().iter().map(String::as_str).zip(self.0).filter(|(_, change)| *change != 0)
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.named())
    }
}
