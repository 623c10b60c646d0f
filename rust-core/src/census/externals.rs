//! What each external function may do, and how that is known.

pub use crate::bridge::results::{EffectSource, ExternalEffects};
use crate::catalog::{self, Catalog, MAX_PARAMETERS, Model, Positions, Returns};
use crate::ir::Declaration;

pub struct Answer<'a> {
    pub effects: ExternalEffects,
    /// The model that the effects come from.
    pub model: Option<&'a Model>,
    /// A model that has the function's name but not its type, and why it does not fit.
    pub misfit: Option<(&'a Model, Misfit)>,
}

#[derive(Clone, Copy)]
pub enum Misfit {
    Arity,
    Pointers,
    Result,
}

/// The effects of a function whose very type is not known.
pub const ANYTHING: ExternalEffects = ExternalEffects {
    source: EffectSource::Unknown,
    arity: 0,
    is_variadic: true,
    returns_pointer: true,
    never_returns: false,
    reads_state: true,
    writes_state: true,
    reads: u64::MAX,
    writes: u64::MAX,
    frees: u64::MAX,
    keeps: u64::MAX,
};

impl<'a> Answer<'a> {
    pub fn about(declaration: &Declaration, catalog: &'a Catalog) -> Self {
        let declared = || Self { effects: declared_effects(declaration), model: None, misfit: None };
        Self::from_model(declaration, catalog).unwrap_or_else(declared)
    }

    /// The answer for a function that has a model's name.
    #[inline]
    pub fn from_model(declaration: &Declaration, catalog: &'a Catalog) -> Option<Self> {
        let (model, source) = match catalog.user_model(declaration.name) {
            Some(model) => (model, EffectSource::User),
            None if declaration.is_intrinsic => return None,
            None => (catalog::built_in_model(declaration.name)?, EffectSource::Table),
        };
        let fault = misfit(declaration, model);
        let of_other_release =
            fault.and_then(|_| catalog::built_in_model_of_arity(declaration.name, declaration.arity));
        let (model, fault) = of_other_release.map_or((model, fault), |other| (other, misfit(declaration, other)));
        Some(match fault {
            None => Self { effects: modelled_effects(declaration, model, source), model: Some(model), misfit: None },
            Some(misfit) => {
                let effects = ExternalEffects { source: EffectSource::Unknown, ..declared_effects(declaration) };
                Self { effects, model: None, misfit: Some((model, misfit)) }
            }
        })
    }
}

fn misfit(declaration: &Declaration, model: &Model) -> Option<Misfit> {
    if has_prototype(declaration) {
        let arity = declaration.arity as usize;
        let fortran_arity = model.fortran_arity.as_ref().map(|&arity| usize::from(arity));
        if fortran_arity.map_or(arity != model.arity(), |least| arity < least) {
            return Some(Misfit::Arity);
        }
        let lengths = fortran_arity.map_or(0, |first| u64::MAX << first);
        let (values, pointers) = (model.summary.values.to_native() | lengths, model.summary.pointers.to_native());
        if (declaration.pointers & values | !declaration.pointers & pointers) & !Positions::TAIL.0 != 0 {
            return Some(Misfit::Pointers);
        }
    }
    let gives_pointer = matches!(model.returns, Returns::Pointer | Returns::Fresh | Returns::Alias | Returns::Static);
    let is_free_to_differ = !declaration.returns_value || model.returns == Returns::Handle;
    (!is_free_to_differ && declaration.returns_pointer != gives_pointer).then_some(Misfit::Result)
}

/// C's `int f()` says nothing of the parameters.
fn has_prototype(declaration: &Declaration) -> bool {
    !declaration.is_variadic || declaration.arity > 0
}

fn modelled_effects(declaration: &Declaration, model: &Model, source: EffectSource) -> ExternalEffects {
    ExternalEffects {
        source,
        arity: if has_prototype(declaration) { declaration.arity } else { model.arity() as u32 },
        is_variadic: model.is_variadic,
        returns_pointer: declaration.returns_pointer,
        never_returns: model.returns == Returns::Never,
        reads_state: model.reads_state,
        writes_state: model.writes_state,
        reads: model.summary.reads.to_native(),
        writes: model.summary.writes.to_native(),
        frees: model.summary.frees.to_native(),
        keeps: model.summary.keeps.to_native(),
    }
}

/// All that the declaration's type and attributes leave possible.
fn declared_effects(declaration: &Declaration) -> ExternalEffects {
    let promises = &declaration.attributes;
    let has_tail = declaration.is_variadic || declaration.arity as usize > MAX_PARAMETERS;
    let pointers = declaration.pointers | if has_tail { Positions::TAIL.0 } else { 0 };
    // A promise about one late parameter does not hold for all that share the last bit.
    let but = |promised: u64, never: bool| if never { 0 } else { pointers & !(promised & !Positions::TAIL.0) };
    let writes = but(promises.unwritten, promises.never_writes_arguments);
    let can_store_address = !(promises.never_writes_state && writes == 0);
    let is_confined = promises.never_writes_state || (pointers != 0 && writes == 0);
    ExternalEffects {
        source: match () {
            () if declaration.is_intrinsic || is_confined => EffectSource::Attributes,
            () if pointers == 0 => EffectSource::Signature,
            () => EffectSource::Unknown,
        },
        arity: declaration.arity,
        is_variadic: declaration.is_variadic,
        returns_pointer: declaration.returns_pointer,
        never_returns: promises.never_returns,
        reads_state: !promises.never_reads_state,
        writes_state: !promises.never_writes_state,
        reads: but(promises.unread, promises.never_reads_arguments),
        writes,
        frees: if promises.never_frees { 0 } else { writes },
        keeps: but(promises.unkept, !can_store_address),
    }
}
