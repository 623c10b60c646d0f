//! The routines of flang's runtime that work on whole arrays, which they get through descriptors.
//!
//! Each gives nothing where too little is known, and the call then acts through its model.

use smallvec::SmallVec;

use super::Machine;
use crate::catalog::builtins::{ArrayRoutine, Reduction};
use crate::check::memory::{EVERYTHING, Fill, Val, mask_of};
use crate::check::terms::{Term, Trust};
use crate::ir::Category;

/// The layout of `CFI_cdesc_t`. The address of the data comes first, and each dimension is a lower bound, an extent
/// and a stride in bytes.
const ELEMENT_BYTES: i64 = 8;
const RANK: i64 = 20;
const TYPE: i64 = 21;
const ATTRIBUTE: i64 = 22;
const DIMENSIONS: i64 = 24;
const DIMENSION_BYTES: i64 = 24;
const MAX_RANK: i64 = 15;
const ALLOCATABLE: i64 = 2;
const REAL_TYPES: std::ops::RangeInclusive<i64> = 25..=38;
const DERIVED_TYPE: i64 = 42;

/// The state of an array constructor has its result's descriptor first, and here the number of elements so far.
const POSITION: i64 = 8;

/// Of a larger array, the elements are not followed one by one.
const MAX_ELEMENTS: i64 = 64;

struct Array {
    /// The descriptor's object, and its offset there.
    descriptor: (u32, Term),
    base: Val,
    element: i64,
    type_code: i64,
    /// Each extent and stride.
    dimensions: SmallVec<[(Term, Term); 3]>,
}

impl Array {
    /// A derived type that is large enough for a descriptor may own memory, which is copied and freed with it.
    fn is_plain(&self) -> bool {
        self.type_code != DERIVED_TYPE || self.element < DIMENSIONS
    }

    fn is_real(&self) -> bool {
        REAL_TYPES.contains(&self.type_code)
    }
}

impl Machine<'_> {
    pub(super) fn call_on_arrays(&mut self, routine: ArrayRoutine, arguments: &[Val]) -> Option<Val> {
        let (first, second) = (*arguments.first()?, arguments.get(1).copied().unwrap_or(Val::Unset));
        let descriptor = match routine {
            ArrayRoutine::Print | ArrayRoutine::StartConstructor => second,
            ArrayRoutine::PushScalar | ArrayRoutine::PushArray => self.load(first, 8, Category::Pointer),
            _ => first,
        };
        let mut array = self.array_at(descriptor)?;
        match routine {
            ArrayRoutine::StartConstructor => {
                // One without a length grows as it goes.
                let (vector, start) = self.resolve(first).filter(|_| matches!(array.base, Val::Pointer(..)))?;
                self.store(first, second, 8, Category::Pointer);
                self.store(Val::Pointer(vector, start.plus(POSITION)), Val::Int(0.into()), 8, Category::Integer);
            }
            ArrayRoutine::PushScalar => {
                let source = Array { base: second, dimensions: SmallVec::new(), ..array };
                self.push_elements(first, &array, &source)?
            }
            ArrayRoutine::PushArray => {
                let source = self.array_at(second)?;
                self.push_elements(first, &array, &source)?
            }
            ArrayRoutine::Assign => {
                let source = self.array_at(second)?;
                (array.is_plain() && array.element == source.element).then_some(())?;
                self.fit_to(&mut array, &source)?;
                self.assign(&array, &source);
            }
            ArrayRoutine::SetBounds => {
                let dimension = self.number(second).filter(|it| (0..MAX_RANK).contains(it))?;
                let (lower, upper) = (self.term_of(*arguments.get(2)?), self.term_of(*arguments.get(3)?));
                let extent = self.terms.subtract(upper, lower).plus(1);
                self.set_dimension(&array, dimension, 0, lower);
                self.set_dimension(
                    &array,
                    dimension,
                    1,
                    if self.terms.bounds(extent).1 < 0 { 0.into() } else { extent },
                );
            }
            ArrayRoutine::Allocate => self.allocate_array(&mut array),
            ArrayRoutine::AllocateFromSource => {
                let source = self.array_at(second)?;
                (array.is_plain() && array.element == source.element).then_some(())?;
                self.allocate_array(&mut array);
                self.assign(&array, &source);
            }
            ArrayRoutine::Deallocate => {
                // A final procedure may complete what is pending.
                let (object, _) = self.resolve(array.base).filter(|_| array.type_code != DERIVED_TYPE)?;
                self.set_alive(object, false);
                self.set_base(&mut array, Val::Int(0.into()));
            }
            ArrayRoutine::Print => {
                self.touch_array(&array, false);
                return None;
            }
            ArrayRoutine::Reduce(reduction) => {
                // With a mask, it need not read every element.
                (self.number(*arguments.last()?) == Some(0)).then_some(())?;
                self.touch_array(&array, false);
                return self.reduce(&array, reduction).map(Val::Int);
            }
        }
        Some(Val::Int(0.into()))
    }

    /// Whether an array's elements are not side by side.
    pub(super) fn has_gaps(&mut self, descriptor: Val) -> Option<bool> {
        let array = self.array_at(descriptor)?;
        let mut dense_stride = array.element;
        for &(extent, stride) in &array.dimensions {
            if self.terms.value(stride)? != dense_stride && self.terms.value(extent) != Some(1) {
                return Some(true);
            }
            dense_stride = dense_stride.checked_mul(self.terms.value(extent)?)?;
        }
        Some(false)
    }

    fn array_at(&mut self, descriptor: Val) -> Option<Array> {
        let descriptor @ (object, start) = self.resolve(descriptor)?;
        let mut number = |offset: i64, size: u32| {
            let field = self.field(descriptor, offset, size);
            self.terms.value(field)
        };
        let element = number(ELEMENT_BYTES, 8).filter(|bytes| (1..1 << 31).contains(bytes))?;
        let (rank, type_code) = (number(RANK, 1)?.min(MAX_RANK), number(TYPE, 1)?);
        let starts = (0..rank).map(|dimension| DIMENSIONS + DIMENSION_BYTES * dimension);
        let dimensions =
            starts.map(|at| (self.field(descriptor, at + 8, 8), self.field(descriptor, at + 16, 8))).collect();
        Some(Array { descriptor, base: self.peek(object, start, 8, Category::Pointer), element, type_code, dimensions })
    }

    fn field(&mut self, (object, start): (u32, Term), offset: i64, size: u32) -> Term {
        let value = self.peek(object, start.plus(offset), size, Category::Integer);
        self.term_of(value)
    }

    fn set_dimension(&mut self, array: &Array, dimension: i64, word: i64, value: Term) {
        let (object, start) = array.descriptor;
        let address = Val::Pointer(object, start.plus(DIMENSIONS + DIMENSION_BYTES * dimension + 8 * word));
        self.store(address, Val::Int(value), 8, Category::Integer);
    }

    fn set_base(&mut self, array: &mut Array, base: Val) {
        array.base = base;
        self.store(Val::Pointer(array.descriptor.0, array.descriptor.1), base, 8, Category::Pointer);
    }

    fn allocate_array(&mut self, array: &mut Array) {
        let mut bytes = Term::from(array.element);
        for dimension in 0..array.dimensions.len() {
            array.dimensions[dimension].1 = bytes;
            self.set_dimension(array, dimension as i64, 2, bytes);
            bytes = self.terms.multiply(bytes, array.dimensions[dimension].0);
        }
        // A derived type can have default values.
        let fill = if array.type_code == DERIVED_TYPE { Fill::Unknown(Trust::Lost) } else { Fill::Undefined };
        let object = self.allocate(Some(bytes), fill);
        self.set_base(array, Val::Pointer(object, 0.into()));
    }

    /// An allocatable takes the shape of the array that it is assigned.
    fn fit_to(&mut self, array: &mut Array, source: &Array) -> Option<()> {
        let attribute = self.field(array.descriptor, ATTRIBUTE, 1);
        let is_allocated = self.number(array.base) != Some(0);
        if self.terms.value(attribute)? != ALLOCATABLE || (is_allocated && source.dimensions.is_empty()) {
            return Some(());
        }
        let extents = array.dimensions.iter().zip(&source.dimensions);
        let differences: Vec<_> = extents.map(|(own, other)| self.terms.subtract(own.0, other.0)).collect();
        if is_allocated && differences.iter().all(|&it| self.terms.value(it) == Some(0)) {
            return Some(());
        }
        // The source may be a part of the old array, so that is left as it is.
        let differs = !is_allocated || differences.iter().any(|&it| self.terms.truth(it) == Some(true));
        (differs && array.dimensions.len() == source.dimensions.len()).then_some(())?;
        array.dimensions.clone_from(&source.dimensions);
        for (dimension, &(extent, _)) in (0..).zip(&source.dimensions) {
            let lower = self.field(source.descriptor, DIMENSIONS + DIMENSION_BYTES * dimension, 8);
            self.set_dimension(array, dimension, 0, lower);
            self.set_dimension(array, dimension, 1, extent);
        }
        self.allocate_array(array);
        Some(())
    }

    fn assign(&mut self, array: &Array, source: &Array) {
        self.touch_array(source, false);
        self.touch_array(array, true);
        let (Some((object, start)), Some((from, first))) = (self.resolve(array.base), self.resolve(source.base)) else {
            return;
        };
        match self.offsets_of(array).zip(self.offsets_of(source)).filter(|_| !array.is_real()) {
            Some((targets, sources)) => {
                let memory = &mut self.process.memory;
                let values: Vec<_> =
                    sources.iter().map(|&at| memory.snapshot(from, first.plus(at), source.element)).collect();
                for (&at, value) in targets.iter().zip(values.iter().cycle()) {
                    memory.restore(object, start.plus(at), array.element, value);
                }
                self.steps += targets.len() as u64;
            }
            None => {
                let cells = if array.is_real() { Vec::new() } else { self.process.memory[from].cells.clone() };
                cells.into_iter().for_each(|cell| self.lose(cell.value));
                let size = source.element as u32;
                let value = source.dimensions.is_empty().then(|| self.peek(from, first, size, Category::Other));
                let is_zero = value.is_some_and(|it| it == Val::Float(0) || self.number(it) == Some(0));
                let fill = if is_zero { Fill::Zero } else { Fill::Unknown(Trust::Lost) };
                let mask = if array.is_real() { mask_of(Category::Float, size) } else { EVERYTHING };
                let (bytes, dense) = self.dense_part(array);
                let length = self.terms.value(bytes).filter(|_| dense == array.dimensions.len());
                self.process.memory.refill(object, start, length, mask, fill);
            }
        }
        self.settle_handles();
    }

    fn push_elements(&mut self, vector: Val, array: &Array, source: &Array) -> Option<()> {
        (array.is_plain() && array.element == source.element && source.dimensions.len() <= 1).then_some(())?;
        let (vector, (object, start)) = (self.resolve(vector)?, self.resolve(array.base)?);
        let (position, count) =
            (self.field(vector, POSITION, 8), source.dimensions.first().map_or(1.into(), |it| it.0));
        let (next, room) = (self.terms.combine(position, 1, count), array.dimensions.first()?.0);
        self.terms.value(next).zip(self.terms.value(room)).filter(|(next, room)| next <= room)?;
        let base = Val::Pointer(object, self.terms.combine(start, array.element, position));
        self.assign(&Array { base, dimensions: [(count, array.element.into())][..].into(), ..*array }, source);
        self.store(Val::Pointer(vector.0, vector.1.plus(POSITION)), Val::Int(next), 8, Category::Integer);
        Some(())
    }

    fn reduce(&mut self, array: &Array, reduction: Reduction) -> Option<Term> {
        let place = self.resolve(array.base).filter(|_| !array.is_real() && array.element <= 8)?;
        if reduction == Reduction::Sum && array.dimensions.iter().any(|it| self.terms.value(it.0) == Some(0)) {
            return Some(0.into());
        }
        let values: Vec<_> =
            self.offsets_of(array)?.into_iter().map(|at| self.field(place, at, array.element as u32)).collect();
        values[1..].iter().try_fold(values[0], |left, &right| match reduction {
            Reduction::Sum => Some(self.terms.combine(left, 1, right)),
            Reduction::Product => Some(self.terms.multiply(left, right)),
            Reduction::Maximum => Some(self.terms.value(left)?.max(self.terms.value(right)?).into()),
            Reduction::Minimum => Some(self.terms.value(left)?.min(self.terms.value(right)?).into()),
        })
    }

    /// Of a long section, only the first run of elements counts.
    fn touch_array(&mut self, array: &Array, is_write: bool) {
        let place = self.resolve(array.base);
        let Some((object, start)) = place.filter(|(object, _)| self.process.memory[*object].is_watched) else { return };
        if array.dimensions.iter().any(|(extent, _)| self.terms.bounds(*extent).1 <= 0) {
            return;
        }
        let (bytes, dense) = self.dense_part(array);
        for offset in self.offsets_in(&array.dimensions[dense..]).unwrap_or(vec![0]) {
            self.touch(object, start.plus(offset), Some(bytes), is_write);
        }
    }

    /// The bytes of the first dimensions that have no gap, and their number.
    fn dense_part(&mut self, array: &Array) -> (Term, usize) {
        let mut bytes = Term::from(array.element);
        for (dimension, &(extent, stride)) in array.dimensions.iter().enumerate() {
            let gap = self.terms.subtract(stride, bytes);
            if self.terms.value(gap) != Some(0) {
                return (bytes, dimension);
            }
            bytes = self.terms.multiply(bytes, extent);
        }
        (bytes, array.dimensions.len())
    }

    fn offsets_of(&self, array: &Array) -> Option<Vec<i64>> {
        self.offsets_in(&array.dimensions)
    }

    /// In the order of the elements, if there are a few.
    fn offsets_in(&self, dimensions: &[(Term, Term)]) -> Option<Vec<i64>> {
        dimensions.iter().try_fold(vec![0i64], |inner, &(extent, stride)| {
            let (extent, stride) = (self.terms.value(extent)?, self.terms.value(stride)?);
            (1..=MAX_ELEMENTS / inner.len() as i64).contains(&extent).then_some(())?;
            let shifted = |index: i64| inner.iter().map(move |offset| offset.wrapping_add(index.wrapping_mul(stride)));
            Some((0..extent).flat_map(shifted).collect())
        })
    }
}
