use super::*;

rule! {
    /// A one-sided transfer or a flush has no epoch that allows it.
    ///
    /// A transfer needs a fence, `MPI_Win_start`, or a lock on its target. A flush and a request-based transfer need a lock.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Put(&x, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
    /// MPI_Put(&x, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
    /// MPI_Win_unlock(peer, window);
    /// ```
    "transfer-outside-epoch"
}

pub fn check(machine: &mut Machine, call: &Call) {
    let needs_lock = matches!(call.counter(), Some(RmaCounter::Flush))
        || (call.is_one_sided_transfer() && call.has(Class::Nonblocking));
    if !needs_lock && !call.is_one_sided_transfer() {
        return;
    }
    let is_locked = may_be_locked(machine, call);
    let Some((window, last)) = certain_window(machine, call).filter(|(window, _)| window.is_known) else { return };
    let is_active = window.access.is_some() || (window.fence.is_some() && window.locks.is_empty());
    if !is_locked && window.lock_all.is_none() && (needs_lock || !is_active) {
        let needed = if needs_lock || !window.locks.is_empty() { "a lock on its target" } else { "an access epoch" };
        let draft = Draft::new(&RULE, &call.event, format!("{} is called without {needed}", call.routine.name));
        machine.report(draft.note(last, "the window was last synchronised, or made, here"));
    }
}
