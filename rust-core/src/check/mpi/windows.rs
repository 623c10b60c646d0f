//! Windows and their epochs.

use super::call::Call;
use super::state::{Data, Pending, Window};
use crate::catalog::constants::Constant;
use crate::catalog::procedure::Procedure;
use crate::catalog::{Keep, RmaCounter, Role};
use crate::check::machine::Machine;
use crate::check::memory::{Fill, Val};
use crate::check::terms::{Term, Trust};

impl Machine<'_> {
    pub(super) fn new_window(&mut self, call: &Call) -> Window {
        let size = call.value(Role::Size).map(|size| self.term_of(size));
        let mut memory = call.value(Role::Buffer).and_then(|base| self.resolve(base));
        if let Some(position) = call.positions(Role::Address).next() {
            // A shared window's neighbours lie just outside it.
            let object = self
                .allocate(size.filter(|_| call.procedure != Procedure::WinAllocateShared), Fill::Unknown(Trust::Lost));
            self.put(call, position, Val::Pointer(object, 0.into()));
            memory = Some((object, 0.into()));
        }
        memory.into_iter().for_each(|(object, _)| self.process.memory[object].is_watched = true);
        Window {
            communicator: call.value(Role::Communicator),
            is_known: true,
            last: Some(call.event.clone()),
            memory,
            size,
            ..Window::default()
        }
    }

    /// Whether the assertion of a synchronisation has this bit.
    pub fn asserts(&self, call: &Call, assertion: i64, name: &str) -> bool {
        let library = self.program.code.library(call.is_fortran);
        library
            .and_then(|library| Constant::named(name)?.integer(library, call.is_fortran))
            .is_some_and(|bit| assertion & bit != 0)
    }

    /// The window and the target of a one-sided transfer.
    pub(super) fn epoch_of(&mut self, call: &Call) -> Option<(u32, Term)> {
        let target = call.value(Role::Target)?;
        Some((self.window_in(call)?, self.term_of(target)))
    }

    fn window_in(&mut self, call: &Call) -> Option<u32> {
        let value = call.value(Role::Window).filter(|_| call.counter() != Some(RmaCounter::Win))?;
        Some(self.process.mpi.window_handle(value).unwrap_or_else(|| {
            // An unknown value may be a window that is known by another.
            self.process.skip(crate::check::kinds::SYNCHRONISES, crate::check::process::FULL_DOUBT, false);
            let handle = self.new_handle(call, Role::Window, Data::Window(Box::default()));
            self.process.mpi.handles[handle as usize].is_lost = true;
            self.process.mpi.foreign.insert(value, handle);
            handle
        }))
    }

    pub(super) fn update_windows(&mut self, call: &Call) {
        let (Some(counter), Some(handle)) = (call.counter(), self.window_in(call)) else { return };
        let (target, event) = (call.value(Role::Target).map(|target| self.term_of(target)), Some(self.process.event()));
        let assertion = call.value(Role::Assertion).and_then(|it| self.number(it));
        let is_last_fence = assertion.is_some_and(|it| self.asserts(call, it, "MPI_MODE_NOSUCCEED"));
        if let (RmaCounter::Wait, Some(flag)) = (counter, call.positions(Role::Flag).next()) {
            self.put(call, flag, Val::Int(1.into()));
        }
        for transfer in call.transfers.iter().filter(|it| it.keep == Some(Keep::Epoch)) {
            let epoch = target.map(|target| (handle, target));
            self.watch(Pending {
                transfer: transfer.clone(),
                routine: call.routine,
                started: call.event.clone(),
                request: None,
                epoch,
            });
        }
        let (terms, mpi) = (&mut self.terms, &mut self.process.mpi);
        let mut may_be_target = |other: Term| {
            target.is_none_or(|target| {
                let difference = terms.subtract(target, other);
                terms.truth(difference) != Some(true)
            })
        };
        use RmaCounter::*;
        if matches!(counter, Fence | Flush | Unlock | UnlockAll | Complete | Free) {
            mpi.pending
                .retain(|pending| !pending.epoch.is_some_and(|(window, to)| window == handle && may_be_target(to)));
        }
        let Data::Window(window) = &mut mpi.handles[handle as usize].data else { return };
        match counter {
            Fence => {
                (window.fence, window.fenced_transfer) = (event.clone().filter(|_| !is_last_fence), None);
                window.last_assertion = event.clone().zip(assertion);
            }
            Lock => window.locks.extend(target.zip(event.clone())),
            Unlock => {
                let held = window
                    .locks
                    .iter()
                    .position(|lock| Some(lock.0) == target)
                    .or_else(|| window.locks.iter().position(|lock| may_be_target(lock.0)));
                held.into_iter().for_each(|position| _ = window.locks.remove(position));
            }
            LockAll | UnlockAll => window.lock_all = event.clone().filter(|_| counter == LockAll),
            Start | Complete => window.access = event.clone().filter(|_| counter == Start),
            Post | Wait => window.exposure = event.clone().filter(|_| counter == Post),
            Put | Get | Accumulate
                if window.passive_epoch().is_none() && window.access.is_none() && window.fence.is_some() =>
            {
                window.fenced_transfer = window.fenced_transfer.take().or(event);
                return;
            }
            _ => return,
        }
        // No other access epoch can be open beside one of these.
        window.is_known |= matches!(counter, Fence | LockAll | UnlockAll | Start | Complete);
        window.last = event;
    }
}
