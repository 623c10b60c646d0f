//! Finds a name's position with one read of memory.
//!
//! A compile looks up a few hundred names in a table of megabytes that no cache holds, so its time goes in waiting for
//! memory. A slot therefore holds a 96-bit fingerprint in place of the name, and lookups can be started all together.

use rkyv::{Archive, Serialize};
use xxhash_rust::xxh3::xxh3_128;

#[derive(Archive, Serialize, Default)]
pub(crate) struct Index {
    /// Its length is a power of two, and at least half is empty.
    slots: Vec<Slot>,
}

#[derive(Archive, Serialize, Clone, Copy, Default)]
struct Slot {
    high: u64,
    middle: u32,
    /// One more than the position, and zero in an empty slot.
    position: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Key(u128);

impl Key {
    #[inline]
    pub fn of(name: &[u8]) -> Self {
        Self(xxh3_128(name))
    }

    fn fingerprint(self) -> (u64, u32) {
        ((self.0 >> 64) as u64, (self.0 >> 32) as u32)
    }

    fn probes(self, slots: usize) -> impl Iterator<Item = usize> {
        (0..slots).map(move |step| (self.0 as usize).wrapping_add(step) & (slots - 1))
    }
}

impl Index {
    pub fn of<'a>(entries: impl ExactSizeIterator<Item = (&'a Vec<u8>, &'a u32)>) -> Self {
        let mut slots = vec![Slot::default(); (2 * entries.len()).next_power_of_two()];
        for (name, position) in entries {
            let key = Key::of(name);
            let (high, middle) = key.fingerprint();
            if let Some(free) = key.probes(slots.len()).find(|&at| slots[at].position == 0) {
                slots[free] = Slot { high, middle, position: position + 1 };
            }
        }
        Self { slots }
    }
}

impl ArchivedIndex {
    #[inline]
    pub fn find(&self, key: Key) -> Option<usize> {
        let mut taken = key.probes(self.slots.len()).map(|at| &self.slots[at]).take_while(|slot| slot.position != 0);
        let slot = taken.find(|slot| (slot.high.to_native(), slot.middle.to_native()) == key.fingerprint())?;
        Some(slot.position.to_native() as usize - 1)
    }

    /// The position in the key's first slot. This takes no branch on what it reads, so many such reads overlap.
    #[inline]
    pub fn likely_position(&self, key: Key) -> usize {
        let first = key.probes(self.slots.len()).next().unwrap_or_default();
        (self.slots[first].position.to_native() as usize).saturating_sub(1)
    }
}
