use super::*;

rule! {
    /// Two accesses to the same bytes of a window, one of them a write, are not ordered.
    ///
    /// A fence orders them, and so do post, start, complete and wait; locks of which one is exclusive; and a flush or an unlock
    /// with a barrier or a message after it. Accumulates of the same element type on the same boundaries are atomic.
    /// OpenMP's sections, tasks, loop iterations, and `single` and `master` blocks count as unordered until threads synchronise.
    ///
    /// Bad:
    ///
    /// ```c
    /// if (rank == 1) MPI_Put(&x, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    /// if (rank == 0) y = base[0];
    /// MPI_Win_fence(0, window);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// if (rank == 1) MPI_Put(&x, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    /// MPI_Win_fence(0, window);
    /// if (rank == 0) y = base[0];
    /// ```
    "remote-race"
}

/// Ranks run in an order that respects their synchronisation, so `new` can only come after the earlier ones.
pub fn check(machine: &mut Machine, new: &Access) {
    let world = machine.world();
    let races = |old: &&Access| {
        let is_ordered = old.done.is_some_and(|done| world.clock().has_seen(done));
        // Within one strand, a conflict with the origin's buffer is that of another rule.
        let is_between_threads = old.strand != new.strand && old.done.is_some() && (old.is_of_mpi || new.is_of_mpi);
        let are_excluded = old.lock.zip(new.lock).is_some_and(|(old, new)| old.0 != new.0 && (old.1 || new.1));
        let are_atomic = old.atomic.zip(new.atomic).is_some_and(|(old, new)| {
            (old.class, old.size) == (new.class, new.size) && (old.offset - new.offset) % old.size == 0
        });
        old.memory == new.memory
            && (old.is_write || new.is_write)
            && (old.is_remote || new.is_remote || is_between_threads)
            && !is_ordered
            && !are_excluded
            && !are_atomic
            && old.ranges.iter().any(|old| new.ranges.iter().any(|new| old.0 < new.1 && new.0 < old.1))
    };
    let Some(old) = world.remote.accesses.iter().find(races).cloned() else { return };
    let message = format!(
        "rank {}'s {} races with rank {}'s {} in the window of rank {}",
        new.rank, new.what, old.rank, old.what, new.memory.0
    );
    machine.report(
        Draft::new(&RULE, &new.event, message).note(&old.event, format!("rank {}'s {} is here", old.rank, old.what)),
    );
}
