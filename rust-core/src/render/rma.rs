//! `print<rma-statistics>`.

use super::text::{Text, counted, list};
use crate::catalog::RmaCounter;
use crate::census::rma::RMAStatistics;
use crate::report::{Function, Report};

const GROUPS: [(&str, &[RmaCounter]); 5] = {
    use RmaCounter::*;
    [
        ("transfers:", &[Put, Get, Accumulate]),
        ("windows:", &[Win, Free, OtherWindow]),
        ("active target:", &[Fence, Post, Start, Complete, Wait]),
        ("passive target:", &[Lock, Unlock, LockAll, UnlockAll, Flush, Sync]),
        ("barriers:", &[Barrier]),
    ]
};

pub fn write_module(out: &mut Text, report: &Report) {
    report.functions.iter().filter(|function| function.rma.mpi > 0).for_each(|function| write_function(out, function));
    write(out, &format!("module '{}'", report.module), &report.rma);
}

pub fn write_function(out: &mut Text, function: &Function) {
    write(out, &format!("function '{}'", function.name), &function.rma);
}

/// A counter and its count, under its JSON name.
pub fn counter_text((counter, calls): (RmaCounter, u32)) -> String {
    format!("{} {calls}", counter.to_string().replace('-', "_"))
}

pub fn write(out: &mut Text, subject: &str, statistics: &RMAStatistics) {
    let RMAStatistics { mpi, total_rma, total_one_sided, .. } = *statistics;
    out.line(format!(
        "RMA statistics for {subject}: {}, {total_rma} RMA, {total_one_sided} one-sided",
        counted(mpi, "MPI call")
    ));
    if statistics.counters().any(|(_, calls)| calls > 0) {
        let counts = |members: &[RmaCounter]| {
            list(statistics.counters().filter(|(it, _)| members.contains(it)).map(counter_text))
        };
        out.table("  ", GROUPS.map(|(group, members)| [group.to_owned(), counts(members)]));
    }
}
