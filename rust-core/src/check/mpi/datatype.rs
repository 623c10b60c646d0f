//! A datatype as the flat sequence of its elements.

use std::rc::Rc;

use super::call::Call;
use super::state::Data;
use crate::catalog::Role;
use crate::catalog::constants::{Constant, Kind};
use crate::catalog::procedure::Procedure;
use crate::check::machine::Machine;
use crate::check::memory::Val;

/// A type with more runs than this is unknown.
const MAX_RUNS: usize = 512;

#[derive(Clone, Default)]
pub struct Datatype {
    pub runs: Vec<Run>,
    pub lower: i64,
    pub extent: i64,
    /// Whether its bounds were set outright.
    is_resized: bool,
    pub predefined: Option<&'static Constant>,
}

/// Equal elements, one after another.
#[derive(Clone, Copy, PartialEq)]
pub struct Run {
    pub offset: i64,
    pub class: Class,
    pub size: i64,
    pub count: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Class {
    Signed,
    Unsigned,
    Float,
    Complex,
    Bool,
    Char,
    Byte,
}

impl Datatype {
    pub fn bytes() -> Self {
        Self { runs: vec![Run { offset: 0, class: Class::Byte, size: 1, count: 1 }], extent: 1, ..Self::default() }
    }

    fn of_constant(constant: &'static Constant) -> Option<Self> {
        let mut words = constant.details.split(' ').skip(1);
        let extent = words.next()?.parse().ok().filter(|&extent| extent > 0)?;
        let run = |word: &str| {
            let mut parts = word.split(':');
            Some(Run {
                offset: parts.next()?.parse().ok()?,
                class: parts.next()?.parse().ok()?,
                size: parts.next()?.parse().ok()?,
                count: 1,
            })
        };
        Some(Self {
            runs: words.map(run).collect::<Option<_>>()?,
            extent,
            predefined: Some(constant),
            ..Self::default()
        })
    }

    pub fn size(&self) -> i64 {
        self.runs.iter().map(|run| run.size * run.count).sum()
    }

    /// Where its last byte ends.
    pub fn end(&self) -> i64 {
        self.runs.iter().map(Run::end).max().unwrap_or(0)
    }

    pub fn is_dense(&self) -> bool {
        self.size() == self.extent
            && self.runs.iter().map(|run| run.offset).min() == Some(0)
            && self.end() == self.extent
    }

    pub fn name(&self) -> &'static str {
        self.predefined.map_or("the datatype", |constant| constant.name)
    }

    /// The runs of `count` of these in a row, if they are few.
    pub fn repeated(&self, count: i64) -> Option<Vec<Run>> {
        Some(Self::of_blocks([(0, count, self)])?.runs)
    }

    /// Each block is a displacement in bytes, a count and a type.
    fn of_blocks<'a>(blocks: impl IntoIterator<Item = (i64, i64, &'a Self)>) -> Option<Self> {
        const LIMIT: i64 = 1 << 28;
        let (mut whole, mut bounds) = (Self::default(), None::<(i64, i64)>);
        for (start, count, part) in blocks.into_iter().filter(|block| block.1 != 0) {
            if start.abs() > LIMIT || !(0..LIMIT).contains(&count) || !(0..LIMIT).contains(&part.extent) {
                return None;
            }
            match part.runs[..] {
                [only] if part.is_dense() => whole.push(Run { offset: start, count: only.count * count, ..only }),
                _ if count as usize * part.runs.len() > MAX_RUNS => return None,
                _ => (0..count).for_each(|at| {
                    part.runs
                        .iter()
                        .for_each(|run| whole.push(Run { offset: start + at * part.extent + run.offset, ..*run }))
                }),
            }
            let (low, high) = (start + part.lower, start + part.lower + count * part.extent);
            bounds = Some(bounds.map_or((low, high), |known| (known.0.min(low), known.1.max(high))));
            whole.is_resized |= part.is_resized;
            if whole.runs.len() > MAX_RUNS {
                return None;
            }
        }
        let (low, high) = bounds.unwrap_or_default();
        (whole.lower, whole.extent) = (low, high - low);
        Some(whole)
    }

    fn push(&mut self, run: Run) {
        match self.runs.last_mut() {
            Some(last) if (last.class, last.size, last.end()) == (run.class, run.size, run.offset) => {
                last.count += run.count
            }
            _ => self.runs.push(run),
        }
    }
}

impl Run {
    pub fn end(&self) -> i64 {
        self.offset + self.size * self.count
    }
}

impl Machine<'_> {
    pub fn datatype_of(&self, value: Val, is_fortran: bool) -> Option<Rc<Datatype>> {
        match value {
            Val::Handle(handle)
                if let Data::Datatype { layout, .. } = &self.process.mpi.handles[handle as usize].data =>
            {
                layout.clone()
            }
            _ => {
                let constant =
                    self.constant_in(is_fortran, value, Kind::Datatype).filter(|it| it.kind == Kind::Datatype)?;
                let mut known = self.program.predefined_types.borrow_mut();
                known.entry(constant.name).or_insert_with(|| Datatype::of_constant(constant).map(Rc::new)).clone()
            }
        }
    }

    /// The type that a constructor makes.
    pub(super) fn construct(&mut self, call: &Call) -> Option<Datatype> {
        let number = |machine: &Self, endings: &[&str]| machine.number(call.values[call.named(endings)?]);
        let old = self.datatype_of(call.value(Role::Datatype)?, call.is_fortran);
        let count = number(self, &["count"]);
        let lengths = |machine: &mut Self| match call.named(&["blocklengths"]) {
            Some(position) => machine.numbers(call, position, count?),
            None => Some(vec![
                number(machine, &["blocklength"])?;
                count.filter(|count| (0..MAX_RUNS as i64).contains(count))? as usize
            ]),
        };
        match call.procedure {
            Procedure::TypeDup => Some(Datatype { predefined: None, ..(*old?).clone() }),
            Procedure::TypeCreateResized => {
                let (lower, extent) =
                    (number(self, &["lb"])?, number(self, &["extent"]).filter(|it| (1..1 << 40).contains(it))?);
                Some(Datatype { runs: old?.runs.clone(), lower, extent, is_resized: true, predefined: None })
            }
            Procedure::TypeContiguous => Datatype::of_blocks([(0, count?, &*old?)]),
            Procedure::TypeVector | Procedure::TypeHvector | Procedure::TypeIndexed | Procedure::TypeHindexed => {
                let old = old?;
                let unit = if matches!(call.procedure, Procedure::TypeVector | Procedure::TypeIndexed) {
                    old.extent
                } else {
                    1
                };
                let lengths = lengths(self)?;
                let starts = match number(self, &["stride"]) {
                    Some(stride) => (0..count?).map(|at| at.saturating_mul(stride)).collect(),
                    None => self.numbers(call, call.named(&["displacements"])?, count?)?,
                };
                Datatype::of_blocks(
                    starts
                        .into_iter()
                        .zip(lengths)
                        .map(|(start, length)| (start.saturating_mul(unit).max(-i64::MAX), length, &*old)),
                )
            }
            Procedure::TypeStruct => {
                let (lengths, starts) = (lengths(self)?, self.numbers(call, call.named(&["displacements"])?, count?)?);
                let part = |index| {
                    let value = self.element(call, call.named(&["types"])?, index);
                    self.datatype_of(value, call.is_fortran)
                };
                let parts: Vec<_> = (0..count?).map(part).collect::<Option<_>>()?;
                let mut whole = Datatype::of_blocks(
                    starts.into_iter().zip(lengths).zip(&parts).map(|((start, length), part)| (start, length, &**part)),
                )?;
                let alignment = whole
                    .runs
                    .iter()
                    .map(|run| if run.class == Class::Complex { run.size / 2 } else { run.size })
                    .max()
                    .unwrap_or(1);
                if !whole.is_resized {
                    whole.extent += (alignment - whole.extent % alignment) % alignment;
                }
                Some(whole)
            }
            _ => None,
        }
    }
}
