//! The table of directives and clauses.

use std::sync::LazyLock;

use crate::catalog::Version;

pub struct Table {
    /// In each list, longer names come first.
    pub directives: Vec<Entry>,
    pub clauses: Vec<(&'static str, Version)>,
    pub deprecations: Vec<Deprecation>,
}

pub struct Entry {
    pub name: &'static str,
    pub association: Association,
    pub since: Version,
    /// Separated by commas.
    pub leaves: &'static str,
    later_clauses: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Association {
    None,
    Block,
    Loop,
}

/// `*` fits anything.
pub struct Deprecation {
    pub directive: &'static str,
    pub clause: &'static str,
    pub details: &'static str,
    pub version: Version,
    pub replacement: &'static str,
}

pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { directives: Vec::new(), clauses: Vec::new(), deprecations: Vec::new() };
    for row in include_str!("../../data/openmp/directives.tsv").lines() {
        match row.split('\t').collect::<Vec<_>>()[..] {
            ["directive", name, association, since, leaves, later_clauses] => {
                let association = association.parse().expect("the generator writes only known associations");
                table.directives.push(Entry { name, association, since: version(since), leaves, later_clauses });
            }
            ["clause", name, since] => table.clauses.push((name, version(since))),
            ["deprecated", directive, clause, details, since, replacement] => {
                table.deprecations.push(Deprecation {
                    directive,
                    clause,
                    details,
                    version: version(since),
                    replacement,
                });
            }
            _ => {}
        }
    }
    table.directives.sort_by_key(|entry| std::cmp::Reverse(entry.name.len()));
    table.clauses.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    table
});

fn version(digits: &str) -> Version {
    let number: u8 = digits.parse().unwrap_or(10);
    Version(number / 10, number % 10)
}

impl Entry {
    pub fn named(name: &str) -> Option<&'static Self> {
        TABLE.directives.iter().find(|entry| entry.name == name)
    }

    /// The first version that has the clause on this directive. None for an unknown clause.
    pub fn version_of(&self, clause: &str) -> Option<Version> {
        let later = self.later_clauses.split(' ').find_map(|item| item.strip_prefix(clause)?.strip_prefix(':'));
        later.map(version).or(TABLE.clauses.iter().find(|(name, _)| *name == clause).map(|(_, since)| *since))
    }
}
