//! The kinds of thing that code may do with MPI. A guess that passes over such code casts doubt on some findings.

use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, RmaCounter, Role, Routine};

pub type Kinds = u16;

pub const STARTS: Kinds = 1;
pub const COMPLETES: Kinds = 2;
pub const SYNCHRONISES: Kinds = 4;
/// It makes, commits or frees a handle.
pub const MANAGES: Kinds = 8;
/// It initialises or finalises MPI.
pub const BRACKETS: Kinds = 16;
pub const COMMUNICATES: Kinds = 32;
pub const COLLECTIVE: Kinds = 64;
pub const EXITS: Kinds = 128;
/// Any other call to MPI.
pub const QUERIES: Kinds = 256;
/// It calls code that is not there to read.
pub const UNKNOWN: Kinds = 512;
/// Code with one of these is followed path by path. Other code is passed over where it cannot be evaluated.
pub const RELEVANT: Kinds = QUERIES - 1;

pub fn of_routine(routine: &Routine, procedure: Procedure) -> Kinds {
    let has = |classes: &[Class]| classes.iter().any(|&class| routine.has_class(class));
    let model = crate::catalog::spelling::Spelling::of(routine.name.as_bytes()).and_then(|it| it.model());
    let writes = |roles: &[Role]| {
        let mut parameters = model.into_iter().flat_map(|model| model.parameters.iter());
        parameters.any(|it| it.write.is_some() && it.role.as_ref().is_some_and(|role| roles.contains(role)))
    };
    let is_transfer =
        matches!(routine.counter.as_ref(), Some(RmaCounter::Put | RmaCounter::Get | RmaCounter::Accumulate));
    let is_sync = routine.counter.as_ref().is_some_and(|it| (RmaCounter::Fence..=RmaCounter::Wait).contains(it));
    let completes =
        has(&[Class::Wait, Class::Test]) || matches!(procedure, Procedure::RequestFree | Procedure::RequestGetStatus);
    let kinds = [
        (STARTS, writes(&[Role::Request]) && !completes),
        (COMPLETES, completes),
        (SYNCHRONISES, is_sync),
        (
            MANAGES,
            writes(&[Role::Datatype, Role::Communicator, Role::Window, Role::Group, Role::Operation, Role::File]),
        ),
        (BRACKETS, has(&[Class::Initialize, Class::Finalize])),
        (COMMUNICATES, has(&[Class::PointToPoint, Class::Io]) || is_transfer),
        (COLLECTIVE, routine.is_collective),
    ];
    kinds.iter().fold(QUERIES, |all, &(kind, holds)| all | if holds { kind } else { 0 })
}
