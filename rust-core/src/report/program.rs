//! The report on a whole build.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Function, Report};
use crate::catalog::{Catalog, Version};
use crate::census::call_graph::CallGraph;
use crate::census::code::Code;
use crate::census::mpi_calls::{MpiCalls, drop_copies};
use crate::census::mpi_usage::MpiUsage;
use crate::census::rma::{RMAStatistics, Tally};
use crate::ir::{Linkage, Opcode};
use crate::link::Linked;

#[derive(Serialize)]
pub struct Build {
    pub files: Vec<String>,
    pub programs: Vec<Program>,
    /// The inputs that could not be analysed.
    pub failures: Vec<Failure>,
}

/// What one `main` can reach.
#[derive(Serialize)]
pub struct Program {
    pub main: String,
    pub files: usize,
    pub sites: usize,
    pub version: Option<Version>,
    pub thread_level: Option<&'static str>,
}

#[derive(Clone, Serialize)]
pub struct Failure {
    pub file: String,
    pub reason: String,
}

impl Report {
    pub fn of_build(title: String, linked: &Linked, code: &Code, catalog: &Catalog, failures: Vec<Failure>) -> Self {
        let (graph, mut found) = (CallGraph::of(code), MpiCalls::of(code));
        let mut report = Self::new(title);
        report.set_calls(code, &graph, &found);
        let mut programs: Vec<_> =
            code.mains().into_iter().map(|main| Program::of(linked, code, &graph, &found, main)).collect();
        programs.sort_by(|left, right| left.main.cmp(&right.main));
        let mut files = linked.files.clone();
        files.sort_unstable();
        files.dedup();
        report.build = Some(Build { files, programs, failures });

        drop_copies(code, &mut found.calls);
        report.set_mpi_usage(MpiUsage::of(code, &found));
        let mut rest = &found.calls[..];
        for (position, counts) in (0..).zip(&linked.counts) {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|call| call.body == position));
            let rma = RMAStatistics::of(own.iter().map(|call| Tally::of(call.callee)));
            report.add_function(Function::new(code.symbol_of(position), rma, *counts));
        }

        let mut sites = vec![0; code.module.symbols.len()];
        for (_, body) in code.bodies() {
            body.find(Opcode::Call).filter_map(|call| body.callee(call)).for_each(|callee| sites[callee as usize] += 1);
        }
        let (calls, declarations): (Vec<_>, Vec<_>) =
            linked.declarations.iter().map(|&(symbol, it)| (sites[symbol as usize], it)).unzip();
        report.set_externals(&declarations, &calls, catalog);
        report
    }
}

impl Program {
    fn of(linked: &Linked, code: &Code, graph: &CallGraph, found: &MpiCalls, main: u32) -> Self {
        let reached = graph.reached_from([main]);
        let mut calls = found.calls.iter().filter(|call| reached[call.body as usize]).copied().collect();
        drop_copies(code, &mut calls);
        let usage = MpiUsage::of(code, &MpiCalls { calls, undecided: Vec::new(), address_taken: Vec::new() });
        // An inline function belongs to no one file.
        let own = code
            .bodies()
            .filter(|(at, body)| reached[*at as usize] && code.module.symbol(body.symbol).linkage != Linkage::Shared);
        let units: BTreeSet<_> = own.map(|(at, _)| &linked.files[linked.unit_of_body[at as usize] as usize]).collect();
        let main = linked.files[linked.unit_of_body[main as usize] as usize].clone();
        Self {
            main,
            files: units.len(),
            sites: usage.sites.len(),
            version: usage.version,
            thread_level: usage.thread_level,
        }
    }
}
