//! Findings as annotated source, and as JSON.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet, Title};
use serde::Serialize;

use super::text::{Text, counted, location};
use crate::census::code::Place;
use crate::census::mpi_usage::NotAnalysed;
use crate::check::{Finding, Level, Outcome};
use crate::report::Failure;
use crate::sources::{SourceLine, Sources};

/// More rows than this are counted, not listed.
const MAX_ROWS: usize = 10;
/// The renderer cuts a long line down to the part around a mark, but not within the mark.
const MAX_MARKED_BYTES: usize = 80;

/// How many findings were left out at the user's wish.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Hidden {
    pub allowed: usize,
    pub silenced: usize,
    pub in_baseline: usize,
}

pub fn json(outcome: &Outcome, hidden: Hidden, failures: &[Failure]) -> String {
    #[derive(Serialize)]
    struct Document<'a> {
        schema: u32,
        #[serde(flatten)]
        outcome: &'a Outcome,
        hidden: Hidden,
        failures: &'a [Failure],
    }
    super::json(&Document { schema: 1, outcome, hidden, failures })
}

/// What `parlens check` prints, with terminal styles.
pub fn text(outcome: &Outcome, hidden: Hidden, failures: &[Failure], sources: &mut Sources) -> String {
    let annotated: String = outcome.findings.iter().map(|finding| annotated(finding, sources) + "\n\n").collect();
    let mut out = Text::default();
    let reasons = [
        (hidden.allowed, "allowed"),
        (hidden.silenced, "silenced by comments"),
        (hidden.in_baseline, "in the baseline"),
    ];
    let reasons = reasons.iter().filter(|(count, _)| *count > 0).map(|(count, reason)| format!("; {count} {reason}"));
    out.line(counts(outcome) + &reasons.collect::<String>());
    if outcome.findings.iter().any(|finding| finding.place.file.is_none()) {
        out.line("Compile with -g or -gline-tables-only to see source lines.");
    }
    for runs in outcome.coverage.evaluations.chunk_by(|left, right| left.file == right.file) {
        let verdicts: Vec<_> = runs.iter().map(|run| format!("{} {}", run.ranks, run.verdict)).collect();
        let (file, calls) = (runs[0].file.as_deref().unwrap_or("main"), runs.iter().map(|run| run.calls).max());
        let reach = format!("{} of {}", calls.unwrap_or(0), counted(outcome.coverage.calls, "call"));
        out.line(format!("Ranks together in {file}: {}; {reach} reached", verdicts.join(", ")));
    }
    let gaps = gap_rows(failures, &outcome.not_analysed);
    if gaps.is_empty() {
        out.line("Not analysed: nothing");
    } else {
        out.heading("Not analysed");
        write_first_rows(&mut out, gaps, "--format json");
    }
    annotated + &out.finish()
}

/// The section in the text of `parlens report`.
pub(super) fn write_section(out: &mut Text, outcome: &Outcome) {
    out.heading(&format!("Findings: {}", counts(outcome)));
    let mut findings: Vec<_> = outcome.findings.iter().collect();
    findings.sort_by_key(|finding| finding.level == Level::Note);
    let rows = findings.iter().map(|it| [shown(&it.place), it.rule.to_owned(), it.message.clone()]);
    write_first_rows(out, rows.collect(), "`parlens check`");
    if !outcome.not_analysed.is_empty() {
        let places = counted(outcome.not_analysed.len(), "place");
        out.line(format!("  {places} could not be checked; see `parlens check`"));
    }
}

pub(super) fn gap_rows(failures: &[Failure], places: &[NotAnalysed]) -> Vec<[String; 2]> {
    // A compiler's first error is on the second line.
    let cause = |reason: &str| reason.lines().take(2).collect::<Vec<_>>().join(" ");
    let files = failures.iter().map(|it| [it.file.clone(), cause(&it.reason)]);
    files.chain(places.iter().map(|it| [shown(&it.place), it.reason.clone()])).collect()
}

fn write_first_rows<const COLUMNS: usize>(out: &mut Text, rows: Vec<[String; COLUMNS]>, whole_list: &str) {
    let more = rows.len().saturating_sub(MAX_ROWS);
    out.table("  ", rows.into_iter().take(MAX_ROWS));
    if more > 0 {
        out.line(format!("  and {more} more, which {whole_list} lists"));
    }
}

fn counts(outcome: &Outcome) -> String {
    let notes = outcome.findings.iter().filter(|finding| finding.level == Level::Note).count();
    format!("{}, {}", counted(outcome.findings.len() - notes, "warning"), counted(notes, "note"))
}

fn shown(place: &Place) -> String {
    match (location(place), place.line) {
        (Some(location), line) if line.is_some() || place.function.is_empty() => location,
        (Some(file), _) => format!("{file}, in {}", place.function),
        (None, _) => format!("in {}", place.function),
    }
}

fn annotated(finding: &Finding, sources: &mut Sources) -> String {
    let level = match finding.level {
        Level::Note => annotate_snippets::Level::NOTE,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let title = level.primary_title(printable(&finding.message)).id(finding.rule);
    let mut groups = vec![group(title, &finding.place, sources)];
    for note in &finding.notes {
        let title = annotate_snippets::Level::NOTE.secondary_title(printable(&note.message));
        groups.push(group(title, &note.place, sources));
    }
    Renderer::styled().render(&groups)
}

fn group(title: Title<'static>, place: &Place, sources: &mut Sources) -> Group<'static> {
    let (Some(line), Some(file), Some(number)) = (sources.line(place), &place.file, place.line) else {
        return title.element(Origin::path(printable(&shown(place))));
    };
    let Range { start, end } = marked_span(&line);
    let end = line.text.floor_char_boundary(end.min(start + MAX_MARKED_BYTES));
    let span = printable(&line.text[..start]).len()..printable(&line.text[..end]).len();
    let snippet = Snippet::source(printable(line.text)).path(printable(file)).line_start(number as usize);
    title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
}

/// The word at the column or, with no column, the whole statement.
fn marked_span(line: &SourceLine) -> Range<usize> {
    let Some(start) = line.offset else {
        let start = line.text.len() - line.text.trim_start().len();
        return start..start + line.text.trim().len();
    };
    let rest = &line.text[start..];
    let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
    start..start + word.max(rest.ceil_char_boundary(1))
}

/// The renderer expands tabs. Other control characters, and those that reorder text, could drive the terminal.
fn printable(text: &str) -> String {
    let is_unsafe =
        |it: char| (it.is_control() && it != '\t') || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_unsafe, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::census::mpi_usage::NotAnalysed;
    use crate::sources::samples::{finding, sources};

    fn plain(finding: &Finding, source: &[u8]) -> String {
        let styled = annotated(finding, &mut sources("a.c", source));
        regex::Regex::new("\x1b\\[[0-9;]*m").unwrap().replace_all(&styled, "").into_owned()
    }

    #[test]
    fn the_caret_is_under_the_word_after_tabs_and_latin1() {
        let text = plain(&finding("a.c", 2, 8), b"start();\r\n\t/*\xe9*/ wait(r);\r\n");
        assert!(text.contains("2 |     /*é*/ wait(r);\n  |           ^^^^\n"), "{text}");
        assert!(text.contains("note: it starts here") && text.contains("1 | start();"), "{text}");
    }

    #[test]
    fn a_place_needs_no_source() {
        assert!(plain(&finding("gone.c", 2, 3), b"").contains("gone.c:2:3"));
        assert!(plain(&finding("a.c", 0, 0), b"\n").contains("a.c, in main"));
    }

    #[test]
    fn any_column_of_a_long_or_odd_line_is_shown_safely() {
        let source = format!("\n{}\n", "\tf(\"é漢\x1b]0;\u{9b}\x07\"); ".repeat(200));
        for column in (0..5000).step_by(37) {
            let text =
                plain(&Finding { message: "\x1b]\r".to_owned(), ..finding("a.c", 2, column) }, source.as_bytes());
            assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text}");
            assert!(text.contains('^') && text.len() < 1500, "{column}: {text}");
        }
    }

    #[test]
    fn a_clean_result_says_what_was_not_analysed() {
        let gap = NotAnalysed { place: finding("a.c", 1, 1).place, reason: "too deep".to_owned() };
        let outcome = Outcome { not_analysed: vec![gap; 12], ..Outcome::default() };
        let text = text(&outcome, Hidden { silenced: 1, ..Hidden::default() }, &[], &mut Sources::default());
        assert!(text.starts_with("0 warnings, 0 notes; 1 silenced") && text.contains("and 2 more"), "{text}");
        assert_eq!(text.matches("too deep").count(), 10);
    }
}
