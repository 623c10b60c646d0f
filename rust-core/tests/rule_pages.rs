//! Holds `docs/rules.md` equal to the rules' doc comments. `PARLENS_WRITE_DOCS=1` rewrites it.

use parlens_core::check::RULES;
use parlens_core::rule_pages::{page, summary};

const INTRODUCTION: &str = "\
<!-- Generated from the rules' doc comments: PARLENS_WRITE_DOCS=1 cargo test -p parlens-core --test rule_pages -->

# Rules

`parlens explain RULE` prints a rule's page. [Findings](findings.md) says how to switch a rule off.

| Rule | Finds |
|---|---|
";

#[test]
fn the_page_of_rules_is_current() {
    let mut expected = INTRODUCTION.to_owned();
    for rule in RULES {
        expected += &format!("| [`{0}`](#{0}) | {1} |\n", rule.name, summary(rule).replace('|', "\\|"));
    }
    for rule in RULES {
        expected += &format!("\n## {}\n\n{}", rule.name, page(rule));
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
    if std::env::var_os("PARLENS_WRITE_DOCS").is_some_and(|value| value == "1") {
        std::fs::write(path, &expected).unwrap();
    }
    let actual = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(actual == expected, "docs/rules.md is out of date; run this test with PARLENS_WRITE_DOCS=1");
}
