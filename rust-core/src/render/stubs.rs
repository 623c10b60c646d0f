//! A model file with a row for each unknown function, for the user to fill in.

use super::text::{Text, counted, list};
use crate::catalog::MAX_PARAMETERS;
use crate::report::{External, Report};

/// A row that nobody has edited must claim nothing.
const ANYTHING: &str = "read write free keep(forever) varies";

pub fn write(out: &mut Text, report: &Report) {
    out.line(format!("# The unknown functions of {}, most-called first.", report.module));
    out.line("# Each row allows anything. Name the parameters, and delete the words that do not hold.");
    for symbol in &report.unknown_externals {
        let external = &report.externals[symbol];
        out.line("");
        let notes = [external.name.clone(), Some(counted(external.calls, "call")), external.reason.clone()];
        out.line(format!("# {}", list(notes.into_iter().flatten())));
        out.line(row(symbol, external).unwrap_or(format!("# A model file cannot describe {symbol}.")));
    }
}

fn row(symbol: &str, external: &External) -> Option<String> {
    let count = external.arity as usize + usize::from(external.variadic);
    if count > MAX_PARAMETERS || symbol.contains(|mark: char| mark.is_control() || "\"\\(".contains(mark)) {
        return None;
    }
    let quote = if symbol.chars().all(|mark| mark.is_alphanumeric() || "_.$".contains(mark)) { "" } else { "\"" };
    let parameter = |position: usize| match external.pointers.contains(position) {
        true => format!("p{position}: {ANYTHING}"),
        false => format!("p{position}"),
    };
    let tail = external.variadic.then(|| format!("...: {ANYTHING}"));
    let parameters = list((0..external.arity as usize).map(parameter).chain(tail));
    let result = match (external.returns_pointer, external.returns_value) {
        (true, _) => " -> pointer varies",
        (false, true) => " -> value varies",
        (false, false) => "",
    };
    Some(format!("{quote}{symbol}{quote}({parameters}){result} state(read, write)"))
}
