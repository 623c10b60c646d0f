//! Finds the statement that each C or C++ construct applies to, and so what it encloses.

use std::iter::Peekable;

use super::c_lexer::{Kind, Token};
use super::directive::Directive;
use super::position::Position;
use super::table::Association;
use super::{Construct, MAX_DEPTH};

pub fn constructs(tokens: Vec<Token>) -> Result<Vec<Construct>, String> {
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), open: Vec::new(), done: Vec::new(), depth: 0 };
    while let Some(token) = parser.tokens.next() {
        if let Kind::Directive(text) = token.kind {
            parser.construct(&text, &token.at)?;
        }
    }
    Ok(parser.done)
}

type Parsed = Result<(), String>;

struct Parser {
    tokens: Peekable<std::vec::IntoIter<Token>>,
    open: Vec<Construct>,
    done: Vec<Construct>,
    depth: usize,
}

impl Parser {
    fn construct(&mut self, text: &str, at: &Position) -> Parsed {
        let directive = Directive::parse(text, false);
        if directive.is_end {
            return Ok(());
        }
        let has_statement = directive.association() != Association::None || directive.name == "section";
        let construct = Construct::new(directive, at, self.open.last());
        let has_sections = construct.has_sections();
        self.open.push(construct);
        if has_sections && self.eat(&Kind::Mark('{')) {
            self.nested(at, Self::sections)?;
        } else if has_statement {
            self.nested(at, Self::statement)?;
        }
        self.done.extend(self.open.pop());
        Ok(())
    }

    fn nested(&mut self, at: &Position, parse: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(at.refusal("constructs and statements nest too deep", MAX_DEPTH));
        }
        self.depth += 1;
        parse(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn sections(&mut self) -> Parsed {
        let starts_section = |token: &Token| matches!(&token.kind, Kind::Directive(text) if text.trim() == "section");
        let is_content = |token: &&Token| !starts_section(token) && token.kind != Kind::Mark('}');
        while let Some(at) =
            self.tokens.peek().filter(|token| token.kind != Kind::Mark('}')).map(|token| token.at.clone())
        {
            let Some(sections) = self.open.last() else { break };
            let implicit = self.tokens.next_if(starts_section).is_none();
            self.open.push(Construct { implicit, ..Construct::implicit_section(&at, sections) });
            while self.tokens.peek().filter(is_content).is_some() {
                self.statement()?;
            }
            self.done.extend(self.open.pop());
        }
        self.tokens.next();
        Ok(())
    }

    fn statement(&mut self) -> Parsed {
        while let Some(Token { kind, at }) = self.tokens.next_if(|token| token.kind != Kind::Mark('}')) {
            match kind {
                Kind::Directive(text) => return self.construct(&text, &at),
                Kind::Mark('{') => return self.group(),
                Kind::Mark(';') => break,
                Kind::Keyword("for" | "while" | "switch") => self.parentheses()?,
                Kind::Keyword("if") => {
                    self.eat(&Kind::Keyword("constexpr"));
                    self.parentheses()?;
                    self.nested(&at, Self::statement)?;
                    if !self.eat(&Kind::Keyword("else")) {
                        break;
                    }
                }
                Kind::Keyword("do") => self.nested(&at, Self::statement)?,
                Kind::Keyword("try") => {
                    self.nested(&at, Self::statement)?;
                    while self.eat(&Kind::Keyword("catch")) {
                        self.parentheses()?;
                        self.nested(&at, Self::statement)?;
                    }
                    break;
                }
                // A label.
                Kind::Other if self.eat(&Kind::Mark(':')) => {}
                Kind::Mark('(' | '[') => return self.group().and_then(|()| self.expression()),
                _ => return self.expression(),
            }
        }
        Ok(())
    }

    fn expression(&mut self) -> Parsed {
        while let Some(token) = self.tokens.next_if(|token| !matches!(token.kind, Kind::Mark('}') | Kind::Directive(_)))
        {
            match token.kind {
                Kind::Mark(';') => break,
                Kind::Mark('(' | '[' | '{') => self.group()?,
                _ => {}
            }
        }
        Ok(())
    }

    fn parentheses(&mut self) -> Parsed {
        if self.eat(&Kind::Mark('(')) { self.group() } else { Ok(()) }
    }

    /// Reads on to the bracket that closes the one just taken.
    fn group(&mut self) -> Parsed {
        let mut depth = 1;
        while let Some(token) = (depth > 0).then(|| self.tokens.next()).flatten() {
            match token.kind {
                Kind::Directive(text) => self.construct(&text, &token.at)?,
                Kind::Mark('(' | '[' | '{') => depth += 1,
                Kind::Mark(')' | ']' | '}') => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn eat(&mut self, kind: &Kind) -> bool {
        self.tokens.next_if(|token| token.kind == *kind).is_some()
    }
}
