//! A module together with what each of its symbols means. Names are resolved here, once.

use serde::Serialize;

use super::externals::Answer;
use crate::catalog::builtins::Builtin;
use crate::catalog::constants::{Constant, Kind, Library};
use crate::catalog::spelling::Binding;
use crate::catalog::{Action, Catalog, Model, MpiSymbol, Passing, Positions, cxx_bindings};
use crate::ir::{Body, Declaration, Linkage, Module, NONE, Opcode, OperandKind, Origins, SymbolKind, Use, names};

pub struct Code<'a> {
    pub module: &'a Module<'a>,
    pub meanings: Vec<Meaning<'a>>,
    /// The MPI library that the C and C++ code was compiled for, and that of the Fortran code.
    libraries: [Option<Library>; 2],
}

#[derive(Clone, Copy)]
pub struct Meaning<'a> {
    pub identity: MpiSymbol,
    /// The position of the body, if it is the user's code and was imported.
    pub body: Option<u32>,
    pub model: Option<&'a Model>,
    pub builtin: Option<Builtin>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Place {
    /// This and the next two are none without debug information.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub function: String,
}

impl Place {
    pub fn of_file(file: String) -> Self {
        Self { file: Some(file), line: None, column: None, function: String::new() }
    }
}

/// A function that has neither a body nor a model.
pub struct UndefinedCallee {
    pub name: String,
    pub first_call: Place,
}

impl<'a> Code<'a> {
    pub fn of(module: &'a Module<'a>, catalog: &'a Catalog) -> Self {
        let meaning = |(index, body): (u32, u32)| {
            let (symbol, identity) = (module.symbol(index), catalog.identify(module.symbols, index));
            let is_external = symbol.linkage == Linkage::External && symbol.kind != SymbolKind::Variable;
            let declaration = Declaration {
                name: symbol.name,
                arity: symbol.arity,
                pointers: symbol.pointers,
                is_variadic: symbol.arity == 0,
                ..Default::default()
            };
            let model =
                (is_external || identity.is_library_code()).then(|| Answer::from_model(&declaration, catalog)?.model);
            Meaning {
                identity,
                body: Some(body).filter(|&body| body != NONE && !identity.is_library_code()),
                model: model.flatten(),
                builtin: is_external.then(|| Builtin::of(symbol.name)).flatten(),
            }
        };
        let mut code =
            Self { module, meanings: (0..).zip(module.body_by_symbol()).map(meaning).collect(), libraries: [None; 2] };
        code.libraries = code.find_libraries();
        code
    }

    pub fn meaning(&self, symbol: u32) -> &Meaning<'a> {
        &self.meanings[symbol as usize]
    }

    pub fn body(&self, position: u32) -> &'a Body<'a> {
        &self.module.bodies[position as usize]
    }

    /// The bodies that are the user's code, with their positions.
    pub fn bodies(&self) -> impl Iterator<Item = (u32, &'a Body<'a>)> {
        (0..).zip(self.module.bodies).filter(|(_, body)| self.meaning(body.symbol).body.is_some())
    }

    /// The part in a threading runtime of the function that an instruction calls.
    pub fn action_of(&self, body: &Body, instruction: u32) -> Option<Action> {
        self.meaning(body.callee(instruction)?).model?.action.as_ref().copied()
    }

    pub fn symbol_of(&self, body: u32) -> &'a [u8] {
        self.module.symbol(self.body(body).symbol).name
    }

    /// The bodies at which programs start.
    pub fn mains(&self) -> Vec<u32> {
        let named = |name: &[u8]| self.bodies().map(|(at, _)| at).filter(|&at| self.symbol_of(at) == name).collect();
        Some(named(b"main")).filter(|mains: &Vec<_>| !mains.is_empty()).unwrap_or_else(|| named(b"_QQmain"))
    }

    pub fn is_undefined(&self, symbol: u32) -> bool {
        let (meaning, facts) = (self.meaning(symbol), self.module.symbol(symbol));
        matches!(meaning, Meaning { body: None, model: None, builtin: None, .. })
            && facts.kind != SymbolKind::Variable
            && !facts.name.starts_with(b"llvm.")
    }

    /// In the order of their first calls.
    pub fn undefined_callees(&self) -> Vec<UndefinedCallee> {
        let is_missing =
            |symbol: u32| self.is_undefined(symbol) && matches!(self.meaning(symbol).identity, MpiSymbol::Unrelated);
        let mut is_wanted: Vec<_> = (0..self.meanings.len() as u32).map(is_missing).collect();
        let mut found = Vec::new();
        for (position, body) in self.bodies() {
            for (call, callee) in body.find(Opcode::Call).filter_map(|call| Some((call, body.callee(call)?))) {
                if std::mem::take(&mut is_wanted[callee as usize]) {
                    let name = names::source_name(self.module.symbol(callee).name);
                    found.push(UndefinedCallee { name, first_call: self.place(position, call) });
                }
            }
        }
        found
    }

    pub fn library(&self, is_fortran: bool) -> Option<Library> {
        self.libraries[usize::from(is_fortran)]
    }

    pub fn constant_of_integer(&self, kind: Kind, is_fortran: bool, value: i64) -> Option<&'static Constant> {
        Constant::of_integer(kind, self.library(is_fortran)?, is_fortran, value)
    }

    pub fn uses_cxx_bindings(&self) -> bool {
        let is_binding = |index: u32| self.meaning(index).identity.is_cxx_binding();
        let has_bindings = self.meanings.iter().any(|meaning| meaning.identity.is_cxx_binding());
        self.bodies().any(|(position, body)| {
            cxx_bindings::is_mentioned_in(self.symbol_of(position))
                || (has_bindings
                    && body.operands.iter().any(|it| it.kind == OperandKind::Symbol && is_binding(it.index)))
        })
    }

    pub fn origins(&self, body: &'a Body<'a>) -> Origins<'a> {
        Origins::of(self.module, body, |callee, position| match self.meaning(callee) {
            Meaning { builtin: Some(Builtin::Copy), .. } => {
                if position == 0 {
                    Use::Fills
                } else {
                    Use::Reads
                }
            }
            Meaning { model: Some(model), .. } if !Positions(model.summary.writes.to_native()).contains(position) => {
                Use::Reads
            }
            _ => Use::MayWrite,
        })
    }

    /// Where the user wrote an instruction. If the optimiser has inlined a binding, that is outside the binding.
    pub fn place(&self, body: u32, instruction: u32) -> Place {
        let mut chain = self.module.inlining_chain(self.body(body).instruction(instruction).location);
        let location = chain.find(|location| !cxx_bindings::is_in_namespace(self.module.scope(location).function));
        Place {
            function: names::source_name(self.symbol_of(body)),
            file: location.map(|location| names::text(self.module.scope(location).file)),
            line: location.map(|location| location.line).filter(|&line| line != 0),
            column: location.map(|location| location.column).filter(|&column| column != 0),
        }
    }

    pub fn file_of(&self, body: u32) -> Option<String> {
        let located = self.body(body).instructions.iter().rfind(|instruction| instruction.location != NONE)?;
        Some(names::text(self.module.scope(self.module.inlining_chain(located.location).last()?).file))
    }

    fn find_libraries(&self) -> [Option<Library>; 2] {
        let mut found = [None; 2];
        let mut has_pointer_handles = false;
        for (symbol, meaning) in self.module.symbols.iter().zip(&self.meanings) {
            if let Some((library, is_fortran)) =
                Library::of_variable(symbol.name).filter(|_| symbol.kind == SymbolKind::Variable)
            {
                found[usize::from(is_fortran)] = Some(library);
            } else if let (MpiSymbol::Routine(spelling), Some(model)) = (meaning.identity, meaning.model)
                && spelling.binding == Binding::C
                && let Some(handle) = model.parameters.iter().position(|it| it.passing == Passing::Handle)
                && symbol.arity > 0
            {
                match Positions(symbol.pointers).contains(handle) {
                    true => has_pointer_handles = true,
                    false => found[0] = Some(Library::Mpich),
                }
            }
        }
        if found[0].is_none() && has_pointer_handles && self.passes_abi_handle() {
            found[0] = Some(Library::Abi);
        }
        // A Fortran file that uses no marked variable is taken to go with the C files beside it.
        [found[0], found[1].or(found[0])]
    }

    /// Whether a small integer is passed or stored as a pointer, as only the standard ABI's handles are.
    fn passes_abi_handle(&self) -> bool {
        let is_handle = |value| {
            [Kind::Communicator, Kind::Datatype]
                .iter()
                .any(|&kind| Constant::of_integer(kind, Library::Abi, false, value).is_some())
        };
        self.bodies().any(|(_, body)| {
            (0..).zip(body.instructions).any(|(index, instruction)| {
                let pointers = match (instruction.opcode, body.callee(index)) {
                    (_, Some(callee)) => self.module.symbol(callee).pointers,
                    (Opcode::Store, _) => u64::from(instruction.category == crate::ir::Category::Pointer),
                    _ => 0,
                };
                let mut operands = body.operands_of(index).iter().enumerate();
                operands.any(|(at, it)| {
                    Positions(pointers).contains(at) && it.kind == OperandKind::Integer && is_handle(it.value)
                })
            })
        })
    }
}
