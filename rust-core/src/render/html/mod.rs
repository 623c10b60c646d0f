//! One self-contained page. A section is a template: add it to `TEMPLATES`, and to the list in `page.html`.

mod call_tree;
mod chart;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

use crate::report::Report;

macro_rules! templates {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("templates/", $name, ".html")))),*] };
}

const TEMPLATES: &[(&str, &str)] = templates![
    "page",
    "parts",
    "overview",
    "findings",
    "traffic",
    "routines",
    "arguments",
    "one-sided",
    "retired",
    "call-tree",
    "sites",
    "openmp",
    "programs",
    "externals",
    "not-analysed",
];

pub fn html(mut report: Report) -> String {
    // The page has no use for the largest section.
    report.functions = Vec::new();
    page(&report, &report.calls)
}

fn page(report: &impl Serialize, calls: &impl Serialize) -> String {
    let calls = serde_json::to_value(calls).expect("a report has only text keys");
    let sites = calls["sites"].as_array().map_or(&[][..], Vec::as_slice);
    let values = context! {
        report => Serde(report),
        by_class => Serde(chart::bars(sites, "class", "unclassified")),
        by_file => Serde(chart::bars(sites, "file", "(no debug information)")),
        tree => Serde(call_tree::entries(&calls["tree"])),
        style => Value::from_safe_string(include_str!("assets/page.css").to_owned()),
        script => Value::from_safe_string(include_str!("assets/page.js").to_owned()),
    };
    environment().get_template("page").and_then(|page| page.render(values)).expect("the templates fit any report")
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    // The plugin's document lacks the keys that only the command writes.
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.expect("the delimiters are the default ones"));
    environment.add_filter("grouped", grouped_digits);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source).expect("the templates are well formed");
    }
    environment
}

fn grouped_digits(number: Option<u64>) -> String {
    let mut text = number.unwrap_or(0).to_string();
    for position in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(position, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_empty_report_is_a_page() {
        assert!(html(Report::new("empty.c".to_owned())).contains("No calls to MPI were found"));
    }

    #[test]
    fn names_stay_text_in_every_section() {
        let name = "\"><marquee>operator<";
        let place = json!({"function": name, "file": name, "line": 1, "reason": name});
        let report = json!({
            "module": name,
            "mpi": {"routines": {name: {"class": name}}, "removed": [{"routine": name, "replacement": name}]},
            "threading": {"regions": [{"function": name, "file": name, "mpi": {name: 1}}]},
            "rma": {"total_rma": 1, "put": 1},
            "calls": {
                "sites": [{"routine": name, "class": name, "function": name, "file": name, "arguments": [name],
                    "through": [place]}],
                "routines": {name: {"sites": 1}},
                "wrappers": [{"function": name, "routine": name, "calls": 1}],
                "arguments": {"datatypes": {name: 1}},
                "tree": {"roots": [0], "nodes": [{"function": name, "file": name, "routines": {name: 1}, "calls": [0]}]},
            },
            "checks": {"findings": [{"rule": name, "message": name, "file": name, "notes": [place, {"message": name}]}],
                "traffic": [{"file": name, "ranks": 1, "messages": [[1]], "bytes": [[null]]}]},
            "programs": [{"main": name}],
            "externals": {name: {"calls": 1, "reason": name}},
            "unknown_externals": [name],
            "not_analysed": [place],
            "failures": [place],
        });
        let page = page(&report, &report["calls"]);
        assert!(!page.contains("<marquee") && page.contains("&lt;marquee&gt;operator&lt;"));
        assert_eq!(page.matches("<section").count(), TEMPLATES.len() - 2);
    }

    #[test]
    fn digits_are_grouped() {
        let texts = [0, 999, 1000, 1_234_567].map(|number| grouped_digits(Some(number)));
        assert_eq!(texts, ["0", "999", "1,000", "1,234,567"]);
    }
}
