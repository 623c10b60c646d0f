//! Accesses to windows, and the synchronisation that orders them.

use super::World;
use super::strands::{Clock, Moment};
use crate::catalog::constants::Kind;
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, Keep, RmaCounter, Role};
use crate::check::machine::{Machine, Step, Stop};
use crate::check::memory::{EVERYTHING, Fill, Val};
use crate::check::mpi::call::Call;
use crate::check::mpi::datatype::Run;
use crate::check::process::Event;
use crate::check::rules;
use crate::check::terms::{Term, Trust};

#[derive(Default)]
pub struct Remote {
    parts: Vec<Part>,
    pub accesses: Vec<Access>,
    locks: Vec<Lock>,
    /// Posts and completions that their addressee has not yet seen.
    notices: Vec<Notice>,
    /// For a rank and a window: its targets since a start, or its origins since a post.
    groups: Vec<(usize, usize, bool, Vec<usize>)>,
}

/// One rank's memory in a window. A window is named by its context.
#[derive(Clone, Copy)]
struct Part {
    window: usize,
    rank: usize,
    memory: Option<(u32, Term)>,
    size: Option<i64>,
    unit: Option<i64>,
}

#[derive(Clone)]
pub struct Access {
    pub rank: usize,
    /// Whose memory it is in, and the bytes from the start of that object.
    pub memory: (usize, u32),
    pub ranges: Vec<(i64, i64)>,
    pub is_write: bool,
    /// Whether it is the target side of a transfer.
    pub is_remote: bool,
    pub is_of_mpi: bool,
    /// For an accumulate, its element and where the first is.
    pub atomic: Option<Run>,
    /// The lock that it is under, and whether that is exclusive.
    pub lock: Option<(usize, bool)>,
    /// The strand that made it, and when it completed.
    pub strand: usize,
    pub done: Option<Moment>,
    pub what: &'static str,
    pub event: Event,
    /// The window and the target of the transfer that it belongs to.
    epoch: Option<(usize, usize)>,
    request: Option<u32>,
    /// Whether its origin gets data back, and so learns that it has happened.
    has_answer: bool,
    /// Whether only its target's wait can now complete it.
    awaits_target: bool,
}

struct Lock {
    window: usize,
    target: Option<usize>,
    is_exclusive: bool,
    owner: usize,
    taken: Moment,
    released: Option<Clock>,
}

struct Notice {
    window: usize,
    from: usize,
    to: usize,
    is_post: bool,
    clock: Clock,
}

/// Stands for the request that the present call is about to make.
const NEW_REQUEST: u32 = u32::MAX;

impl Remote {
    pub fn has_windows(&self) -> bool {
        !self.parts.is_empty()
    }

    pub(super) fn name_request(&mut self, handle: u32) {
        self.accesses
            .iter_mut()
            .filter(|it| it.request == Some(NEW_REQUEST))
            .for_each(|access| access.request = Some(handle));
    }

    pub(super) fn complete_request(&mut self, rank: usize, handle: u32, now: Moment) {
        self.complete(now, |it| it.rank == rank && it.request == Some(handle) && (it.has_answer || !it.is_remote));
    }

    fn complete(&mut self, now: Moment, is_meant: impl Fn(&Access) -> bool) {
        self.accesses
            .iter_mut()
            .filter(|it| it.done.is_none() && is_meant(it))
            .for_each(|access| access.done = Some(now));
    }

    fn lock_held(&self, rank: usize, window: usize, target: usize) -> Option<(usize, bool)> {
        let is_held = |it: &Lock| {
            it.released.is_none() && (it.owner, it.window) == (rank, window) && it.target.is_none_or(|it| it == target)
        };
        self.locks.iter().rposition(is_held).map(|position| (position, self.locks[position].is_exclusive))
    }
}

impl Machine<'_> {
    pub(super) fn expose(&mut self, call: &Call, window: usize, handle: u32) {
        let Some(own) = self.process.mpi.window(Val::Handle(handle)) else { return };
        let (memory, size) = (own.memory, own.size.and_then(|size| self.terms.value(size)));
        let unit = call.named(&["disp_unit"]).and_then(|at| self.number(call.values[at]));
        let world = self.world();
        world.remote.parts.push(Part { window, rank: world.rank, memory, size, unit });
    }

    pub(super) fn awaits_parts(&mut self, call: &Call) -> bool {
        let Ok((Some(window), Some(target))) = self.window_and_target(call) else { return false };
        self.world().remote.parts.iter().all(|it| (it.window, it.rank) != (window, target))
    }

    /// The running rank uses its own memory. `until` is the transfer whose completion ends that.
    pub fn access_locally(
        &mut self,
        object: u32,
        ranges: &[(Term, Term)],
        is_write: bool,
        until: Option<(&Call, Option<Keep>)>,
    ) {
        let exact = |&(start, length): &(Term, Term)| {
            self.terms
                .value(start)
                .zip(self.terms.value(length))
                .map(|(start, length)| (start, start.saturating_add(length)))
        };
        let ranges: Vec<_> = ranges.iter().filter_map(exact).collect();
        let epoch = until
            .and_then(|(call, _)| self.window_and_target(call).ok())
            .and_then(|(window, target)| Some((window?, target?)));
        let (event, world) = (self.process.event(), self.world());
        let (rank, (strand, time)) = (world.rank, world.now());
        let Some(part) =
            world.remote.parts.iter().rfind(|it| it.rank == rank && it.memory.is_some_and(|memory| memory.0 == object))
        else {
            return;
        };
        let keep = until.and_then(|(_, keep)| keep);
        let access = Access {
            what: until.map_or(if is_write { "store" } else { "load" }, |(call, _)| &call.routine.name),
            lock: world.remote.lock_held(rank, part.window, rank),
            done: keep.is_none().then_some((strand, time + 1)),
            is_of_mpi: until.is_some(),
            strand,
            request: (keep == Some(Keep::Request)).then_some(NEW_REQUEST),
            memory: (rank, object),
            is_remote: false,
            has_answer: false,
            awaits_target: false,
            atomic: None,
            rank,
            ranges,
            is_write,
            event,
            epoch,
        };
        self.record(access);
    }

    fn record(&mut self, access: Access) {
        self.steps += self.world().remote.accesses.len() as u64 / 8;
        rules::on_window_access(self, &access);
        let World { remote, timelines, has_threads, .. } = self.world();
        // A loop's loads or stores of neighbouring bytes are kept as one.
        let is_next = |old: &&mut Access| {
            (old.memory, old.done, old.is_write, old.lock, &old.event.chain)
                == (access.memory, access.done, access.is_write, access.lock, &access.event.chain)
                && matches!((&old.ranges[..], &access.ranges[..]), ([old], [new]) if old.1 == new.0)
        };
        if let Some(old) = remote.accesses.iter_mut().rev().take(4).find(is_next).filter(|_| !access.is_of_mpi) {
            old.ranges[0].1 = access.ranges[0].1;
            return;
        }
        remote.accesses.push(access);
        if remote.accesses.len().is_multiple_of(32) && !*has_threads {
            remote
                .accesses
                .retain(|old| !old.done.is_some_and(|done| timelines.iter().all(|it| it.clock.has_seen(done))));
        }
    }

    fn window_and_target(&mut self, call: &Call) -> Result<(Option<usize>, Option<usize>), Stop> {
        let Some(value) = call
            .value(Role::Window)
            .filter(|_| !matches!(call.counter(), None | Some(RmaCounter::Win | RmaCounter::OtherWindow)))
        else {
            return Ok((None, None));
        };
        let window = self.context_of(call.is_fortran, value).ok_or(Stop::Undecided("a window is not known"))?;
        let Some(target) = call.value(Role::Target) else { return Ok((Some(window), None)) };
        if self.is_constant(call, target, Kind::Rank, "MPI_PROC_NULL") {
            return Ok((None, None));
        }
        let target = self.number(target).ok_or(Stop::Undecided("a target is not known"))?;
        let member = self.world().contexts[window].members.get(target as usize).copied();
        Ok((Some(window), Some(member.ok_or(Stop::Undecided("a rank does not exist"))?)))
    }

    pub(super) fn begin_remote(&mut self, call: &Call) -> Step {
        let ((window, target), group) = (self.window_and_target(call)?, self.group_of(call));
        for transfer in call
            .transfers
            .iter()
            .filter(|it| !call.has(Class::Persistent) && matches!(it.keep, None | Some(Keep::Epoch | Keep::Request)))
        {
            if let Some((object, _)) = transfer.place.filter(|(object, _)| self.process.memory[*object].is_watched) {
                let ranges = rules::ranges_of(self, transfer);
                self.access_locally(object, &ranges, transfer.is_written, Some((call, transfer.keep)));
            }
        }
        let (Some(window), Some(counter)) = (window, call.counter()) else { return Ok(()) };
        if let (true, Some(target)) = (call.is_one_sided_transfer(), target) {
            self.access_remotely(call, window, target);
        }
        let world = self.world();
        let (rank, now, clock, remote) = (world.rank, world.now(), world.clock().clone(), &mut world.remote);
        let is_ours = |it: &Access| {
            !it.awaits_target
                && it.rank == rank
                && it.epoch.is_some_and(|epoch| epoch.0 == window && target.is_none_or(|target| epoch.1 == target))
        };
        use RmaCounter::*;
        match counter {
            Flush | Complete if counter == Complete || call.procedure == Procedure::FlushLocal => {
                remote.complete(now, |it| is_ours(it) && (it.has_answer || !it.is_remote))
            }
            Fence | Flush | Unlock | UnlockAll | Free => remote.complete(now, is_ours),
            Start | Post => remote.groups.push((
                rank,
                window,
                counter == Post,
                group.ok_or(Stop::Undecided("a group is not known"))?,
            )),
            _ => {}
        }
        if counter == Complete {
            remote.accesses.iter_mut().filter(|it| is_ours(it)).for_each(|access| access.awaits_target = true);
        }
        if matches!(counter, Unlock | UnlockAll) {
            let held = remote
                .locks
                .iter_mut()
                .filter(|it| it.released.is_none() && (it.owner, it.window, it.target) == (rank, window, target));
            held.for_each(|lock| lock.released = Some(clock.clone()));
        } else if matches!(counter, Post | Complete) {
            let is_post = counter == Post;
            let group =
                remote.groups.iter().rfind(|it| (it.0, it.1, it.2) == (rank, window, is_post)).map(|it| it.3.clone());
            remote.notices.extend(group.into_iter().flatten().map(|to| Notice {
                window,
                from: rank,
                to,
                is_post,
                clock: clock.clone(),
            }));
        }
        Ok(())
    }

    /// Takes a lock, or the notices that a start or a wait needs, if it can.
    pub(super) fn may_synchronise(&mut self, call: &Call) -> bool {
        let (Ok((Some(window), target)), Some(counter)) = (self.window_and_target(call), call.counter()) else {
            return true;
        };
        let is_exclusive = call
            .value(Role::LockType)
            .is_some_and(|it| self.is_constant(call, it, Kind::LockType, "MPI_LOCK_EXCLUSIVE"));
        let world = self.world();
        let (rank, now, clock, remote) = (world.rank, world.now(), world.clock().clone(), &mut world.remote);
        let clocks: Option<Vec<Clock>> = match counter {
            RmaCounter::Lock | RmaCounter::LockAll => {
                // Locks come in a known order only where one was taken before the other was asked for.
                let is_earlier = |it: &&Lock| it.owner != rank && clock.has_seen((it.taken.0, it.taken.1 + 1));
                let conflicts = |it: &&Lock| {
                    it.window == window
                        && (it.is_exclusive || is_exclusive)
                        && it.target.zip(target).is_none_or(|(theirs, ours)| theirs == ours)
                };
                let clocks: Option<_> = remote
                    .locks
                    .iter()
                    .filter(is_earlier)
                    .filter(conflicts)
                    .map(|lock| lock.released.clone())
                    .collect();
                remote.locks.extend(clocks.is_some().then_some(Lock {
                    window,
                    target,
                    is_exclusive,
                    owner: rank,
                    taken: now,
                    released: None,
                }));
                clocks
            }
            RmaCounter::Start | RmaCounter::Wait => {
                let is_wait = counter == RmaCounter::Wait;
                let group = remote
                    .groups
                    .iter()
                    .rfind(|it| (it.0, it.1, it.2) == (rank, window, is_wait))
                    .map(|it| it.3.clone())
                    .unwrap_or_default();
                let notice = |notices: &[Notice], from| {
                    notices
                        .iter()
                        .position(|it| (it.window, it.from, it.to, it.is_post) == (window, from, rank, !is_wait))
                };
                group.iter().all(|&from| notice(&remote.notices, from).is_some()).then(|| {
                    let seen: Vec<_> = group
                        .iter()
                        .filter_map(|&from| notice(&remote.notices, from).map(|at| remote.notices.remove(at).clock))
                        .collect();
                    remote.complete(now, |it| {
                        is_wait && it.is_remote && it.epoch == Some((window, rank)) && group.contains(&it.rank)
                    });
                    seen
                })
            }
            _ => return true,
        };
        clocks.map(|clocks| clocks.iter().for_each(|clock| world.learn(clock))).is_some()
    }

    fn access_remotely(&mut self, call: &Call, window: usize, target: usize) -> Option<()> {
        let part = *self.world().remote.parts.iter().find(|it| (it.window, it.rank) == (window, target))?;
        let is_write = call.counter() != Some(RmaCounter::Get)
            && !call.value(Role::Operation).is_some_and(|it| self.is_constant(call, it, Kind::Operation, "MPI_NO_OP"));
        let runs = self.target_runs(call, part.unit);
        let (object, base) = part.memory?;
        let world = self.world.as_mut()?;
        let memory = if target == world.rank { &mut self.process.memory } else { &mut world.processes[target].memory };
        if is_write {
            memory.refill(object, base, part.size, EVERYTHING, Fill::Unknown(Trust::Lost));
        }
        let (runs, base) = (runs?, self.terms.value(base)?);
        if rules::on_target_range(self, call, &runs, part.size) {
            return None;
        }
        let world = self.world();
        let access = Access {
            rank: world.rank,
            memory: (target, object),
            ranges: runs.iter().map(|run| (base + run.offset, base + run.end())).collect(),
            atomic: runs
                .first()
                .map(|&run| Run { offset: base + run.offset, ..run })
                .filter(|_| call.counter() == Some(RmaCounter::Accumulate)),
            lock: world.remote.lock_held(world.rank, window, target),
            request: call.has(Class::Nonblocking).then_some(NEW_REQUEST),
            epoch: Some((window, target)),
            what: &call.routine.name,
            event: call.event.clone(),
            is_remote: true,
            awaits_target: false,
            has_answer: call.transfers.iter().any(|transfer| transfer.is_written),
            done: None,
            is_of_mpi: true,
            strand: world.now().0,
            is_write,
        };
        self.record(access);
        Some(())
    }

    /// The bytes of a transfer, from the start of its target's window.
    fn target_runs(&mut self, call: &Call, unit: Option<i64>) -> Option<Vec<Run>> {
        let start =
            self.number(call.value(Role::Displacement)?)?.checked_mul(unit?).filter(|start| start.abs() < 1 << 48)?;
        let count = call.named(&["target_count"]).map_or(Some(1), |at| self.number(call.values[at]))?;
        let datatype = self.datatype_of(call.values[call.positions(Role::Datatype).last()?], call.is_fortran)?;
        Some(datatype.repeated(count)?.into_iter().map(|run| Run { offset: start + run.offset, ..run }).collect())
    }
}
