//! The state of one process on one path.

use std::rc::Rc;

use super::finding::Site;
use super::kinds::{self, Kinds};
use super::memory::{Memory, Val};
use super::mpi::state::MpiState;

#[derive(Default)]
pub struct Process {
    pub frames: Vec<Frame>,
    pub memory: Memory,
    pub mpi: MpiState,
    /// Whether variables still have the values that the program starts with, unless they were seen to change.
    pub knows_globals: bool,
    pub has_called_unknown: bool,
    visits: rustc_hash::FxHashMap<Site, i64>,
    /// How many conditions the path has guessed that are not free to take either side.
    pub assumptions: u32,
    /// The bounds and the step of a worksharing loop that has not yet been handed out.
    pub chunk: Option<[Val; 3]>,
    /// For each construct that one thread runs at a time, whether only one runs it at all.
    pub exclusive: Vec<bool>,
    /// The first source of a difference between ranks that has come up since the last message or broadcast.
    pub unsent: Option<usize>,
    guesses: Vec<Guess>,
    /// The guesses whose branch has not yet joined the other, outermost first.
    guards: Vec<u32>,
}

#[derive(Default)]
pub struct Frame {
    pub body: u32,
    pub block: u32,
    /// The instruction being executed.
    pub next: u32,
    pub registers: Vec<Val>,
    pub arguments: Vec<Val>,
    pub objects: Vec<u32>,
    pub loops: Vec<ActiveLoop>,
    pub joins: Vec<Join>,
    pub outlined: Option<Outlined>,
    /// How many loops it must enter to be in the one that threads share out, or zero.
    pub loops_to_shared: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outlined {
    Team,
    Task,
}

#[derive(Default)]
pub struct ActiveLoop {
    pub header: u32,
    pub kinds: Kinds,
    pub first_step: u64,
    /// Whether threads share out its passes.
    pub is_shared_out: bool,
    pub passes: u32,
    /// How far its last test was from the bound, and how many passes that seems to be.
    pub distance: Option<i64>,
    pub passes_left: u64,
    /// How often it has gone on by a guess.
    pub guesses: u32,
    /// How often its writes have been forgotten, in order to leave it.
    pub escapes: u32,
}

/// What is to be done when the sides of a guessed branch meet.
pub struct Join {
    pub block: u32,
    /// The branch whose writes are then forgotten.
    pub forgets: Option<u32>,
    pub guards: usize,
    pub divergence: Option<super::divergence::Divergence>,
}

struct Guess {
    /// What the code that it passed over may do.
    skipped: Kinds,
    doubt: u32,
}

/// Something that happened on the path.
#[derive(Clone)]
pub struct Event {
    /// The instruction, and then the calls that led to it.
    pub chain: Rc<[Site]>,
    pub mark: Mark,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    guesses: u32,
    guard: Option<u32>,
}

/// A guess with this doubt is enough to silence a finding that the skipped code could have prevented.
pub const FULL_DOUBT: u32 = 2;

impl Process {
    pub fn event(&self) -> Event {
        let chain = self.frames.iter().rev().map(|frame| Site { body: frame.body, instruction: frame.next });
        Event {
            chain: chain.collect(),
            mark: Mark { guesses: self.guesses.len() as u32, guard: self.guards.last().copied() },
        }
    }

    /// Notes that the path has passed over code. With `guards`, what follows happens only by the same guess.
    pub fn skip(&mut self, skipped: Kinds, doubt: u32, guards: bool) {
        let unknown =
            if skipped & kinds::UNKNOWN != 0 { kinds::SYNCHRONISES | kinds::MANAGES | kinds::BRACKETS } else { 0 };
        if doubt > 0 && (guards || skipped != 0) {
            self.guards.extend(guards.then_some(self.guesses.len() as u32));
            self.guesses.push(Guess { skipped: skipped | unknown, doubt });
        }
    }

    /// Gives how often this was asked of a site before.
    pub fn count_visit(&mut self, site: Site) -> i64 {
        *self.visits.entry(site).and_modify(|count| *count += 1).or_default()
    }

    pub fn guard_count(&self) -> usize {
        self.guards.len()
    }

    pub fn end_guards(&mut self, count: usize) {
        self.guards.truncate(count);
    }

    /// Whether some real run has both the marked event and the present, with nothing of these kinds in between.
    ///
    /// Each side of a condition is taken to be possible. Two guesses together may not be, since the conditions can be
    /// tied in ways that were not seen.
    pub fn is_certain_since(&self, mark: Mark, kinds: Kinds) -> bool {
        let later = (mark.guesses..)
            .zip(&self.guesses[mark.guesses as usize..])
            .filter(|(_, guess)| guess.skipped & kinds != 0);
        let (mut doubt, mut is_guarded) = (0, self.guards.last().is_some_and(|&guard| guard >= mark.guesses));
        for (position, guess) in later.take(FULL_DOUBT as usize) {
            doubt += guess.doubt;
            is_guarded &= self.guards.last() != Some(&position);
        }
        doubt + u32::from(is_guarded) + u32::from(mark.guard.is_some_and(|guard| !self.guards.contains(&guard)))
            < FULL_DOUBT
    }
}
