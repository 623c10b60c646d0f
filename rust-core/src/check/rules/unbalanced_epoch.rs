use super::*;

rule! {
    /// An epoch is opened twice, closed without being open, mixed with another kind, or left open.
    ///
    /// Each lock needs its unlock, each start its complete, each post its wait, and each transfer after a fence a further
    /// fence, before the window is freed or another kind of epoch begins.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
    /// MPI_Win_free(&window);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
    /// MPI_Win_unlock(peer, window);
    /// MPI_Win_free(&window);
    /// ```
    "unbalanced-epoch"
}

pub fn check(machine: &mut Machine, call: &Call) {
    use RmaCounter::*;
    let Some(counter) = call.counter() else { return };
    let (may_be_locked, target) = (may_be_locked(machine, call), call.value(Role::Target));
    let Some((window, last)) = certain_window(machine, call) else { return };
    let same_lock = window.locks.iter().find(|lock| {
        Some(Val::Int(lock.0)) == target && !machine.is_constant(call, Val::Int(lock.0), Kind::Rank, "MPI_PROC_NULL")
    });
    let other_access = window.access.as_ref().or(window.lock_all.as_ref());
    let open = match counter {
        Fence | Free => window.open_epoch(),
        Lock => same_lock.map(|lock| &lock.1).or(other_access),
        LockAll | Start => window.passive_epoch().or(other_access),
        Post => window.exposure.as_ref(),
        _ => None,
    };
    let unfenced = window.fenced_transfer.as_ref().filter(|_| matches!(counter, Free | Lock | LockAll | Start));
    let is_stray = match counter {
        Unlock => !may_be_locked,
        UnlockAll => window.lock_all.is_none(),
        Complete => window.access.is_none(),
        Wait => {
            window.exposure.is_none()
                && call.value(Role::Window).is_some_and(|it| machine.process.mpi.handle(it).is_some())
        }
        _ => false,
    };
    let draft = |what: &str| Draft::new(&RULE, &call.event, format!("{} is called {what}", call.routine.name));
    let draft = match (open, unfenced) {
        (Some(open), _) => draft("while another epoch is open").note(open, "that epoch is opened here"),
        (_, Some(transfer)) => draft("before a fence has completed a transfer").note(transfer, "the transfer is here"),
        _ if is_stray && window.is_known => {
            draft("without the epoch that it closes").note(last, "the window was last synchronised, or made, here")
        }
        _ => return,
    };
    machine.report(draft);
}
