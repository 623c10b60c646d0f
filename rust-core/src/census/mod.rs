//! Counts of what a module does. Each answer is plain data, which `render` writes.

pub mod aborting;
pub mod call_graph;
pub mod calls;
pub mod code;
pub mod counters;
pub mod externals;
mod instructions;
pub mod marks;
pub mod mpi_calls;
pub mod mpi_usage;
pub mod pipeline;
pub mod rma;
pub mod threading;
pub mod virtual_calls;
pub mod wrappers;
