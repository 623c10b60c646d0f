//! `print<mpi-usage>`.

use super::text::{Text, counted, list, location, short_list};
use crate::catalog::Version;
use crate::catalog::spelling::Binding;
use crate::census::mpi_usage::{MpiUsage, RetiredRoutine, Site};
use crate::report::Report;

/// Every program needs the first version, so no call is said to force it.
const FIRST_VERSION: Option<Version> = Some(Version(1, 0));

pub fn write(out: &mut Text, report: &Report) {
    let usage = &report.mpi;
    out.line(format!("MPI usage for module '{}': {}", report.module, headline(usage)));
    if let Some(level) = usage.thread_level {
        out.line(format!("  thread level: {level}"));
    }
    let routines = usage.routines.iter().map(|(name, it)| [name.to_string(), it.sites.to_string(), list(it.classes)]);
    out.section("routines", routines);
    out.section("classes", usage.classes.iter().map(|(class, sites)| [class.to_string(), sites.to_string()]));
    out.section("removed", usage.removed.iter().map(|retired| [retirement(retired), counted(retired.sites, "call")]));
    out.section(
        "deprecated",
        usage.deprecated.iter().map(|retired| [retirement(retired), counted(retired.sites, "call")]),
    );
    out.section("unclassified", usage.unclassified.iter().map(|(name, sites)| [name.clone(), counted(*sites, "call")]));
    out.section("address taken", usage.address_taken.iter().map(|name| [name.clone()]));
    out.section("call sites", usage.sites.iter().map(|site| site_row(site, usage)));
    let skipped = report.not_analysed.iter();
    out.section(
        "not analysed",
        skipped.map(|it| [location(&it.place).unwrap_or(it.place.function.clone()), it.reason.clone()]),
    );
    if usage.sites.iter().any(|site| site.place.file.is_none()) {
        out.line("  Compile with -g or -gline-tables-only to see source lines.");
    }
}

pub fn headline(usage: &MpiUsage) -> String {
    let routines = usage.routines.len() + usage.unclassified.len();
    let calls = format!("{} to {}", counted(usage.sites.len(), "MPI call"), counted(routines, "routine"));
    match usage.version {
        Some(version) if usage.version > FIRST_VERSION => {
            format!("{calls}; needs MPI {version} ({})", short_list(&usage.version_forced_by))
        }
        Some(version) => format!("{calls}; needs MPI {version}"),
        None if usage.sites.is_empty() => "no MPI calls".to_owned(),
        None => calls,
    }
}

pub fn retirement(retired: &RetiredRoutine) -> String {
    let subject = if retired.binding == Binding::Cxx { "the C++ binding of " } else { "" };
    let advice = retired.replacement.map(|name| format!("; use {name}")).unwrap_or_default();
    format!("{subject}{} (in MPI {}{advice})", retired.routine, retired.removed_in.unwrap_or(retired.deprecated_in))
}

fn site_row(site: &Site, usage: &MpiUsage) -> [String; 6] {
    let forced_version = site.since.filter(|_| site.since == usage.version && site.since > FIRST_VERSION);
    [
        location(&site.place).unwrap_or("?".to_owned()),
        site.routine.clone(),
        site.class.map_or("unclassified".to_owned(), |class| class.to_string()),
        format!("in {}", site.place.function),
        format!("loop depth {}", site.loop_depth),
        forced_version.map(|version| format!("needs MPI {version}")).unwrap_or_default(),
    ]
}
