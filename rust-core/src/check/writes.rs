//! What a function, a loop or a branch may write. A path that passes over it forgets just that.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory::{EVERYTHING, Mask, mask_of};
use super::program::{Program, Region};
use super::shape::Shape;
use crate::catalog::builtins::Builtin;
use crate::catalog::{Model, Returns, Term};
use crate::ir::{Body, Opcode, Value};

const MAX_LOADS: usize = 3;
const MAX_TARGETS: usize = 96;
/// How deep calls, and the definitions of an address, are followed.
const MAX_CALL_DEPTH: u32 = 100;
const MAX_TRACE_STEPS: u32 = 48;

#[derive(Default)]
pub struct Writes {
    pub targets: Vec<(Address, Target)>,
    /// The slots and registers that it sets.
    pub registers: Vec<u32>,
    /// It calls unknown code, which may write any variable that other files can name.
    pub has_unknown_call: bool,
    /// Where a function's result may point.
    results: Vec<Address>,
    /// Its instructions, with those of all that it calls.
    pub weight: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Target {
    pub size: u32,
    pub mask: Mask,
}

/// A base, then a load at each of some offsets, and then a last offset. `None` is any offset.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub base: Base,
    pub loads: SmallVec<[i32; MAX_LOADS]>,
    pub offset: Option<i32>,
    /// It stands for all that it leads to.
    pub is_deep: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    Argument(u32),
    Global(u32),
    /// The value that a register or a slot has when the region starts.
    Register(u32),
}

impl Writes {
    /// Whether it writes only floating-point numbers, on which communication seldom depends.
    pub fn is_only_numeric(&self) -> bool {
        !self.has_unknown_call
            && !self.targets.is_empty()
            && self.targets.iter().all(|(_, target)| target.mask == mask_of(crate::ir::Category::Float, 8))
    }
}

impl Address {
    fn of(base: Base, offset: i64) -> Self {
        Self { base, loads: SmallVec::new(), offset: offset.try_into().ok(), is_deep: false }
    }

    fn moved(self, bytes: Option<i32>) -> Self {
        Self { offset: self.offset.zip(bytes).and_then(|(offset, bytes)| offset.checked_add(bytes)), ..self }
    }

    fn loaded(mut self) -> Self {
        match self.offset.filter(|_| self.loads.len() < MAX_LOADS && !self.is_deep) {
            Some(offset) => self.loads.push(offset),
            None => return self.deep(),
        }
        Self { offset: Some(0), ..self }
    }

    fn deep(self) -> Self {
        Self { offset: None, is_deep: true, ..self }
    }
}

impl Program<'_> {
    pub fn writes_of(&self, body: u32, region: Region) -> Rc<Writes> {
        self.writes_within(body, region, MAX_CALL_DEPTH)
    }

    fn writes_within(&self, position: u32, region: Region, depth: u32) -> Rc<Writes> {
        if let Some(known) = self.writes.borrow().get(&(position, region)) {
            return known.clone();
        }
        // This stands in for a function while it calls itself.
        let arity = self.code.module.symbol(self.code.body(position).symbol).arity;
        let results: Vec<_> = (0..arity).map(|argument| Address::of(Base::Argument(argument), 0).deep()).collect();
        let targets = results.iter().map(|it| (it.clone(), Target { size: 0, mask: EVERYTHING })).collect();
        let mut writes = Rc::new(Writes { targets, results, has_unknown_call: depth == 0, ..Writes::default() });
        self.writes.borrow_mut().insert((position, region), writes.clone());
        if depth > 0 {
            writes = Rc::new(Finder::new(self, position, region, depth).find());
            self.writes.borrow_mut().insert((position, region), writes.clone());
        }
        writes
    }
}

struct Finder<'a> {
    program: &'a Program<'a>,
    position: u32,
    body: &'a Body<'a>,
    shape: &'a Shape,
    is_function: bool,
    blocks: Vec<u32>,
    depth: u32,
    /// What the region stores in each alloca: values, and the addresses of what it copies there.
    stored: FxHashMap<u32, Vec<(Value, bool)>>,
    targets: FxHashMap<Address, Target>,
    writes: Writes,
}

impl<'a> Finder<'a> {
    fn new(program: &'a Program<'a>, position: u32, region: Region, depth: u32) -> Self {
        let (body, shape, blocks) =
            (program.code.body(position), program.shape(position), program.blocks_of(position, region));
        let (is_function, stored, targets) = (region == Region::Function, FxHashMap::default(), FxHashMap::default());
        Self { program, position, body, shape, is_function, blocks, depth, stored, targets, writes: Writes::default() }
    }

    fn find(mut self) -> Writes {
        let body = self.body;
        let all: Vec<_> =
            self.blocks.iter().flat_map(|&block| body.instructions_of(block)).map(|at| at as u32).collect();
        self.writes.weight = all.len() as u64;
        self.program.effort.set(self.program.effort.get() + if self.is_function { 0 } else { all.len() as u64 / 4 });
        for &at in &all {
            let is_copy =
                body.callee(at).is_some_and(|callee| self.program.code.meaning(callee).builtin == Some(Builtin::Copy));
            let (value, address) = if is_copy { (1, 0) } else { (0, 1) };
            if let Some(alloca) = (is_copy || body.instruction(at).opcode == Opcode::Store)
                .then(|| self.alloca_under(body.operand(at, address)))
                .flatten()
            {
                self.stored.entry(alloca).or_default().push((body.operand(at, value), is_copy));
            }
        }
        for at in all {
            let instruction = body.instruction(at);
            match instruction.opcode {
                Opcode::Store if self.shape.slot_in(body.operand(at, 1)).is_some() => {}
                Opcode::Store => self.add(
                    body.operand(at, 1),
                    Some(instruction.size),
                    mask_of(instruction.category, instruction.size),
                ),
                Opcode::Atomic => self.add(body.operand(at, 0), Some(instruction.size), EVERYTHING),
                Opcode::Call => self.call(at),
                Opcode::Return if instruction_gives_address(body, at) => {
                    self.writes.results.extend(self.addresses(body.operand(at, 0)))
                }
                _ => {}
            }
            self.writes.registers.extend(
                (self.shape.is_used_elsewhere[at as usize] && instruction.opcode != Opcode::Alloca).then_some(at),
            );
        }
        self.writes.registers.extend(self.stored.keys().filter(|&&alloca| self.shape.is_slot[alloca as usize]));
        // Too many are merged: first those in one object, and then all that one base leads to.
        for coarsen in [|it: Address| it.moved(None), |it: Address| Address::of(it.base, 0).deep()] {
            if self.targets.len() > MAX_TARGETS {
                std::mem::take(&mut self.targets)
                    .into_iter()
                    .for_each(|(address, target)| self.insert(coarsen(address), target));
            }
        }
        self.writes.targets = self.targets.into_iter().collect();
        self.writes
            .targets
            .sort_by(|left, right| right.0.loads.len().cmp(&left.0.loads.len()).then(left.0.cmp(&right.0)));
        self.writes.results.sort_unstable();
        self.writes.results.dedup();
        self.writes
    }

    fn call(&mut self, at: u32) {
        let (code, arguments) = (self.program.code, self.body.call(at).1);
        let meaning = self.body.callee(at).map(|callee| code.meaning(callee));
        let argument = |position: usize| arguments.get(position).map_or(Value::Other, |it| it.get());
        if let Some(callees) = self.callees(at) {
            callees.into_iter().for_each(|callee| self.add_callee(callee, |position| Some(argument(position))));
        } else if let Some(Builtin::Copy | Builtin::Fill) = meaning.and_then(|it| it.builtin) {
            self.add(
                argument(0),
                if let Value::Integer(bytes) = argument(2) { bytes.try_into().ok() } else { None },
                EVERYTHING,
            );
        } else if let Some(model) = meaning.and_then(|it| it.model) {
            self.add_model(model, at);
        } else if self.program.kinds_of_call(self.position, at) != 0 {
            self.writes.has_unknown_call = true;
            arguments.iter().for_each(|it| self.add_deep(it.get()));
        }
    }

    fn add_model(&mut self, model: &Model, at: u32) {
        let arguments = self.body.call(at).1;
        let outlined = crate::census::threading::outlined_by(self.program.code, self.position, at);
        if let (Some(crate::catalog::Action::Parallel), Some(outlined), true) =
            (model.action.as_ref(), outlined, model.is_variadic)
        {
            // The region gets two numbers of its thread, and then the call's variadic arguments.
            return self
                .add_callee(outlined, |position| Some(arguments.get(position.checked_sub(2)? + model.arity())?.get()));
        }
        outlined.into_iter().for_each(|callback| self.add_callee(callback, |_| None));
        for (position, argument) in arguments.iter().enumerate() {
            let Some(parameter) =
                model.parameters.get(position).or(model.parameters.last().filter(|_| model.is_variadic))
            else {
                break;
            };
            match parameter.write.as_ref().map(|output| &output.extent[..]) {
                Some([Term::Number(bytes)]) => self.add(argument.get(), Some(u32::from_le_bytes(*bytes)), EVERYTHING),
                Some([Term::Element])
                    if model.routine.is_some() && parameter.role != Some(crate::catalog::Role::Status) =>
                {
                    self.add(argument.get(), Some(4), EVERYTHING)
                }
                Some([]) if model.routine.is_none() => self.add_deep(argument.get()),
                Some(_) => self.add(argument.get(), None, EVERYTHING),
                None => {}
            }
        }
    }

    fn add_callee(&mut self, callee: u32, argument: impl Fn(usize) -> Option<Value>) {
        let theirs = self.program.writes_within(callee, Region::Function, self.depth - 1);
        self.writes.has_unknown_call |= theirs.has_unknown_call;
        self.writes.weight = self.writes.weight.saturating_add(theirs.weight);
        for (address, target) in &theirs.targets {
            self.translated(address, &argument, &mut MAX_TRACE_STEPS.clone())
                .into_iter()
                .for_each(|ours| self.insert(ours, *target));
        }
    }

    fn callees(&self, at: u32) -> Option<Vec<u32>> {
        match self.body.callee(at) {
            Some(callee) => self.program.code.meaning(callee).body.map(|body| vec![body]),
            None => self.program.targets(self.position, at).map(<[u32]>::to_vec),
        }
    }

    /// A callee's address, in the terms of this region.
    fn translated(
        &self,
        theirs: &Address,
        argument: &impl Fn(usize) -> Option<Value>,
        steps: &mut u32,
    ) -> Vec<Address> {
        let bases = match theirs.base {
            Base::Argument(position) => {
                argument(position as usize).map(|value| self.trace(value, steps)).unwrap_or_default()
            }
            Base::Global(_) => return vec![theirs.clone()],
            Base::Register(_) => return Vec::new(),
        };
        let loaded = theirs.loads.iter().fold(bases, |all, &offset| {
            all.into_iter().flat_map(|it| self.load(it.moved(Some(offset)), steps)).collect()
        });
        if theirs.is_deep {
            self.deepened(loaded, steps)
        } else {
            loaded.into_iter().map(|it| it.moved(theirs.offset)).collect()
        }
    }

    fn add(&mut self, address: Value, size: Option<u32>, mask: Mask) {
        for address in self.addresses(address) {
            self.insert(
                if size.is_some() { address } else { address.moved(None) },
                Target { size: size.unwrap_or(0), mask },
            );
        }
    }

    fn add_deep(&mut self, address: Value) {
        let addresses = self.deepened(self.addresses(address), &mut MAX_TRACE_STEPS.clone());
        addresses.into_iter().for_each(|address| self.insert(address, Target { size: 0, mask: EVERYTHING }));
    }

    fn insert(&mut self, address: Address, target: Target) {
        if !self.is_function || !matches!(address.base, Base::Register(_)) {
            let known = self.targets.entry(address).or_default();
            *known = Target { size: known.size.max(target.size), mask: known.mask | target.mask };
        }
    }

    fn addresses(&self, value: Value) -> Vec<Address> {
        self.trace(value, &mut MAX_TRACE_STEPS.clone())
    }

    fn trace(&self, value: Value, steps: &mut u32) -> Vec<Address> {
        let (body, at) = match value {
            Value::Argument(position) => return vec![Address::of(Base::Argument(position), 0)],
            Value::Symbol { symbol, offset } => return vec![Address::of(Base::Global(symbol), offset)],
            Value::Instruction(at) if *steps > 0 => (self.body, at),
            _ => return Vec::new(),
        };
        *steps -= 1;
        let opcode = body.instruction(at).opcode;
        if opcode == Opcode::Alloca || (!self.is_function && self.blocks.binary_search(&body.block_of(at)).is_err()) {
            return vec![Address::of(Base::Register(at), 0)];
        }
        let first = body.operand(at, 0);
        let mut found = match (opcode, self.shape.slot_in(first)) {
            (Opcode::Offset, _) => {
                let bytes = body.constant_offset(value).and_then(|(_, bytes)| bytes.try_into().ok());
                self.trace(first, steps).into_iter().map(|it| it.moved(bytes)).collect()
            }
            (Opcode::Load, Some(slot)) => {
                let stored = self.stored.get(&slot).map_or(&[][..], Vec::as_slice);
                let is_fixed = stored.len() <= usize::from(self.is_function);
                // A step of a pointer leads back here, so each store gets a share of the steps.
                let each = stored.iter().flat_map(|&(value, _)| {
                    self.trace(value, &mut (*steps / (stored.len() as u32 + u32::from(!is_fixed))))
                });
                let all = each.chain([Address::of(Base::Register(slot), 0)].into_iter().filter(|_| !self.is_function));
                all.map(|it| if is_fixed { it } else { it.moved(None) }).collect()
            }
            (Opcode::Load, None) => self.trace(first, steps).into_iter().flat_map(|it| self.load(it, steps)).collect(),
            (Opcode::Call, _) => self.results_of(at, steps),
            (Opcode::Compare, _) => Vec::new(),
            _ => {
                let share = *steps / if opcode == Opcode::Phi { body.operands_of(at).len().max(1) as u32 } else { 1 };
                let each = body.operands_of(at).iter().flat_map(|it| self.trace(it.get(), &mut (share / 2)));
                each.map(|it| if opcode == Opcode::Copy { it } else { it.moved(None) }).collect::<Vec<_>>()
            }
        };
        found.sort_unstable();
        found.dedup();
        found
    }

    fn results_of(&self, at: u32, steps: &mut u32) -> Vec<Address> {
        let argument = |position: usize| self.body.call(at).1.get(position).map(|it| it.get());
        if let Some(callees) = self.callees(at) {
            let writes =
                callees.into_iter().map(|callee| self.program.writes_within(callee, Region::Function, self.depth - 1));
            let mut theirs: Vec<_> = writes.flat_map(|writes| writes.results.clone()).collect();
            if theirs.len() > MAX_LOADS {
                theirs = theirs.into_iter().map(|it| Address::of(it.base, 0).deep()).collect();
                theirs.dedup();
            }
            return theirs.iter().flat_map(|it| self.translated(it, &argument, steps)).collect();
        }
        let model = self.body.callee(at).and_then(|callee| self.program.code.meaning(callee).model);
        let arguments = self
            .body
            .call(at)
            .1
            .iter()
            .filter(|_| !model.is_some_and(|it| matches!(it.returns, Returns::Fresh | Returns::Static)));
        arguments.flat_map(|it| self.trace(it.get(), steps)).map(Address::deep).collect()
    }

    /// A load from an alloca can give whatever the region has put in it.
    fn load(&self, address: Address, steps: &mut u32) -> Vec<Address> {
        let mut found = self.contents(&address, steps);
        found.push(address.loaded());
        found
    }

    fn deepened(&self, addresses: Vec<Address>, steps: &mut u32) -> Vec<Address> {
        addresses
            .into_iter()
            .flat_map(|it| self.contents(&it, steps).into_iter().chain([it]))
            .map(Address::deep)
            .collect()
    }

    fn contents(&self, address: &Address, steps: &mut u32) -> Vec<Address> {
        let (Base::Register(alloca), []) = (address.base, &address.loads[..]) else { return Vec::new() };
        let stored = self.stored.get(&alloca).into_iter().flatten().filter(|_| !self.shape.is_slot[alloca as usize]);
        let traced = stored.flat_map(|&(value, is_copy)| {
            self.trace(value, &mut (*steps / 3)).into_iter().map(move |it| (it, is_copy))
        });
        traced.map(|(it, is_copy)| if is_copy { it.deep() } else { it.moved(None) }).collect()
    }

    fn alloca_under(&self, mut address: Value) -> Option<u32> {
        for _ in 0..MAX_TRACE_STEPS {
            let Some(offset) = self.body.defined_by(address, Opcode::Offset) else { break };
            address = self.body.operand(offset, 0);
        }
        self.body.defined_by(address, Opcode::Alloca)
    }
}

fn instruction_gives_address(body: &Body, at: u32) -> bool {
    use crate::ir::Category;
    match body.operand(at, 0) {
        Value::Instruction(result) => {
            matches!(body.instruction(result).category, Category::Pointer | Category::Aggregate)
                || body.instruction(result).opcode == Opcode::Offset
        }
        _ => true,
    }
}
