//! The RMA statistics: call sites of window and one-sided routines, by family.

use strum::VariantNames;

pub use crate::bridge::results::RMAStatistics;
use crate::catalog::{MpiSymbol, RmaCounter};

/// What one call adds to the statistics, as a byte that the plugin can hold without understanding it.
#[derive(Clone, Copy)]
pub struct Tally(pub u8);

impl Tally {
    pub const NOT_MPI: Self = Self(0);
    const OTHER_MPI: Self = Self(u8::MAX);

    pub fn of(callee: MpiSymbol) -> Self {
        match callee {
            MpiSymbol::Routine(spelling) => {
                spelling.routine.counter.as_ref().map_or(Self::OTHER_MPI, |&counter| Self(counter as u8 + 1))
            }
            MpiSymbol::Unclassified => Self::OTHER_MPI,
            MpiSymbol::Unrelated | MpiSymbol::BindingPart => Self::NOT_MPI,
        }
    }
}

impl RMAStatistics {
    /// Counts calls to MPI.
    pub fn of(calls: impl IntoIterator<Item = Tally>) -> Self {
        let mut statistics = Self::default();
        for Tally(byte) in calls {
            statistics.mpi += 1;
            if let Some(counter) = RmaCounter::from_repr(byte.wrapping_sub(1)) {
                statistics.count(counter, 1);
            }
        }
        statistics
    }

    pub fn add(&mut self, other: &Self) {
        self.mpi += other.mpi;
        other.counters().for_each(|(counter, calls)| self.count(counter, calls));
    }

    pub fn counters(mut self) -> impl Iterator<Item = (RmaCounter, u32)> {
        (0..RmaCounter::VARIANTS.len() as u8)
            .filter_map(RmaCounter::from_repr)
            .map(move |counter| (counter, *self.field(counter)))
    }

    fn count(&mut self, counter: RmaCounter, calls: u32) {
        *self.field(counter) += calls;
        if counter != RmaCounter::Barrier {
            self.total_rma += calls;
        }
        if matches!(counter, RmaCounter::Put | RmaCounter::Get | RmaCounter::Accumulate) {
            self.total_one_sided += calls;
        }
    }

    fn field(&mut self, counter: RmaCounter) -> &mut u32 {
        match counter {
            RmaCounter::Put => &mut self.put,
            RmaCounter::Get => &mut self.get,
            RmaCounter::Accumulate => &mut self.accumulate,
            RmaCounter::Win => &mut self.win,
            RmaCounter::Free => &mut self.free,
            RmaCounter::Fence => &mut self.fence,
            RmaCounter::Flush => &mut self.flush,
            RmaCounter::Lock => &mut self.lock,
            RmaCounter::Unlock => &mut self.unlock,
            RmaCounter::LockAll => &mut self.lock_all,
            RmaCounter::UnlockAll => &mut self.unlock_all,
            RmaCounter::Post => &mut self.post,
            RmaCounter::Start => &mut self.start,
            RmaCounter::Complete => &mut self.complete,
            RmaCounter::Wait => &mut self.wait,
            RmaCounter::Sync => &mut self.sync,
            RmaCounter::OtherWindow => &mut self.other_window,
            RmaCounter::Barrier => &mut self.barrier,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::spelling::Spelling;

    #[test]
    fn totals_leave_out_barriers_and_other_routines() {
        let calls = ["MPI_Rput", "MPI_Fetch_and_op", "MPI_Win_sync", "MPI_Barrier", "MPI_Send"];
        let statistics =
            RMAStatistics::of(calls.map(|name| Tally::of(MpiSymbol::Routine(Spelling::of(name.as_bytes()).unwrap()))));
        let expected = RMAStatistics {
            mpi: 5,
            put: 1,
            accumulate: 1,
            sync: 1,
            barrier: 1,
            total_rma: 3,
            total_one_sided: 2,
            ..Default::default()
        };
        assert_eq!(statistics, expected);
    }
}
