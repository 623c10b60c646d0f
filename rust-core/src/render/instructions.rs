//! `print<instr-types>`, the census of a pipeline, and `parlens-delta`.

use super::text::{Text, list};
use crate::census::counters::{self, Change, Counter, InstructionCounts, OPCODE_PREFIX};
use crate::census::marks::{Delta, Flag};
use crate::census::pipeline::Pipeline;
use crate::report::{Function, Report};

/// Each line of a census, and its first counter.
const GROUPS: [(&str, Counter); 9] = [
    ("size:", Counter::Functions),
    ("loops:", Counter::Loops),
    ("calls:", Counter::Calls),
    ("allocas:", Counter::Allocas),
    ("loads:", Counter::Loads),
    ("stores:", Counter::Stores),
    ("memory intrinsics:", Counter::MemoryIntrinsics),
    ("atomics:", Counter::Atomics),
    ("other:", Counter::StoresOutsidePrivate),
];

pub fn write_module(out: &mut Text, report: &Report) {
    report.functions.iter().for_each(|function| write_function(out, function));
    write(out, &format!("module '{}'", report.module), &report.instructions);
}

pub fn write_function(out: &mut Text, function: &Function) {
    let noun = if function.instructions[Counter::Kernels] > 0 { "kernel" } else { "function" };
    write(out, &format!("{noun} '{}'", function.name), &function.instructions);
}

/// Counters that are zero are left out.
pub fn write(out: &mut Text, subject: &str, counts: &InstructionCounts) {
    out.line(format!("Instruction types for {subject}:"));
    let mut lines: Vec<(&str, Vec<String>)> = Vec::new();
    for (position, (name, count)) in counts.named().enumerate().filter(|(_, (_, count))| *count > 0) {
        let group = GROUPS.iter().rfind(|(_, first)| usize::from(first.repr) <= position).map_or("", |(it, _)| *it);
        let (group, name) = name.strip_prefix(OPCODE_PREFIX).map_or((group, name), |opcode| ("opcodes:", opcode));
        match lines.last_mut() {
            Some((last, items)) if *last == group => items.push(format!("{name} {count}")),
            _ => lines.push((group, vec![format!("{name} {count}")])),
        }
    }
    out.table("  ", lines.into_iter().map(|(group, items)| [group.to_owned(), list(items)]));
}

pub fn write_pipeline(out: &mut Text, module: &str, pipeline: &Pipeline) {
    out.line(format!("Instruction types for module '{module}', before and after the pipeline:"));
    let row = |name: &str, numbers: [String; 3]| [name.to_owned(), numbers.map(|it| format!("{it:>9}")).concat()];
    let ends = pipeline.before.named().zip(pipeline.after.values()).filter(|((_, old), new)| *old > 0 || *new > 0);
    let rows = ends.map(|((name, old), new)| {
        row(name, [old.to_string(), new.to_string(), format!("{:+}", i64::from(new) - i64::from(old))])
    });
    out.table("  ", [row("counter", ["before", "after", "change"].map(str::to_owned))].into_iter().chain(rows));

    let Some(passes) = &pipeline.passes else { return };
    out.line("Passes that changed each counter, greatest change first:");
    let ranking = |(position, name): (usize, &String)| {
        let mut changes: Vec<_> =
            passes.iter().map(|(pass, it)| (pass, it.0[position])).filter(|it| it.1 != 0).collect();
        changes.sort_by_key(|(_, change)| -change.abs());
        let ranked = list(changes.iter().map(|(pass, change)| format!("{pass} {change:+}")));
        (!ranked.is_empty()).then(|| [name.clone(), ranked])
    };
    out.table("  ", counters::names().iter().enumerate().filter_map(ranking));
}

pub fn write_delta(out: &mut Text, delta: &Delta, is_whole_module: bool) {
    let text = |change: &Change| match list(change.named().map(|(name, change)| format!("{name} {change:+}"))) {
        changes if changes.is_empty() => "no change".to_owned(),
        changes => changes,
    };
    for function in &delta.functions {
        out.line(format!(
            "Delta '{}' for {} function '{}': {}",
            delta.name,
            function.fate,
            function.name,
            text(&function.change)
        ));
    }
    if is_whole_module {
        out.line(format!("Delta '{}' in total: {}", delta.name, text(&delta.total)));
    }
    delta.flags.iter().for_each(|flag| out.line(flag_text(&delta.name, flag)));
}

pub fn flag_text(name: &str, flag: &Flag) -> String {
    let subject = flag.function.as_ref().map_or("in total".to_owned(), |function| format!("for function '{function}'"));
    let (verb, Flag { counters, change, threshold, .. }) = (if flag.change < 0 { "fell" } else { "rose" }, flag);
    format!("Flag '{name}' is raised {subject}: {counters} {verb} by {}, more than {threshold}", change.abs())
}
