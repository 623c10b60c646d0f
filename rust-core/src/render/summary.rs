//! The few lines that a compile prints by default.

use super::mpi_usage::{headline, retirement};
use super::rma::counter_text;
use super::text::{Text, counted, list, short_list};
use crate::report::Report;

pub fn write(out: &mut Text, report: &Report) {
    let usage = &report.mpi;
    if usage.is_empty() && report.not_analysed.is_empty() {
        return;
    }
    out.line(format!("parlens: {}: {}", report.module, headline(usage)));
    let mut detail = |label: &str, text: String| {
        if !text.is_empty() {
            out.line(format!("parlens:   {label}: {text}"));
        }
    };

    let mut classes = std::collections::BTreeMap::new();
    usage.routines.values().for_each(|routine| *classes.entry(routine.class).or_insert(0) += routine.sites);
    detail("by class", list(classes.iter().map(|(class, sites)| format!("{class} {sites}"))));
    if usage.rma.total_rma > 0 {
        let counters = list(usage.rma.counters().filter(|(_, calls)| *calls > 0).map(counter_text));
        detail(
            "RMA",
            format!("{}, {} one-sided ({counters})", counted(usage.rma.total_rma, "call"), usage.rma.total_one_sided),
        );
    }
    detail("thread level", usage.thread_level.unwrap_or_default().to_owned());
    detail("removed", short_list(&usage.removed.iter().map(retirement).collect::<Vec<_>>()));
    detail("deprecated", short_list(&usage.deprecated.iter().map(retirement).collect::<Vec<_>>()));
    detail("unclassified", short_list(&usage.unclassified.keys().collect::<Vec<_>>()));
    detail("address taken", short_list(&usage.address_taken));
    if !report.not_analysed.is_empty() {
        detail("not analysed", format!("{}; print=mpi-usage lists them", counted(report.not_analysed.len(), "place")));
    }
}
