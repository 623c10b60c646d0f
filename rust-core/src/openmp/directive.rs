//! Reads the text of one directive, after its sentinel.

use serde::Serialize;

use super::table::{Association, Entry, TABLE};

pub struct Directive {
    pub is_end: bool,
    pub name: String,
    /// None for a directive that the table lacks.
    pub entry: Option<&'static Entry>,
    pub argument: Option<String>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Clause {
    pub clause: String,
    /// What stands in its parentheses, without the blanks that separate no words.
    pub details: String,
}

impl Directive {
    pub fn parse(text: &str, is_fortran: bool) -> Self {
        let text = normalised(text, is_fortran);
        let mut reader = Reader { rest: &text, is_fortran };
        let after_end = reader.after_keyword("end").filter(|rest| is_fortran || !rest.starts_with(is_word));
        reader.rest = after_end.unwrap_or(reader.rest);
        let entry = reader.keyword(&TABLE.directives, |entry| entry.name);
        let name = entry.map_or_else(|| reader.word().to_owned(), |entry| entry.name.to_owned());
        let mut directive =
            Self { is_end: after_end.is_some(), name, entry, argument: reader.parenthesised(), clauses: Vec::new() };
        loop {
            reader.rest = reader.rest.trim_start_matches(|mark| !is_word(mark));
            if reader.rest.is_empty() {
                return directive;
            }
            let clause = reader
                .keyword(&TABLE.clauses, |(name, _)| name)
                .map_or_else(|| reader.word(), |(name, _)| name)
                .to_owned();
            let mut details = reader.parenthesised();
            // A flush's list comes after its clause.
            if directive.name == "flush" && clause != "memscope" && details.is_some() {
                directive.argument = details.take();
            }
            directive.clauses.push(Clause { clause, details: details.unwrap_or_default() });
        }
    }

    pub fn association(&self) -> Association {
        let has = |name: &str| self.clauses.iter().any(|it| it.clause == name);
        match &self.name[..] {
            "ordered" if !has("depend") && !has("doacross") => Association::Block,
            _ => self.entry.map_or(Association::None, |entry| entry.association),
        }
    }
}

pub fn is_word(mark: char) -> bool {
    mark.is_alphanumeric() || mark == '_' || mark == '$'
}

/// Keeps one blank between words and none elsewhere, and puts Fortran in lower case. Strings stay as they are.
fn normalised(text: &str, is_fortran: bool) -> String {
    let (mut result, mut has_blank) = (String::with_capacity(text.len()), false);
    for (mark, is_quoted) in with_quoting(text, is_fortran) {
        if mark.is_whitespace() && !is_quoted {
            has_blank = true;
            continue;
        }
        if std::mem::take(&mut has_blank) && is_word(mark) && result.ends_with(is_word) {
            result.push(' ');
        }
        result.push(if is_fortran && !is_quoted { mark.to_ascii_lowercase() } else { mark });
    }
    result
}

/// Each character, and whether it belongs to a string.
pub fn with_quoting(text: &str, is_fortran: bool) -> impl Iterator<Item = (char, bool)> {
    let (mut quote, mut is_escaped, mut previous) = (None, false, ' ');
    text.chars().map(move |mark| {
        let was_quoted = quote.is_some();
        // C may put an apostrophe between digits.
        let opens = mark == '"' || (mark == '\'' && (is_fortran || !previous.is_ascii_digit()));
        quote = match quote {
            Some(open) => (is_escaped || mark != open).then_some(open),
            None => opens.then_some(mark),
        };
        (is_escaped, previous) = (was_quoted && !is_fortran && !is_escaped && mark == '\\', mark);
        (mark, was_quoted || quote.is_some())
    })
}

struct Reader<'a> {
    rest: &'a str,
    is_fortran: bool,
}

impl<'a> Reader<'a> {
    /// Takes the longest of these names that comes next. In Fortran a clause may follow it without a blank.
    fn keyword<T>(&mut self, items: &'static [T], name: impl Fn(&T) -> &str) -> Option<&'static T> {
        let runs_on = |rest: &'a str| {
            self.is_fortran
                && TABLE.clauses.iter().any(|(clause, _)| Self { rest, ..*self }.after_keyword(clause).is_some())
        };
        let candidates = || items.iter().filter_map(|item| Some((item, self.after_keyword(name(item))?)));
        let (item, rest) = candidates().find(|(_, rest)| !rest.starts_with(is_word) || runs_on(rest))?;
        self.rest = rest;
        Some(item)
    }

    /// A blank in a name may be an underscore. Fortran may leave it out, and fixed form may add others.
    fn after_keyword(&self, name: &str) -> Option<&'a str> {
        let mut rest = self.rest.trim_start();
        for expected in name.chars() {
            rest = match expected {
                ' ' => rest.strip_prefix([' ', '_']).or(self.is_fortran.then_some(rest))?,
                _ if self.is_fortran => rest.trim_start().strip_prefix(expected)?,
                _ => rest.strip_prefix(expected)?,
            };
        }
        Some(rest)
    }

    fn word(&mut self) -> &'a str {
        let (text, word);
        text = self.rest.trim_start();
        (word, self.rest) = text.split_at(text.find(|mark| !is_word(mark)).unwrap_or(text.len()));
        word
    }

    fn parenthesised(&mut self) -> Option<String> {
        let inside = self.rest.strip_prefix('(')?;
        let (mut depth, mut length) = (1, 0);
        for (mark, is_quoted) in with_quoting(inside, self.is_fortran) {
            depth += if is_quoted { 0 } else { i32::from(mark == '(') - i32::from(mark == ')') };
            if depth == 0 {
                break;
            }
            length += mark.len_utf8();
        }
        self.rest = inside.get(length + 1..).unwrap_or_default();
        Some(inside[..length].to_owned())
    }
}
