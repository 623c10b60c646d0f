//! The MPI calls as people wrote them: through their own wrappers, with their arguments, and under `main`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::aborting::Aborting;
use super::call_graph::CallGraph;
use super::code::{Code, Place};
use super::mpi_calls::{MpiCall, MpiCalls, drop_copies};
use super::wrappers::{Lead, Wrappers};
use crate::catalog::constants::{Kind, Library};
use crate::catalog::{Class, MpiSymbol};
use crate::ir::{Loops, names};

#[derive(Default, Serialize)]
pub struct Calls {
    /// This and the next include the aborting calls.
    pub direct: u32,
    pub through_wrappers: u32,
    /// The calls on paths that only abort.
    pub aborting: u32,
    pub library: Option<Library>,
    pub routines: BTreeMap<String, RoutineCalls>,
    pub wrappers: Vec<Wrapper>,
    pub arguments: Arguments,
    pub sites: Vec<WrittenSite>,
    pub tree: Tree,
}

#[derive(Default, Serialize)]
pub struct RoutineCalls {
    pub sites: u32,
    pub through_wrappers: u32,
    pub aborting: u32,
}

#[derive(Serialize)]
pub struct Wrapper {
    pub function: String,
    pub routine: String,
    pub calls: u32,
}

/// Call sites by constant. Those that pass no predefined one are under `other`.
#[derive(Default, Serialize)]
pub struct Arguments {
    pub datatypes: BTreeMap<&'static str, u32>,
    pub operations: BTreeMap<&'static str, u32>,
    pub communicators: BTreeMap<&'static str, u32>,
    pub lock_types: BTreeMap<&'static str, u32>,
    /// Wildcards, and the like.
    pub special: BTreeMap<&'static str, u32>,
}

#[derive(Serialize)]
pub struct WrittenSite {
    pub routine: String,
    pub class: Option<Class>,
    #[serde(flatten)]
    pub place: Place,
    pub loop_depth: u32,
    pub aborting: bool,
    pub arguments: Vec<&'static str>,
    /// The calls inside wrappers, down to that of MPI.
    pub through: Vec<Place>,
}

/// The functions that reach MPI.
#[derive(Default, Serialize)]
pub struct Tree {
    pub roots: Vec<usize>,
    pub nodes: Vec<Node>,
}

#[derive(Serialize)]
pub struct Node {
    pub function: String,
    pub file: Option<String>,
    pub routines: BTreeMap<String, u32>,
    pub calls: Vec<usize>,
}

impl Calls {
    pub fn of(code: &Code, graph: &CallGraph, found: &MpiCalls) -> Self {
        let aborting = Aborting::of(code, graph);
        let wrappers = Wrappers::of(code, graph, &aborting, &found.calls);
        let Wrappers { leads, wrapped } = &wrappers;
        let mut calls = Self {
            library: code.library(false).or(code.library(true)),
            tree: Tree::of(code, graph, &found.calls),
            ..Self::default()
        };
        // A wrapper's own call is told at its callers. If it is only used by address, it has none.
        let mut callers = BTreeMap::<u32, u32>::new();
        leads
            .iter()
            .flatten()
            .filter_map(|lead| lead.through.first())
            .for_each(|&(wrapper, _)| *callers.entry(wrapper).or_default() += 1);
        let is_written = |lead: &&Lead| !callers.contains_key(&lead.call.body);
        let mut written: Vec<_> = leads.iter().flatten().filter(is_written).map(|lead| lead.call).collect();
        drop_copies(code, &mut written);

        for sites in written.chunk_by(|left, right| left.body == right.body) {
            let body = code.body(sites[0].body);
            let loops = Loops::of(body);
            for call in sites {
                let Some(lead) = wrappers.lead_at(call.body, call.instruction) else { continue };
                let block = body.block_of(call.instruction);
                calls.add_site(code, lead, loops.depth_of(block), aborting.covers(call.body, block));
            }
        }
        calls.sites.sort_by(|left, right| left.place.cmp(&right.place));
        for (position, count) in callers {
            let (function, routine) =
                (names::source_name(code.symbol_of(position)), routine_name(code, &wrapped[&position].call));
            calls.wrappers.push(Wrapper { function, routine, calls: count });
        }
        calls.wrappers.sort_by(|left, right| right.calls.cmp(&left.calls).then(left.function.cmp(&right.function)));
        calls
    }

    fn add_site(&mut self, code: &Code, lead: &Lead, loop_depth: u32, aborting: bool) {
        let (routine, is_wrapped) = (routine_name(code, &lead.call), u32::from(!lead.through.is_empty()));
        self.direct += 1 - is_wrapped;
        self.through_wrappers += is_wrapped;
        self.aborting += u32::from(aborting);
        let totals = self.routines.entry(routine.clone()).or_default();
        totals.sites += 1;
        totals.through_wrappers += is_wrapped;
        totals.aborting += u32::from(aborting);
        self.sites.push(WrittenSite {
            routine,
            class: match lead.call.callee {
                MpiSymbol::Routine(spelling) => Some(spelling.routine.main_class()),
                _ => None,
            },
            place: code.place(lead.call.body, lead.call.instruction),
            loop_depth,
            aborting,
            arguments: self.arguments.add(code, lead),
            through: lead.through.iter().map(|&(body, instruction)| code.place(body, instruction)).collect(),
        });
    }
}

impl Arguments {
    /// Counts a call's arguments, and gives the constants among them.
    fn add(&mut self, code: &Code, lead: &Lead) -> Vec<&'static str> {
        const OTHER: &str = "other";
        let mut seen = Vec::new();
        for argument in &lead.arguments {
            let Some(kind) = Kind::of(argument.role) else { continue };
            let (counts, fallback) = match kind {
                Kind::Datatype => (&mut self.datatypes, Some(OTHER)),
                Kind::Operation => (&mut self.operations, Some(OTHER)),
                Kind::Communicator => (&mut self.communicators, Some(OTHER)),
                Kind::LockType => (&mut self.lock_types, Some(OTHER)),
                Kind::Rank | Kind::Tag | Kind::Buffer => (&mut self.special, None),
                _ => continue,
            };
            for &origin in &argument.origins {
                // `MPI_BOTTOM` is a null pointer, which programs mostly pass for an empty buffer.
                let constant = lead
                    .constant(code, kind, origin)
                    .filter(|_| kind != Kind::Buffer || origin != crate::ir::Origin::Integer(0));
                if let Some(name) =
                    constant.map(|it| it.name).or(fallback).filter(|&name| !seen.contains(&(kind, name)))
                {
                    seen.push((kind, name));
                    *counts.entry(name).or_default() += 1;
                }
            }
        }
        seen.into_iter().map(|(_, name)| name).filter(|&name| name != OTHER).collect()
    }
}

impl Tree {
    fn of(code: &Code, graph: &CallGraph, calls: &[MpiCall]) -> Self {
        let reaches_mpi = graph.reaching(calls.iter().map(|call| call.body));
        let members: Vec<_> = (0..reaches_mpi.len() as u32).filter(|&body| reaches_mpi[body as usize]).collect();
        let node_of = |body: &u32| members.binary_search(body).ok();
        let node = |&body: &u32| Node {
            function: names::source_name(code.symbol_of(body)),
            file: code.file_of(body),
            routines: BTreeMap::new(),
            calls: graph.callees[body as usize].iter().filter_map(node_of).collect(),
        };
        let mut nodes: Vec<_> = members.iter().map(node).collect();
        for (call, node) in calls.iter().filter_map(|call| Some((call, node_of(&call.body)?))) {
            *nodes[node].routines.entry(routine_name(code, call)).or_default() += 1;
        }
        let mains = code.mains();
        let is_uncalled =
            |body: &&u32| graph.callers[**body as usize].iter().all(|caller| caller == *body) && !mains.contains(body);
        Self { roots: mains.iter().chain(members.iter().filter(is_uncalled)).filter_map(node_of).collect(), nodes }
    }
}

fn routine_name(code: &Code, call: &MpiCall) -> String {
    match (call.callee, call.symbol) {
        (MpiSymbol::Routine(spelling), _) => spelling.routine.name.to_string(),
        (_, symbol) => symbol.map(|symbol| names::text(code.module.symbol(symbol).name)).unwrap_or_default(),
    }
}
