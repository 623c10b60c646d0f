//! Evaluates a program for each rank of a small communicator, and matches the ranks' operations.
//!
//! Each rank runs on the one machine until it must wait. Sends and collectives wait for their partners, as the standard
//! lets them. Input is the same on every rank, so one rank's guess about it holds for the others.

mod calls;
pub mod collectives;
mod contexts;
pub mod messages;
mod payloads;
pub mod remote;
mod samples;
mod sizes;
pub mod strands;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Site;
use super::machine::{Machine, Stop};
use super::process::{Event, Process};
use super::rules;
use super::terms::{Term, Trust};
pub use contexts::Context;
pub use sizes::evaluate;
use strands::{Clock, Moment, Timeline};

/// How often a test may fail with no rank able to move, before that is a deadlock.
const MAX_IDLE_POLLS: u32 = 8;

#[derive(Default)]
pub struct World {
    /// The running rank. Its process is in the machine, and an empty one holds its place here.
    pub rank: usize,
    pub processes: Vec<Process>,
    pub waits: Vec<Option<Wait>>,
    /// Each rank's rank in the world, as a symbol, so that a test of it can be seen.
    pub rank_symbols: Vec<Term>,
    /// What each rank knows of the others' progress.
    timelines: Vec<Timeline>,
    added_strands: usize,
    pub contexts: Vec<Context>,
    pub messages: messages::Messages,
    pub collectives: Vec<collectives::Collective>,
    pub remote: remote::Remote,
    /// By rank and handle: a communicator's, window's or file's context; a group's members; a request's operations.
    context_of: FxHashMap<(usize, u32), usize>,
    groups: FxHashMap<(usize, u32), Vec<usize>>,
    requests: FxHashMap<(usize, u32), Vec<Operation>>,
    persistent: FxHashMap<(usize, u32), calls::Persistent>,
    /// By members, the contexts in which only a group makes a communicator.
    group_contexts: FxHashMap<Vec<usize>, usize>,
    progress: u64,
    /// The rank whose test is to fail, since nothing else can happen.
    idle_poller: Option<usize>,
    /// Whether threads, which run as one, have called MPI.
    pub has_threads: bool,
    /// Whether a finding was dropped since the run was doubtful.
    pub has_dropped: bool,
    /// Each rank's size of the world is this symbol, so that a test of it can be seen.
    pub size_symbol: Term,
    /// Whether the code tests for, or addresses, a literal rank that does not exist.
    tests_absent_rank: bool,
    addresses_absent_rank: bool,
    highest_named_rank: usize,
    /// The inputs that were given a value, and where.
    pub samples: Vec<(Event, i64)>,
    is_bare: Option<bool>,
    /// The side that all ranks take at each visit to a branch, and how many have taken it.
    agreements: FxHashMap<(Site, i64), (usize, usize)>,
    /// The bodies and blocks at which a value that all ranks share, but that is not known, was guessed.
    pub doubtful_branches: FxHashSet<(u32, u32)>,
}

/// A call that has begun.
pub struct Wait {
    pub event: Event,
    pub routine: &'static crate::catalog::Routine,
    pub operations: Vec<Operation>,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Message(usize),
    Collective(usize),
}

impl Machine<'_> {
    pub fn world(&mut self) -> &mut World {
        self.world.as_mut().expect("only the evaluation of ranks asks for this")
    }

    /// Gives how the run ended, and where.
    fn run_ranks(&mut self, main: u32, size: usize) -> (Stop, Site) {
        let mut world = World { timelines: (0..size).map(Timeline::of).collect(), ..World::default() };
        world.contexts = Context::initial(size);
        world.size_symbol = self.terms.fresh(Trust::Input, true);
        self.terms.confine(world.size_symbol, size as i64, size as i64);
        for rank in 0..size as i64 {
            self.start(main, true);
            world.processes.push(std::mem::take(&mut self.process));
            world.waits.push(None);
            world.rank_symbols.push(self.terms.fresh(Trust::Input, true));
            self.terms.confine(world.rank_symbols[rank as usize], rank, rank);
        }
        self.world = Some(Box::new(world));
        let mut stops = vec![Stop::Blocked; size];
        let (mut last, mut idle_polls) = (Site { body: main, instruction: 0 }, 0);
        loop {
            let before = self.world().progress;
            for (rank, stop) in stops.iter_mut().enumerate().filter(|(_, stop)| **stop == Stop::Blocked) {
                self.switch_to(rank);
                *stop = self.run();
                last = if matches!(stop, Stop::Blocked | Stop::Finished) { last } else { self.last_place() };
                self.switch_to(rank);
                if matches!(stop, Stop::Aborted | Stop::OutOfSteps | Stop::Faulty) {
                    return (*stop, last);
                }
            }
            if self.world().progress != before || self.match_wildcard() {
                continue;
            }
            if let Some(&undecided) = stops.iter().find(|stop| matches!(stop, Stop::Undecided(_))) {
                return (undecided, last);
            }
            let world = self.world();
            let polls = |rank: &usize| world.waits[*rank].as_ref().is_some_and(|it| calls::is_poll(it.routine));
            world.idle_poller = (0..size).map(|rank| (rank + idle_polls as usize) % size).find(polls);
            idle_polls += 1;
            let waiting = world.waits.iter().flatten().next().map(|wait| wait.event.chain[0]);
            match (world.idle_poller, waiting) {
                (Some(_), _) if idle_polls <= MAX_IDLE_POLLS * size as u32 => continue,
                (Some(_), Some(site)) => return (Stop::Undecided("a rank goes on polling"), site),
                (_, Some(site)) if world.has_threads => {
                    return (Stop::Undecided("threads may wait for each other"), site);
                }
                _ => rules::on_standstill(self),
            }
            return (Stop::Finished, last);
        }
    }

    /// The innermost frame's place that is in the user's own code, as far as that can be told.
    fn last_place(&self) -> Site {
        let event = self.process.event();
        let site = event.chain[super::reporter::written_at(self.program, &event)];
        let instructions = &self.program.code.body(site.body).instructions[..=site.instruction as usize];
        let with_line = instructions.iter().rposition(|it| it.location != crate::ir::NONE);
        Site { instruction: with_line.map_or(site.instruction, |at| at as u32), ..site }
    }

    /// Doing this twice puts the rank back.
    fn switch_to(&mut self, rank: usize) {
        if let Some(world) = &mut self.world {
            world.rank = rank;
            std::mem::swap(&mut self.process, &mut world.processes[rank]);
        }
    }
}

impl World {
    pub fn size(&self) -> usize {
        self.timelines.len()
    }

    /// Whether the run may be one that cannot happen: two guesses can contradict each other, and a rank that has not
    /// needed an agreement may have known better.
    pub fn is_doubtful(&self) -> bool {
        self.doubtful_branches.len() > 1 || self.agreements.values().any(|(_, ranks)| *ranks < self.size())
    }

    pub fn has_subgroups(&self) -> bool {
        self.contexts[Context::initial(self.size()).len()..].iter().any(|it| it.members.len() < self.size())
    }

    /// The code compares two numbers.
    pub fn note_test(&mut self, rank: Term, other: Term) {
        if rank == self.rank_symbols[self.rank] && other.form == 0 && other.constant >= 0 {
            self.tests_absent_rank |= other.constant >= self.size() as i64;
            self.highest_named_rank = self.highest_named_rank.max(other.constant as usize);
        }
    }

    pub fn timeline(&mut self) -> &mut Timeline {
        &mut self.timelines[self.rank]
    }

    pub fn clock(&self) -> &Clock {
        &self.timelines[self.rank].clock
    }

    pub fn begin_piece(&mut self) {
        let size = self.size();
        self.timelines[self.rank].begin_piece(size, &mut self.added_strands);
    }

    fn learn(&mut self, clock: &Clock) {
        self.timeline().clock.learn(clock);
    }

    fn now(&self) -> Moment {
        self.timelines[self.rank].now()
    }

    pub fn is_done(&self, operation: Operation) -> bool {
        match operation {
            Operation::Message(message) => self.messages.all[message].is_done(),
            Operation::Collective(collective) => self.collectives[collective].entries.iter().all(Option::is_some),
        }
    }

    pub fn is_request_done(&self, handle: u32) -> bool {
        self.requests.get(&(self.rank, handle)).into_iter().flatten().all(|&operation| self.is_done(operation))
    }
}
