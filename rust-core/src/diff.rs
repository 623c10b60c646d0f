//! What two JSON reports differ in, for people.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::render::text::Text;

const NEWEST_SCHEMA: u64 = 1;

/// What one section of a report says, by the label that it is shown with.
type Facts = BTreeMap<String, String>;
type ReadSection = fn(&Value) -> Facts;

const SECTIONS: [(&str, ReadSection); 9] = [
    ("MPI", requirements),
    ("Routines (call sites)", routines),
    ("RMA counters", |report| numbers(&report["rma"])),
    ("Arguments", arguments),
    ("Deprecated and removed (call sites)", retired),
    ("Call sites", sites),
    ("Unknown externals", unknown_externals),
    ("Instructions", instructions),
    ("Not analysed", not_analysed),
];

pub fn between(old: &[u8], new: &[u8]) -> Result<String, String> {
    let mut old = read(old).map_err(|fault| format!("the old report {fault}"))?;
    let mut new = read(new).map_err(|fault| format!("the new report {fault}"))?;
    // Calls through wrappers cannot be held against a report that has only the direct calls.
    if old["calls"].is_null() || new["calls"].is_null() {
        (old["calls"], new["calls"]) = (Value::Null, Value::Null);
    }
    let sections: Vec<_> = SECTIONS.iter().filter_map(|(title, of)| changes(title, &of(&old), &of(&new))).collect();
    Ok(if sections.is_empty() { "No differences\n".to_owned() } else { sections.join("\n") })
}

fn read(bytes: &[u8]) -> Result<Value, String> {
    // A byte-order mark overrides this guess, which rests on JSON starting with an ASCII character.
    let encoding = match bytes {
        [0, 1..=255, ..] => encoding_rs::UTF_16BE,
        [1..=255, 0, ..] => encoding_rs::UTF_16LE,
        _ => encoding_rs::UTF_8,
    };
    let text = encoding.decode(bytes).0;
    if text.trim().is_empty() {
        return Err("is empty".to_owned());
    }
    let advice = "write one with `parlens report --format json`";
    let report: Value = serde_json::from_str(&text).map_err(|error| format!("is not JSON ({error}); {advice}"))?;
    match report["schema"].as_u64() {
        Some(schema) if schema > NEWEST_SCHEMA => {
            Err(format!("has schema {schema}, and this version of Parlens reads up to {NEWEST_SCHEMA}"))
        }
        Some(1..) if report["mpi"]["routines"].is_object() && report["rma"].is_object() => Ok(report),
        _ => Err(format!("is not a Parlens report; {advice}")),
    }
}

fn changes(title: &str, old: &Facts, new: &Facts) -> Option<String> {
    let labels: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let row = |label: &String| {
        let (mark, detail) = match (old.get(label), new.get(label)) {
            (Some(old), Some(new)) if old != new => ('~', format!("{old} -> {new}{}", step(old, new))),
            (Some(old), None) => ('-', old.clone()),
            (None, Some(new)) => ('+', new.clone()),
            _ => return None,
        };
        Some([format!("{mark} {label}"), detail])
    };
    let rows: Vec<_> = labels.into_iter().filter_map(row).collect();
    (!rows.is_empty()).then(|| {
        let mut out = Text::default();
        out.line(title);
        out.table("  ", rows);
        out.finish()
    })
}

fn step(old: &str, new: &str) -> String {
    match (old.parse::<u64>(), new.parse::<u64>()) {
        (Ok(old), Ok(new)) => format!(" ({:+})", i128::from(new) - i128::from(old)),
        _ => String::new(),
    }
}

fn requirements(report: &Value) -> Facts {
    let fact = |key: &str| (key.replace('_', " "), report["mpi"][key].as_str().unwrap_or("none").to_owned());
    ["version", "thread_level"].map(fact).into()
}

fn routines(report: &Value) -> Facts {
    members(&calls(report)["routines"]).map(|(name, usage)| (name.clone(), usage["sites"].to_string())).collect()
}

fn arguments(report: &Value) -> Facts {
    let kinds = members(&report["calls"]["arguments"]);
    let of_kind = |(kind, counts): (&String, &Value)| {
        let kind = kind.replace('_', " ");
        numbers(counts).into_iter().map(move |(name, count)| (format!("{kind}: {name}"), count))
    };
    kinds.flat_map(of_kind).collect()
}

fn retired(report: &Value) -> Facts {
    let mut facts = Facts::new();
    for state in ["deprecated", "removed"] {
        for entry in items(&report["mpi"][state]) {
            let label = format!("{} ({}, {state})", text(&entry["routine"]), text(&entry["binding"]));
            facts.insert(label, entry["sites"].to_string());
        }
    }
    facts
}

fn sites(report: &Value) -> Facts {
    tally(items(&calls(report)["sites"]).map(|site| labelled(site, "routine")))
}

fn unknown_externals(report: &Value) -> Facts {
    let source_name = |symbol: &str| text(&report["externals"][symbol]["name"]).to_owned();
    items(&report["unknown_externals"]).map(text).map(|symbol| (symbol.to_owned(), source_name(symbol))).collect()
}

fn instructions(report: &Value) -> Facts {
    const TOTALS: [&str; 8] = ["all", "functions", "blocks", "loops", "outer_loops", "calls", "loads", "stores"];
    numbers(&report["instructions"]).into_iter().filter(|(name, _)| TOTALS.contains(&name.as_str())).collect()
}

fn not_analysed(report: &Value) -> Facts {
    tally(items(&report["failures"]).chain(items(&report["not_analysed"])).map(|gap| labelled(gap, "reason")))
}

/// The section that has the calls as people wrote them, or else that of the direct calls.
fn calls(report: &Value) -> &Value {
    &report[if report["calls"].is_null() { "mpi" } else { "calls" }]
}

/// The line is left out, so that code that only moved is no difference.
fn labelled(place: &Value, key: &str) -> String {
    let parts = ["file", "function", key].into_iter().filter_map(|key| place[key].as_str()?.lines().next());
    parts.collect::<Vec<_>>().join(": ")
}

fn tally(labels: impl Iterator<Item = String>) -> Facts {
    let mut counts = BTreeMap::<_, usize>::new();
    labels.for_each(|label| *counts.entry(label).or_default() += 1);
    counts.into_iter().map(|(label, count)| (label, count.to_string())).collect()
}

fn numbers(object: &Value) -> Facts {
    members(object).filter_map(|(name, value)| Some((name.clone(), value.as_u64()?.to_string()))).collect()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn report(version: &str, sites: &[(&str, u32)]) -> String {
        let site =
            |&(routine, line): &(&str, u32)| json!({"routine": routine, "file": "é.c", "function": "f", "line": line});
        let sites: Vec<_> = sites.iter().map(site).collect();
        json!({"schema": 1, "mpi": {"version": version, "routines": {}}, "rma": {}, "calls": {"sites": sites}})
            .to_string()
    }

    #[test]
    fn moved_lines_and_encodings_are_no_difference() {
        let (old, new) = (report("1.0", &[("MPI_Send", 1)]), report("1.0", &[("MPI_Send", 9)]));
        for text in [format!("\u{feff}{new}"), new] {
            let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
            for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.clone().into_bytes()] {
                assert_eq!(between(old.as_bytes(), &bytes).unwrap(), "No differences\n");
            }
        }
    }

    #[test]
    fn changes_are_marked() {
        let old = report("1.0", &[("MPI_Send", 1), ("MPI_Recv", 2)]);
        let new = report("2.0", &[("MPI_Send", 1), ("MPI_Send", 2), ("MPI_Put", 3)]);
        let expected = [
            "MPI\n  ~ version  1.0 -> 2.0\n\nCall sites\n",
            "  + é.c: f: MPI_Put   1\n",
            "  - é.c: f: MPI_Recv  1\n",
            "  ~ é.c: f: MPI_Send  1 -> 2 (+1)\n",
        ];
        assert_eq!(between(old.as_bytes(), new.as_bytes()).unwrap(), expected.concat());
    }

    #[test]
    fn a_fault_names_its_side() {
        let good = report("1.0", &[]);
        for (bad, fault) in
            [("", "is empty"), ("{", "is not JSON"), ("[1]", "is not a Parlens"), (r#"{"schema":2}"#, "has schema 2")]
        {
            let (good, bad) = (good.as_bytes(), bad.as_bytes());
            assert!(between(bad, good).unwrap_err().starts_with(&format!("the old report {fault}")));
            assert!(between(good, bad).unwrap_err().starts_with(&format!("the new report {fault}")));
        }
    }
}
