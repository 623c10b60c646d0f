//! Collects findings: one for each cause, at the line that the user wrote.

use rustc_hash::FxHashSet;

use super::finding::{Finding, Level, Note, Outcome, Rule, Site};
use super::process::Event;
use super::program::Program;
use crate::census::mpi_usage::NotAnalysed;

/// More callers than this say nothing new.
const MAX_CALLERS: usize = 4;

#[derive(Default)]
pub struct Reporter {
    pub outcome: Outcome,
    /// The calls to MPI, and to its wrappers, that some path has made.
    pub reached: FxHashSet<Site>,
    pub suspects: Vec<super::rules::Suspect>,
    seen: FxHashSet<(&'static str, Site, bool)>,
}

/// A finding, before it has places.
pub struct Draft {
    pub rule: &'static Rule,
    pub level: Level,
    pub message: String,
    pub at: Event,
    pub notes: Vec<(String, Event)>,
}

impl Draft {
    pub fn new(rule: &'static Rule, at: &Event, message: impl Into<String>) -> Self {
        Self { rule, level: Level::Warning, message: message.into(), at: at.clone(), notes: Vec::new() }
    }

    pub fn note(mut self, at: &Event, message: impl Into<String>) -> Self {
        self.notes.push((message.into(), at.clone()));
        self
    }

    pub fn advice(self) -> Self {
        Self { level: Level::Note, ..self }
    }
}

impl Reporter {
    pub fn report(&mut self, program: &Program, draft: Draft) {
        let own = written_at(program, &draft.at);
        let site = draft.at.chain[own];
        if !self.seen.insert((draft.rule.name, site, draft.level == Level::Note)) {
            return;
        }
        let note = |site: Site, message: &str| Note {
            message: message.to_owned(),
            place: program.code.place(site.body, site.instruction),
            site,
        };
        let mut notes = Vec::new();
        let is_wrapped =
            |event: &Event| program.wrappers.wrapped.contains_key(&event.chain[0].body) && event.chain.len() > 1;
        notes.extend(is_wrapped(&draft.at).then(|| note(draft.at.chain[0], "the call to MPI is here")));
        for (message, event) in &draft.notes {
            notes.push(note(event.chain[written_at(program, event)], message));
            notes.extend(is_wrapped(event).then(|| note(event.chain[0], "that call to MPI is here")));
        }
        let callers =
            draft.at.chain[own + 1..].iter().take(MAX_CALLERS).map(|&caller| note(caller, "called from here"));
        notes.extend(callers.filter(|note| note.place.line.is_some()));
        // An outlined region has the line of its directive more than once.
        notes.dedup_by(|left, right| (&left.message, &left.place) == (&right.message, &right.place));
        let place = program.code.place(site.body, site.instruction);
        self.outcome.findings.push(Finding {
            rule: draft.rule.name,
            level: draft.level,
            message: draft.message,
            place,
            notes,
            site,
        });
    }

    /// Takes the findings of a run that turned out to count.
    pub fn absorb(&mut self, other: Self) {
        self.reached.extend(other.reached);
        let is_new = |it: &Finding| self.seen.insert((it.rule, it.site, it.level == Level::Note));
        self.outcome.findings.extend(other.outcome.findings.into_iter().filter(is_new).collect::<Vec<_>>());
    }

    pub fn warning_count(&self) -> usize {
        self.outcome.findings.iter().filter(|finding| finding.level == Level::Warning).count()
    }

    pub fn give_up(&mut self, program: &Program, site: Site, reason: String) {
        let place = program.code.place(site.body, site.instruction);
        if self
            .outcome
            .not_analysed
            .iter()
            .rev()
            .take(8)
            .all(|it| it.place.function != place.function || it.reason != reason)
        {
            self.outcome.not_analysed.push(NotAnalysed { place, reason });
        }
    }

    pub fn finish(mut self) -> Outcome {
        self.outcome
            .findings
            .sort_by(|left, right| (&left.place, left.rule, right.level).cmp(&(&right.place, right.rule, left.level)));
        // Each file has its own copy of a header's function.
        self.outcome.findings.dedup_by(|left, right| {
            left.place.line.is_some() && (&left.place, left.rule) == (&right.place, right.rule)
        });
        self.outcome
    }
}

impl Event {
    pub fn at(site: Site) -> Self {
        Self { chain: [site].into(), mark: Default::default() }
    }
}

/// The position in the chain of the first call that is neither in a wrapper nor in the C++ library.
pub fn written_at(program: &Program, event: &Event) -> usize {
    let is_transparent = |site: &Site| {
        let symbol = program.code.symbol_of(site.body);
        program.wrappers.wrapped.contains_key(&site.body)
            || ["_ZSt", "_ZNSt", "_ZNKSt", "_ZN9__gnu"].iter().any(|start| symbol.starts_with(start.as_bytes()))
    };
    event.chain.iter().position(|site| !is_transparent(site)).unwrap_or(event.chain.len() - 1)
}
