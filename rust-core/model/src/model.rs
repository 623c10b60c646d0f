//! What is known about one function.

use rkyv::{Archive, Deserialize, Serialize};

use crate::extent::{Term, extent_text};
use crate::vocabulary::{Action, Keep, Passing, Returns, Role, Spread};

/// The most parameters that a model can name. Sets of parameters are one machine word, and the last bit is the tail.
pub const MAX_PARAMETERS: usize = 63;

#[derive(Archive, Serialize, Deserialize, Clone)]
pub struct Model {
    pub name: String,
    pub library: String,
    /// A variadic tail comes last, under the name `...`.
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    /// For a Fortran procedure, the number of parameters before the hidden string lengths. Callers differ in which
    /// lengths they pass: C often passes none, and Fortran adds one for a character array given as a buffer.
    pub fortran_arity: Option<u8>,
    pub returns: Returns,
    /// The argument that an aliasing result points into.
    pub aliased: Option<u8>,
    pub result: Output,
    /// Hidden state is all that the arguments do not lead to: globals, files, the library's own memory.
    pub reads_state: bool,
    pub writes_state: bool,
    pub action: Option<Action>,
    /// Whether no header was at hand to hold the model against.
    pub is_unconfirmed: bool,
    /// The position in the built-in table of the MPI routine that this function is or wraps.
    pub routine: Option<u16>,
    /// What `parameters` say, as sets: the common question is answered without reading them.
    pub summary: Summary,
}

#[derive(Archive, Serialize, Deserialize, Clone, Default)]
pub struct Summary {
    pub values: u64,
    pub pointers: u64,
    pub reads: u64,
    pub writes: u64,
    pub frees: u64,
    pub keeps: u64,
}

#[derive(Archive, Serialize, Deserialize, Clone)]
pub struct Parameter {
    pub name: String,
    pub passing: Passing,
    pub role: Option<Role>,
    /// The extent that is read, if any is. An empty extent is one that the arguments do not give.
    pub read: Option<Vec<Term>>,
    pub write: Option<Output>,
    pub is_freed: bool,
    pub keep: Option<Keep>,
    /// Where the function calls this argument: for each argument of that call, the parameter that it points into.
    pub callback: Option<Vec<Option<u8>>>,
    pub is_const: bool,
    pub is_array: bool,
    pub is_root_only: bool,
    /// The least valid value.
    pub minimum: Option<u8>,
}

/// A written argument, or a result.
#[derive(Archive, Serialize, Deserialize, Clone)]
pub struct Output {
    /// The bytes written or allocated. Empty where the arguments do not give them.
    pub extent: Vec<Term>,
    /// The parameters that the output depends on.
    pub inputs: u64,
    pub spread: Spread,
}

/// A set of parameter positions. The last bit stands for every argument past the named ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Positions(pub u64);

impl Positions {
    pub const TAIL: Self = Self(1 << MAX_PARAMETERS);

    pub fn contains(self, position: usize) -> bool {
        self.0 >> position.min(MAX_PARAMETERS) & 1 != 0
    }

    pub fn has_tail(self) -> bool {
        self.0 & Self::TAIL.0 != 0
    }

    /// The positions in the set, without the tail.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MAX_PARAMETERS).filter(move |&position| self.contains(position))
    }
}

impl ArchivedModel {
    /// The number of named parameters.
    pub fn arity(&self) -> usize {
        self.parameters.len() - usize::from(self.is_variadic)
    }

    /// An extent of this model, as a model file writes it. Empty where the arguments do not give one.
    pub fn extent_text(&self, terms: &[Term]) -> String {
        extent_text(terms, |position| &self.parameters[position].name)
    }

    /// The position of the first parameter with this role.
    pub fn position_of(&self, role: Role) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.role == Some(role))
    }
}

pub(crate) const TAIL_NAME: &str = "...";

impl Parameter {
    pub(crate) fn value(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            passing: Passing::Value,
            role: None,
            read: None,
            write: None,
            is_freed: false,
            keep: None,
            callback: None,
            is_const: false,
            is_array: false,
            is_root_only: false,
            minimum: None,
        }
    }
}

/// The set of the parameters that pass `test`.
pub(crate) fn positions_where(parameters: &[Parameter], test: impl Fn(&Parameter) -> bool) -> u64 {
    let chosen = parameters.iter().enumerate().filter(|(_, parameter)| test(parameter));
    chosen.fold(0, |set, (position, parameter)| set | bit_of(position, &parameter.name))
}

pub(crate) fn bit_of(position: usize, name: &str) -> u64 {
    if name == TAIL_NAME { Positions::TAIL.0 } else { 1 << position }
}

impl Summary {
    pub(crate) fn of(parameters: &[Parameter]) -> Self {
        Self {
            values: positions_where(parameters, |parameter| parameter.passing == Passing::Value),
            pointers: positions_where(parameters, |parameter| parameter.passing == Passing::Pointer),
            reads: positions_where(parameters, |parameter| parameter.read.is_some()),
            writes: positions_where(parameters, |parameter| parameter.write.is_some()),
            frees: positions_where(parameters, |parameter| parameter.is_freed),
            keeps: positions_where(parameters, |parameter| parameter.keep.is_some()),
        }
    }
}
