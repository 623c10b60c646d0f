//! What happens before what: between ranks, and between the pieces of work that a rank's threads could share out.
//!
//! The pieces run one after another, but each has a place of its own in the clocks, so they stay unordered until the
//! threads synchronise.

/// With more than these, further pieces count as part of what surrounds them.
const MAX_STRANDS: usize = 64;

/// For each strand, how much of it is known to have happened.
#[derive(Clone, Default)]
pub struct Clock(Vec<u32>);

/// A strand, and a time in it.
pub type Moment = (usize, u32);

/// The view of one rank.
pub struct Timeline {
    pub clock: Clock,
    strand: usize,
    /// What surrounds each piece that has begun.
    outer: Vec<(usize, Clock)>,
    /// All that the finished pieces knew.
    finished: Clock,
    /// The code has asked which thread it is, so it may keep pieces on one thread.
    pub knows_thread: bool,
}

impl Clock {
    pub fn has_seen(&self, (strand, time): Moment) -> bool {
        self.0.get(strand).is_some_and(|&known| known >= time)
    }

    pub fn learn(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(ours, &theirs)| *ours = theirs.max(*ours));
    }
}

impl Timeline {
    pub fn of(rank: usize) -> Self {
        let clock = Clock(vec![0; rank + 1]);
        Self { clock, strand: rank, outer: Vec::new(), finished: Clock::default(), knows_thread: false }
    }

    pub fn now(&self) -> Moment {
        (self.strand, self.clock.0[self.strand])
    }

    pub fn tick(&mut self) {
        self.clock.0[self.strand] += 1;
    }

    /// `added` counts the strands of all ranks' pieces.
    pub fn begin_piece(&mut self, ranks: usize, added: &mut usize) {
        self.tick();
        self.outer.push((self.strand, self.clock.clone()));
        if *added < MAX_STRANDS && !self.knows_thread {
            (self.strand, *added) = (ranks + *added, *added + 1);
            self.clock.0.resize(self.strand + 1, 0);
        }
    }

    pub fn end_piece(&mut self) {
        self.tick();
        self.finished.learn(&self.clock);
        if let Some(outer) = self.outer.pop().filter(|outer| outer.0 != self.strand) {
            (self.strand, self.clock) = outer;
        }
    }

    pub fn await_pieces(&mut self) {
        self.clock.learn(&self.finished);
    }
}
