//! The document that every format is written from. Its fields are the JSON keys.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::catalog::Catalog;
use crate::census::calls::Calls;
use crate::census::counters::InstructionCounts;
use crate::census::mpi_usage::{MpiUsage, NotAnalysed};
use crate::census::pipeline::Pipeline;
use crate::census::rma::RMAStatistics;
use crate::census::threading::Threading;
use crate::census::{call_graph::CallGraph, code::Code, mpi_calls::MpiCalls};
use crate::check::Outcome;
use crate::ir::{Declaration, names};
use crate::openmp::usage::OpenMpUsage;

mod external;
mod program;

pub use external::{Effects, External, ExternalOutput, ExternalParameter, ModelDetails};
pub use program::{Build, Failure, Program};

#[derive(Serialize)]
pub struct Report {
    pub schema: u32,
    pub module: String,
    /// Only the command has this.
    #[serde(flatten)]
    pub build: Option<Build>,
    pub mpi: MpiUsage,
    pub calls: Calls,
    /// From the source text, so only the command has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openmp: Option<OpenMpUsage>,
    pub threading: Threading,
    pub rma: RMAStatistics,
    pub externals: BTreeMap<String, External>,
    /// The keys of `externals` about which nothing is known, most-called first.
    pub unknown_externals: Vec<String>,
    pub instructions: InstructionCounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<Pipeline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checks: Option<Outcome>,
    pub functions: Vec<Function>,
    pub not_analysed: Vec<NotAnalysed>,
}

#[derive(Serialize)]
pub struct Function {
    pub name: String,
    pub symbol: String,
    /// Left out for a function that does not call MPI.
    #[serde(skip_serializing_if = "has_no_mpi")]
    pub rma: RMAStatistics,
    pub instructions: InstructionCounts,
}

fn has_no_mpi(rma: &RMAStatistics) -> bool {
    rma.mpi == 0
}

impl Function {
    pub fn new(symbol: &[u8], rma: RMAStatistics, instructions: InstructionCounts) -> Self {
        Self { name: names::source_name(symbol), symbol: names::text(symbol), rma, instructions }
    }
}

impl Report {
    pub fn new(module: String) -> Self {
        Self {
            schema: 1,
            module,
            build: None,
            mpi: MpiUsage::default(),
            calls: Calls::default(),
            openmp: None,
            threading: Threading::default(),
            rma: RMAStatistics::default(),
            externals: BTreeMap::new(),
            unknown_externals: Vec::new(),
            instructions: InstructionCounts::default(),
            pipeline: None,
            checks: None,
            functions: Vec::new(),
            not_analysed: Vec::new(),
        }
    }

    pub fn add_function(&mut self, function: Function) {
        if function.instructions.is_duplicate {
            return;
        }
        self.rma.add(&function.rma);
        self.instructions.add(&function.instructions);
        self.functions.push(function);
    }

    /// Fills the sections that need every body.
    pub fn set_calls(&mut self, code: &Code, graph: &CallGraph, found: &MpiCalls) {
        self.calls = Calls::of(code, graph, found);
        self.threading = Threading::of(code, graph, &found.calls);
    }

    pub fn set_mpi_usage(&mut self, mut usage: MpiUsage) {
        self.not_analysed.append(&mut usage.not_analysed);
        self.mpi = usage;
    }

    /// `calls` gives the number of call sites of each declaration.
    pub fn set_externals(&mut self, declarations: &[Declaration], calls: &[u32], catalog: &Catalog) {
        for (position, (declaration, &calls)) in declarations.iter().zip(calls).enumerate() {
            let symbol = match declaration.name {
                [] => format!("(unnamed {position})"),
                name => names::text(name),
            };
            self.externals.insert(symbol, External::describe(declaration, calls, catalog));
        }
        let mut unknown: Vec<_> = self.externals.iter().filter(|(_, external)| external.is_unknown()).collect();
        unknown.sort_by_key(|(_, external)| std::cmp::Reverse(external.calls));
        self.unknown_externals = unknown.into_iter().map(|(symbol, _)| symbol.clone()).collect();
    }
}
