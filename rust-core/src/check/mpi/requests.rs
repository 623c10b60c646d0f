//! Starting and completing requests.

use super::call::Call;
use super::state::{Data, Pending, Request};
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, Keep, Role};
use crate::check::kinds;
use crate::check::machine::Machine;
use crate::check::memory::{EVERYTHING, Fill, Val};
use crate::check::process::FULL_DOUBT;
use crate::check::terms::Trust;

/// A loop that tests a request ends after this many failures.
const MAX_FAILED_TESTS: u32 = 1;
const MAX_ARRAY: i64 = 512;

impl Machine<'_> {
    /// The requests that a call is given, each with its index, and whether these are sure to be all.
    pub fn given_requests(&mut self, call: &Call) -> (Vec<(i64, Val)>, bool) {
        let Some(position) = call.positions(Role::Request).next() else { return (Vec::new(), true) };
        let parameter = &call.model.parameters[position];
        if !parameter.is_array {
            let is_given = parameter.read.is_some() || parameter.write.is_none();
            return (is_given.then_some((0, call.values[position])).into_iter().collect(), true);
        }
        if let Some(count) = self.number(call.values[0]).filter(|&count| count <= MAX_ARRAY) {
            self.steps += count.max(0) as u64;
            return ((0..count).map(|index| (index, self.element(call, position, index))).collect(), true);
        }
        let Some((object, start)) = self.resolve(call.addresses[position]) else { return (Vec::new(), false) };
        let (width, cells) = (i64::from(self.width_of(call, position)), self.process.memory[object].cells.clone());
        let handles = cells.into_iter().filter(|cell| matches!(cell.value, Val::Handle(_)));
        let (near, far): (Vec<_>, Vec<_>) = handles.partition(|cell| cell.offset.form == start.form);
        far.into_iter().for_each(|cell| self.lose(cell.value));
        let indexed = near.into_iter().map(|cell| ((cell.offset.constant - start.constant) / width, cell.value));
        (indexed.filter(|(index, _)| *index >= 0).collect(), false)
    }

    pub(super) fn update_requests(&mut self, call: &Call) {
        let Some(position) = call.positions(Role::Request).next() else { return };
        let (given, is_exact) = self.given_requests(call);
        let parameter = &call.model.parameters[position];
        if parameter.read.is_none() && parameter.write.is_some() {
            let is_persistent = call.has(Class::Persistent);
            let partitions = call.value(Role::Partition).map(|partitions| self.term_of(partitions));
            let request = Request {
                active: None,
                is_persistent,
                transfers: call.transfers.clone(),
                partitions,
                ready: Vec::new(),
                failed_tests: 0,
            };
            let handle = self.new_handle(call, Role::Request, Data::Request(request));
            self.put(call, position, Val::Handle(handle));
            if !is_persistent {
                self.activate(call, handle);
            }
            return;
        }
        let handles: Vec<_> = given
            .iter()
            .filter_map(|&(index, value)| if let Val::Handle(it) = value { Some((index, it)) } else { None })
            .collect();
        let is_known = |value: Val| matches!(value, Val::Handle(_)) || self.is_null(call, value, Role::Request);
        let knows_all = is_exact && given.iter().all(|it| is_known(it.1));
        if !knows_all {
            self.process.skip(kinds::COMPLETES | kinds::STARTS, FULL_DOUBT, false);
        }
        match call.procedure {
            _ if call.has(Class::Start) => handles.iter().for_each(|&(_, handle)| self.activate(call, handle)),
            Procedure::Pready
                if let (Some(&(_, handle)), Some(partition)) = (handles.first(), self.number(call.values[0])) =>
            {
                self.process.mpi.request_mut(handle).into_iter().for_each(|request| request.ready.push(partition));
            }
            // The operation goes on, and the program may learn of its end in another way.
            Procedure::RequestFree => {
                handles.iter().for_each(|&(index, handle)| self.release(call, position, index, handle))
            }
            Procedure::RequestGetStatus => {
                self.process.mpi.pending.retain(|it| handles.iter().all(|(_, handle)| it.request != Some(*handle)))
            }
            _ if call.has(Class::Wait) || call.has(Class::Test) => self.complete(call, position, &handles, knows_all),
            _ => {}
        }
    }

    fn activate(&mut self, call: &Call, handle: u32) {
        let (routine, is_lost) =
            (self.process.mpi.handles[handle as usize].routine, self.process.mpi.handles[handle as usize].is_lost);
        let Some(request) = self.process.mpi.request_mut(handle).filter(|_| !is_lost) else { return };
        (request.active, request.ready, request.failed_tests) = (Some(call.event.clone()), Vec::new(), 0);
        // The parts of a partitioned buffer are the program's until it hands each over.
        let transfers = request
            .transfers
            .clone()
            .into_iter()
            .filter(|it| it.keep == Some(Keep::Request) && !routine.has_class(Class::Partitioned));
        let epoch = self.epoch_of(call);
        for transfer in transfers {
            if let (Some((object, start)), true) = (transfer.place, transfer.is_written && call.has(Class::Start)) {
                let length = transfer.span.and_then(|span| self.terms.value(span));
                self.process.memory.refill(object, start, length, EVERYTHING, Fill::Unknown(Trust::Lost));
            }
            self.watch(Pending { transfer, routine, started: call.event.clone(), request: Some(handle), epoch });
        }
    }

    pub(super) fn watch(&mut self, pending: Pending) {
        if let Some((object, _)) =
            pending.transfer.place.filter(|_| pending.transfer.count.is_none_or(|count| self.terms.bounds(count).1 > 0))
        {
            self.process.memory[object].is_watched = true;
            self.steps += self.process.mpi.pending.len() as u64 / 4;
            self.process.mpi.pending.push(pending);
        }
    }

    /// Of the outcomes that the standard allows, this takes one: the first active request, or all that are active.
    fn complete(&mut self, call: &Call, position: usize, handles: &[(i64, u32)], knows_all: bool) {
        let is_active = |(_, handle): &&(i64, u32)| {
            matches!(
                &self.process.mpi.handles[*handle as usize],
                super::state::Handle { data: Data::Request(Request { active: Some(_), .. }), freed: None, .. }
            )
        };
        let mut active: Vec<_> = handles.iter().filter(is_active).copied().collect();
        let (index_at, count_at) = (call.positions(Role::Index).next(), call.named(&["outcount"]));
        if index_at.is_some() && !knows_all {
            handles.iter().for_each(|&(_, handle)| self.lose(Val::Handle(handle)));
            return;
        }
        if let Some(world) = &self.world {
            let (all, is_partial) = (active.len(), index_at.is_some());
            active.retain(|(_, handle)| world.is_request_done(*handle));
            let succeeds = active.len() == all || (is_partial && !active.is_empty());
            active.retain(|_| succeeds);
            call.positions(Role::Flag).for_each(|flag| self.put(call, flag, Val::Int(i64::from(succeeds).into())));
            if let (Some(count_at), false) = (count_at, succeeds) {
                return self.put(call, count_at, Val::Int(0.into()));
            }
        } else if let Some(flag) = call.positions(Role::Flag).next().filter(|_| knows_all || !active.is_empty()) {
            let may_fail = active.first().and_then(|it| self.process.mpi.request_mut(it.1)).is_some_and(|request| {
                request.failed_tests += 1;
                request.failed_tests <= MAX_FAILED_TESTS
            });
            let succeeds = !may_fail || self.chooser.choose(self.site(), &[0, 1], true) == 1;
            self.put(call, flag, Val::Int(i64::from(succeeds).into()));
            active.retain(|_| succeeds);
        }
        active.truncate(if index_at.is_some() && count_at.is_none() { 1 } else { usize::MAX });
        if let Some(index_at) = index_at {
            let undefined = self.value_of(call, "MPI_UNDEFINED");
            self.put(
                call,
                count_at.unwrap_or(index_at),
                if active.is_empty() { undefined } else { Val::Int((active.len() as i64).into()) },
            );
            for (at, (index, _)) in (0..).zip(&active) {
                self.put_element(call, index_at, at, Val::Int((index + i64::from(call.is_fortran)).into()));
            }
        }
        for (index, handle) in active {
            let Some(request) = self.process.mpi.request_mut(handle) else { continue };
            request.active = None;
            if !request.is_persistent {
                self.release(call, position, index, handle);
            }
            self.process.mpi.pending.retain(|pending| pending.request != Some(handle));
            if self.world.is_some() {
                self.complete_among_ranks(call, handle);
            }
        }
    }

    fn release(&mut self, call: &Call, position: usize, index: i64, handle: u32) {
        self.process.mpi.handles[handle as usize].freed.get_or_insert(call.event.clone());
        self.process.mpi.pending.retain(|pending| pending.request != Some(handle));
        let null = self.value_of(call, "MPI_REQUEST_NULL");
        self.put_element(call, position, index, null);
    }
}
