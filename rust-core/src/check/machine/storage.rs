//! Loads, stores, and the life of objects.

use super::Machine;
use crate::check::memory::{Cell, EVERYTHING, Fill, Storage, Val, mask_of};
use crate::check::program::Region;
use crate::check::terms::{Term, Trust};
use crate::check::writes::{Base, Writes};
use crate::check::{layout, rules};
use crate::ir::{Category, Instruction, Linkage, NONE, Operand, OperandKind, SymbolKind, TypeKind};

/// A table of pointers to tables is followed this deep. Further tables start unknown.
const MAX_TABLE_DEPTH: u32 = 16;

impl Machine<'_> {
    pub fn resolve(&mut self, address: Val) -> Option<(u32, Term)> {
        self.process.memory.resolve(&self.terms, address)
    }

    pub fn load(&mut self, address: Val, size: u32, category: Category) -> Val {
        let Some((object, offset)) = self.resolve(address) else { return self.lost() };
        self.touch(object, offset, Some(i64::from(size).into()), false);
        if category == Category::Aggregate {
            let copy = self.process.memory.allocate(Storage::Stack, None, Fill::Undefined);
            self.copy(copy, 0.into(), (object, offset), size.into());
            return Val::Aggregate(copy);
        }
        let known = self.process.memory[object].cells.len();
        let value = self.peek(object, offset, size, category);
        if category == Category::Integer && self.process.memory[object].cells.len() > known {
            self.recall_divergence(object, offset, value);
        }
        if category == Category::Pointer && offset.form == 0 && self.process.memory[object].cells.len() > known {
            self.learn_pointee(value, self.process.memory[object].declared, offset.constant);
        }
        value
    }

    /// Reads without being an access of the program.
    pub fn peek(&mut self, object: u32, offset: Term, size: u32, category: Category) -> Val {
        let value = self.process.memory.load(&mut self.terms, object, offset, size, mask_of(category, size));
        self.settle_handles();
        value
    }

    pub fn store(&mut self, address: Val, value: Val, size: u32, category: Category) {
        let Some((object, offset)) = self.resolve(address) else { return self.lose(value) };
        self.touch(object, offset, Some(i64::from(size).into()), true);
        match value {
            Val::Aggregate(source) => self.copy(object, offset, (source, 0.into()), size.into()),
            _ => self.process.memory.store(object, Cell { offset, size, mask: mask_of(category, size), value }),
        }
        if category == Category::Integer {
            self.learn_divergence(object, offset, value);
        }
        if category == Category::Pointer && offset.form == 0 {
            self.learn_pointee(value, self.process.memory[object].declared, offset.constant);
        }
        self.settle_handles();
    }

    pub fn copy(&mut self, object: u32, offset: Term, (source, start): (u32, Term), length: i64) {
        // A copy of a Fortran descriptor must point where the original does, so its first word is read.
        const LEAST_DESCRIPTOR: i64 = 24;
        let memory = &mut self.process.memory;
        if length >= LEAST_DESCRIPTOR && memory.snapshot(source, start, 8).0.is_empty() {
            memory.load(&mut self.terms, source, start, 8, mask_of(Category::Pointer, 8));
        }
        memory.restore(object, offset, length, &memory.snapshot(source, start, length));
    }

    /// The program reads or writes these bytes.
    pub fn touch(&mut self, object: u32, start: Term, length: Option<Term>, is_write: bool) {
        if self.process.memory[object].is_watched {
            rules::on_access(self, object, start, length, is_write);
        }
    }

    /// Gives an object without a type that of the pointer to it, which is at `offset` in a `holder`.
    pub fn learn_pointee(&mut self, pointer: Val, holder: u32, offset: i64) {
        let module = self.program.code.module;
        let Some(pointee) =
            layout::scalar_at(module, holder, offset).filter(|it| it.kind == TypeKind::Pointer).map(|it| it.element)
        else {
            return;
        };
        let is_informative = module.layout(pointee).is_some_and(|it| it.size > 1);
        if let Some((object, Term { form: 0, constant: 0 })) = is_informative.then(|| self.resolve(pointer)).flatten() {
            let object = &mut self.process.memory[object];
            if matches!(object.storage, Storage::Heap | Storage::Foreign) && object.declared != layout::SEVERAL {
                let agrees = object.declared == NONE || layout::are_alike(module, object.declared, pointee);
                object.declared = if agrees { pointee } else { layout::SEVERAL };
            }
        }
    }

    pub(super) fn allocate_local(&mut self, alloca: &Instruction, count: &Operand) -> Val {
        let count = self.evaluate(count);
        let count = self.term_of(count);
        let size = self.terms.multiply(count, i64::from(alloca.size).into());
        let (site, object) = (self.site(), self.process.memory.allocate(Storage::Stack, Some(size), Fill::Undefined));
        self.process.memory[object].declared =
            if alloca.base_type == NONE { alloca.object_type } else { alloca.base_type };
        self.process.memory[object].made_at = Some(site).filter(|_| alloca.location != NONE);
        self.frame_mut().objects.push(object);
        Val::Pointer(object, 0.into())
    }

    pub fn allocate(&mut self, size: Option<Term>, fill: Fill) -> u32 {
        let object = self.process.memory.allocate(Storage::Heap, size, fill);
        self.process.memory[object].made_at = Some(self.site());
        object
    }

    pub fn set_alive(&mut self, object: u32, is_alive: bool) {
        if !is_alive && self.process.memory[object].is_watched {
            rules::on_release(self, object);
        }
        self.process.memory[object].is_dead = !is_alive;
        for handle in self.process.memory.wipe(object) {
            rules::on_handle_dropped(self, handle, false);
        }
    }

    pub(super) fn global(&mut self, symbol: u32) -> u32 {
        self.global_within(symbol, 0)
    }

    fn global_within(&mut self, symbol: u32, depth: u32) -> u32 {
        if let Some(&object) = self.process.memory.globals.get(&symbol) {
            return object;
        }
        let (facts, process) = (self.program.code.module.symbol(symbol), &mut self.process);
        let is_defined = facts.kind == SymbolKind::Variable && facts.linkage != Linkage::External;
        let may_have_changed = process.has_called_unknown && facts.linkage != Linkage::Local;
        let is_fresh = facts.is_constant || (process.knows_globals && !may_have_changed);
        let is_known = is_defined && is_fresh && facts.initial.kind != OperandKind::Other && depth < MAX_TABLE_DEPTH;
        let fill = match () {
            () if is_known => Fill::Zero,
            () => Fill::Unknown(if process.knows_globals || may_have_changed { Trust::Lost } else { Trust::Parameter }),
        };
        // A common block can be larger in another file.
        let size = (is_defined && facts.linkage != Linkage::Shared && facts.size > 0 && facts.size != NONE)
            .then(|| i64::from(facts.size).into());
        let object = process.memory.allocate(Storage::Global(symbol), size, fill);
        process.memory.globals.insert(symbol, object);
        process.memory[object].declared = if facts.variable == NONE { facts.object_type } else { facts.variable };
        if is_known {
            self.initialise(object, facts.initial, depth);
        }
        self.process.memory[object].is_constant = facts.is_constant || facts.kind != SymbolKind::Variable;
        object
    }

    pub(super) fn initialise(&mut self, object: u32, constant: Operand, depth: u32) {
        let size = self.process.memory[object].size.map_or(8, |size| size.constant as u32);
        let whole = [crate::ir::Piece { offset: 0, size, value: constant }];
        let pieces = match constant.kind {
            OperandKind::Aggregate => self.program.code.module.pieces_of(constant),
            _ => &whole[..usize::from(constant.value != 0 || constant.kind == OperandKind::Symbol)],
        };
        self.steps += pieces.len() as u64 / 8;
        for piece in pieces {
            let value = match piece.value.kind {
                OperandKind::Symbol => {
                    Val::Pointer(self.global_within(piece.value.index, depth + 1), piece.value.value.into())
                }
                _ => self.evaluate(&piece.value),
            };
            self.process.memory.store(
                object,
                Cell { offset: i64::from(piece.offset).into(), size: piece.size, mask: EVERYTHING, value },
            );
        }
    }

    /// Forgets what a region of the present function may write.
    pub(super) fn forget_region(&mut self, region: Region) {
        let writes = self.program.writes_of(self.frame().body, region);
        self.forget(&writes, &self.frame().arguments.clone());
        for &register in &writes.registers {
            let old = std::mem::replace(&mut self.frame_mut().registers[register as usize], Val::Unset);
            self.lose(old);
        }
    }

    pub(super) fn forget(&mut self, writes: &Writes, arguments: &[Val]) {
        self.steps += writes.targets.len() as u64;
        // Every address is found before any is forgotten, since one can lead through another.
        let found: Vec<_> = writes
            .targets
            .iter()
            .filter_map(|(address, target)| {
                let mut value = match address.base {
                    Base::Argument(position) => *arguments.get(position as usize)?,
                    Base::Global(symbol) => Val::Pointer(self.global(symbol), 0.into()),
                    Base::Register(register) => self.frame().registers[register as usize],
                };
                for &step in &address.loads {
                    let (object, offset) = self.resolve(value)?;
                    value = self.peek(object, offset.plus(step.into()), 8, Category::Pointer);
                }
                Some((self.resolve(value)?, address, target))
            })
            .collect();
        for ((object, offset), address, target) in found {
            let memory = &mut self.process.memory;
            match address.offset {
                _ if address.is_deep => {
                    self.steps += memory.forget_reachable([Val::Pointer(object, offset)], target.mask) as u64 / 8
                }
                Some(bytes) => memory.refill(
                    object,
                    offset.plus(bytes.into()),
                    Some(target.size.into()),
                    target.mask,
                    Fill::Unknown(Trust::Lost),
                ),
                None => memory.forget_all(object, target.mask),
            }
        }
        if writes.has_unknown_call {
            self.forget_visible_globals();
        }
        self.settle_handles();
    }

    pub(super) fn forget_visible_globals(&mut self) {
        self.process.has_called_unknown = true;
        let globals = self
            .process
            .memory
            .globals
            .iter()
            .filter(|(symbol, _)| self.program.code.module.symbol(**symbol).linkage != Linkage::Local);
        let values: Vec<_> = globals.map(|(_, &object)| Val::Pointer(object, 0.into())).collect();
        self.steps += self.process.memory.forget_reachable(values, EVERYTHING) as u64 / 8;
    }
}
