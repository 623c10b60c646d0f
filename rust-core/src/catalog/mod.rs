//! What each symbol means. No other module knows a routine by name.

pub mod builtins;
pub mod constants;
pub mod cxx_bindings;
pub mod gpu;
pub mod procedure;
pub mod spelling;
pub mod thread_level;

pub use parlens_model::*;

use crate::ir::{Linkage, Symbol, SymbolKind};
use spelling::{Binding, Spelling};

/// The built-in table, and the user's own models in front of it.
#[derive(Default)]
pub struct Catalog {
    user: Option<CompiledTable>,
}

/// What a symbol has to do with MPI.
#[derive(Clone, Copy)]
pub enum MpiSymbol {
    Unrelated,
    Routine(Spelling),
    /// An external function with a name that MPI reserves, which the catalog lacks.
    Unclassified,
    /// A part of MPI's C++ bindings that is no routine: a constructor, an accessor, a predefined object.
    BindingPart,
}

impl MpiSymbol {
    /// Whether the symbol's body, if it has one, belongs to the library and not to the user.
    pub fn is_library_code(self) -> bool {
        self.is_cxx_binding() || matches!(self, Self::Routine(Spelling { binding: Binding::Wrapper, .. }))
    }

    pub fn is_cxx_binding(self) -> bool {
        matches!(self, Self::BindingPart | Self::Routine(Spelling { binding: Binding::Cxx, .. }))
    }
}

impl Catalog {
    pub fn with_user_models(user: CompiledTable) -> Self {
        Self { user: Some(user) }
    }

    /// A quick test that most names fail, and every name passes that `identify` or the C++ bindings care about.
    #[inline]
    pub fn may_concern_mpi(&self, name: &[u8]) -> bool {
        match name {
            _ if self.wrapped_routine(name).is_some() => true,
            [b'_', b'Z', ..] => cxx_bindings::is_in_namespace(name) || cxx_bindings::is_mentioned_in(name),
            _ => spelling::has_prefix(name),
        }
    }

    /// Identifies the symbol at `index`. An alias is what its own name says, or else what it stands for.
    pub fn identify(&self, symbols: &[Symbol], index: u32) -> MpiSymbol {
        let symbol = &symbols[index as usize];
        match (self.identify_by_name(symbol), symbols.get(symbol.aliasee as usize)) {
            (MpiSymbol::Unrelated, Some(aliasee)) => self.identify_by_name(aliasee),
            (identity, _) => identity,
        }
    }

    fn identify_by_name(&self, symbol: &Symbol) -> MpiSymbol {
        if let Some(routine) = self.wrapped_routine(symbol.name).filter(|_| symbol.kind != SymbolKind::Variable) {
            let (binding, is_large, is_unreserved) = (Binding::Wrapper, false, false);
            return MpiSymbol::Routine(Spelling { routine, binding, is_large, is_unreserved });
        }
        if let Some(identity) = cxx_bindings::identify(symbol) {
            return identity;
        }
        let is_external = symbol.linkage == Linkage::External;
        match Spelling::of(symbol.name) {
            _ if symbol.kind == SymbolKind::Variable => MpiSymbol::Unrelated,
            Some(spelling) if !spelling.is_unreserved || (is_external && spelling.has_arity(symbol.arity)) => {
                MpiSymbol::Routine(spelling)
            }
            None if is_external && spelling::is_reserved(symbol.name) => MpiSymbol::Unclassified,
            _ => MpiSymbol::Unrelated,
        }
    }

    #[inline]
    fn wrapped_routine(&self, symbol: &[u8]) -> Option<&'static Routine> {
        built_in().routine_of(self.user_model(symbol)?)
    }

    #[inline]
    pub fn user_model(&self, symbol: &[u8]) -> Option<&Model> {
        self.user.as_ref()?.table().model_of_decorated(symbol)
    }
}

/// The built-in model of a symbol, in any spelling.
#[inline]
pub fn built_in_model(symbol: &[u8]) -> Option<&'static Model> {
    built_in().model_of_decorated(symbol).or_else(|| Spelling::of(symbol)?.model())
}

/// Where the releases of a library differ in a function's parameters, the other forms have rows named `NAME/ARITY`.
pub fn built_in_model_of_arity(symbol: &[u8], arity: u32) -> Option<&'static Model> {
    built_in().model(&[symbol, format!("/{arity}").as_bytes()].concat())
}

/// The table that the build script compiled from `data/`.
#[inline]
pub fn built_in() -> &'static Table {
    #[repr(C, align(16))]
    struct Aligned<Bytes: ?Sized>(Bytes);
    static BYTES: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/catalog.bin")));
    // SAFETY: the build script wrote these bytes with the same model crate, and they are aligned to 16.
    unsafe { Table::from_bytes(&BYTES.0) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::builder::function;

    fn identify(name: &str, linkage: Linkage, arity: u32) -> &'static str {
        match Catalog::default().identify(&[function(name, linkage, arity)], 0) {
            MpiSymbol::Routine(spelling) => &spelling.routine.name,
            MpiSymbol::Unrelated => "unrelated",
            MpiSymbol::Unclassified => "unclassified",
            MpiSymbol::BindingPart => "binding part",
        }
    }

    #[test]
    fn a_users_own_names_are_not_routines() {
        assert_eq!(identify("mpi_setup_", Linkage::External, 1), "unrelated");
        assert_eq!(identify("MPI_Helper", Linkage::Exported, 1), "unrelated");
        assert_eq!(identify("mpi_barrier", Linkage::External, 1), "unrelated");
        assert_eq!(identify("mpi_barrier", Linkage::Local, 2), "unrelated");
        assert_eq!(identify("mpi_barrier", Linkage::External, 2), "MPI_Barrier");
    }

    #[test]
    fn a_reserved_name_is_never_dropped() {
        for name in ["MPI_Future", "MPIX_Comm_revoke", "PMPIX_Comm_revoke", "mpix_comm_revoke_", "mpi_future_f08_"] {
            assert_eq!(identify(name, Linkage::External, 1), "unclassified", "{name}");
        }
    }

    #[test]
    fn only_the_librarys_part_of_namespace_mpi_is_a_binding() {
        assert_eq!(identify("_ZNK3MPI4Comm7BarrierEv", Linkage::Shared, 1), "MPI_Barrier");
        assert_eq!(identify("_ZN3MPI8FinalizeEv", Linkage::External, 0), "MPI_Finalize");
        assert_eq!(identify("_ZN3MPI9IntracommC2Ev", Linkage::Shared, 1), "binding part");
        assert_eq!(identify("_ZN3MPI8FinalizeEv", Linkage::Exported, 0), "unrelated");
        assert_eq!(identify("_ZN3MPI8exchangeEv", Linkage::Shared, 0), "unrelated");
        assert_eq!(identify("_ZN3MPI4Halo4SendEv", Linkage::Shared, 1), "unrelated");
    }
}
