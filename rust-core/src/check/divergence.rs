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
use super::terms::{Term, Trust};
use crate::catalog::constants::Kind;
use crate::catalog::{Class, Role, Spread};
use crate::ir::{Opcode, TypeKind, Value};

const RANK: &str = "the rank";
const LONE_INPUT: &str = "an input that only some ranks read";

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
    pub side: u32,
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
    /// The routines that each function reaches.
    pub collectives: FxHashMap<u32, Vec<&'static str>>,
}

impl Machine<'_> {
    pub fn asked_rank(&mut self, call: &Call) -> Term {
        let rank = self.rank_and_size(call, call.values[0]).0;
        if self.world.is_none() && self.terms.source(rank) == 0 {
            self.add_source(rank, self.source_in(call, call.values[0], RANK));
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
        let Some(source) =
            self.source_of(term).filter(|it| it.communicator.is_none() && it.what != LONE_INPUT && offset.form == 0)
        else {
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
        if let Val::Int(term) = value
            && !self.frame().joins.is_empty()
            && self.terms.source(term) == 0
            && self.terms.value(term).is_none()
            && self.terms.depends_only_on(term, |symbol| self.terms.is_input(symbol))
            && let Some(source) = self.lone_reader()
        {
            let mark = self.terms.fresh(Trust::Input, false);
            self.terms.confine(mark, 0, 0);
            self.terms.set_source(mark, source);
            return Val::Int(self.terms.combine(term, 1, mark));
        }
        let (frame, body) = (self.frame(), self.body());
        let Some((join, branch)) = frame.joins.last().and_then(|join| Some((join.block, join.divergence.as_ref()?)))
        else {
            return value;
        };
        let may_store_it = |&side: &u32| {
            let is_same =
                |at: u32| (0..2).all(|operand| body.operand(at, operand) == body.operand(frame.next, operand));
            let blocks = self.program.blocks_between(frame.body, &[side], join);
            let mut instructions = blocks.into_iter().flat_map(|block| body.instructions_of(block));
            instructions.any(|at| body.instructions[at].opcode == Opcode::Store && is_same(at as u32))
        };
        let is_alone = branch.side == frame.block && body.successors_of(frame.block) == [join];
        let (Value::Integer(literal), true) = (body.operand(frame.next, 0), is_alone && old != Some(value)) else {
            return value;
        };
        if branch.others.iter().any(may_store_it) {
            return value;
        }
        let (source, symbol) = (branch.source.clone(), self.terms.fresh(Trust::Input, false));
        self.terms.confine(symbol, literal, literal);
        self.add_source(symbol, source);
        Val::Int(symbol)
    }

    /// Where only some ranks come, and the others do nothing, this is a new source for the input that they read.
    pub fn lone_reader(&mut self) -> Option<u32> {
        let frame = self.frame();
        let is_lone = |join: &&Join| {
            join.divergence.as_ref().is_some_and(|it| {
                it.others == [join.block]
                    && it.source.what == RANK
                    && self.program.kinds_between(frame.body, it.side, join.block) & kinds::RELEVANT == 0
            })
        };
        let communicator = frame.joins.iter().find(is_lone)?.divergence.as_ref()?.source.communicator;
        self.sources.push(Source { event: self.process.event(), communicator, what: LONE_INPUT, is_indirect: false });
        self.process.unsent = self.process.unsent.or(Some(self.sources.len()));
        Some(self.sources.len() as u32)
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
        let number = self.terms.source(term) as usize;
        // Any message since then may have carried such an input to the others.
        let is_valid = |it: &&Source| it.what != LONE_INPUT || self.process.unsent.is_some_and(|first| number >= first);
        self.sources.get(number.checked_sub(1)?).filter(is_valid)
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
