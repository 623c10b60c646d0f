//! Carries an imported module from the child process that read it to the command. Both are the same program, so the
//! records go as their bytes.

use bytemuck::{Pod, Zeroable};

use super::*;
use crate::census::counters::InstructionCounts;

/// All that the command keeps of one file. It borrows the bytes that were sent.
pub struct Unit<'a> {
    pub source: Scope<'a>,
    pub symbols: Vec<Symbol<'a>>,
    pub bodies: Vec<Body<'a>>,
    pub types: Vec<Type<'a>>,
    pub fields: &'a [Field],
    pub pieces: &'a [Piece],
    pub scopes: Vec<Scope<'a>>,
    pub locations: &'a [Location],
    pub symbols_in_initializers: &'a [u32],
    pub declarations: Vec<Declaration<'a>>,
    /// Of each body.
    pub counts: Vec<InstructionCounts>,
}

macro_rules! plain_data {
    ($($record:ty = $size:literal),*) => {$(
        const _: () = assert!(size_of::<$record>() == $size, "a record must be as large as its fields together");
        // SAFETY: its fields are integers, cxx's open enums or flags, and all zeros is a value of each.
        unsafe impl Zeroable for $record {}
        // SAFETY: it is `repr(C)` without padding. Flags are only ever read from the bytes of the same record.
        unsafe impl Pod for $record {}
    )*};
}

plain_data!(
    SymbolFacts = 48,
    Layout = 24,
    Field = 8,
    Piece = 24,
    Location = 16,
    Block = 8,
    Instruction = 28,
    Operand = 16
);

pub fn write(source: &Scope, module: &Module, declarations: &[Declaration], counts: &[InstructionCounts]) -> Vec<u64> {
    let mut out = Writer(Vec::new());
    out.scope(source);
    out.list(module.symbols, |out, it| _ = out.slice(it.name).slice(&[it.facts]));
    out.list(module.bodies, |out, it| {
        out.slice(&[it.symbol]).slice(it.blocks).slice(it.successors).slice(it.instructions).slice(it.operands);
    });
    out.list(module.types, |out, it| _ = out.slice(it.name).slice(&[it.layout]));
    out.slice(module.fields).slice(module.pieces);
    out.list(module.scopes, Writer::scope);
    out.slice(module.locations).slice(module.symbols_in_initializers);
    out.list(declarations, |out, it| {
        let Attributes { unread, unwritten, unkept, .. } = it.attributes;
        let mut copy = *it;
        out.slice(it.name).slice(&[it.arity.into(), it.pointers, unread, unwritten, unkept]);
        out.slice(&flags_of(&mut copy).map(|flag| u8::from(*flag)));
    });
    out.list(counts, |out, it| _ = out.slice(&it.counters).slice(&it.opcodes).slice(&[u8::from(it.is_duplicate)]));
    out.0
}

/// Gives nothing if the words stop short.
pub fn read(words: &[u64]) -> Option<Unit<'_>> {
    let input = &mut Reader(words);
    Some(Unit {
        source: input.scope()?,
        symbols: input.list(|it| Some(Symbol { name: it.slice()?, facts: it.one()? }))?,
        bodies: input.list(|it| {
            let (symbol, blocks, successors) = (it.one()?, it.slice()?, it.slice()?);
            Some(Body { symbol, blocks, successors, instructions: it.slice()?, operands: it.slice()? })
        })?,
        types: input.list(|it| Some(Type { name: it.slice()?, layout: it.one()? }))?,
        fields: input.slice()?,
        pieces: input.slice()?,
        scopes: input.list(Reader::scope)?,
        locations: input.slice()?,
        symbols_in_initializers: input.slice()?,
        declarations: input.list(|it| {
            let (name, [arity, pointers, unread, unwritten, unkept]) = (it.slice()?, it.one::<[u64; 5]>()?);
            let attributes = Attributes { unread, unwritten, unkept, ..Default::default() };
            let mut declaration = Declaration { name, arity: arity as u32, pointers, attributes, ..Default::default() };
            flags_of(&mut declaration).into_iter().zip(it.slice::<u8>()?).for_each(|(flag, byte)| *flag = *byte != 0);
            Some(declaration)
        })?,
        counts: input.list(|it| {
            let (counters, opcodes) = (it.slice()?.try_into().ok()?, it.slice()?.try_into().ok()?);
            Some(InstructionCounts { counters, opcodes, is_duplicate: it.one::<u8>()? != 0 })
        })?,
    })
}

fn flags_of<'a>(declaration: &'a mut Declaration) -> [&'a mut bool; 10] {
    let Declaration { is_variadic, returns_value, returns_pointer, is_intrinsic, attributes: promises, .. } =
        declaration;
    [
        is_variadic,
        returns_value,
        returns_pointer,
        is_intrinsic,
        &mut promises.never_reads_arguments,
        &mut promises.never_writes_arguments,
        &mut promises.never_reads_state,
        &mut promises.never_writes_state,
        &mut promises.never_frees,
        &mut promises.never_returns,
    ]
}

struct Writer(Vec<u64>);

impl Writer {
    fn slice<T: Pod>(&mut self, items: &[T]) -> &mut Self {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        self.0.push(bytes.len() as u64);
        let start = self.0.len();
        self.0.resize(start + bytes.len().div_ceil(8), 0);
        bytemuck::cast_slice_mut(&mut self.0[start..])[..bytes.len()].copy_from_slice(bytes);
        self
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.slice(&[items.len()]);
        items.iter().for_each(|item| write(self, item));
    }

    fn scope(&mut self, scope: &Scope) {
        self.slice(scope.directory).slice(scope.file).slice(scope.function);
    }
}

struct Reader<'a>(&'a [u64]);

impl<'a> Reader<'a> {
    fn slice<T: Pod>(&mut self) -> Option<&'a [T]> {
        let (&length, rest) = self.0.split_first()?;
        let words;
        (words, self.0) = rest.split_at_checked((length as usize).div_ceil(8))?;
        bytemuck::try_cast_slice(&bytemuck::cast_slice::<_, u8>(words)[..length as usize]).ok()
    }

    fn one<T: Pod>(&mut self) -> Option<T> {
        self.slice().and_then(<[T]>::first).copied()
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.one::<usize>()?).map(|_| read(self)).collect()
    }

    fn scope(&mut self) -> Option<Scope<'a>> {
        Some(Scope { directory: self.slice()?, file: self.slice()?, function: self.slice()? })
    }
}
