//! A row for each call site, for spreadsheets.

use serde::Serialize;
use serde_json::Value;

const COLUMNS: [&str; 10] =
    ["routine", "class", "function", "file", "line", "column", "loop_depth", "aborting", "arguments", "through"];

pub fn csv(report: &impl Serialize) -> String {
    let document = serde_json::to_value(report).expect("a report has only text keys");
    let sites = document["calls"]["sites"].as_array().into_iter().flatten();
    table(COLUMNS, sites.map(|site| COLUMNS.map(|column| cell(site, column))))
}

pub(super) fn table<const WIDTH: usize>(header: [&str; WIDTH], rows: impl Iterator<Item = [String; WIDTH]>) -> String {
    const IN_MEMORY: &str = "rows of equal length can be written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).expect(IN_MEMORY);
    rows.for_each(|row| writer.write_record(row.map(without_formula)).expect(IN_MEMORY));
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("every cell is text")
}

fn cell(site: &Value, column: &str) -> String {
    match &site[column] {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(steps) if column == "through" => {
            steps.iter().filter_map(|step| step["function"].as_str()).collect::<Vec<_>>().join(" > ")
        }
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Quotes do not stop a spreadsheet from evaluating a cell, but a leading apostrophe does.
fn without_formula(cell: String) -> String {
    let is_formula = cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_site_is_one_row() {
        let site = json!({"routine": "MPI_Send", "class": null, "function": "f<a, \"b\">", "file": "é.c", "line": 3,
            "column": null, "loop_depth": 1, "aborting": false, "arguments": ["MPI_INT", "MPI_COMM_WORLD"],
            "through": [{"function": "outer"}, {"function": "inner"}]});
        let text = csv(&json!({"calls": {"sites": [site]}}));
        let row = r#"MPI_Send,,"f<a, ""b"">",é.c,3,,1,false,MPI_INT MPI_COMM_WORLD,outer > inner"#;
        assert_eq!(text, format!("{}\n{row}\n", COLUMNS.join(",")));
    }

    #[test]
    fn formulas_stay_text() {
        for name in ["=1+1", "+a", "-a.c", "@a", "\ta", " =a"] {
            let text = csv(&json!({"calls": {"sites": [{"file": name}]}}));
            assert!(text.contains(&format!(",'{name},")), "{text}");
        }
    }

    #[test]
    fn a_report_without_calls_has_the_header() {
        assert_eq!(csv(&json!({})).lines().count(), 1);
    }
}
