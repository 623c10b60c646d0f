use super::*;

rule! {
    /// The assertion of a fence is not true.
    ///
    /// `MPI_MODE_NOPRECEDE` says that the fence completes no transfer, and `MPI_MODE_NOSUCCEED` that none follows it. MPI may
    /// skip work on that promise.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Put(&x, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
    /// MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Put(&x, 1, MPI_INT, peer, 0, 1, MPI_INT, window);
    /// MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    /// ```
    "false-fence-assertion"
}

/// Says whether it has reported the call.
pub fn check(machine: &mut Machine, call: &Call) -> bool {
    let Some((window, _)) = certain_window(machine, call) else { return false };
    let assertion = call
        .value(Role::Assertion)
        .and_then(|it| machine.number(it))
        .filter(|_| call.counter() == Some(RmaCounter::Fence));
    let draft = match (assertion, &window.fenced_transfer, &window.last_assertion) {
        (Some(assertion), Some(transfer), _) if machine.asserts(call, assertion, "MPI_MODE_NOPRECEDE") => {
            Draft::new(&RULE, &call.event, "this fence asserts MPI_MODE_NOPRECEDE, but has a transfer to complete")
                .note(transfer, "the transfer is here")
        }
        (_, _, Some((fence, _)))
            if call.is_one_sided_transfer() && window.fence.is_none() && window.open_epoch().is_none() =>
        {
            Draft::new(&RULE, &call.event, "this transfer follows a fence that asserts MPI_MODE_NOSUCCEED")
                .note(fence, "the fence is here")
        }
        _ => return false,
    };
    machine.report(draft);
    true
}
