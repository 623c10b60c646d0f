//! Every table, count and output format of Parlens. This crate knows nothing of LLVM.
//!
//! Data flows one way: the importer fills [`ir`]; [`census`] counts what is there, asking [`catalog`] what each name
//! means; [`render`] writes the plain records that result.

pub mod baseline;
pub mod bridge;
pub mod catalog;
pub mod census;
pub mod check;
pub mod diff;
pub mod explain;
mod host;
pub mod ir;
pub mod link;
pub mod openmp;
pub mod options;
pub mod render;
pub mod report;
pub mod rule_pages;
pub mod saved;
pub mod settings;
pub mod silence;
pub mod sources;
