//! Values, and objects whose byte ranges hold them.

use rustc_hash::FxHashMap;

use super::finding::Site;
use super::terms::{FAR, Term, Terms, Trust};
use crate::ir::{Category, NONE};

/// An object with more cells or holes than these is forgotten, which keeps each access cheap.
const MAX_CELLS: usize = 2048;
const MAX_HOLES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Val {
    /// A register that the path has skipped.
    Unset,
    /// Memory that nothing has written.
    Undefined,
    /// An unknown pointer or floating-point number is a symbol too.
    Int(Term),
    Float(u64),
    Pointer(u32, Term),
    Handle(u32),
    /// A structure in a register, held in an object of its own.
    Aggregate(u32),
}

/// A set of categories. A store of one is taken not to change the values of the others.
pub type Mask = u8;
pub const EVERYTHING: Mask = u8::MAX;

pub fn mask_of(category: Category, size: u32) -> Mask {
    match category {
        Category::Integer if size > 1 => 1,
        Category::Float => 2,
        Category::Pointer => 4,
        _ => EVERYTHING,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Undefined,
    Zero,
    Unknown(Trust),
    /// The same on all ranks, such as the command line.
    Shared(Term),
    /// Not the same on all ranks, for this source.
    Differing(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Stack,
    Heap,
    Global(u32),
    /// Reached through a pointer of unknown origin.
    Foreign,
    /// The compiler's copy of an array section.
    Temporary,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub offset: Term,
    pub size: u32,
    pub mask: Mask,
    pub value: Val,
}

pub struct Object {
    pub storage: Storage,
    pub size: Option<Term>,
    /// The type of the object or, for one reached through a pointer, of its elements.
    pub declared: u32,
    pub made_at: Option<Site>,
    pub is_dead: bool,
    pub is_constant: bool,
    /// Whether an MPI operation or a window may be using it.
    pub is_watched: bool,
    pub address: Option<Term>,
    /// Sorted by offset.
    pub cells: Vec<Cell>,
    /// What the bytes without a cell hold. The last that covers them counts.
    holes: Vec<(i64, i64, Mask, Fill)>,
    fill: Fill,
}

#[derive(Default)]
pub struct Memory {
    pub objects: Vec<Object>,
    pub globals: FxHashMap<u32, u32>,
    by_address: FxHashMap<u32, u32>,
    /// Handles that a store has replaced, and those that may or may not still be where they were.
    pub replaced: Vec<u32>,
    pub blurred: Vec<u32>,
}

impl std::ops::Index<u32> for Memory {
    type Output = Object;

    fn index(&self, object: u32) -> &Object {
        &self.objects[object as usize]
    }
}

impl std::ops::IndexMut<u32> for Memory {
    fn index_mut(&mut self, object: u32) -> &mut Object {
        &mut self.objects[object as usize]
    }
}

impl Memory {
    pub fn allocate(&mut self, storage: Storage, size: Option<Term>, fill: Fill) -> u32 {
        let (cells, holes) = (Vec::new(), Vec::new());
        let (is_dead, is_constant, is_watched) = (false, false, false);
        self.objects.push(Object {
            storage,
            size,
            declared: NONE,
            made_at: None,
            is_dead,
            is_constant,
            is_watched,
            address: None,
            cells,
            holes,
            fill,
        });
        self.objects.len() as u32 - 1
    }

    /// The object and offset that a value points to. An unknown pointer gets an object of its own.
    pub fn resolve(&mut self, terms: &Terms, value: Val) -> Option<(u32, Term)> {
        match value {
            Val::Pointer(object, offset) => Some((object, terms.simplified(offset))),
            Val::Int(address) if terms.value(address).is_none() => {
                let base = Term { constant: 0, ..address };
                let object = self.by_address.get(&base.form).copied().unwrap_or_else(|| {
                    let fill =
                        if terms.is_shared(base) { Fill::Shared(base) } else { Fill::Unknown(terms.trust(base)) };
                    let object = self.allocate(Storage::Foreign, None, fill);
                    self[object].address = Some(base);
                    self.by_address.insert(base.form, object);
                    object
                });
                Some((object, address.constant.into()))
            }
            _ => None,
        }
    }

    /// The object that a value points to, if anything is known of one.
    pub fn known_object(&self, value: Val) -> Option<u32> {
        match value {
            Val::Pointer(object, _) | Val::Aggregate(object) => Some(object),
            Val::Int(address) => self.by_address.get(&address.form).copied(),
            _ => None,
        }
    }

    pub fn address_of(&mut self, terms: &mut Terms, object: u32) -> Term {
        self[object].address.unwrap_or_else(|| {
            let address = terms.fresh(Trust::Lost, false);
            terms.confine(address, 4096, FAR);
            self[object].address = Some(address);
            self.by_address.insert(address.form, object);
            address
        })
    }

    pub fn load(&mut self, terms: &mut Terms, object: u32, offset: Term, size: u32, mask: Mask) -> Val {
        let own = &mut self.objects[object as usize];
        let overlapping = own.overlapping(offset, size.into());
        match own.cells[overlapping.clone()] {
            [] => {}
            [cell] if (cell.offset, cell.size) == (offset, size) => return cell.value,
            ref cells => {
                self.blurred.extend(cells.iter().filter_map(handle_in));
                return Val::Int(terms.fresh(Trust::Lost, false));
            }
        }
        // At another symbolic offset, it may be one of the cells.
        let may_alias =
            [own.cells.first(), own.cells.last()].into_iter().flatten().any(|cell| cell.offset.form != offset.form);
        if may_alias {
            self.blurred.extend(own.cells.iter().filter_map(handle_in));
        }
        let value = match own.fill_of(offset, size.into(), mask) {
            _ if may_alias => Val::Int(terms.fresh(Trust::Lost, false)),
            Fill::Undefined => return Val::Undefined,
            Fill::Zero => return if mask == 2 { Val::Float(0) } else { Val::Int(0.into()) },
            Fill::Unknown(trust) => Val::Int(terms.fresh(trust.max(terms.trust(offset)), false)),
            Fill::Shared(base) => {
                let value = terms.derive(super::terms::Operator::Opaque(size), base, offset, Trust::Input);
                if terms.is_input(base) {
                    terms.set_input(value);
                }
                Val::Int(value)
            }
            Fill::Differing(source) => {
                let value = terms.fresh(Trust::Lost, false);
                terms.set_source(value, source);
                Val::Int(value)
            }
        };
        if own.cells.len() < MAX_CELLS {
            own.cells.insert(overlapping.start, Cell { offset, size, mask, value });
        }
        value
    }

    pub fn store(&mut self, object: u32, cell: Cell) {
        let own = &mut self[object];
        if own.cells.len() >= MAX_CELLS || cell.offset.form != 0 {
            let kept: Vec<_> =
                own.cells.extract_if(.., |old| old.offset.form == cell.offset.form && cell.offset.form != 0).collect();
            self.forget_all(object, cell.mask);
            self[object].cells.extend(kept);
            self[object].cells.sort_by_key(|cell| cell.offset);
        }
        let at = self.clear(object, cell.offset, cell.size.into(), true);
        self[object].cells.insert(at, cell);
    }

    /// Gives a range new contents. Without a constant start and length, that may be anywhere in the object.
    pub fn refill(&mut self, object: u32, start: Term, length: Option<i64>, mask: Mask, fill: Fill) {
        let Some(length) = length.filter(|_| start.form == 0 && self[object].holes.len() < MAX_HOLES) else {
            return self.forget_all(object, mask);
        };
        if length > 0 {
            self.clear(object, start, length.min(FAR), fill == Fill::Zero);
            let (start, end) = (start.constant, start.constant.saturating_add(length));
            self[object].holes.retain(|hole| hole.0 < start || hole.1 > end);
            self[object].holes.push((start, end, EVERYTHING, fill));
        }
    }

    pub fn forget_all(&mut self, object: u32, mask: Mask) {
        let own = &mut self.objects[object as usize];
        if !own.is_constant {
            self.blurred
                .extend(own.cells.extract_if(.., |cell| cell.mask & mask != 0).filter_map(|cell| handle_in(&cell)));
            own.holes
                .retain(|hole| hole.2 & !mask != 0 || (hole.3 != Fill::Unknown(Trust::Lost) && mask != EVERYTHING));
            own.holes.push((i64::MIN, i64::MAX, mask, Fill::Unknown(Trust::Lost)));
        }
    }

    /// Forgets all that these values lead to, and gives the number of cells that it looked at.
    pub fn forget_reachable(&mut self, values: impl IntoIterator<Item = Val>, mask: Mask) -> usize {
        let (mut pending, mut seen, mut cost) = (Vec::from_iter(values), rustc_hash::FxHashSet::default(), 0);
        while let Some(value) = pending.pop() {
            if let Some(object) = self.known_object(value).filter(|&object| seen.insert(object)) {
                cost += self[object].cells.len();
                pending.extend(
                    self[object].cells.iter().filter(|cell| cell.mask != 2 && cell.size >= 8).map(|cell| cell.value),
                );
                self.forget_all(object, mask);
            }
        }
        cost
    }

    /// The cells of a range, with offsets from its start, and what the rest of it holds.
    pub fn snapshot(&self, object: u32, start: Term, length: i64) -> (Vec<Cell>, Fill) {
        let own = &self[object];
        let relative = |cell: &Cell| Cell { offset: cell.offset.constant.wrapping_sub(start.constant).into(), ..*cell };
        let mut cells: Vec<_> = own.cells[own.overlapping(start, length)].iter().map(relative).collect();
        let count = cells.len();
        cells.retain(|cell| cell.offset.constant >= 0 && cell.offset.constant + i64::from(cell.size) <= length);
        let is_exact = count == cells.len() && own.cells.iter().all(|cell| cell.offset.form == start.form);
        match own.fill_of(start, length, EVERYTHING) {
            fill @ (Fill::Zero | Fill::Undefined) if is_exact => (cells, fill),
            _ => (cells, Fill::Unknown(Trust::Lost)),
        }
    }

    pub fn restore(&mut self, object: u32, start: Term, length: i64, (cells, fill): &(Vec<Cell>, Fill)) {
        if cells.iter().map(|cell| i64::from(cell.size)).sum::<i64>() < length {
            self.refill(object, start, Some(length), EVERYTHING, *fill);
        }
        cells.iter().for_each(|cell| self.store(object, Cell { offset: start.plus(cell.offset.constant), ..*cell }));
    }

    /// Makes an object as it is at the start of its life, and gives the handles that it held.
    pub fn wipe(&mut self, object: u32) -> Vec<u32> {
        self[object].holes.clear();
        self[object].cells.drain(..).filter_map(|cell| handle_in(&cell)).collect()
    }

    /// Removes the cells in a range, and gives the position for a new one.
    fn clear(&mut self, object: u32, start: Term, length: i64, is_certain: bool) -> usize {
        let own = &mut self.objects[object as usize];
        if start.form == 0 && own.cells.last().is_some_and(|cell| cell.offset.form != 0) {
            self.blurred
                .extend(own.cells.extract_if(.., |cell| cell.offset.form != 0).filter_map(|cell| handle_in(&cell)));
        }
        let range = own.overlapping(start, length);
        for old in own.cells.drain(range.clone()) {
            let (from, to) = (old.offset.constant, old.offset.constant.saturating_add(old.size.into()));
            if from < start.constant || to > start.constant.saturating_add(length) {
                own.holes.push((from, to, EVERYTHING, Fill::Unknown(Trust::Lost)));
            }
            if is_certain { &mut self.replaced } else { &mut self.blurred }.extend(handle_in(&old));
        }
        range.start
    }
}

impl Object {
    fn overlapping(&self, start: Term, length: i64) -> std::ops::Range<usize> {
        let end = Term { constant: start.constant.saturating_add(length), ..start };
        let first = self.cells.partition_point(|cell| cell.offset.plus(cell.size.into()) <= start);
        first..first + self.cells[first..].iter().take_while(|cell| cell.offset < end).count()
    }

    fn fill_of(&self, start: Term, length: i64, mask: Mask) -> Fill {
        let (from, to) =
            if start.form == 0 { (start.constant, start.constant.saturating_add(length)) } else { (-FAR, FAR) };
        match self.holes.iter().rfind(|hole| hole.0 < to && from < hole.1 && hole.2 & mask != 0) {
            Some(hole) if hole.0 <= from && to <= hole.1 => hole.3,
            Some(_) => Fill::Unknown(Trust::Lost),
            None => self.fill,
        }
    }
}

fn handle_in(cell: &Cell) -> Option<u32> {
    if let Val::Handle(handle) = cell.value { Some(handle) } else { None }
}
