//! Splits a model file into entries, parameters and words, without knowing what the words mean.

use crate::error::{Result, fail};

/// The most names that one entry can stand for.
const MAX_FAMILY: usize = 1024;

pub(crate) enum Item<'a> {
    /// `library NAME WORD...`, which holds for the entries after it.
    Library(&'a str, Vec<Word<'a>>),
    Function(Entry<'a>),
}

pub(crate) struct Entry<'a> {
    pub line: usize,
    pub names: Vec<Name>,
    /// `None` where the entry has no parentheses.
    pub parameters: Option<Vec<ParameterText<'a>>>,
    /// The word after `->`.
    pub result: Option<Word<'a>>,
    pub words: Vec<Word<'a>>,
}

pub(crate) struct Name {
    pub text: String,
    /// Which alternative of the first pair of braces gave this name.
    pub alternative: usize,
}

#[derive(Clone)]
pub(crate) struct ParameterText<'a> {
    pub line: usize,
    pub name: &'a str,
    pub words: Vec<Word<'a>>,
}

/// `name`, `name(argument, ...)` or `name[extent]`.
#[derive(Clone)]
pub(crate) struct Word<'a> {
    pub line: usize,
    pub name: &'a str,
    pub arguments: Option<Vec<&'a str>>,
    pub extent: Option<&'a str>,
}

pub(crate) struct Reader<'a> {
    rest: &'a str,
    line: usize,
    /// The number of blanks that the current line starts with.
    indent: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let rest = text.trim_start_matches('\u{feff}');
        Self { rest, line: 1, indent: indent_of(rest) }
    }

    pub fn next_item(&mut self) -> Result<Option<Item<'a>>> {
        self.skip_blanks();
        if self.rest.is_empty() {
            return Ok(None);
        }
        let (line, indent) = (self.line, self.indent);
        let mut names = self.family()?;
        self.skip_blanks();
        if matches!(&names[..], [only] if only.text == "library") && !self.rest.starts_with(['(', ',']) {
            let name = self.token("a library's name")?;
            return Ok(Some(Item::Library(name, self.trailing_words(line, usize::MAX)?)));
        }
        while self.eat(",") {
            names.extend(self.family()?);
        }
        let mut last_line = line;
        let mut parameters = None;
        if self.eat("(") {
            parameters = Some(self.parameters()?);
            last_line = self.line;
        }
        let mut result = None;
        if self.eat("->") {
            result = Some(self.word()?);
            last_line = self.line;
        }
        let words = self.trailing_words(last_line, indent)?;
        Ok(Some(Item::Function(Entry { line, names, parameters, result, words })))
    }

    fn family(&mut self) -> Result<Vec<Name>> {
        self.skip_blanks();
        if let Some(text) = self.enclosed('"', '"')? {
            return Ok(vec![Name { text: text.to_owned(), alternative: 0 }]);
        }
        let mut names = vec![Name { text: String::new(), alternative: 0 }];
        let mut is_first_choice = true;
        loop {
            let part = self.take_while(|c| c.is_alphanumeric() || "_.$".contains(c));
            names.iter_mut().for_each(|name| name.text.push_str(part));
            let Some(choices) = self.enclosed('{', '}')? else { break };
            if names.len() * choices.split(',').count() > MAX_FAMILY {
                return fail(self.line, format!("a family has more than {MAX_FAMILY} names"));
            }
            let extend = |name: &Name| {
                let longer = |(index, choice): (usize, &str)| Name {
                    text: format!("{}{}", name.text, choice.trim()),
                    alternative: if is_first_choice { index } else { name.alternative },
                };
                choices.split(',').enumerate().map(longer).collect::<Vec<_>>()
            };
            names = names.iter().flat_map(extend).collect();
            is_first_choice = false;
        }
        if names.iter().any(|name| name.text.is_empty()) { self.unexpected("a function's name") } else { Ok(names) }
    }

    fn parameters(&mut self) -> Result<Vec<ParameterText<'a>>> {
        let mut parameters = Vec::new();
        while !self.eat(")") {
            let name = self.token("a parameter's name or `)`")?;
            let mut parameter = ParameterText { line: self.line, name, words: Vec::new() };
            if self.eat(":") {
                while self.next_is_word() {
                    parameter.words.push(self.word()?);
                }
            }
            if !self.eat(",") && !self.rest.starts_with(')') {
                return self.unexpected(&format!("`:`, `,` or `)` after the parameter `{name}`"));
            }
            parameters.push(parameter);
        }
        Ok(parameters)
    }

    /// The words up to the end of `line`, and those on following lines that are indented by more than `indent`.
    fn trailing_words(&mut self, mut line: usize, indent: usize) -> Result<Vec<Word<'a>>> {
        let mut words = Vec::new();
        loop {
            self.skip_blanks();
            if self.rest.is_empty() || (self.line > line && self.indent <= indent) {
                return Ok(words);
            }
            if !self.eat(";") {
                words.push(self.word()?);
                line = self.line;
            }
        }
    }

    fn word(&mut self) -> Result<Word<'a>> {
        let name = self.token("a word")?;
        let line = self.line;
        // A blank before the bracket is a common slip, and nothing else could be meant by it.
        self.take_while(|c| c == ' ' || c == '\t');
        let mut arguments = None;
        if self.rest.starts_with('(') && self.eat("(") {
            let list = arguments.insert(Vec::new());
            while !self.eat(")") {
                list.push(match self.enclosed('"', '"')? {
                    Some(quoted) => quoted,
                    None => self.token("an argument or `)`")?,
                });
                if !self.eat(",") && !self.rest.starts_with(')') {
                    return self.unexpected(&format!("`,` or `)` in `{name}(...)`"));
                }
            }
        }
        Ok(Word { line, name, arguments, extent: self.enclosed('[', ']')? })
    }

    fn next_is_word(&mut self) -> bool {
        self.skip_blanks();
        self.rest.starts_with(is_token_character)
    }

    fn token(&mut self, expected: &str) -> Result<&'a str> {
        if self.next_is_word() { Ok(self.take_while(is_token_character)) } else { self.unexpected(expected) }
    }

    /// The text between two marks on the current line, if the opening one comes next.
    fn enclosed(&mut self, open: char, close: char) -> Result<Option<&'a str>> {
        let Some(inside) = self.rest.strip_prefix(open) else { return Ok(None) };
        match inside.find([close, '\n']) {
            Some(end) if inside[end..].starts_with(close) => {
                self.rest = &inside[end + 1..];
                Ok(Some(&inside[..end]))
            }
            _ => fail(self.line, format!("`{open}` has no `{close}` on its line")),
        }
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|c| c.is_whitespace() && !is_line_end(c));
            if self.rest.starts_with('#') {
                self.take_while(|c| !is_line_end(c));
            }
            let Some(rest) = self.rest.strip_prefix("\r\n").or(self.rest.strip_prefix(is_line_end)) else { return };
            (self.rest, self.line, self.indent) = (rest, self.line + 1, indent_of(rest));
        }
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn unexpected<T>(&self, expected: &str) -> Result<T> {
        let found: String = self.rest.chars().take_while(|c| !c.is_whitespace()).take(30).collect();
        match &found[..] {
            "" => fail(self.line, format!("expected {expected}, but the text ends")),
            _ => fail(self.line, format!("expected {expected}, but found `{}`", found.escape_debug())),
        }
    }
}

fn is_token_character(c: char) -> bool {
    c.is_alphanumeric() || "_.-".contains(c)
}

fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

fn indent_of(line: &str) -> usize {
    line.chars().take_while(|&c| c.is_whitespace() && !is_line_end(c)).count()
}
