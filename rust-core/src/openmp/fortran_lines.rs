//! Joins Fortran's lines, in either form, into directives and statements.

use super::fortran_nesting::Nesting;
use super::position::Position;
use super::{MAX_DEPTH, MAX_DIRECTIVE_BYTES, decode};

#[derive(Clone, Copy)]
pub enum Form {
    Free,
    Fixed { columns: usize },
}

/// Gives the path and the text of an included file, or nothing for one that need not be read.
pub type Include<'a> = dyn Fn(&str, &str) -> Result<Option<(String, Vec<u8>)>, String> + 'a;

pub fn read(file: &str, text: &[u8], form: Form, include: &Include, nesting: &mut Nesting) -> Result<(), String> {
    Joiner { form, include, nesting, including: Vec::new() }.read(file, text)
}

struct Joiner<'a> {
    form: Form,
    include: &'a Include<'a>,
    nesting: &'a mut Nesting,
    including: Vec<String>,
}

/// A directive or a statement, so far.
struct Pending {
    text: String,
    start: Position,
    is_directive: bool,
    /// The mark that opened a string which goes on in the next line.
    quote: Option<char>,
    /// In free form, whether its last line ended with `&`.
    goes_on: bool,
}

struct Line<'a> {
    is_directive: bool,
    /// Fixed form says so on the continuing line.
    continues: bool,
    label: &'a str,
    text: &'a str,
}

impl Joiner<'_> {
    fn read(&mut self, file: &str, text: &[u8]) -> Result<(), String> {
        let (mut position, mut pending) = (Position::start_of(file), None::<Pending>);
        for raw in decode(text).lines() {
            let is_marker = raw.trim_start().starts_with('#')
                && !matches!((self.form, raw.find('#')), (Form::Fixed { .. }, Some(5)));
            let line = match self.form {
                _ if is_marker => None,
                Form::Free => free_line(raw),
                Form::Fixed { columns } => fixed_line(raw, columns),
            };
            if is_marker {
                position.follow_marker(&raw.trim_start()[1..]);
            } else if let Some(line) = line {
                let open = pending
                    .as_ref()
                    .filter(|it| it.is_directive == line.is_directive && (it.goes_on || line.continues));
                if open.is_none() {
                    pending.take().map_or(Ok(()), |done| self.emit(done))?;
                }
                let (text, start, is_directive) = (format!("{} ", line.label), position.clone(), line.is_directive);
                let open = pending.get_or_insert(Pending { text, start, is_directive, quote: None, goes_on: false });
                open.add(line.text, self.form);
                if open.is_directive && open.text.len() > MAX_DIRECTIVE_BYTES {
                    return Err(open.start.refusal("a directive has too many bytes", MAX_DIRECTIVE_BYTES));
                }
            }
            position.advance(1);
        }
        pending.map_or(Ok(()), |done| self.emit(done))
    }

    fn emit(&mut self, Pending { text, start, is_directive, .. }: Pending) -> Result<(), String> {
        if is_directive {
            return self.nesting.directive(&text, &start);
        }
        let Some(name) = included_name(&text) else { return self.nesting.statements(&text, &start) };
        let Some((path, contents)) = (self.include)(&start.file, name)? else { return Ok(()) };
        if self.including.len() == MAX_DEPTH || self.including.contains(&path) {
            return Err(start.refusal("includes nest too deep, or without end", MAX_DEPTH));
        }
        self.including.push(path.clone());
        self.read(&path, &contents)?;
        self.including.pop();
        Ok(())
    }
}

impl Pending {
    fn add(&mut self, mut text: &str, form: Form) {
        if self.goes_on {
            // Only a leading `&` joins the halves of a word.
            match text.trim_start().strip_prefix('&') {
                Some(rest) => text = rest,
                None => self.text.push(' '),
            }
        }
        let comment = text.find(|mark| {
            self.quote =
                self.quote.map_or((mark == '"' || mark == '\'').then_some(mark), |open| (mark != open).then_some(open));
            mark == '!' && self.quote.is_none()
        });
        let code = text[..comment.unwrap_or(text.len())].trim_end();
        let continued = code.strip_suffix('&').filter(|_| matches!(form, Form::Free));
        self.goes_on = continued.is_some();
        self.text.push_str(continued.unwrap_or(code));
    }
}

fn after_sentinel<'a>(text: &'a str, sentinel: &str) -> Option<&'a str> {
    text.split_at_checked(sentinel.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(sentinel))
        .map(|(_, rest)| rest)
}

/// Nothing for a comment. A line after `!$` is code when OpenMP is on.
fn free_line(raw: &str) -> Option<Line<'_>> {
    let text = raw.trim_start();
    let ends_sentinel = |rest: &&str| rest.starts_with([' ', '\t', '&']);
    let directive = after_sentinel(text, "!$omp").filter(|rest| !rest.starts_with(['x', 'X']));
    let text = directive.or(text.strip_prefix("!$").filter(ends_sentinel)).unwrap_or(text);
    let is_code = !text.trim_start().starts_with('!') && !text.trim().is_empty();
    is_code.then_some(Line { is_directive: directive.is_some(), continues: false, label: "", text })
}

fn fixed_line(raw: &str, columns: usize) -> Option<Line<'_>> {
    let commented = raw.strip_prefix(['c', 'C', '*', '!']);
    let is_directive = commented.and_then(|rest| after_sentinel(rest, "$omp")).is_some();
    let skipped = match commented {
        _ if is_directive => 5,
        Some(rest) => rest
            .strip_prefix('$')
            .filter(|rest| rest.chars().take(3).all(|it| it.is_ascii_digit() || it.is_whitespace()))
            .map(|_| 2)?,
        None if raw.trim().is_empty() || (raw.trim_start().starts_with('!') && raw.find('!') != Some(5)) => {
            return None;
        }
        None => 0,
    };
    // A tab stands for the rest of the first six columns, and a digit after it continues a line.
    let (label, mark, text) = match raw[skipped..].split_once('\t').filter(|(label, _)| skipped + label.len() < 6) {
        Some((label, text)) => match text.strip_prefix(|mark| ('1'..='9').contains(&mark)) {
            Some(rest) => (label, '&', rest),
            None => (label, ' ', text),
        },
        None => {
            let (label, rest) = raw[skipped..].split_at_checked(5 - skipped).unwrap_or((&raw[skipped..], ""));
            let mut marks = rest.chars();
            (label, marks.next().unwrap_or(' '), marks.as_str())
        }
    };
    let end = text.char_indices().nth(columns.saturating_sub(6)).map_or(text.len(), |(at, _)| at);
    Some(Line { is_directive, continues: mark != ' ' && mark != '0', label, text: &text[..end] })
}

fn included_name(statement: &str) -> Option<&str> {
    let quoted = after_sentinel(statement.trim(), "include")?.trim_start();
    ['"', '\''].into_iter().find_map(|quote| quoted.strip_prefix(quote)?.strip_suffix(quote))
}
