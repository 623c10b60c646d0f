//! The compiled form of a set of model files.

use std::collections::BTreeMap;

use rkyv::collections::swiss_table::ArchivedHashMap;
use rkyv::util::AlignedVec;
use rkyv::vec::ArchivedVec;
use rkyv::{Archive, Serialize};
use rustc_hash::FxHashMap;

use crate::index::{Index, Key};
use crate::model::{ArchivedModel, Model};
use crate::routine::{ArchivedRoutine, Routine};
use crate::vocabulary::Form;

#[derive(Archive, Serialize, Default)]
pub struct Table {
    pub(crate) models: Vec<Model>,
    pub(crate) model_by_symbol: BTreeMap<Vec<u8>, u32>,
    /// The same, for speed.
    symbols: Index,
    /// The rows with the word `fortran`, in lower case and without their underscore.
    pub(crate) model_by_fortran_stem: FxHashMap<Vec<u8>, u32>,
    pub(crate) routines: Vec<Routine>,
    /// Keyed by the name in lower case without its prefix, which all spellings of a routine share.
    pub(crate) routine_by_stem: FxHashMap<Vec<u8>, u16>,
    /// For each method of MPI's C++ bindings, the classes that have it. A free function has an empty class.
    pub(crate) routines_by_method: FxHashMap<Vec<u8>, Vec<(Vec<u8>, u16)>>,
}

impl ArchivedTable {
    /// Views the bytes of a [`CompiledTable`].
    ///
    /// # Safety
    ///
    /// `bytes` must be those of [`CompiledTable::bytes`], from this version of the crate, and aligned to 16.
    pub unsafe fn from_bytes(bytes: &[u8]) -> &Self {
        // SAFETY: the caller vouches for the bytes.
        unsafe { rkyv::access_unchecked(bytes) }
    }

    /// The model with exactly this name.
    #[inline]
    pub fn model(&self, symbol: &[u8]) -> Option<&ArchivedModel> {
        self.models.get(self.symbols.find(Key::of(symbol))?)
    }

    /// Starts to bring these names' models into the cache, all at once.
    pub fn prefetch<'a>(&self, symbols: impl Iterator<Item = &'a [u8]>) {
        let keys: Vec<_> = symbols.map(Key::of).collect();
        let models = keys.iter().filter_map(|&key| self.models.get(self.symbols.likely_position(key)));
        let touch = |model: &ArchivedModel| {
            model.summary.values.to_native() ^ model.parameters.len() as u64 ^ model.returns as u64
        };
        std::hint::black_box(models.map(touch).fold(0, |sum, word| sum ^ word));
    }

    /// The model of a symbol as any platform or Fortran compiler decorates it.
    #[inline]
    pub fn model_of_decorated(&self, symbol: &[u8]) -> Option<&ArchivedModel> {
        self.model(symbol).or_else(|| match symbol {
            // An assembler name: Darwin's headers turn `stat` into `\x01_stat$INODE64`.
            [1, label @ ..] => {
                let name = label.split(|&byte| byte == b'$').next()?;
                name.strip_prefix(b"_").and_then(|name| self.model(name)).or_else(|| self.model(name))
            }
            [b'_', ..] => None,
            _ => self.fortran_model(symbol),
        })
    }

    fn fortran_model(&self, symbol: &[u8]) -> Option<&ArchivedModel> {
        let stem = symbol.strip_suffix(b"__").or(symbol.strip_suffix(b"_")).unwrap_or(symbol);
        let position = match stem.iter().any(u8::is_ascii_lowercase) {
            true => find(&self.model_by_fortran_stem, stem),
            false => find(&self.model_by_fortran_stem, &stem.to_ascii_lowercase()),
        };
        self.models.get(position?.to_native() as usize)
    }

    /// Every named model. Of an MPI routine, these are the C forms.
    pub fn named_models(&self) -> impl Iterator<Item = (&[u8], &ArchivedModel)> {
        self.model_by_symbol
            .iter()
            .map(|(name, position)| (name.as_slice(), &self.models[position.to_native() as usize]))
    }

    pub fn routines(&self) -> &[ArchivedRoutine] {
        &self.routines
    }

    pub fn routine_by_stem(&self, stem: &[u8]) -> Option<&ArchivedRoutine> {
        self.routines.get(usize::from(find(&self.routine_by_stem, stem)?.to_native()))
    }

    pub fn routine_by_method(&self, method: &[u8], class: &[u8]) -> Option<&ArchivedRoutine> {
        let entry = find(&self.routines_by_method, method)?.iter().find(|entry| entry.0.as_slice() == class)?;
        self.routines.get(usize::from(entry.1.to_native()))
    }

    /// The routine of this table that a model, of any table, is or wraps.
    #[inline]
    pub fn routine_of(&self, model: &ArchivedModel) -> Option<&ArchivedRoutine> {
        self.routines.get(usize::from(model.routine.as_ref()?.to_native()))
    }

    pub fn form_of(&self, routine: &ArchivedRoutine, form: Form) -> Option<&ArchivedModel> {
        self.models.get(routine.forms[form as usize].as_ref()?.to_native() as usize)
    }
}

#[inline]
fn find<'a, V>(map: &'a ArchivedHashMap<ArchivedVec<u8>, V>, name: &[u8]) -> Option<&'a V> {
    map.get_with(name, |wanted, key| wanted == key.as_slice())
}

/// A table that owns its bytes.
pub struct CompiledTable(AlignedVec);

impl CompiledTable {
    pub(crate) fn of(mut table: Table) -> Self {
        table.symbols = Index::of(table.model_by_symbol.iter());
        Self(rkyv::to_bytes::<rkyv::rancor::Panic>(&table).unwrap_or_else(|never| match never {}))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn table(&self) -> &ArchivedTable {
        // SAFETY: the bytes come from `of`, and an `AlignedVec` is aligned to 16.
        unsafe { ArchivedTable::from_bytes(&self.0) }
    }
}
