//! Splits C or C++ into the few tokens that show where a statement ends.

use super::MAX_DIRECTIVE_BYTES;
use super::directive::is_word;
use super::position::Position;

pub struct Token {
    pub kind: Kind,
    pub at: Position,
}

#[derive(PartialEq)]
pub enum Kind {
    Directive(String),
    /// A word that can start or continue a statement with parts.
    Keyword(&'static str),
    /// A bracket, `;` or `:`.
    Mark(char),
    Other,
}

const KEYWORDS: [&str; 9] = ["if", "else", "for", "while", "switch", "do", "try", "catch", "constexpr"];

/// Leaves out all that comes before the first directive.
pub fn tokens(file: &str, text: &str) -> Result<Vec<Token>, String> {
    let (mut lexer, mut tokens) = (Lexer { rest: text, at: Position::start_of(file) }, Vec::new());
    while let Some(first) = lexer.skip_blanks(false) {
        let at = lexer.at.clone();
        let mut add_below = |kind: Kind, lines: usize| {
            if !at.is_system && (!tokens.is_empty() || matches!(kind, Kind::Directive(_))) {
                tokens.push(Token { kind, at: Position { line: at.line.wrapping_add(lines as u32), ..at.clone() } });
            }
        };
        if first == '#' {
            let line = lexer.preprocessor_line();
            match line[1..].trim_start().strip_prefix("pragma").and_then(after_omp) {
                Some(text) if text.len() > MAX_DIRECTIVE_BYTES => {
                    return Err(at.refusal("a directive has too many bytes", MAX_DIRECTIVE_BYTES));
                }
                Some(text) => add_below(Kind::Directive(text.to_owned()), 0),
                None => lexer.at.follow_marker(&line[1..]),
            }
        } else if let Some(attribute) = lexer.attribute() {
            attribute_directives(attribute).for_each(|(text, lines)| add_below(Kind::Directive(text), lines));
        } else {
            let text = lexer.token(first);
            let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == text).map(Kind::Keyword);
            add_below(
                keyword.unwrap_or(if "(){}[];:".contains(first) && text != "::" {
                    Kind::Mark(first)
                } else {
                    Kind::Other
                }),
                0,
            );
        }
    }
    Ok(tokens)
}

fn after_omp(pragma: &str) -> Option<&str> {
    pragma.trim_start().strip_prefix("omp").filter(|rest| rest.starts_with(char::is_whitespace))
}

/// The directives of `[[omp::directive(...)]]` and `[[omp::sequence(...)]]`.
/// Each comes with the number of lines before it.
fn attribute_directives(attribute: &str) -> impl Iterator<Item = (String, usize)> {
    attribute.match_indices("directive").filter(|_| attribute.contains("omp")).filter_map(|(at, word)| {
        let (part, lines) = (&attribute[at + word.len()..], attribute[..at].matches('\n').count());
        let (inside, mut depth) = (part.trim_start().strip_prefix('(')?, 1);
        let end = inside.find(|mark| {
            depth += i32::from(mark == '(') - i32::from(mark == ')');
            depth == 0
        });
        Some((inside[..end.unwrap_or(inside.len())].to_owned(), lines))
    })
}

struct Lexer<'a> {
    rest: &'a str,
    at: Position,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.at.advance(taken.bytes().filter(|&byte| byte == b'\n').count());
        taken
    }

    /// Skips comments too, and gives what comes next.
    fn skip_blanks(&mut self, stays_on_line: bool) -> Option<char> {
        loop {
            let first = self.rest.chars().next().filter(|&first| first != '\n' || !stays_on_line)?;
            let length = match first {
                '/' if self.rest.starts_with("/*") => self.rest[2..].find("*/").map_or(self.rest.len(), |end| end + 4),
                '/' if self.rest.starts_with("//") => line_length(self.rest),
                _ if first.is_whitespace() => first.len_utf8(),
                _ => return Some(first),
            };
            self.take(length);
        }
    }

    /// Without comments, and with its continuations joined.
    fn preprocessor_line(&mut self) -> String {
        let mut line = String::new();
        loop {
            let before = self.rest.len();
            let Some(first) = self.skip_blanks(true) else { return line };
            line.extend((self.rest.len() < before).then_some(' '));
            match splice_length(self.rest) {
                Some(length) => _ = self.take(length),
                None => line.push_str(self.token(first)),
            }
        }
    }

    fn attribute(&mut self) -> Option<&'a str> {
        // No real attribute is longer, and the bound keeps a text of unclosed brackets cheap.
        const MAX_BYTES: usize = 4096;
        let inside = self.rest.strip_prefix("[[")?;
        let mut depth = 2;
        let length = inside.bytes().take(MAX_BYTES).position(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        })?;
        Some(self.take(length + 3))
    }

    fn token(&mut self, first: char) -> &'a str {
        let rest = self.rest;
        let length = match first {
            '"' | '\'' => literal_length(rest, first),
            ':' if rest.starts_with("::") => 2,
            _ if is_word(first) => {
                let word =
                    rest.find(|mark| !is_word(mark) && (mark != '\'' || !first.is_ascii_digit())).unwrap_or(rest.len());
                word + raw_string_length(&rest[..word], &rest[word..]).unwrap_or(0)
            }
            _ => first.len_utf8(),
        };
        self.take(length)
    }
}

/// A backslash that ends its line.
fn splice_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('\\')?.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some(text.len() - rest.len())
}

fn line_length(text: &str) -> usize {
    let is_end = |(at, _): &(usize, _)| !text[..*at].trim_end_matches([' ', '\t', '\r']).ends_with('\\');
    text.match_indices('\n').find(is_end).map_or(text.len(), |(at, _)| at)
}

/// A literal that is not closed ends with its line.
fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, mark) in text.char_indices().skip(1).filter(|(_, mark)| *mark != '\r') {
        if !is_escaped && (mark == quote || mark == '\n') {
            return at + usize::from(mark == quote);
        }
        is_escaped = !is_escaped && mark == '\\';
    }
    text.len()
}

fn raw_string_length(prefix: &str, text: &str) -> Option<usize> {
    const MAX_DELIMITER: usize = 16;
    let inside = text.strip_prefix('"').filter(|_| matches!(prefix, "R" | "LR" | "uR" | "UR" | "u8R"))?;
    let end = format!("){}\"", &inside[..inside.bytes().take(MAX_DELIMITER + 1).position(|byte| byte == b'(')?]);
    Some(text.find(&end).map_or(text.len(), |at| at + end.len()))
}
