//! Byte extents: small expressions over a function's parameters, stored in postfix order.

use rkyv::{Archive, Deserialize, Portable, Serialize};

/// Far more than any real extent has. It bounds the parser's recursion.
const MAX_LENGTH: usize = 400;

#[derive(Archive, Serialize, Deserialize, Portable, Clone, Copy, Debug, PartialEq, Eq)]
#[rkyv(as = Self)]
#[repr(u8)]
pub enum Term {
    /// Little-endian.
    Number([u8; 4]),
    /// The integer that a parameter holds or, if it is a pointer, points to.
    Parameter(u8),
    /// The size of the type that the parameter points to, where that depends on the platform or the library.
    Element,
    /// The extent of the MPI datatype in a parameter.
    SizeOf(u8),
    /// The number of ranks in the communicator in a parameter.
    Ranks(u8),
    /// The length of the string in a parameter.
    StringLength(u8),
    Absolute,
    Maximum,
    Minimum,
    Add,
    Subtract,
    Multiply,
}

/// Writes an extent as a model file does.
pub fn extent_text<'a>(terms: &[Term], name_of: impl Fn(usize) -> &'a str) -> String {
    const SUM: u8 = 0;
    const PRODUCT: u8 = 1;
    const ATOM: u8 = 2;
    let mut stack: Vec<(String, u8)> = Vec::new();
    for &term in terms {
        let mut pop = |needed: u8| match stack.pop() {
            Some((text, binding)) if binding < needed => format!("({text})"),
            top => top.unwrap_or_default().0,
        };
        let mut infix = |operator: &str, binding: u8, right_needs: u8| {
            let right = pop(right_needs);
            (format!("{} {operator} {right}", pop(binding)), binding)
        };
        let top = match term {
            Term::Number(bytes) => (u32::from_le_bytes(bytes).to_string(), ATOM),
            Term::Parameter(position) => (name_of(position.into()).to_owned(), ATOM),
            Term::Element => ("element".to_owned(), ATOM),
            Term::SizeOf(position) => (format!("sizeof({})", name_of(position.into())), ATOM),
            Term::Ranks(position) => (format!("size({})", name_of(position.into())), ATOM),
            Term::StringLength(position) => (format!("strlen({})", name_of(position.into())), ATOM),
            Term::Add => infix("+", SUM, SUM),
            Term::Subtract => infix("-", SUM, PRODUCT),
            Term::Multiply => infix("*", PRODUCT, PRODUCT),
            Term::Absolute => (format!("abs({})", pop(SUM)), ATOM),
            Term::Maximum | Term::Minimum => {
                let right = pop(SUM);
                (format!("{}({}, {right})", if term == Term::Maximum { "max" } else { "min" }, pop(SUM)), ATOM)
            }
        };
        stack.push(top);
    }
    stack.pop().unwrap_or_default().0
}

/// Reads an extent. `element` is the size that the word `element` stands for, where the model gives one.
pub(crate) fn parse(text: &str, names: &[&str], element: Option<u32>) -> Result<Vec<Term>, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("an extent is longer than {MAX_LENGTH} characters"));
    }
    let mut parser = Parser { rest: text, names, element, terms: Vec::new() };
    parser.sum().and_then(|()| parser.end()).map_err(|cause| format!("in the extent [{text}]: {cause}"))?;
    Ok(parser.terms)
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a [&'a str],
    element: Option<u32>,
    terms: Vec<Term>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<(), String> {
        self.product()?;
        loop {
            let operator = match () {
                () if self.eat('+') => Term::Add,
                () if self.eat('-') => Term::Subtract,
                () => return Ok(()),
            };
            self.product()?;
            self.terms.push(operator);
        }
    }

    fn product(&mut self) -> Result<(), String> {
        self.atom()?;
        while self.eat('*') {
            self.atom()?;
            self.terms.push(Term::Multiply);
        }
        Ok(())
    }

    fn atom(&mut self) -> Result<(), String> {
        if self.eat('(') {
            self.sum()?;
            return self.expect(')');
        }
        // `*n` and `n` mean the same: whether `n` is a pointer is known from its own words.
        self.eat('*');
        let word = self.word()?;
        let number = |value: u32| Term::Number(value.to_le_bytes());
        let term = if self.eat('(') {
            let term = self.function(word)?;
            self.expect(')')?;
            term
        } else if word.starts_with(|first: char| first.is_ascii_digit()) {
            number(word.parse().map_err(|_| format!("`{word}` is not a number below 2^32"))?)
        } else if word == "element" {
            self.element.map_or(Term::Element, number)
        } else {
            Term::Parameter(position_of(word, self.names)?)
        };
        self.terms.push(term);
        Ok(())
    }

    fn function(&mut self, name: &str) -> Result<Term, String> {
        match name {
            "sizeof" => self.parameter().map(Term::SizeOf),
            "size" => self.parameter().map(Term::Ranks),
            "strlen" => self.parameter().map(Term::StringLength),
            "abs" => self.sum().map(|()| Term::Absolute),
            "max" | "min" => {
                self.sum()?;
                self.expect(',')?;
                self.sum().map(|()| if name == "max" { Term::Maximum } else { Term::Minimum })
            }
            _ => Err(format!("`{name}` is not one of sizeof, size, strlen, abs, max, min")),
        }
    }

    fn parameter(&mut self) -> Result<u8, String> {
        position_of(self.word()?, self.names)
    }

    fn word(&mut self) -> Result<&'a str, String> {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        if word.is_empty() { Err("expected a number or a parameter".to_owned()) } else { Ok(word) }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: char) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { Err(format!("expected `{mark}`")) }
    }

    fn end(&self) -> Result<(), String> {
        match self.rest.trim() {
            "" => Ok(()),
            rest => Err(format!("expected +, - or * before `{rest}`")),
        }
    }
}

pub(crate) fn position_of(name: &str, names: &[&str]) -> Result<u8, String> {
    match names.iter().position(|known| *known == name) {
        Some(position) => Ok(position as u8),
        None => Err(format!("`{name}` is not a parameter; the parameters are: {}", names.join(", "))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 3] = ["n", "inc", "s"];

    #[test]
    fn text_survives_a_round_trip() {
        for text in ["n", "(1 + (n - 1) * abs(inc)) * 8", "n - (inc - 1)", "min(strlen(s), n) + 1", "n * element"] {
            assert_eq!(extent_text(&parse(text, &NAMES, None).unwrap(), |position| NAMES[position]), text);
        }
    }

    #[test]
    fn a_given_element_size_becomes_a_number() {
        assert_eq!(parse("element", &NAMES, Some(16)).unwrap(), [Term::Number([16, 0, 0, 0])]);
    }

    #[test]
    fn faults_are_named() {
        let cause = |text: &str| parse(text, &NAMES, None).unwrap_err();
        assert!(cause("m * 8").contains("`m` is not a parameter"));
        assert!(cause("n / 8").contains("before `/ 8`"));
        assert!(cause("(n").contains("expected `)`"));
        assert!(cause(&"(".repeat(100_000)).contains("longer than"));
    }
}
