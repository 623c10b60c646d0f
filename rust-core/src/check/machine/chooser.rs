//! Chooses among the sides of a branch, the same in every run of Parlens.

use rustc_hash::FxHashSet;

use crate::check::finding::Site;

#[derive(Default)]
pub struct Chooser {
    taken: FxHashSet<(Site, usize)>,
    /// The sides that matter to MPI and that a path has passed by.
    offered: FxHashSet<(Site, usize)>,
    /// The sides after which the program refused to go on.
    shunned: FxHashSet<(Site, usize)>,
    /// The present path's last choice that had an alternative.
    last: Option<(Site, usize)>,
    state: u64,
    /// Whether it takes the preferred side each time.
    pub is_plain: bool,
    /// The choices that have mattered to MPI, and those of them that were new.
    pub choices: u64,
    pub new_choices: u64,
}

impl Chooser {
    /// Takes a side that no path has taken, or else one at random. `sides` are in order of preference.
    pub fn choose(&mut self, site: Site, sides: &[usize], matters: bool) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let open = self.open(site, sides);
        let new = open.iter().find(|&&side| !self.taken.contains(&(site, side)));
        let side =
            if self.is_plain { open[0] } else { *new.unwrap_or(&open[(self.state >> 33) as usize % open.len()]) };
        self.offered.extend(open.iter().filter(|_| matters).map(|&side| (site, side)));
        self.choices += u64::from(matters);
        self.new_choices += u64::from(self.taken.insert((site, side)) && matters);
        self.last = if open.len() > 1 { Some((site, side)) } else { self.last };
        side
    }

    /// Takes the first side that the program has not refused.
    pub fn prefer(&mut self, site: Site, sides: &[usize]) -> usize {
        let open = self.open(site, sides);
        self.last = if open.len() > 1 { Some((site, open[0])) } else { self.last };
        open[0]
    }

    pub fn has_taken_every_side(&self) -> bool {
        self.offered.is_subset(&self.taken)
    }

    /// Ends a path. If the program refused it, the last choice is blamed. Says whether one was.
    pub fn end_path(&mut self, was_refused: bool) -> bool {
        self.last.take().is_some_and(|last| was_refused && self.shunned.insert(last))
    }

    fn open(&self, site: Site, sides: &[usize]) -> smallvec::SmallVec<[usize; 4]> {
        let open: smallvec::SmallVec<_> =
            sides.iter().copied().filter(|&side| !self.shunned.contains(&(site, side))).collect();
        if open.is_empty() { sides.into() } else { open }
    }
}
