//! The text and CSV of `parlens omp`, and `print<openmp>`.

use super::text::{Text, counted, list, location};
use crate::census::threading::Threading;
use crate::openmp::Construct;
use crate::openmp::usage::{OpenMpUsage, Remark};

pub fn text(usage: &OpenMpUsage) -> String {
    let mut out = Text::default();
    write_usage(&mut out, usage);
    let mut constructs: Vec<_> = usage.constructs.iter().collect();
    constructs.sort_by_key(|construct| (&construct.file, construct.line));
    if !constructs.is_empty() {
        out.heading("Constructs");
    }
    out.table(
        "  ",
        constructs.into_iter().map(|it| {
            let outer = it.enclosing.as_ref().map(|outer| format!("in {}", outer.construct));
            let argument = it.argument.as_ref().map(|argument| format!("({argument})")).unwrap_or_default();
            [
                format!("{}:{}", it.file, it.line),
                format!("{}{argument}", it.construct),
                outer.unwrap_or_default(),
                clauses(it),
            ]
        }),
    );
    out.finish()
}

pub fn csv(usage: &OpenMpUsage) -> String {
    let row = |it: &Construct| {
        let outer = it.enclosing.as_ref().map(|outer| outer.construct.clone()).unwrap_or_default();
        [
            it.file.clone(),
            it.line.to_string(),
            it.construct.clone(),
            it.argument.clone().unwrap_or_default(),
            clauses(it),
            outer,
            it.leaves.join(", "),
        ]
    };
    super::csv::table(
        ["file", "line", "construct", "argument", "clauses", "enclosing", "leaves"],
        usage.constructs.iter().map(row),
    )
}

pub(super) fn write_usage(out: &mut Text, usage: &OpenMpUsage) {
    let version = usage.version.map(|version| format!("; needs OpenMP {version}")).unwrap_or_default();
    let offload = if usage.offload > 0 { format!(", {} for offload", usage.offload) } else { String::new() };
    out.line(format!("{}{offload}{version}", counted(usage.constructs.len(), "OpenMP construct")));
    for (title, remarks) in [
        ("version forced by", &usage.version_forced_by),
        ("deprecated", &usage.deprecated),
        ("unknown", &usage.unknown),
    ] {
        out.section(title, remarks.iter().map(|Remark { file, line, text }| [format!("{file}:{line}"), text.clone()]));
    }
    out.section(
        "by construct",
        usage.summary.iter().map(|tally| {
            [
                tally.construct.clone(),
                tally.count.to_string(),
                list(tally.clauses.iter().map(|it| format!("{} {}", it.clause, it.count))),
            ]
        }),
    );
}

pub(super) fn write_threading(out: &mut Text, threading: &Threading) {
    let counts = [
        (threading.parallel_regions, "parallel region"),
        (threading.worksharing_loops, "worksharing loop"),
        (threading.tasks, "task"),
        (threading.barriers, "barrier"),
        (threading.target_regions, "target region"),
    ];
    out.line(format!("OpenMP runtime calls: {}", list(counts.map(|(count, noun)| counted(count, noun)))));
    out.section(
        "parallel regions that reach MPI",
        threading.regions.iter().filter(|region| !region.mpi.is_empty()).map(|region| {
            let routines = list(region.mpi.iter().map(|(name, sites)| format!("{name} {sites}")));
            [location(&region.place).unwrap_or("?".to_owned()), format!("in {}", region.place.function), routines]
        }),
    );
}

fn clauses(construct: &Construct) -> String {
    let texts = construct
        .clauses
        .iter()
        .map(|it| if it.details.is_empty() { it.clause.clone() } else { format!("{}({})", it.clause, it.details) });
    texts.collect::<Vec<_>>().join(" ")
}
