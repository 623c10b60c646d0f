//! Findings as SARIF 2.1.0, for editors and code-scanning services.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::baseline::Identity;
use crate::census::code::Place;
use crate::check::{Finding, Outcome, RULES, Rule};
use crate::report::Failure;
use crate::rule_pages::{page, summary};
use crate::sources::Sources;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn sarif(outcome: &Outcome, failures: &[Failure], sources: &mut Sources) -> String {
    let mut occurrences = BTreeMap::<u64, u32>::new();
    let mut results = Vec::new();
    for finding in &outcome.findings {
        let hash = Identity::of(finding, sources).stable_hash();
        let occurrence = occurrences.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        results.push(result(finding, &format!("{hash:016x}:{occurrence}"), sources));
    }
    let files = failures.iter().map(|failure| {
        let location = json!({"physicalLocation": {"artifactLocation": {"uri": uri(&failure.file)}}});
        json!({"level": "error", "message": message(&failure.reason), "locations": [location]})
    });
    let places = outcome.not_analysed.iter().map(|gap| {
        let message = message(&format!("not analysed: {}", gap.reason));
        json!({"level": "note", "message": message, "locations": [location(&gap.place, sources)]})
    });
    let notifications: Vec<_> = files.chain(places).collect();
    let rules: Vec<_> = RULES.iter().copied().map(descriptor).collect();
    super::json(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "Parlens", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": notifications}],
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    }))
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": summary(rule)},
        "fullDescription": {"text": page(rule).split("\n\n").take(2).collect::<Vec<_>>().join("\n\n").trim_end()},
        "help": {"text": page(rule), "markdown": page(rule)},
    })
}

fn result(finding: &Finding, fingerprint: &str, sources: &mut Sources) -> Value {
    let mut related = Vec::new();
    for (position, note) in finding.notes.iter().enumerate() {
        let mut location = location(&note.place, sources);
        // The schema forbids equal entries, and a loop can give the same note twice.
        location["id"] = json!(position + 1);
        location["message"] = message(&note.message);
        related.push(location);
    }
    json!({
        "ruleId": finding.rule,
        "level": finding.level,
        "message": message(&finding.message),
        "locations": [location(&finding.place, sources)],
        "relatedLocations": related,
        "partialFingerprints": {"parlensIdentity/v1": fingerprint},
    })
}

/// Single braces would be taken for placeholders.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(place: &Place, sources: &mut Sources) -> Value {
    let mut location = json!({"logicalLocations": [{"fullyQualifiedName": place.function, "kind": "function"}]});
    let Some(file) = &place.file else { return location };
    let physical = &mut location["physicalLocation"];
    physical["artifactLocation"]["uri"] = json!(uri(file));
    if let Some(line) = place.line {
        physical["region"]["startLine"] = json!(line);
        // Compilers count bytes, which SARIF has no name for.
        let counted = sources.line(place).and_then(|line| Some(line.text[..line.offset?].encode_utf16().count() + 1));
        if let Some(column) = counted.or(place.column.map(|column| column as usize)) {
            physical["region"]["startColumn"] = json!(column);
        }
    }
    location
}

fn uri(path: &str) -> String {
    let mut uri = if path.starts_with('/') { "file://" } else { "" }.to_owned();
    for byte in path.bytes() {
        match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            true => uri.push(char::from(byte)),
            false => uri += &format!("%{byte:02X}"),
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::census::mpi_usage::NotAnalysed;
    use crate::sources::samples::{finding, sources};

    #[test]
    fn results_have_places_notes_and_distinct_fingerprints() {
        let name = "my dir/é#.c";
        let nowhere = Place { file: None, line: None, column: None, function: "main".to_owned() };
        let outcome = Outcome {
            findings: vec![finding(name, 2, 7), finding(name, 3, 7), finding(name, 0, 0)],
            not_analysed: vec![NotAnalysed { place: nowhere, reason: "too deep".to_owned() }],
            ..Outcome::default()
        };
        let failures = [Failure { file: "/src/b.c".to_owned(), reason: "expected '}'".to_owned() }];
        let text = sarif(&outcome, &failures, &mut sources(name, "g();\n/*é*/f();\n/*é*/f();".as_bytes()));
        println!("{text}");
        let run = &serde_json::from_str::<Value>(&text).unwrap()["runs"][0];
        let results = &run["results"];
        assert_eq!(
            results[0]["locations"][0]["physicalLocation"],
            json!({"artifactLocation": {"uri": "my%20dir/%C3%A9%23.c"}, "region": {"startLine": 2, "startColumn": 6}})
        );
        assert_eq!(results[0]["relatedLocations"][0]["message"]["text"], "it starts here");
        assert_ne!(results[0]["partialFingerprints"], results[1]["partialFingerprints"]);
        assert_eq!(run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap().len(), 2);
        assert!(text.contains("file:///src/b.c"));
    }
}
