//! Joins the modules of many files into one, as a linker would.
//!
//! A build can hold several programs, so a name can have several definitions. A reference then goes to the one in its
//! own file, or else to the one whose path is most like its file's.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::census::counters::InstructionCounts;
use crate::ir::wire::Unit;
use crate::ir::*;

pub struct Linked<'a> {
    pub module: Module<'a>,
    /// Of each body.
    pub counts: Vec<InstructionCounts>,
    pub unit_of_body: Vec<u32>,
    /// The source file of each unit.
    pub files: Vec<String>,
    /// The file that was given for each.
    pub inputs: Vec<&'a Path>,
    /// What no file defines, each with its symbol.
    pub declarations: Vec<(u32, Declaration<'a>)>,
}

/// One file's module, and where it came from.
pub struct Part<'a> {
    pub unit: Unit<'a>,
    /// The file that was given.
    pub input: &'a Path,
    /// The object that the build makes of it.
    pub output: Option<&'a Path>,
}

/// Paths under `folder` are shown relative to it.
pub fn link<'a>(parts: &[Part<'a>], folder: &Path, arena: &'a Bump) -> Linked<'a> {
    let sources: Vec<_> = parts.iter().map(|part| source_of(part, folder)).collect();
    let labels: Vec<_> =
        parts.iter().zip(&sources).map(|(part, source)| part.output.unwrap_or(source).as_os_str().as_bytes()).collect();
    let resolution = Resolution::of(parts, &labels);
    let mut linker = Linker { symbols: vec![None; resolution.count], ..Linker::default() };
    let (mut counts, mut unit_of_body, mut declarations) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut paths = FxHashMap::default();

    for (position, (Part { unit, .. }, symbols)) in (0..).zip(parts.iter().zip(&resolution.symbols)) {
        let shift = linker.shift(symbols);
        let is_owned = |symbol: u32| resolution.owners[symbols[symbol as usize] as usize] == (position, symbol);
        linker.add_tables(unit, &shift);
        for scope in &unit.scopes {
            let shown = || &*arena.alloc_slice_copy(shown_path(scope, folder).as_os_str().as_bytes());
            let file = *paths.entry((scope.directory, scope.file)).or_insert_with(shown);
            linker.scopes.push(Scope { directory: &[], file, ..*scope });
        }
        for (index, symbol) in (0..).zip(&unit.symbols).filter(|(index, _)| is_owned(*index)) {
            linker.symbols[symbols[index as usize] as usize] = Some(shift.symbol(symbol));
        }
        for (body, own) in unit.bodies.iter().zip(&unit.counts).filter(|(body, _)| is_owned(body.symbol)) {
            linker.bodies.push(shift.body(body, arena));
            counts.push(*own);
            unit_of_body.push(position);
        }
        for declaration in &unit.declarations {
            if let Some(&symbol) = resolution.undefined.get(declaration.name) {
                // A declaration without a prototype says less than one with it.
                let kept = declarations.entry(symbol).or_insert(*declaration);
                *kept = if kept.arity == 0 { *declaration } else { *kept };
            }
        }
    }
    let files = sources.iter().map(|source| names::text(source.as_os_str().as_bytes())).collect();
    Linked {
        module: linker.finish(arena),
        counts,
        unit_of_body,
        files,
        inputs: parts.iter().map(|part| part.input).collect(),
        declarations: declarations.into_iter().collect(),
    }
}

fn source_of(part: &Part, folder: &Path) -> PathBuf {
    let is_named =
        !matches!(part.unit.source.file, b"" | b"FIRModule" | b"llvm-link" | b"ld-temp.o" | b"-" | b"<stdin>");
    let given = Scope { directory: &[], file: part.input.as_os_str().as_bytes(), function: &[] };
    shown_path(if is_named { &part.unit.source } else { &given }, folder)
}

fn shown_path(scope: &Scope, folder: &Path) -> PathBuf {
    let path = tidy(&Path::new(OsStr::from_bytes(scope.directory)).join(OsStr::from_bytes(scope.file)));
    path.strip_prefix(folder).map(Path::to_owned).unwrap_or(path)
}

/// Takes out `.` and `..`, so that a header has one name however it is reached.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}

/// Which linked symbol each symbol of each unit becomes.
struct Resolution<'a> {
    symbols: Vec<Vec<u32>>,
    /// The unit, and the symbol in it, that each linked symbol is a copy of.
    owners: Vec<(u32, u32)>,
    undefined: FxHashMap<&'a [u8], u32>,
    count: usize,
}

impl<'a> Resolution<'a> {
    fn of(parts: &[Part<'a>], labels: &[&[u8]]) -> Self {
        let all = || {
            (0..)
                .zip(parts)
                .flat_map(|(unit, part)| (0..).zip(&part.unit.symbols).map(move |(index, it)| ((unit, index), it)))
        };
        let exported: FxHashSet<_> =
            all().filter(|(_, it)| it.linkage == Linkage::Exported).map(|(_, it)| it.name).collect();
        let mut symbols: Vec<_> = parts.iter().map(|part| vec![NONE; part.unit.symbols.len()]).collect();
        let (mut owners, mut definitions) = (Vec::new(), FxHashMap::<_, Vec<u32>>::default());
        for (owner, symbol) in all() {
            // Each unit has its own list of static constructors.
            let is_local =
                symbol.linkage == Linkage::Local || symbol.name.is_empty() || symbol.name.starts_with(b"llvm.global_");
            let is_first_shared = || {
                symbol.linkage == Linkage::Shared
                    && !exported.contains(symbol.name)
                    && !definitions.contains_key(symbol.name)
            };
            if is_local || symbol.linkage == Linkage::Exported || is_first_shared() {
                symbols[owner.0 as usize][owner.1 as usize] = owners.len() as u32;
                if !is_local {
                    definitions.entry(symbol.name).or_default().push(owners.len() as u32);
                }
                owners.push(owner);
            }
        }

        let mut undefined = FxHashMap::default();
        for (owner, symbol) in all() {
            let slot = &mut symbols[owner.0 as usize][owner.1 as usize];
            let likeness = |other: &&u32| {
                let theirs = labels[owners[**other as usize].0 as usize];
                (
                    theirs.iter().zip(labels[owner.0 as usize]).take_while(|(left, right)| left == right).count(),
                    !**other,
                )
            };
            if *slot == NONE {
                let defined =
                    definitions.get(symbol.name).and_then(|candidates| candidates.iter().max_by_key(likeness));
                *slot =
                    defined.copied().unwrap_or_else(|| *undefined.entry(symbol.name).or_insert(owners.len() as u32));
                owners.extend((*slot as usize == owners.len()).then_some(owner));
            }
        }
        Self { symbols, count: owners.len(), owners, undefined }
    }
}

#[derive(Default)]
struct Linker<'a> {
    symbols: Vec<Option<Symbol<'a>>>,
    bodies: Vec<Body<'a>>,
    types: Vec<Type<'a>>,
    fields: Vec<Field>,
    pieces: Vec<Piece>,
    scopes: Vec<Scope<'a>>,
    locations: Vec<Location>,
    symbols_in_initializers: Vec<u32>,
}

/// Turns one unit's positions into those of the linked module.
struct Shift<'a> {
    symbols: &'a [u32],
    types: u32,
    fields: u32,
    pieces: u32,
    scopes: u32,
    locations: u32,
}

impl<'a> Linker<'a> {
    fn shift<'b>(&self, symbols: &'b [u32]) -> Shift<'b> {
        let [types, fields, pieces, scopes, locations] =
            [self.types.len(), self.fields.len(), self.pieces.len(), self.scopes.len(), self.locations.len()]
                .map(|it| it as u32);
        Shift { symbols, types, fields, pieces, scopes, locations }
    }

    fn add_tables(&mut self, unit: &Unit<'a>, shift: &Shift) {
        self.types.extend(unit.types.iter().map(|&Type { name, layout }| {
            let (element, first_field) =
                (layout.element.saturating_add(shift.types), layout.first_field + shift.fields);
            Type { name, layout: Layout { element, first_field, ..layout } }
        }));
        self.fields.extend(
            unit.fields.iter().map(|it| Field { field_type: it.field_type.saturating_add(shift.types), ..*it }),
        );
        self.pieces.extend(unit.pieces.iter().map(|it| Piece { value: shift.operand(it.value), ..*it }));
        self.locations.extend(unit.locations.iter().map(|it| Location {
            scope: it.scope + shift.scopes,
            inlined_at: it.inlined_at.saturating_add(shift.locations),
            ..*it
        }));
        self.symbols_in_initializers.extend(unit.symbols_in_initializers.iter().map(|&it| shift.symbols[it as usize]));
    }

    fn finish(self, arena: &'a Bump) -> Module<'a> {
        Module {
            symbols: arena
                .alloc_slice_fill_iter(self.symbols.into_iter().map(|it| it.expect("each symbol has an owner"))),
            bodies: arena.alloc_slice_copy(&self.bodies),
            types: arena.alloc_slice_copy(&self.types),
            fields: arena.alloc_slice_copy(&self.fields),
            pieces: arena.alloc_slice_copy(&self.pieces),
            scopes: arena.alloc_slice_copy(&self.scopes),
            locations: arena.alloc_slice_copy(&self.locations),
            symbols_in_initializers: arena.alloc_slice_copy(&self.symbols_in_initializers),
        }
    }
}

// `NONE` is the greatest index, so a saturating sum keeps it.
impl Shift<'_> {
    fn operand(&self, operand: Operand) -> Operand {
        match operand.kind {
            OperandKind::Symbol => Operand { index: self.symbols[operand.index as usize], ..operand },
            OperandKind::Aggregate => Operand { index: operand.index + self.pieces, ..operand },
            _ => operand,
        }
    }

    fn symbol<'a>(&self, symbol: &Symbol<'a>) -> Symbol<'a> {
        let facts = SymbolFacts {
            aliasee: self.symbols.get(symbol.aliasee as usize).copied().unwrap_or(NONE),
            object_type: symbol.object_type.saturating_add(self.types),
            variable: symbol.variable.saturating_add(self.types),
            initial: self.operand(symbol.initial),
            ..symbol.facts
        };
        Symbol { name: symbol.name, facts }
    }

    fn body<'a>(&self, body: &Body<'a>, arena: &'a Bump) -> Body<'a> {
        let instructions = body.instructions.iter().map(|it| Instruction {
            location: it.location.saturating_add(self.locations),
            object_type: it.object_type.saturating_add(self.types),
            base_type: it.base_type.saturating_add(self.types),
            ..*it
        });
        Body {
            symbol: self.symbols[body.symbol as usize],
            instructions: arena.alloc_slice_fill_iter(instructions),
            operands: arena.alloc_slice_fill_iter(body.operands.iter().map(|&operand| self.operand(operand))),
            ..*body
        }
    }
}
