//! Turns what a user names on the command line into bitcode files, without writing into the user's tree.
//!
//! [`find`] expands files, folders and compilation databases into [`Input`]s. [`read_all`] compiles the sources among
//! them. This crate knows neither LLVM's libraries nor Parlens's core.

mod child;
mod cleanup;
mod compile;
mod compilers;
mod database;
mod database_json;
mod discovery;
mod file_kind;
mod flags;
mod flags_c;
mod flags_fortran;
mod fortran_order;
mod fortran_scan;
mod mpi_headers;
mod paths;
mod schedule;
mod source;
#[cfg(test)]
mod test_tree;

use std::path::{Path, PathBuf};

pub use child::run;
pub use compile::first_errors;
pub use compilers::Compilers;
pub use discovery::find;
pub use schedule::read_all;
pub use source::{Language, Source, read_source};

/// One translation unit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// Textual IR, bitcode, or an object file that holds bitcode.
    Ir(PathBuf),
    Source(Source),
}

impl Input {
    pub fn path(&self) -> &Path {
        match self {
            Input::Ir(path) => path,
            Input::Source(source) => &source.path,
        }
    }
}

/// Something that could not be analysed, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trouble {
    pub path: PathBuf,
    pub cause: String,
}

impl Trouble {
    fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}
