//! The text of `parlens report`.

use super::mpi_usage::{headline, retirement};
use super::text::{Text, counted, list, location};
use super::{findings, instructions, openmp, rma};
use crate::census::calls::{Calls, WrittenSite};
use crate::report::Report;

/// More unknown functions than this are counted, not listed.
const MAX_UNKNOWN: usize = 20;

pub fn write(out: &mut Text, report: &Report) {
    let (usage, calls) = (&report.mpi, &report.calls);
    let files = report.build.as_ref().map_or(1, |build| build.files.len());
    out.line(format!("{}: {}, {}", report.module, counted(files, "file"), counted(report.functions.len(), "function")));
    out.line(format!("  {}", headline(usage)));
    if calls.through_wrappers > 0 {
        let wrappers = counted(calls.wrappers.len(), "wrapper");
        out.line(format!(
            "  as written: {} through {wrappers}, {} direct",
            counted(calls.through_wrappers, "call"),
            calls.direct
        ));
    }
    if calls.aborting > 0 {
        out.line(format!("  {} on paths that only abort", counted(calls.aborting, "call")));
    }
    usage.thread_level.iter().for_each(|level| out.line(format!("  thread level: {level}")));
    let programs = report
        .build
        .iter()
        .flat_map(|build| &build.programs)
        .filter(|_| report.build.as_ref().is_some_and(|it| it.programs.len() > 1));
    out.section(
        "programs",
        programs.map(|program| {
            let version = program.version.map(|version| format!("needs MPI {version}")).unwrap_or_default();
            [program.main.clone(), counted(program.files, "file"), counted(program.sites, "MPI call"), version]
        }),
    );
    out.section("removed", usage.removed.iter().map(|it| [retirement(it), counted(it.sites, "call")]));
    out.section("deprecated", usage.deprecated.iter().map(|it| [retirement(it), counted(it.sites, "call")]));
    out.section("unclassified", usage.unclassified.iter().map(|(name, sites)| [name.clone(), counted(*sites, "call")]));
    out.section("address taken", usage.address_taken.iter().map(|name| [name.clone()]));

    if let Some(outcome) = &report.checks {
        findings::write_section(out, outcome);
    }
    if !calls.sites.is_empty() {
        write_calls(out, report, calls);
    }
    if report.rma.total_rma > 0 {
        out.line("");
        rma::write(out, "all files", &report.rma);
    }
    if let Some(usage) = report.openmp.as_ref().filter(|usage| !usage.constructs.is_empty()) {
        out.heading("OpenMP");
        openmp::write_usage(out, usage);
    }
    if report.threading.parallel_regions + report.threading.target_regions > 0 {
        out.line("");
        openmp::write_threading(out, &report.threading);
    }
    let unknown = &report.unknown_externals;
    out.heading(&format!(
        "External functions: {} known, {} unknown",
        report.externals.len() - unknown.len(),
        unknown.len()
    ));
    out.table(
        "  ",
        unknown.iter().take(MAX_UNKNOWN).map(|symbol| {
            let external = &report.externals[symbol];
            [
                external.name.clone().unwrap_or(symbol.clone()),
                counted(external.calls, "call"),
                external.reason.clone().unwrap_or_default(),
            ]
        }),
    );
    if unknown.len() > MAX_UNKNOWN {
        out.line(format!("  and {} more, which --format json lists", unknown.len() - MAX_UNKNOWN));
    }
    out.line("");
    instructions::write(out, "all files", &report.instructions);
    write_gaps(out, report);
}

fn write_calls(out: &mut Text, report: &Report, calls: &Calls) {
    out.heading("Routines");
    let header = ["routine", "written", "by wrapper", "aborting", "class"].map(str::to_owned);
    let rows = calls.routines.iter().map(|(name, it)| {
        let number = |count: u32, width: usize| if count == 0 { String::new() } else { format!("{count:width$}") };
        let classes = report.mpi.routines.get(&name[..]).map_or("unclassified".to_owned(), |it| list(it.classes));
        [name.clone(), number(it.sites, 7), number(it.through_wrappers, 10), number(it.aborting, 8), classes]
    });
    out.table("  ", [header].into_iter().chain(rows));

    let arguments = &calls.arguments;
    let kinds = [
        ("datatypes:", &arguments.datatypes),
        ("operations:", &arguments.operations),
        ("communicators:", &arguments.communicators),
        ("lock types:", &arguments.lock_types),
        ("special:", &arguments.special),
    ];
    let used: Vec<_> = kinds.iter().filter(|(_, counts)| !counts.is_empty()).collect();
    if !used.is_empty() {
        out.heading("Arguments");
        out.table(
            "  ",
            used.iter().map(|(kind, counts)| {
                [kind.to_string(), list(counts.iter().map(|(name, count)| format!("{name} {count}")))]
            }),
        );
    }
    out.heading("Call sites");
    out.table("  ", calls.sites.iter().map(site_row));
    if calls.sites.iter().any(|site| site.place.file.is_none()) {
        out.line("  Compile with -g or -gline-tables-only to see source lines.");
    }
}

fn site_row(site: &WrittenSite) -> [String; 4] {
    let chain = site.through.iter().map(|place| &place.function[..]).collect::<Vec<_>>().join(" > ");
    let notes = [
        (!chain.is_empty()).then(|| format!("through {chain}")),
        (site.loop_depth > 0).then(|| format!("loop depth {}", site.loop_depth)),
        site.aborting.then(|| "aborting".to_owned()),
        (!site.arguments.is_empty()).then(|| site.arguments.join(" ")),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
    [
        location(&site.place).unwrap_or("?".to_owned()),
        site.routine.clone(),
        format!("in {}", site.place.function),
        notes,
    ]
}

pub fn write_gaps(out: &mut Text, report: &Report) {
    let failures = report.build.as_ref().map_or(&[][..], |build| &build.failures);
    let rows = findings::gap_rows(failures, &report.not_analysed);
    if !rows.is_empty() {
        out.heading("Not analysed");
        out.table("  ", rows);
    }
}
