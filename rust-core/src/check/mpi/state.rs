//! What one process holds of MPI's: handles, epochs, and the buffers of operations that have not completed.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::call::Transfer;
use super::datatype::Datatype;
use crate::catalog::{Role, Routine};
use crate::check::memory::Val;
use crate::check::process::Event;
use crate::check::terms::Term;

#[derive(Default)]
pub struct MpiState {
    pub phase: Phase,
    pub handles: Vec<Handle>,
    /// The windows that were made elsewhere, by their unknown value.
    pub foreign: FxHashMap<Val, u32>,
    pub pending: Vec<Pending>,
    /// Errors may return, so a program can make wrong calls on purpose.
    pub tolerates_errors: bool,
    /// The result of a function that is returning.
    pub returned: Option<Val>,
}

#[derive(Clone, Default)]
pub enum Phase {
    #[default]
    Unknown,
    Before,
    Running(Event),
    After(Event),
}

pub struct Handle {
    pub role: Role,
    pub routine: &'static Routine,
    pub made: Event,
    pub freed: Option<Event>,
    /// It may have been copied or changed unseen, or has been reported, so nothing more is said of it.
    pub is_lost: bool,
    /// Whether it is the null handle, for a routine that may give that.
    pub is_null: Term,
    pub data: Data,
}

#[derive(Default)]
pub enum Data {
    #[default]
    None,
    Request(Request),
    Datatype {
        layout: Option<Rc<Datatype>>,
        is_committed: bool,
    },
    Window(Box<Window>),
    File {
        communicator: Val,
    },
}

pub struct Request {
    /// Its start, until it completes.
    pub active: Option<Event>,
    pub is_persistent: bool,
    pub transfers: Vec<Transfer>,
    pub partitions: Option<Term>,
    pub ready: Vec<i64>,
    pub failed_tests: u32,
}

#[derive(Default)]
pub struct Window {
    /// Whether the fields below are all that is open.
    pub is_known: bool,
    /// Its last synchronisation, or its creation.
    pub last: Option<Event>,
    /// The last fence, unless that promised no more transfers.
    pub fence: Option<Event>,
    pub last_assertion: Option<(Event, i64)>,
    /// The first transfer since the last fence that only a fence can complete.
    pub fenced_transfer: Option<Event>,
    pub locks: Vec<(Term, Event)>,
    pub lock_all: Option<Event>,
    pub access: Option<Event>,
    pub exposure: Option<Event>,
    /// The object and the offset at which it starts.
    pub memory: Option<(u32, Term)>,
    pub size: Option<Term>,
    pub communicator: Option<Val>,
}

/// A buffer that MPI may still be using.
#[derive(Clone)]
pub struct Pending {
    pub transfer: Transfer,
    pub routine: &'static Routine,
    pub started: Event,
    pub request: Option<u32>,
    /// The window and the target.
    pub epoch: Option<(u32, Term)>,
}

impl MpiState {
    pub fn handle(&self, value: Val) -> Option<&Handle> {
        match value {
            Val::Handle(handle) => Some(&self.handles[handle as usize]).filter(|it| !it.is_lost),
            _ => None,
        }
    }

    pub fn request(&self, value: Val) -> Option<&Request> {
        if let Data::Request(request) = &self.handle(value)?.data { Some(request) } else { None }
    }

    pub fn request_mut(&mut self, handle: u32) -> Option<&mut Request> {
        if let Data::Request(request) = &mut self.handles[handle as usize].data { Some(request) } else { None }
    }

    pub fn window_handle(&self, value: Val) -> Option<u32> {
        if let Val::Handle(handle) = value { Some(handle) } else { self.foreign.get(&value).copied() }
    }

    pub fn window(&self, value: Val) -> Option<&Window> {
        let handle = &self.handles[self.window_handle(value)? as usize];
        if let (Data::Window(window), None) = (&handle.data, &handle.freed) { Some(window) } else { None }
    }
}

impl Window {
    /// An epoch, other than a fence's, that is open.
    pub fn open_epoch(&self) -> Option<&Event> {
        self.passive_epoch().or(self.access.as_ref()).or(self.exposure.as_ref())
    }

    pub fn passive_epoch(&self) -> Option<&Event> {
        self.lock_all.as_ref().or(self.locks.first().map(|lock| &lock.1))
    }
}

pub fn is_handle(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Datatype | Operation | Communicator | Window | File | Group | Info | Request | Message | Session | ErrorHandler
    )
}
