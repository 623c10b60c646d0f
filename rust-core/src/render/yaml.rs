//! The two outputs of flang-omp-report. Its users compare them line by line, so their layout is fixed here too.

use crate::openmp::usage::OpenMpUsage;

pub fn constructs(usage: &OpenMpUsage) -> String {
    let mut out = String::from(if usage.constructs.is_empty() { "---\n[]\n" } else { "---\n" });
    let mut field = |lead: &str, key: &str, value: &str| {
        out += format!("{lead}{:17}{value}", format!("{key}:")).trim_end();
        out.push('\n');
    };
    for construct in &usage.constructs {
        field("- ", "file", &quoted(&construct.file));
        field("  ", "line", &construct.line.to_string());
        field("  ", "construct", &scalar(&construct.construct));
        field("  ", "clauses", if construct.clauses.is_empty() { "[]" } else { "" });
        for clause in &construct.clauses {
            field("    - ", "clause", &scalar(&clause.clause));
            field("      ", "details", &scalar(&clause.details));
        }
    }
    out + "...\n"
}

/// What its summary script gives.
pub fn summary(usage: &OpenMpUsage) -> String {
    let mut out = String::from(if usage.summary.is_empty() { "[]\n" } else { "" });
    for tally in &usage.summary {
        out += &format!("- construct: {}\n  count: {}\n", scalar(&tally.construct), tally.count);
        out += if tally.clauses.is_empty() { "" } else { "  clauses:\n" };
        out.extend(
            tally.clauses.iter().map(|it| format!("  - clause: {}\n    count: {}\n", scalar(&it.clause), it.count)),
        );
    }
    out
}

/// Plain only where YAML is sure to read it as this text.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|mark| mark.is_ascii_alphanumeric() || "_-^., ".contains(mark))
        && !["null", "true", "false", "yes", "no", "on", "off"].contains(&&text.to_ascii_lowercase()[..]);
    if is_plain { text.to_owned() } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    match text.contains(char::is_control) {
        true => serde_json::Value::from(text).to_string(),
        false => format!("'{}'", text.replace('\'', "''")),
    }
}
