//! All that is known about the code before any path is followed.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds::{self, Kinds};
use super::shape::Shape;
use super::writes::Writes;
use crate::catalog::MpiSymbol;
use crate::catalog::builtins::Builtin;
use crate::catalog::procedure::Procedure;
use crate::census::aborting::Aborting;
use crate::census::call_graph::CallGraph;
use crate::census::code::Code;
use crate::census::mpi_calls::MpiCalls;
use crate::census::wrappers::Wrappers;
use crate::ir::{NONE, Opcode, OperandKind};

/// An indirect call with more possible targets than this is taken for an unknown one.
const MAX_TARGETS: usize = 64;

pub struct Program<'a> {
    pub code: &'a Code<'a>,
    pub graph: CallGraph,
    pub aborting: Aborting,
    pub calls: MpiCalls,
    pub wrappers: Wrappers,
    pub is_whole: bool,
    /// Of each symbol.
    pub procedures: Vec<Procedure>,
    symbol_kinds: Vec<Kinds>,
    /// The bodies whose address is taken, by their arity.
    targets: FxHashMap<u32, Vec<u32>>,
    shapes: Vec<OnceCell<Shape>>,
    block_kinds: Vec<OnceCell<Vec<Kinds>>>,
    region_kinds: RefCell<FxHashMap<(u32, u32, u32), Kinds>>,
    /// By body and region.
    pub writes: RefCell<FxHashMap<(u32, Region), Rc<Writes>>>,
    pub predefined_types: RefCell<FxHashMap<&'static str, Option<Rc<super::mpi::datatype::Datatype>>>>,
    pub learned: RefCell<super::divergence::Learned>,
    /// The one number of ranks that the program accepts, if the evaluation of ranks has shown that.
    pub only_size: std::cell::Cell<Option<i64>>,
    /// The instructions and blocks that these questions have looked at, which count as steps.
    pub effort: std::cell::Cell<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Region {
    Function,
    /// By its header.
    Loop(u32),
    /// What lies between a block and its join.
    Branch(u32),
}

impl<'a> Program<'a> {
    pub fn of(code: &'a Code<'a>, is_whole: bool) -> Self {
        let (graph, calls) = (CallGraph::of(code), MpiCalls::of(code));
        let aborting = Aborting::of(code, &graph);
        let procedure =
            |identity| if let MpiSymbol::Routine(it) = identity { Procedure::of(it.routine) } else { Procedure::Other };
        let count = code.module.bodies.len();
        let mut program = Self {
            wrappers: Wrappers::of(code, &graph, &aborting, &calls.calls),
            procedures: code.meanings.iter().map(|meaning| procedure(meaning.identity)).collect(),
            targets: if is_whole { targets_of(code) } else { FxHashMap::default() },
            shapes: (0..count).map(|_| OnceCell::new()).collect(),
            block_kinds: vec![OnceCell::new(); count],
            symbol_kinds: Vec::new(),
            region_kinds: RefCell::default(),
            writes: RefCell::default(),
            predefined_types: RefCell::default(),
            learned: RefCell::default(),
            only_size: None.into(),
            effort: 0.into(),
            code,
            graph,
            aborting,
            calls,
            is_whole,
        };
        program.find_kinds();
        program
    }

    pub fn shape(&self, body: u32) -> &Shape {
        self.shapes[body as usize].get_or_init(|| Shape::of(self, body))
    }

    /// The calls to MPI and to its wrappers, other than those in wrappers.
    pub fn written_calls(&self) -> impl Iterator<Item = super::Site> {
        let calls = self.wrappers.leads.iter().flatten().map(|lead| lead.call);
        let written = calls.filter(|call| !self.wrappers.wrapped.contains_key(&call.body));
        written.map(|call| super::Site { body: call.body, instruction: call.instruction })
    }

    pub fn kinds_of_symbol(&self, symbol: u32) -> Kinds {
        let aliasee = self.code.module.symbol(symbol).aliasee;
        self.symbol_kinds[symbol as usize] | self.symbol_kinds.get(aliasee as usize).unwrap_or(&0)
    }

    pub fn kinds_of_body(&self, body: u32) -> Kinds {
        self.symbol_kinds[self.code.body(body).symbol as usize]
    }

    /// What an indirect call may reach, if that is known.
    pub fn targets(&self, body: u32, call: u32) -> Option<&[u32]> {
        let targets = self.targets.get(&(self.code.body(body).call(call).1.len() as u32))?;
        (targets.len() <= MAX_TARGETS).then_some(targets)
    }

    pub fn kinds_of_call(&self, position: u32, call: u32) -> Kinds {
        let is_unknown = self.code.body(position).callee(call).is_none() && self.targets(position, call).is_none();
        let own = if is_unknown { kinds::UNKNOWN } else { 0 };
        self.symbols_of_call(position, call).fold(own, |all, symbol| all | self.symbol_kinds[symbol as usize])
    }

    /// What a call may run: its callee or its possible targets, and the functions that it hands on.
    fn symbols_of_call(&self, position: u32, call: u32) -> impl Iterator<Item = u32> {
        let body = self.code.body(position);
        let named = body.operands_of(call).iter().filter(|operand| operand.kind == OperandKind::Symbol);
        let named = named.flat_map(|it| [it.index, self.code.module.symbol(it.index).aliasee]).filter(|&it| it != NONE);
        let targets = body.callee(call).is_none().then(|| self.targets(position, call)).flatten();
        named.chain(targets.into_iter().flatten().map(|&target| self.code.body(target).symbol))
    }

    pub fn kinds_of_block(&self, body: u32, block: u32) -> Kinds {
        self.block_kinds[body as usize].get_or_init(|| self.find_block_kinds(body))[block as usize]
    }

    /// What the paths from `start` may do before they reach `end`.
    pub fn kinds_between(&self, body: u32, start: u32, end: u32) -> Kinds {
        if self.kinds_of_body(body) == 0 {
            return 0;
        }
        let find = || {
            self.blocks_between(body, &[start], end)
                .into_iter()
                .fold(0, |all, block| all | self.kinds_of_block(body, block))
        };
        *self.region_kinds.borrow_mut().entry((body, start, end)).or_insert_with(find)
    }

    pub fn kinds_of_loop(&self, body: u32, header: u32) -> Kinds {
        let find = || {
            self.blocks_of(body, Region::Loop(header))
                .into_iter()
                .fold(0, |all, block| all | self.kinds_of_block(body, block))
        };
        *self.region_kinds.borrow_mut().entry((body, header, header)).or_insert_with(find)
    }

    pub fn blocks_of(&self, position: u32, region: Region) -> Vec<u32> {
        let (body, shape) = (self.code.body(position), self.shape(position));
        match region {
            Region::Function => (0..body.blocks.len() as u32)
                .filter(|&block| shape.is_live[block as usize] || !shape.is_live[0])
                .collect(),
            Region::Loop(header) => self.search(position, &[header], |block| shape.loops.contains(header, block)),
            Region::Branch(block) => {
                self.blocks_between(position, body.normal_successors_of(block), shape.joins[block as usize])
            }
        }
    }

    pub fn blocks_between(&self, position: u32, starts: &[u32], end: u32) -> Vec<u32> {
        let is_live = &self.shape(position).is_live;
        self.search(position, starts, |block| {
            block != end && (is_live[block as usize] || end == NONE) && !self.aborting.is_doomed(position, block)
        })
    }

    fn search(&self, position: u32, starts: &[u32], is_inside: impl Fn(u32) -> bool) -> Vec<u32> {
        let (mut seen, mut found, mut pending) = (FxHashSet::default(), Vec::new(), starts.to_vec());
        while let Some(block) = pending.pop() {
            if is_inside(block) && seen.insert(block) {
                found.push(block);
                pending.extend(self.code.body(position).normal_successors_of(block));
            }
        }
        self.effort.set(self.effort.get() + found.len() as u64);
        found.sort_unstable();
        found
    }

    fn find_block_kinds(&self, position: u32) -> Vec<Kinds> {
        let mut kinds = vec![0; self.code.body(position).blocks.len()];
        for (block, call) in self.live_calls(position) {
            kinds[block as usize] |= self.kinds_of_call(position, call);
        }
        kinds
    }

    /// The blocks and calls of a body, but for those that only lead to an abort.
    fn live_calls(&self, position: u32) -> impl Iterator<Item = (u32, u32)> {
        let body = self.code.body(position);
        let blocks = (0..body.blocks.len() as u32).filter(move |&block| !self.aborting.is_doomed(position, block));
        let all = blocks.flat_map(|block| body.instructions_of(block).map(move |at| (block, at as u32)));
        all.filter(|&(_, at)| body.instruction(at).opcode == Opcode::Call)
    }

    fn find_kinds(&mut self) {
        let own = |(index, meaning): (usize, &crate::census::code::Meaning)| match (meaning.identity, meaning.builtin) {
            (MpiSymbol::Routine(spelling), _) if meaning.model.is_some() => {
                kinds::of_routine(spelling.routine, self.procedures[index])
            }
            (_, Some(Builtin::Exit | Builtin::Stop)) => kinds::EXITS,
            _ if self.code.is_undefined(index as u32) => kinds::UNKNOWN,
            _ => 0,
        };
        self.symbol_kinds = self.code.meanings.iter().enumerate().map(own).collect();
        let mut users = vec![Vec::new(); self.symbol_kinds.len()];
        for (position, body) in self.code.bodies() {
            let mut kinds = 0;
            for (_, call) in self.live_calls(position) {
                kinds |= self.kinds_of_call(position, call);
                self.symbols_of_call(position, call).for_each(|symbol| users[symbol as usize].push(body.symbol));
            }
            self.symbol_kinds[body.symbol as usize] |= kinds;
        }
        let mut pending: Vec<_> = self.code.bodies().map(|(_, body)| body.symbol).collect();
        while let Some(symbol) = pending.pop() {
            let kinds = self.symbol_kinds[symbol as usize];
            for &user in &users[symbol as usize] {
                if kinds & !self.symbol_kinds[user as usize] != 0 {
                    self.symbol_kinds[user as usize] |= kinds;
                    pending.push(user);
                }
            }
        }
    }
}

fn targets_of(code: &Code) -> FxHashMap<u32, Vec<u32>> {
    let mut taken = code.module.symbols_in_initializers.to_vec();
    for (_, body) in code.bodies() {
        // A function that is handed to a library is called by that library.
        for at in (0..body.instructions.len() as u32)
            .filter(|&at| body.callee(at).is_none_or(|callee| code.meaning(callee).model.is_none()))
        {
            let operands =
                if body.instruction(at).opcode == Opcode::Call { body.call(at).1 } else { body.operands_of(at) };
            let pieces = operands
                .iter()
                .filter(|it| it.kind == OperandKind::Aggregate)
                .flat_map(|it| code.module.pieces_of(*it));
            taken.extend(
                operands
                    .iter()
                    .chain(pieces.map(|piece| &piece.value))
                    .filter(|it| it.kind == OperandKind::Symbol)
                    .map(|it| it.index),
            );
        }
    }
    taken.sort_unstable();
    taken.dedup();
    let mut targets = FxHashMap::<_, Vec<_>>::default();
    for body in taken.into_iter().filter_map(|symbol| code.meaning(symbol).body) {
        targets.entry(code.module.symbol(code.body(body).symbol).arity).or_default().push(body);
    }
    targets
}
