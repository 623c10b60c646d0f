//! Finds a rule by its name, and gives its page.

use crate::check::{RULES, Rule};

const MAX_NEAR_MATCHES: usize = 5;

/// The error holds near matches, best first.
pub fn find(name: &str) -> Result<&'static Rule, Vec<String>> {
    let wanted = name.trim().to_ascii_lowercase().replace('_', "-");
    RULES.iter().copied().find(|rule| rule.name == wanted).ok_or_else(|| near_matches(&wanted))
}

fn near_matches(wanted: &str) -> Vec<String> {
    let mut ranked: Vec<_> = RULES.iter().map(|rule| (strsim::osa_distance(wanted, rule.name), rule.name)).collect();
    ranked.retain(|(distance, name)| *distance <= name.len() / 3 || (wanted.len() >= 4 && name.contains(wanted)));
    ranked.sort_unstable();
    ranked.into_iter().take(MAX_NEAR_MATCHES).map(|(_, name)| name.to_owned()).collect()
}

/// Markdown, without the blank that starts each line of a doc comment.
pub fn page(rule: &Rule) -> String {
    rule.page.trim_end().lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
}

pub fn summary(rule: &Rule) -> &'static str {
    rule.page.lines().next().unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_name_gets_near_matches() {
        let name = RULES[0].name;
        assert!(find(&name.to_ascii_uppercase()).is_ok());
        assert_eq!(find(&name[1..]).err().unwrap()[0], name);
        assert!(find("").err().unwrap().is_empty());
    }

    #[test]
    fn a_page_keeps_the_indentation_of_its_code() {
        let rule = Rule { name: "leak", page: " It leaks.\n\n     f();\n" };
        assert_eq!((summary(&rule), &page(&rule)[..]), ("It leaks.", "It leaks.\n\n    f();\n"));
    }
}
