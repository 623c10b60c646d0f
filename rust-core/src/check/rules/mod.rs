//! The rules, one in each file, and the moments at which they are asked.

/// Declares a file's rule. Its doc comment is its page for users.
macro_rules! rule {
    ($(#[doc = $line:literal])* $name:literal) => {
        pub const RULE: Rule = Rule { name: $name, page: concat!($($line, "\n"),*) };
    };
}

mod buffer_is_pointer;
mod buffer_overrun;
mod buffer_released_early;
mod call_outside_mpi;
mod datatype_mismatch;
mod deadlock;
mod divergent_barrier;
mod divergent_collective;
mod false_fence_assertion;
mod handle_leak;
mod insufficient_thread_level;
mod invalid_argument;
mod invalid_handle;
mod mismatched_collective;
mod missing_arguments;
mod missing_finalize;
mod overlapping_buffers;
mod partner_mismatch;
mod pending_buffer_conflict;
mod persistent_request_misuse;
mod remote_race;
mod request_never_completed;
mod request_not_started;
mod request_overwritten;
mod transfer_outside_epoch;
mod unbalanced_epoch;
mod uncommitted_datatype;
mod undefined_operation;
mod unmatched_message;
mod window_overrun;

use super::finding::{Finding, Level, Rule, Site};
use super::machine::Machine;
use super::memory::{Storage, Val};
use super::mpi::call::{Call, Transfer};
use super::mpi::datatype::{Class as Element, Datatype, Run};
use super::mpi::state::{Data, Handle, Pending, Phase, Window, is_handle};
use super::process::{Event, Mark};
use super::program::Program;
use super::ranks::Operation;
use super::ranks::collectives::Entry;
use super::ranks::messages::{Message, Signature};
use super::ranks::remote::Access;
use super::reporter::{Draft, Reporter};
use super::terms::Term;
use super::{kinds, layout};
use crate::catalog::constants::{Kind, Library};
use crate::catalog::procedure::{Procedure, gives_error_code};
use crate::catalog::spelling::{Binding, Spelling};
use crate::catalog::{Action, Chapter, Class, Keep, MpiSymbol, Passing, RmaCounter, Role};
use crate::ir::{Layout, Origin, TypeKind};

pub const RULES: &[&Rule] = &[
    &request_never_completed::RULE,
    &request_overwritten::RULE,
    &request_not_started::RULE,
    &persistent_request_misuse::RULE,
    &pending_buffer_conflict::RULE,
    &buffer_released_early::RULE,
    &transfer_outside_epoch::RULE,
    &unbalanced_epoch::RULE,
    &false_fence_assertion::RULE,
    &datatype_mismatch::RULE,
    &buffer_is_pointer::RULE,
    &buffer_overrun::RULE,
    &overlapping_buffers::RULE,
    &invalid_argument::RULE,
    &undefined_operation::RULE,
    &missing_arguments::RULE,
    &uncommitted_datatype::RULE,
    &invalid_handle::RULE,
    &handle_leak::RULE,
    &call_outside_mpi::RULE,
    &missing_finalize::RULE,
    &insufficient_thread_level::RULE,
    &divergent_collective::RULE,
    &mismatched_collective::RULE,
    &deadlock::RULE,
    &unmatched_message::RULE,
    &partner_mismatch::RULE,
    &window_overrun::RULE,
    &remote_race::RULE,
    &divergent_barrier::RULE,
];

pub fn on_program(program: &Program, reporter: &mut Reporter) {
    missing_arguments::check(program, reporter);
    insufficient_thread_level::check(program, reporter);
    divergent_barrier::check(program, reporter);
}

pub fn after_paths(program: &Program, reporter: &mut Reporter) {
    divergent_collective::judge(program, reporter);
    missing_finalize::of_program(program, reporter);
}

/// Comes before the call has any effect.
pub fn on_call(machine: &mut Machine, call: &Call) {
    machine.reporter.reached.extend(call.event.chain.iter().take(4));
    call_outside_mpi::check(machine, call);
    divergent_collective::check(machine, call);
    // A program that has errors return may be testing for them, and the predefined callbacks ignore their handle.
    if !machine.process.mpi.tolerates_errors && !call.has(Class::Callback) {
        invalid_argument::check(machine, call);
        invalid_handle::check(machine, call);
        undefined_operation::check(machine, call);
        overlapping_buffers::check(machine, call);
        window_overrun::check_target(machine, call);
        if call.is_one_sided_transfer() {
            partner_mismatch::of_transfer(machine, call);
        }
    }
    uncommitted_datatype::check(machine, call);
    for transfer in &call.transfers {
        if !datatype_mismatch::check(machine, call, transfer) {
            buffer_overrun::check(machine, call, transfer);
        }
    }
    buffer_overrun::check_statuses(machine, call);
    request_not_started::check(machine, call);
    persistent_request_misuse::check(machine, call);
    pending_buffer_conflict::on_call(machine, call);
    unbalanced_epoch::check(machine, call);
    if !false_fence_assertion::check(machine, call) {
        transfer_outside_epoch::check(machine, call);
    }
    if call.has(Class::Finalize) {
        for handle in 0..machine.process.mpi.handles.len() as u32 {
            request_never_completed::at_end(machine, handle, "MPI is finalised here");
            handle_leak::check(machine, handle, "MPI is finalised here", true);
        }
    }
}

/// Without a length, at least the first byte is accessed.
pub fn on_access(machine: &mut Machine, object: u32, start: Term, length: Option<Term>, is_write: bool) {
    pending_buffer_conflict::check(machine, object, &[(start, length.unwrap_or(1.into()))], is_write, "this");
    // Code that is entered only to see what it writes may never run.
    if machine.world.is_some() && machine.frame().joins.iter().all(|join| join.forgets.is_none()) {
        machine.access_locally(object, &[(start, length.unwrap_or(1.into()))], is_write, None);
    }
}

pub use deadlock::check as on_standstill;
pub use divergent_collective::Suspect;
pub use remote_race::check as on_window_access;
pub use window_overrun::check as on_target_range;

pub fn on_match(machine: &mut Machine, send: &Message, receive: &Message) {
    partner_mismatch::of_messages(machine, send, receive);
    unmatched_message::check_ready(machine, send, receive);
}

/// A rank has joined a collective. Says whether it disagrees with another.
pub fn on_collective(machine: &mut Machine, call: &Call, entries: &[Option<Entry>], rank: usize) -> bool {
    let Some(own) = &entries[rank] else { return false };
    let mut present = entries.iter().enumerate().filter_map(|(other, entry)| Some((other, entry.as_ref()?)));
    present.any(|other| {
        mismatched_collective::check(machine, own, other.1)
            || partner_mismatch::of_collectives(machine, call, (rank, own), other)
    })
}

pub fn is_about_arguments(finding: &Finding) -> bool {
    let rules = [
        invalid_argument::RULE,
        invalid_handle::RULE,
        request_not_started::RULE,
        window_overrun::RULE,
        call_outside_mpi::RULE,
    ];
    finding.level == Level::Warning && rules.iter().any(|rule| rule.name == finding.rule)
}

pub fn is_about_a_limit(finding: &Finding) -> bool {
    let rules = [invalid_argument::RULE, buffer_overrun::RULE, overlapping_buffers::RULE];
    finding.level == Level::Warning && rules.iter().any(|rule| rule.name == finding.rule)
}

pub fn on_release(machine: &mut Machine, object: u32) {
    buffer_released_early::check(machine, object);
}

/// One copy of a handle has been overwritten, or has died with its object.
pub fn on_handle_dropped(machine: &mut Machine, handle: u32, is_overwritten: bool) {
    let is_live =
        machine.process.mpi.handle(Val::Handle(handle)).is_some_and(|it| it.freed.is_none() && it.role != Role::Other);
    if is_live && !machine.is_held(handle) {
        let how = if is_overwritten { "its last copy is overwritten here" } else { "its last copy dies here" };
        if is_overwritten {
            request_overwritten::check(machine, handle);
        }
        request_never_completed::at_end(machine, handle, how);
        handle_leak::check(
            machine,
            handle,
            how,
            machine.process.frames.len() == 1 && machine.process.knows_globals && !is_overwritten,
        );
    }
}

pub fn on_exit(machine: &mut Machine) {
    missing_finalize::check(machine);
}

impl Machine<'_> {
    fn report(&mut self, mut draft: Draft) {
        if let Some(world) = &mut self.world {
            if world.is_doubtful() {
                world.has_dropped |= draft.level == Level::Warning;
                return;
            }
            draft.message += &format!(" (with {} ranks)", world.size());
            let samples = world.samples.iter().take(4);
            draft
                .notes
                .extend(samples.map(|(at, value)| (format!("an input is taken to be {value} here"), at.clone())));
        }
        self.reporter.report(self.program, draft);
    }
}

/// Whether an argument's value does not rest on guesses that may contradict each other.
fn is_believable(machine: &Machine, call: &Call, position: usize) -> bool {
    machine.process.assumptions <= 1 || is_literal(machine, call, position)
}

/// Whether the source gives a constant, here or at the call to a wrapper.
pub fn is_literal(machine: &Machine, call: &Call, position: usize) -> bool {
    call.event.chain.iter().any(|site| {
        let lead = machine.program.wrappers.lead_at(site.body, site.instruction);
        let origins = lead.and_then(|lead| lead.arguments.get(position)).map(|argument| &argument.origins[..]);
        matches!(origins, Some([Origin::Integer(_) | Origin::Address { .. }]))
    })
}

fn is_certainly_pending(machine: &Machine, pending: &Pending) -> bool {
    let by_request = if pending.request.is_some() { kinds::COMPLETES } else { 0 };
    machine.process.is_certain_since(
        pending.started.mark,
        by_request | if pending.epoch.is_some() { kinds::SYNCHRONISES } else { 0 },
    )
}

/// Starts and lengths of bytes that a transfer is sure to use, if it has any element.
pub fn ranges_of(machine: &mut Machine, transfer: &Transfer) -> Vec<(Term, Term)> {
    const MAX_RANGES: usize = 32;
    let (Some((_, start)), count) = (transfer.place, transfer.count.and_then(|count| machine.terms.value(count)))
    else {
        return Vec::new();
    };
    match (&transfer.datatype, transfer.span) {
        _ if transfer.is_guessed && machine.world.is_none() => Vec::new(),
        (_, Some(span)) if transfer.is_dense => vec![(start, span)],
        // The blocks of a vector collective can start anywhere.
        (Some(datatype), Some(_)) if !datatype.is_dense() => {
            let runs = datatype.repeated(count.unwrap_or(1).min(MAX_RANGES as i64)).unwrap_or_default();
            runs.iter().take(MAX_RANGES).map(|run| (start.plus(run.offset), (run.size * run.count).into())).collect()
        }
        _ => Vec::new(),
    }
}

/// An unknown length is taken to be positive on some run.
fn overlap(machine: &mut Machine, ours: &[(Term, Term)], theirs: &[(Term, Term)]) -> bool {
    let terms = &mut machine.terms;
    ours.iter().flat_map(|left| theirs.iter().map(move |right| (left, right))).any(
        |(&(start, length), &(other, other_length))| {
            let (ahead, behind) = (terms.subtract(other, start), terms.subtract(start, other));
            let can_exist = terms.bounds(length).1 > 0 && terms.bounds(other_length).1 > 0;
            let mut is_inside = |distance: Term, length: Term| {
                terms.value(distance) == Some(0)
                    || (terms.bounds(distance).0 >= 0 && terms.surely_less(distance, length))
            };
            can_exist && (is_inside(ahead, length) || is_inside(behind, other_length))
        },
    )
}

/// The window of a call, with its last synchronisation, if no other can have been passed over.
fn certain_window<'a>(machine: &'a Machine, call: &Call) -> Option<(&'a Window, &'a Event)> {
    let window = machine.process.mpi.window(call.value(Role::Window)?)?;
    let has_no_target =
        call.value(Role::Target).is_some_and(|it| machine.is_constant(call, it, Kind::Rank, "MPI_PROC_NULL"));
    let last = window
        .last
        .as_ref()
        .filter(|last| !has_no_target && machine.process.is_certain_since(last.mark, kinds::SYNCHRONISES))?;
    Some((window, last))
}

/// Whether a lock may be held on the call's target or, if it has none, on any.
fn may_be_locked(machine: &mut Machine, call: &Call) -> bool {
    let window = call.value(Role::Window).and_then(|window| machine.process.mpi.window(window));
    let targets: Vec<_> = window.into_iter().flat_map(|window| &window.locks).map(|lock| lock.0).collect();
    targets.into_iter().any(|locked| {
        call.value(Role::Target).is_none_or(|target| {
            let is_same = machine.are_equal(target, Val::Int(locked));
            machine.terms.truth(is_same) != Some(false)
        })
    })
}
