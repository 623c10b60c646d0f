//! `print<instr-types>`.

use super::text::Text;
use crate::census::instructions::InstructionCounts;
use crate::report::{Function, Report};

pub fn write_module(out: &mut Text, report: &Report) {
    report.functions.iter().for_each(|function| write_function(out, function));
    write(out, &format!("module '{}'", report.module), &report.instructions);
}

pub fn write_function(out: &mut Text, function: &Function) {
    write(out, &format!("function '{}'", function.name), &function.instructions);
}

fn write(out: &mut Text, subject: &str, counts: &InstructionCounts) {
    let InstructionCounts { all, blocks, loads, stores, loops, outer_loops } = counts;
    out.line(format!("Instruction types for {subject}:"));
    out.line(format!(
        "  all {all}, blocks {blocks}, loads {loads}, stores {stores}, loops {loops}, outer_loops {outer_loops}"
    ));
}
