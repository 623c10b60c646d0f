//! Finds where each Fortran construct ends. Many end directives are optional, so loops and blocks are followed too.

use super::directive::{Directive, is_word, with_quoting};
use super::position::Position;
use super::table::Association;
use super::{Construct, MAX_DEPTH};

/// These take one statement, or a few, in which no directive can stand.
const OF_STATEMENTS: [&str; 3] = ["atomic", "dispatch", "allocators"];

#[derive(Default)]
pub struct Nesting {
    open: Vec<Open>,
    done: Vec<Construct>,
    /// The constructs that the last statement closed, which an end directive may still follow.
    just_closed: Vec<usize>,
    /// The open `do` loops and `block`s, each with the label that ends it.
    scopes: Vec<Option<u32>>,
}

struct Open {
    construct: Construct,
    association: Association,
    has_content: bool,
    /// The number of scopes around the loop or block with which the construct ends.
    ends_at: Option<usize>,
}

impl Nesting {
    pub fn directive(&mut self, text: &str, at: &Position) -> Result<(), String> {
        let directive = Directive::parse(text, true);
        if directive.is_end {
            self.end(directive);
            return Ok(());
        }
        self.just_closed.clear();
        let is_section = directive.name == "section";
        if is_section && self.open.last().is_some_and(|open| open.construct.construct == "section") {
            self.close();
        }
        self.note_content(at, is_section);
        let association = if is_section { Association::Block } else { directive.association() };
        let construct = Construct::new(directive, at, self.open.last().map(|open| &open.construct));
        if association == Association::None || OF_STATEMENTS.contains(&&construct.construct[..]) {
            self.done.push(construct);
        } else if self.open.len() == MAX_DEPTH {
            return Err(at.refusal("constructs nest too deep", MAX_DEPTH));
        } else {
            self.open.push(Open { construct, association, has_content: false, ends_at: None });
        }
        Ok(())
    }

    pub fn statements(&mut self, text: &str, at: &Position) -> Result<(), String> {
        // Scopes are only ever compared within a construct.
        if self.open.is_empty() {
            self.scopes.clear();
            self.just_closed.clear();
            return Ok(());
        }
        let code = with_quoting(text, true).filter(|(mark, is_quoted)| !is_quoted && !mark.is_whitespace());
        let code: String = code.map(|(mark, _)| mark.to_ascii_lowercase()).collect();
        code.split(';').filter(|statement| !statement.is_empty()).for_each(|statement| self.statement(statement, at));
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Construct> {
        self.close_from(0);
        self.done
    }

    /// The text has no blanks or strings, and is in lower case.
    fn statement(&mut self, text: &str, at: &Position) {
        self.just_closed.clear();
        let is_first = self.open.last().is_some_and(|open| !open.has_content);
        self.note_content(at, false);
        let (label, text) = split_number(text);
        let named = text.trim_start_matches(is_word).strip_prefix(':').filter(|rest| !rest.starts_with(':'));
        let text = named.unwrap_or(text);
        let is_ending = |keyword: &str| text.strip_prefix(keyword).is_some_and(|name| name.chars().all(is_word));
        let depth = self.scopes.len();
        if let Some(end_label) = loop_label(text) {
            let waiting = self
                .open
                .iter_mut()
                .rev()
                .take_while(|open| open.association == Association::Loop && open.ends_at.is_none());
            waiting.for_each(|open| open.ends_at = Some(depth));
            self.scopes.push(end_label);
        } else if text == "block" {
            let strict = self.open.last_mut().filter(|open| is_first && open.construct.construct != "section");
            strict.into_iter().for_each(|open| open.ends_at = Some(depth));
            self.scopes.push(None);
        } else if label.is_some() && self.scopes.last() == Some(&label) {
            // Several loops can end at one label.
            while self.scopes.pop_if(|end| *end == label).is_some() {}
        } else if is_ending("enddo") || is_ending("endblock") {
            self.scopes.pop();
        } else if text == "end"
            || text == "contains"
            || ["endsubroutine", "endfunction", "endprogram"].into_iter().any(is_ending)
        {
            self.close_from(0);
        }
        if let Some(ended) =
            self.open.iter().position(|open| open.ends_at.is_some_and(|depth| depth >= self.scopes.len()))
        {
            let first = self.done.len();
            self.close_from(ended);
            self.just_closed.extend(first..self.done.len());
        }
    }

    fn end(&mut self, directive: Directive) {
        let name = if directive.name == "metadirective" { "begin metadirective" } else { &directive.name };
        if let Some(position) = self.just_closed.iter().position(|&index| self.done[index].construct == name) {
            self.done[self.just_closed[position]].add_clauses(directive.clauses);
            self.just_closed.drain(..=position);
        } else if let Some(position) = self.open.iter().rposition(|open| open.construct.construct == name) {
            self.open[position].construct.add_clauses(directive.clauses);
            self.close_from(position);
            self.just_closed.clear();
        } else if let Some(last) = self.done.last_mut().filter(|last| last.construct == name) {
            last.add_clauses(directive.clauses);
        }
    }

    fn note_content(&mut self, at: &Position, is_section: bool) {
        let Some(open) = self.open.last_mut() else { return };
        if !std::mem::replace(&mut open.has_content, true) && open.construct.has_sections() && !is_section {
            let construct = Construct::implicit_section(at, &open.construct);
            self.open.push(Open { construct, association: Association::Block, has_content: true, ends_at: None });
        }
    }

    fn close_from(&mut self, position: usize) {
        while self.open.len() > position {
            self.close();
        }
    }

    fn close(&mut self) {
        self.done.extend(self.open.pop().map(|open| open.construct));
    }
}

fn split_number(text: &str) -> (Option<u32>, &str) {
    let rest = text.trim_start_matches(|mark: char| mark.is_ascii_digit());
    (text[..text.len() - rest.len()].parse().ok(), rest)
}

/// For a `do` statement, the label at which its loop ends, if it has one.
fn loop_label(statement: &str) -> Option<Option<u32>> {
    let (label, control) = split_number(statement.strip_prefix("do")?);
    let control = control.trim_start_matches(',');
    let mut depth = 0;
    let outside = control.chars().filter(|&mark| {
        depth += i32::from(mark == '(') - i32::from(mark == ')');
        depth == 0 && (mark == '=' || mark == ',')
    });
    // Without the comma, `do i = 1` assigns to `doi`.
    let marks: String = outside.collect();
    let is_conditional = marks.is_empty() && (control.starts_with("while(") || control.starts_with("concurrent("));
    (control.is_empty() || marks.starts_with("=,") || is_conditional).then_some(label)
}
