//! Which values differ between ranks, on a path of one process whose rank is a symbol.
//!
//! A term remembers the source of its difference. The variables and fields that are seen to take such a term are
//! remembered across paths, so that a function which starts with unknown memory still knows them. A broadcast or an
//! all-reduce gives new symbols, which have no source.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds;
use super::machine::Machine;
use super::memory::{Fill, Storage, Val};
use super::mpi::call::Call;
use super::process::{Event, Join};
use super::program::Program;
use super::terms::{Term, Trust};
use crate::catalog::constants::Kind;
use crate::catalog::{Class, MpiSymbol, Role, Spread};
use crate::ir::{NONE, Opcode, TypeKind, Value};

#[derive(Clone)]
pub struct Source {
    pub event: Event,
    /// The communicator whose rank it is, unless that is the world. A clock has none either.
    pub communicator: Option<Val>,
    pub what: &'static str,
    /// Whether the value was computed from it in a way that is no longer known.
    pub is_indirect: bool,
}

/// A branch on such a value, while the path is on one side of it.
pub struct Divergence {
    pub branch: Event,
    pub source: Source,
    pub condition: Term,
    /// The first blocks of the sides that other ranks take.
    pub others: Vec<u32>,
    /// The first block of this side.
    side: u32,
}

/// A variable, or a kind of structure: its size and its number of fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Global(u32),
    Structure(u64, u32),
}

#[derive(Default)]
pub struct Learned {
    differing: FxHashMap<(Holder, i64), Source>,
    /// These are the targets of some broadcast or all-reduce, so nothing is said of them.
    uniform: FxHashSet<Holder>,
    collectives: FxHashMap<u32, Vec<&'static str>>,
}

impl Machine<'_> {
    pub fn asked_rank(&mut self, call: &Call) -> Term {
        let rank = self.rank_and_size(call, call.values[0]).0;
        if self.world.is_none() && self.terms.source(rank) == 0 {
            self.add_source(rank, self.source_in(call, call.values[0], "the rank"));
        }
        rank
    }

    pub fn clock(&mut self) -> Term {
        let time = self.terms.fresh(Trust::Input, false);
        if self.world.is_none() {
            self.add_source(
                time,
                Source { event: self.process.event(), communicator: None, what: "a clock", is_indirect: false },
            );
        }
        time
    }

    /// The path takes `side` of a branch on `condition`.
    pub fn note_divergence(&mut self, condition: Term, side: u32) {
        let Some(source) = self.source_of(condition).cloned() else { return };
        let (shape, block) = (self.program.shape(self.frame().body), self.frame().block);
        let others = self
            .body()
            .successors_of(block)
            .iter()
            .copied()
            .filter(|&other| other != side && shape.is_live[other as usize]);
        let divergence = Divergence { branch: self.process.event(), source, others: others.collect(), side, condition };
        let join = Join {
            block: shape.joins[block as usize],
            forgets: None,
            guards: self.process.guard_count(),
            divergence: Some(divergence),
        };
        let is_new = |joins: &[Join]| {
            joins.iter().rev().take(4).flat_map(|it| &it.divergence).all(|it| it.branch.chain[0] != self.site())
        };
        if join.divergence.as_ref().is_some_and(|it| !it.others.is_empty()) && is_new(&self.frame().joins) {
            self.process.frames.last_mut().into_iter().zip([join]).for_each(|(frame, join)| frame.joins.push(join));
        }
    }

    pub fn learn_divergence(&mut self, object: u32, offset: Term, value: Val) {
        let Val::Int(term) = value else { return };
        let Some(source) = self.source_of(term).filter(|it| it.communicator.is_none() && offset.form == 0) else {
            return;
        };
        if let Some(holder) = self.holder_of(object) {
            self.program.learned.borrow_mut().differing.entry((holder, offset.constant)).or_insert_with(|| Source {
                is_indirect: source.is_indirect || !self.terms.is_source(term),
                ..source.clone()
            });
        }
    }

    /// A literal that only this side of a branch stores, and that is new, differs as the condition does.
    pub fn stored_under_branch(&mut self, value: Val, old: Option<Val>) -> Val {
        let (frame, body) = (self.frame(), self.body());
        let Some((join, branch)) = frame.joins.last().and_then(|join| Some((join.block, join.divergence.as_ref()?)))
        else {
            return value;
        };
        let may_store_it = |&block: &u32| {
            let is_same = |at: u32| body.operand(at, 0) == body.operand(frame.next, 0);
            body.successors_of(block).len() > 1
                || body
                    .instructions_of(block)
                    .any(|at| body.instructions[at].opcode == Opcode::Store && is_same(at as u32))
        };
        let is_alone = branch.side == frame.block && body.successors_of(frame.block) == [join];
        let is_new = old != Some(value) && !branch.others.iter().filter(|&&other| other != join).any(may_store_it);
        let (Value::Integer(literal), true) = (body.operand(frame.next, 0), is_alone && is_new) else { return value };
        let (source, symbol) = (branch.source.clone(), self.terms.fresh(Trust::Input, false));
        self.terms.confine(symbol, literal, literal);
        self.add_source(symbol, source);
        Val::Int(symbol)
    }

    /// What an output of an MPI call holds after it.
    pub fn fill_of_output(&mut self, call: &Call, position: usize, object: u32) -> Fill {
        let parameter = &call.model.parameters[position];
        if parameter.write.as_ref().is_some_and(|it| it.spread == Spread::Uniform) {
            self.program.learned.borrow_mut().uniform.extend(self.holder_of(object));
        } else if self.world.is_none()
            && call.role(position) == Role::Buffer
            && (parameter.is_root_only || call.has(Class::Scan))
        {
            let what = if parameter.is_root_only { "a result that only the root has" } else { "a prefix reduction" };
            self.sources.push(self.source_in(call, call.value(Role::Communicator).unwrap_or(Val::Unset), what));
            return Fill::Differing(self.sources.len() as u32);
        }
        Fill::Unknown(Trust::Lost)
    }

    fn source_in(&self, call: &Call, communicator: Val, what: &'static str) -> Source {
        let is_world = self.is_constant(call, communicator, Kind::Communicator, "MPI_COMM_WORLD");
        Source {
            event: call.event.clone(),
            communicator: (!is_world).then_some(communicator),
            what,
            is_indirect: false,
        }
    }

    /// `value` has just been made up for memory that nothing is known of.
    pub fn recall_divergence(&mut self, object: u32, offset: Term, value: Val) {
        let (learned, Val::Int(symbol), None) = (self.program.learned.borrow(), value, &self.world) else { return };
        let holder = self.holder_of(object).filter(|holder| offset.form == 0 && !learned.uniform.contains(holder));
        if let Some(source) = holder.and_then(|holder| learned.differing.get(&(holder, offset.constant))) {
            self.add_source(symbol, source.clone());
        }
    }

    fn source_of(&self, term: Term) -> Option<&Source> {
        self.sources.get((self.terms.source(term) as usize).checked_sub(1)?)
    }

    fn add_source(&mut self, symbol: Term, source: Source) {
        self.sources.push(source);
        self.terms.set_source(symbol, self.sources.len() as u32);
    }

    fn holder_of(&self, object: u32) -> Option<Holder> {
        let own = &self.process.memory[object];
        match (own.storage, self.program.code.module.layout(own.declared)) {
            (Storage::Global(symbol), _) => Some(Holder::Global(symbol)),
            // A few fields would not tell one kind of structure from another.
            (_, Some(layout)) if layout.kind == TypeKind::Structure && layout.field_count > 4 => {
                Some(Holder::Structure(layout.size, layout.field_count))
            }
            _ => None,
        }
    }
}

impl Program<'_> {
    /// Whether the code from `start` up to `end` may call this collective.
    pub fn may_call(&self, position: u32, start: u32, end: u32, routine: &str) -> bool {
        let (body, kinds) = (self.code.body(position), self.kinds_between(position, start, end));
        // Without a join, the other side may leave the function and call it later.
        if kinds & kinds::UNKNOWN != 0 || (end == NONE && kinds & kinds::EXITS == 0) {
            return true;
        }
        let blocks = self
            .blocks_between(position, &[start], end)
            .into_iter()
            .filter(|&block| self.kinds_of_block(position, block) & kinds::COLLECTIVE != 0);
        let calls = blocks
            .flat_map(|block| body.instructions_of(block))
            .filter(|&at| body.instructions[at].opcode == Opcode::Call);
        calls.map(|at| body.callee(at as u32).map(|callee| self.code.meaning(callee))).any(|callee| {
            match callee.map(|it| (it.identity, it.body)) {
                Some((MpiSymbol::Routine(spelling), _)) => spelling.routine.name == routine,
                Some((_, callee)) => callee.is_some_and(|callee| self.reaches_collective(callee, routine)),
                None => true,
            }
        })
    }

    fn reaches_collective(&self, body: u32, routine: &str) -> bool {
        let find = || {
            let reached = self.graph.reached_from([body]);
            let calls = self.calls.calls.iter().filter(|call| reached[call.body as usize]);
            calls
                .filter_map(|call| {
                    if let MpiSymbol::Routine(it) = call.callee { Some(it.routine.name.as_str()) } else { None }
                })
                .collect()
        };
        self.kinds_of_body(body) & kinds::COLLECTIVE != 0
            && self.learned.borrow_mut().collectives.entry(body).or_insert_with(find).contains(&routine)
    }
}
