//! Finds OpenMP's directives in source text. IR keeps no trace of most clauses, so this does not read IR.
//!
//! A text is either a source file, or a preprocessor's output with its line markers.

mod c_lexer;
mod c_nesting;
mod directive;
mod fortran_lines;
mod fortran_nesting;
pub mod needs;
mod position;
#[cfg(test)]
mod respelling;
mod table;
pub mod usage;

use serde::Serialize;

pub use directive::Clause;
pub use fortran_lines::{Form, Include};

/// Constructs, C statements and Fortran includes may each nest this deep.
pub const MAX_DEPTH: usize = 500;
/// The most bytes in one directive, with its continuations.
pub const MAX_DIRECTIVE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Construct {
    pub file: String,
    pub line: u32,
    pub construct: String,
    /// Sorted by name, with those of the end directive.
    pub clauses: Vec<Clause>,
    /// What stands in parentheses after the name, as in `critical(name)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    pub enclosing: Option<Enclosing>,
    /// What a combined construct is made of. Any other has itself.
    pub leaves: Vec<String>,
    /// A first section that has no directive.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub implicit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Enclosing {
    pub construct: String,
    pub line: u32,
}

/// The constructs of a C or C++ text, inner ones before outer ones.
pub fn scan_c(file: &str, text: &[u8]) -> Result<Vec<Construct>, String> {
    c_nesting::constructs(c_lexer::tokens(file, &decode(text))?)
}

/// The same for Fortran. `include` is given the including file and a name.
pub fn scan_fortran(file: &str, text: &[u8], form: Form, include: &Include) -> Result<Vec<Construct>, String> {
    let mut nesting = fortran_nesting::Nesting::default();
    fortran_lines::read(file, text, form, include, &mut nesting)?;
    Ok(nesting.finish())
}

/// Bytes that are not UTF-8 can only be in comments and strings, where they do not matter.
fn decode(text: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(text).0
}

impl Construct {
    fn new(directive: directive::Directive, at: &position::Position, enclosing: Option<&Self>) -> Self {
        let leaves =
            directive.entry.map(|entry| entry.leaves).filter(|leaves| !leaves.is_empty()).unwrap_or(&directive.name);
        let mut construct = Self {
            file: at.file.to_string(),
            line: at.line,
            leaves: leaves.split(',').map(str::to_owned).collect(),
            construct: directive.name,
            clauses: Vec::new(),
            argument: directive.argument,
            enclosing: enclosing.map(|outer| Enclosing { construct: outer.construct.clone(), line: outer.line }),
            implicit: false,
        };
        construct.add_clauses(directive.clauses);
        construct
    }

    fn implicit_section(at: &position::Position, sections: &Self) -> Self {
        Self { implicit: true, ..Self::new(directive::Directive::parse("section", false), at, Some(sections)) }
    }

    fn add_clauses(&mut self, clauses: Vec<Clause>) {
        self.clauses.extend(clauses);
        self.clauses.sort_by(|left, right| left.clause.cmp(&right.clause));
    }

    fn has_sections(&self) -> bool {
        self.leaves.last().is_some_and(|leaf| leaf == "sections")
    }
}
