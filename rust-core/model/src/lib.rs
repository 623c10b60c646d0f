//! The model format: text that describes external functions, and the table that it compiles to.
//!
//! This is a crate of its own because the core's build script compiles the built-in tables with the same code that
//! reads a user's file at run time. A compiled table holds no pointers, so it is used straight from the plugin's
//! read-only data and costs nothing to load.

mod builder;
mod error;
mod extent;
mod index;
mod model;
mod routine;
mod syntax;
mod table;
mod vocabulary;
mod words;
mod wrapper;

pub use builder::TableBuilder;
pub use error::ModelError;
pub use extent::{Term, extent_text};
pub use model::{
    ArchivedModel as Model, ArchivedOutput as Output, ArchivedParameter as Parameter, MAX_PARAMETERS, Positions,
};
pub use routine::{ArchivedRoutine as Routine, Version};
pub use table::{ArchivedTable as Table, CompiledTable};
pub use vocabulary::{Action, Chapter, Class, Form, Keep, Passing, Returns, RmaCounter, Role, Spread};
