//! What a program's directives need from OpenMP.

use serde::Serialize;

use super::Construct;
use super::table::{Entry, TABLE};
use crate::catalog::Version;

#[derive(Default, Serialize)]
pub struct OpenMpUsage {
    /// The lowest version that has every directive and clause in use.
    pub version: Option<Version>,
    pub version_forced_by: Vec<Remark>,
    pub deprecated: Vec<Remark>,
    /// The directives and clauses that the table lacks.
    pub unknown: Vec<Remark>,
    /// The number of constructs that run on, or move data to, a device.
    pub offload: usize,
    /// In the order first seen.
    pub summary: Vec<Tally>,
    pub constructs: Vec<Construct>,
}

#[derive(Serialize)]
pub struct Remark {
    pub file: String,
    pub line: u32,
    pub text: String,
}

#[derive(Serialize)]
pub struct Tally {
    pub construct: String,
    pub count: usize,
    pub clauses: Vec<ClauseTally>,
}

#[derive(Serialize)]
pub struct ClauseTally {
    pub clause: String,
    pub count: usize,
}

/// Forms of a clause that came later than the clause: its name, a word of its details, and the version.
const LATER_FORMS: [(&str, &str, Version); 12] = [
    ("schedule", "auto", Version(3, 0)),
    ("schedule", "monotonic", Version(4, 5)),
    ("schedule", "nonmonotonic", Version(4, 5)),
    ("map", "always", Version(4, 5)),
    ("map", "close", Version(5, 0)),
    ("map", "present", Version(5, 1)),
    ("depend", "mutexinoutset", Version(5, 0)),
    ("depend", "inoutset", Version(5, 1)),
    ("reduction", "inscan", Version(5, 0)),
    ("lastprivate", "conditional", Version(5, 0)),
    ("order", "reproducible", Version(5, 1)),
    ("proc_bind", "primary", Version(5, 1)),
];

impl OpenMpUsage {
    /// Takes each file's constructs. One that several of them include counts once.
    pub fn of(files: impl IntoIterator<Item = Vec<Construct>>) -> Self {
        let (mut usage, mut seen) = (Self::default(), rustc_hash::FxHashSet::default());
        for constructs in files {
            // A macro can put equal directives on one line.
            let key = |it: &Construct| (it.file.clone(), it.line, it.construct.clone());
            let (mut previous, mut repeat) = (None, 0);
            for construct in constructs {
                repeat = if previous.replace(key(&construct)) == Some(key(&construct)) { repeat + 1 } else { 0 };
                if seen.insert((key(&construct), repeat)) {
                    usage.add(&construct);
                    usage.constructs.push(construct);
                }
            }
        }
        usage
    }

    fn add(&mut self, construct: &Construct) {
        self.tally(construct);
        let name = &construct.construct;
        let remark = |text: String| Remark { file: construct.file.clone(), line: construct.line, text };
        let Some(entry) = Entry::named(name) else {
            return self.unknown.push(remark(format!("the directive `{name}`")));
        };
        self.offload += usize::from(name.contains("target"));
        let mut needs = (entry.since, name.clone());
        for clause in &construct.clauses {
            let Some(since) = entry.version_of(&clause.clause) else {
                self.unknown.push(remark(format!("the clause `{}` on `{name}`", clause.clause)));
                continue;
            };
            let has_lead =
                |word: &str| clause.details.split(':').next().is_some_and(|lead| lead.split(',').any(|it| it == word));
            let forms = LATER_FORMS.iter().filter(|(owner, word, _)| *owner == clause.clause && has_lead(word));
            let forms = forms.map(|(_, word, since)| (*since, format!("{}({word}) on {name}", clause.clause)));
            for candidate in forms.chain([(since, format!("{} on {name}", clause.clause))]) {
                needs = if candidate.0 > needs.0 { candidate } else { needs };
            }
        }
        if Some(needs.0) > self.version {
            (self.version, self.version_forced_by) = (Some(needs.0), Vec::new());
        }
        // The first place of each cause is enough.
        if Some(needs.0) == self.version
            && needs.0 > Version(1, 0)
            && self.version_forced_by.iter().all(|it| it.text != needs.1)
        {
            self.version_forced_by.push(remark(needs.1));
        }

        for old in TABLE
            .deprecations
            .iter()
            .filter(|old| old.directive == "*" || construct.leaves.iter().any(|leaf| leaf == old.directive))
        {
            let fits = |it: &&super::Clause| {
                it.clause == old.clause && (old.details == "*" || it.details.starts_with(old.details))
            };
            let form = construct.clauses.iter().find(fits).map(|it| format!("{}({}) on {name}", it.clause, it.details));
            let form = form.or((old.clause == "*").then(|| name.clone()));
            self.deprecated.extend(
                form.map(|form| remark(format!("{form} (in OpenMP {}; use {})", old.version, old.replacement))),
            );
        }
    }

    fn tally(&mut self, construct: &Construct) {
        let position = self.summary.iter().position(|it| it.construct == construct.construct).unwrap_or_else(|| {
            self.summary.push(Tally { construct: construct.construct.clone(), count: 0, clauses: Vec::new() });
            self.summary.len() - 1
        });
        let tally = &mut self.summary[position];
        tally.count += 1;
        for clause in &construct.clauses {
            match tally.clauses.iter_mut().find(|it| it.clause == clause.clause) {
                Some(known) => known.count += 1,
                None => tally.clauses.push(ClauseTally { clause: clause.clause.clone(), count: 1 }),
            }
        }
    }
}
