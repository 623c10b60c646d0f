//! Comments that silence a finding: `parlens: allow(RULE, ...)`, on its line or alone on the line above.

use crate::check::Finding;

/// `read` gives the text of a file, by the name that it has in the finding.
pub fn is_silenced(finding: &Finding, read: &mut impl FnMut(&str) -> Option<String>) -> bool {
    let (Some(file), Some(line)) = (&finding.place.file, finding.place.line) else { return false };
    read(file).is_some_and(|text| is_allowed_at(&text, Syntax::of(file), line as usize, finding.rule))
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    C,
    FreeFortran,
    FixedFortran,
}

impl Syntax {
    fn of(file: &str) -> Self {
        match file.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase().as_str() {
            "f" | "for" | "ftn" | "f77" | "fpp" => Self::FixedFortran,
            "f90" | "f95" | "f03" | "f08" | "f18" | "fh" | "cuf" => Self::FreeFortran,
            _ => Self::C,
        }
    }
}

fn is_allowed_at(text: &str, syntax: Syntax, line: usize, rule: &str) -> bool {
    let line_at = |number: usize| text.trim_start_matches('\u{feff}').lines().nth(number.checked_sub(1)?);
    let own = line_at(line).map(|text| split_line(text, syntax));
    let above = line_at(line.saturating_sub(1)).map(|text| split_line(text, syntax)).filter(|it| !it.has_code);
    own.into_iter().chain(above).flat_map(|it| it.comments).any(|comment| allows(comment, rule))
}

#[derive(Default)]
struct SplitLine<'a> {
    has_code: bool,
    comments: Vec<&'a str>,
}

fn split_line(line: &str, syntax: Syntax) -> SplitLine<'_> {
    if syntax == Syntax::FixedFortran && line.starts_with(['c', 'C', '*']) {
        return SplitLine { has_code: false, comments: vec![&line[1..]] };
    }
    let (mut split, mut rest) = (SplitLine::default(), line.trim_start());
    while let Some(first) = rest.chars().next() {
        if let Some(comment) = rest.strip_prefix(if syntax == Syntax::C { "//" } else { "!" }) {
            split.comments.push(comment);
            break;
        } else if let Some(inside) = rest.strip_prefix("/*") {
            let (comment, after) = inside.split_once("*/").unwrap_or((inside, ""));
            split.comments.push(comment);
            rest = after;
        } else {
            split.has_code = true;
            rest = &rest[first.len_utf8()..];
            if matches!(first, '"' | '\'') {
                // A quote with no partner is a digit separator, or ends a literal from an earlier line.
                rest = after_literal(rest, first, syntax).unwrap_or(rest);
            }
        }
        rest = rest.trim_start();
    }
    split
}

fn after_literal(text: &str, quote: char, syntax: Syntax) -> Option<&str> {
    let mut characters = text.chars();
    loop {
        match characters.next()? {
            '\\' if syntax == Syntax::C => _ = characters.next(),
            character if character == quote => return Some(characters.as_str()),
            _ => {}
        }
    }
}

fn allows(comment: &str, rule: &str) -> bool {
    // Fortran is often written in capitals throughout.
    let comment = comment.to_ascii_lowercase();
    let mut lists = comment.split("parlens:").skip(1).filter_map(|rest| {
        Some(rest.trim_start().strip_prefix("allow")?.trim_start().strip_prefix('(')?.split_once(')')?.0)
    });
    lists.any(|list| list.split(',').any(|name| name.trim() == rule))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn silences_second_line(file: &str, text: &str) -> bool {
        is_allowed_at(text, Syntax::of(file), 2, "leak")
    }

    #[test]
    fn a_comment_on_the_line_or_alone_above_silences() {
        for (file, text) in [
            ("a.c", "\nf(\"\\\"\"); // parlens: allow(other, leak) since it is freed at exit"),
            ("a.cpp", "\nf(1'000); /* parlens:allow( leak ) */ g();"),
            ("a.c", "\u{feff}  /* parlens: allow(leak) */\r\nf();\r\n"),
            ("a.F90", "  ! parlens: allow(leak)\ncall f('\\')"),
            ("a.f", "C     PARLENS: ALLOW(LEAK)\n      CALL F"),
        ] {
            assert!(silences_second_line(file, text), "{text}");
        }
    }

    #[test]
    fn nothing_else_does() {
        for (file, text) in [
            ("a.c", "g(); // parlens: allow(leak)\nf();"),
            ("a.c", "\nf(\"// parlens: allow(leak)\");"),
            ("a.c", "\nf(); // parlens: allow(leaks)"),
            ("a.c", "\nf();\n// parlens: allow(leak)"),
            ("a.f90", "call g ! parlens: allow(leak)\ncall f"),
            ("a.c", ""),
        ] {
            assert!(!silences_second_line(file, text), "{text}");
        }
    }
}
