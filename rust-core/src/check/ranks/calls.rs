//! The three moments of a call among ranks: it begins, it may return, and it has returned.

use super::{Operation, Wait};
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, Role, Routine};
use crate::check::machine::{Machine, Step, Stop};
use crate::check::memory::Val;
use crate::check::mpi::call::Call;
use crate::check::rules;

/// What each start of a persistent request does.
#[derive(Clone)]
pub(super) enum Persistent {
    Messages(Vec<super::messages::Message>),
    /// The collective that made it.
    Collective(usize),
}

pub(super) fn is_poll(routine: &Routine) -> bool {
    routine.has_class(Class::Test) || (routine.has_class(Class::Probe) && routine.name.starts_with("MPI_I"))
}

impl Machine<'_> {
    /// The call is made again and again until this lets it return. Gives the operations that then complete.
    pub fn wait_for_partners(&mut self, call: &Call) -> Result<Vec<Operation>, Stop> {
        let rank = self.world().rank;
        // Every member must have made its part of a window before one uses it.
        if call.is_one_sided_transfer() && self.awaits_parts(call) {
            return Err(Stop::Blocked);
        }
        if self.world().waits[rank].is_none() {
            self.world().timeline().tick();
            self.world().progress += u64::from(!is_poll(call.routine));
            self.note_absent_ranks(call);
            let known = self.reporter.outcome.findings.len();
            rules::on_call(self, call);
            // After a wrong argument, nothing is to be said of the partners.
            let has_wrong_argument = self.reporter.outcome.findings[known..].iter().any(rules::is_about_arguments);
            let operations = if has_wrong_argument { Err(Stop::Faulty) } else { self.begin(call) }?;
            self.world().waits[rank] = Some(Wait { event: call.event.clone(), routine: call.routine, operations });
        }
        let requests: Vec<_> = self.active_requests(call)?;
        let world = self.world();
        let mut operations = world.waits[rank].as_ref().map(|wait| wait.operations.clone()).unwrap_or_default();
        let (done, open): (Vec<_>, Vec<_>) = requests.iter().partition(|&&handle| world.is_request_done(handle));
        let is_ready = match call.value(Role::Request) {
            _ if call.has(Class::Wait) || call.has(Class::Test) => {
                open.is_empty() || (!done.is_empty() && call.value(Role::Index).is_some())
            }
            Some(_) => true,
            None => operations.iter().all(|&operation| world.is_done(operation)),
        };
        let gives_up = is_poll(call.routine) && world.idle_poller.take_if(|poller| *poller == rank).is_some();
        let goes_on = is_ready && self.may_synchronise(call);
        if !goes_on && !gives_up {
            let world = self.world();
            if let (Some(wait), false) = (&mut world.waits[rank], open.is_empty()) {
                wait.operations = open.iter().flat_map(|handle| world.requests[&(rank, *handle)].clone()).collect();
            }
            return Err(Stop::Blocked);
        }
        let world = self.world();
        world.waits[rank] = None;
        world.progress += u64::from(is_ready);
        operations.retain(|_| requests.is_empty());
        Ok(operations)
    }

    /// Comes after the call's effects on its own process. `made` is the first handle that it may have made.
    pub fn finish_among_ranks(&mut self, call: &Call, operations: Vec<Operation>, made: u32) {
        let rank = self.world().rank;
        let is_request = |handle: &u32| self.process.mpi.handles[*handle as usize].role == Role::Request;
        match (made..self.process.mpi.handles.len() as u32).find(is_request) {
            Some(request) if call.has(Class::Persistent) => {
                let persistent = match operations[..] {
                    [Operation::Collective(collective)] => Persistent::Collective(collective),
                    _ => Persistent::Messages(self.messages_of(call).unwrap_or_default()),
                };
                self.world().persistent.insert((rank, request), persistent);
            }
            Some(request) => {
                if let ([Operation::Collective(collective)], Procedure::CommDup) = (&operations[..], call.procedure) {
                    self.make_context(call, *collective, &[], made);
                }
                self.world().remote.name_request(request);
                self.world().requests.insert((rank, request), operations);
            }
            None => operations.into_iter().for_each(|operation| self.deliver(call, operation, made)),
        }
        self.answer_among_ranks(call, made);
    }

    /// A wait or a test has completed a request.
    pub fn complete_among_ranks(&mut self, call: &Call, handle: u32) {
        let world = self.world();
        world.remote.complete_request(world.rank, handle, world.now());
        let operations = world.requests.remove(&(world.rank, handle)).unwrap_or_default();
        operations.into_iter().for_each(|operation| self.deliver(call, operation, u32::MAX));
    }

    fn deliver(&mut self, call: &Call, operation: Operation, made: u32) {
        match operation {
            Operation::Message(message) => self.deliver_message(call, message),
            Operation::Collective(collective) => self.deliver_collective(call, collective, made),
        }
    }

    fn begin(&mut self, call: &Call) -> Result<Vec<Operation>, Stop> {
        if matches!(call.procedure, Procedure::RequestGetStatus | Procedure::SessionInit) {
            return Err(Stop::Undecided("this routine is not modelled"));
        }
        self.begin_remote(call)?;
        if call.has(Class::Start) {
            self.start_persistent(call)?;
        } else if call.procedure == Procedure::Cancel {
            self.cancel(call)?;
        } else if call.has(Class::Persistent) && !call.routine.is_collective {
            self.messages_of(call)?;
        } else if call.has(Class::Receive) && call.value(Role::Message).is_some() {
            return self.receive_matched(call).map(|operation| vec![operation]);
        } else if call.has(Class::Send) || call.has(Class::Receive) || call.has(Class::Probe) {
            let messages = self.messages_of(call)?;
            return Ok(messages.into_iter().map(|message| self.post(message)).collect());
        } else if call.routine.is_collective && !call.has(Class::Initialize) {
            return Ok(self.join_collective(call)?.into_iter().collect());
        }
        Ok(Vec::new())
    }

    fn start_persistent(&mut self, call: &Call) -> Step {
        for (_, value) in self.given_requests(call).0 {
            let world = self.world();
            let key = (world.rank, if let Val::Handle(handle) = value { handle } else { u32::MAX });
            let operations =
                match world.persistent.get(&key).cloned().ok_or(Stop::Undecided("a request is not known"))? {
                    Persistent::Messages(messages) => messages.into_iter().map(|message| self.post(message)).collect(),
                    Persistent::Collective(collective) => vec![world.restart_collective(collective)],
                };
            self.world().requests.insert(key, operations);
        }
        Ok(())
    }

    /// A message that has no partner yet is cancelled. That is one of the outcomes that the standard allows.
    fn cancel(&mut self, call: &Call) -> Step {
        let Val::Handle(handle) = call.values[0] else { return Err(Stop::Undecided("a request is not known")) };
        let world = self.world();
        let operations = world.requests.entry((world.rank, handle)).or_default();
        operations.retain(|operation| {
            let &Operation::Message(message) = operation else { return true };
            world.messages.open.extract_if(.., |open| *open == message).count() == 0
        });
        Ok(())
    }

    fn active_requests(&mut self, call: &Call) -> Result<Vec<u32>, Stop> {
        if !call.has(Class::Wait) && !call.has(Class::Test) {
            return Ok(Vec::new());
        }
        let (given, is_exact) = self.given_requests(call);
        if !is_exact
            || given
                .iter()
                .any(|&(_, value)| !matches!(value, Val::Handle(_)) && !self.is_null(call, value, Role::Request))
        {
            return Err(Stop::Undecided("a request is not known"));
        }
        let world = self.world();
        let handles = given
            .into_iter()
            .filter_map(|(_, value)| if let Val::Handle(handle) = value { Some(handle) } else { None });
        Ok(handles.filter(|&handle| world.requests.contains_key(&(world.rank, handle))).collect())
    }

    /// A rank that does not follow from the size may exist at a larger one.
    fn note_absent_ranks(&mut self, call: &Call) {
        for position in [Role::Root, Role::Source, Role::Destination, Role::Target]
            .into_iter()
            .flat_map(|role| call.positions(role))
        {
            let named = self.number(call.values[position]).unwrap_or(0).max(0) as usize;
            let is_absent = named >= self.world().size();
            self.world().highest_named_rank = self.world().highest_named_rank.max(named);
            self.world().addresses_absent_rank |= is_absent && rules::is_literal(self, call, position);
        }
    }
}
