//! Making, freeing and losing handles.

use std::rc::Rc;

use super::call::Call;
use super::state::{Data, Handle, is_handle};
use crate::catalog::Role;
use crate::catalog::constants::Kind;
use crate::catalog::procedure::Procedure;
use crate::check::machine::Machine;
use crate::check::memory::{Storage, Val};
use crate::check::rules;
use crate::check::terms::{Term, Trust};

impl Machine<'_> {
    pub(super) fn new_handle(&mut self, call: &Call, role: Role, data: Data) -> u32 {
        let handles = &mut self.process.mpi.handles;
        handles.push(Handle {
            role,
            routine: call.routine,
            made: call.event.clone(),
            freed: None,
            is_lost: false,
            is_null: 0.into(),
            data,
        });
        handles.len() as u32 - 1
    }

    /// Stands for a null handle whose address the module does not have.
    pub(super) fn null_handle(&mut self, call: &Call) -> u32 {
        let handle = self.new_handle(call, Role::Other, Data::None);
        self.process.mpi.handles[handle as usize].is_null = 1.into();
        handle
    }

    pub fn is_null(&self, call: &Call, value: Val, role: Role) -> bool {
        match (value, Kind::of(role)) {
            (Val::Handle(handle), _) => {
                self.terms.truth(self.process.mpi.handles[handle as usize].is_null) == Some(true)
            }
            (_, kind) => kind.and_then(|kind| self.constant(call, value, kind)).is_some_and(|it| it.details == "null"),
        }
    }

    pub fn handle_equals(&mut self, handle: u32, other: Val) -> Term {
        let Handle { role, is_null, .. } = self.process.mpi.handles[handle as usize];
        let is_null_constant = |is_fortran| {
            self.constant_in(is_fortran, other, Kind::of(role).unwrap_or(Kind::Request))
                .is_some_and(|it| it.details == "null")
        };
        match other {
            _ if is_null_constant(false) || is_null_constant(true) => is_null,
            Val::Pointer(object, _) if self.process.memory[object].storage != Storage::Foreign => 0.into(),
            _ if self.number(other).is_some() => 0.into(),
            _ => {
                let unknown = self.terms.fresh(Trust::Lost, false);
                self.terms.is_zero(unknown)
            }
        }
    }

    /// Nothing more is said about a handle, or about the buffers that only it completes.
    pub fn lose(&mut self, value: Val) {
        match value {
            Val::Handle(handle) => {
                self.process.mpi.handles[handle as usize].is_lost = true;
                self.process.mpi.pending.retain(|pending| pending.request != Some(handle));
            }
            Val::Aggregate(object) => {
                self.process.memory.wipe(object).into_iter().for_each(|handle| self.lose(Val::Handle(handle)))
            }
            _ => {}
        }
    }

    /// Deals with the handles that changes to memory have displaced.
    pub fn settle_handles(&mut self) {
        while let Some(handle) = self.process.memory.blurred.pop() {
            self.lose(Val::Handle(handle));
        }
        while let Some(handle) = self.process.memory.replaced.pop() {
            rules::on_handle_dropped(self, handle, true);
        }
    }

    /// Whether any variable or object still holds a handle.
    pub fn is_held(&mut self, handle: u32) -> bool {
        let (process, value) = (&self.process, Val::Handle(handle));
        self.steps += process.memory.objects.len() as u64 / 16;
        // The variables of a function that is returning no longer count.
        let frames = &process.frames[..process.frames.len() - usize::from(process.mpi.returned.is_some())];
        let is_in_slot = |frame: &crate::check::process::Frame| {
            frame
                .registers
                .iter()
                .zip(&self.program.shape(frame.body).is_slot)
                .any(|(register, &is_slot)| is_slot && *register == value)
        };
        process.mpi.returned == Some(value)
            || frames.iter().any(is_in_slot)
            || process
                .memory
                .objects
                .iter()
                .any(|object| !object.is_dead && object.cells.iter().any(|cell| cell.value == value))
    }

    pub(super) fn update_handles(&mut self, call: &Call) {
        let outputs = call
            .parameters()
            .filter(|(position, it)| is_handle(call.role(*position)) && it.write.is_some() && !it.is_array);
        for (position, parameter) in outputs.filter(|(position, _)| call.role(*position) != Role::Request) {
            let (role, old) = (call.role(position), call.values[position]);
            let own =
                if let Val::Handle(handle) = old { Some(&mut self.process.mpi.handles[handle as usize]) } else { None };
            let new = match (call.procedure, own) {
                (Procedure::TypeCommit, Some(Handle { data: Data::Datatype { is_committed, .. }, .. })) => {
                    *is_committed = true;
                    continue;
                }
                (Procedure::TypeCommit, _) => continue,
                (Procedure::Free, own) => {
                    own.into_iter().for_each(|handle| _ = handle.freed.get_or_insert(call.event.clone()));
                    self.value_of(call, null_name(role))
                }
                _ if parameter.read.is_some() || !is_constructor(call, role) => {
                    self.lose(old);
                    self.lost()
                }
                _ => Val::Handle(self.create(call, role)),
            };
            self.put(call, position, new);
        }
    }

    fn create(&mut self, call: &Call, role: Role) -> u32 {
        let data = match role {
            Role::Datatype => {
                let is_uncommitted = |it: &Handle| matches!(it.data, Data::Datatype { is_committed: false, .. });
                let old = call.value(Role::Datatype).and_then(|old| self.process.mpi.handle(old));
                let is_committed = call.procedure == Procedure::TypeDup && !old.is_some_and(is_uncommitted);
                Data::Datatype { layout: self.construct(call).map(Rc::new), is_committed }
            }
            Role::Window => Data::Window(Box::new(self.new_window(call))),
            Role::File => Data::File { communicator: call.value(Role::Communicator).unwrap_or(Val::Unset) },
            _ => Data::None,
        };
        let handle = self.new_handle(call, role, data);
        let may_be_null = match call.value(Role::Color) {
            Some(color) => self.number(color).is_none() || self.constant(call, color, Kind::Color).is_some(),
            None => role == Role::File || (role == Role::Communicator && call.procedure != Procedure::CommDup),
        };
        if may_be_null {
            let unknown = self.terms.fresh(Trust::Lost, false);
            self.process.mpi.handles[handle as usize].is_null = self.terms.is_zero(unknown);
        }
        handle
    }
}

/// Other routines hand out a handle that may be predefined, or that MPI keeps.
fn is_constructor(call: &Call, role: Role) -> bool {
    match role {
        Role::Datatype => (Procedure::TypeDup..=Procedure::TypeArray).contains(&call.procedure),
        Role::Communicator => call.routine.is_collective,
        _ => matches!(role, Role::Window | Role::File | Role::Group | Role::Operation),
    }
}

fn null_name(role: Role) -> &'static str {
    Kind::of(role).and_then(crate::catalog::constants::Constant::null_of).map_or("", |constant| constant.name)
}
