//! Counts of what a module does. Each answer is plain data, which `render` writes.

pub mod externals;
pub mod instructions;
pub mod mpi_calls;
pub mod mpi_usage;
pub mod rma;
pub mod virtual_calls;
