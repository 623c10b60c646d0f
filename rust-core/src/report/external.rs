//! An external function, as reports show it.

use serde::Serialize;

use crate::catalog::{
    Catalog, Keep, MAX_PARAMETERS, Model, Output, Parameter, Passing, Positions, Returns, Role, Spread, Term, built_in,
};
use crate::census::externals::{Answer, EffectSource, Misfit};
use crate::ir::{Declaration, names};

#[derive(Serialize)]
pub struct External {
    pub source: &'static str,
    /// The name in the source, where it is not the symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Why a function that has a model's name is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub calls: u32,
    pub arity: u32,
    pub variadic: bool,
    pub returns_pointer: bool,
    /// None for an unknown function, so that a guess is not taken for knowledge.
    #[serde(flatten)]
    pub effects: Option<Effects>,
    #[serde(flatten)]
    pub model: Option<ModelDetails>,
    /// How each argument is passed, by the declaration.
    #[serde(skip)]
    pub pointers: Positions,
    #[serde(skip)]
    pub returns_value: bool,
}

#[derive(Serialize)]
pub struct Effects {
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
    pub frees: Vec<usize>,
    pub keeps: Vec<usize>,
    /// Which of the four above hold for the variadic arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tail: Vec<&'static str>,
    pub returns: bool,
    pub reads_state: bool,
    pub writes_state: bool,
}

#[derive(Serialize)]
pub struct ModelDetails {
    pub library: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routine: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unconfirmed: bool,
    pub parameters: Vec<ExternalParameter>,
    pub result: ExternalResult,
}

#[derive(Serialize)]
pub struct ExternalParameter {
    pub name: String,
    pub passing: Passing,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read: Option<Extent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write: Option<ExternalOutput>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub freed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<Keep>,
    /// For each argument of the callback, the parameter that it points into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called_with: Option<Vec<Option<u8>>>,
}

#[derive(Serialize)]
pub struct Extent {
    /// An expression in the parameters' names.
    pub bytes: Option<String>,
}

#[derive(Serialize)]
pub struct ExternalOutput {
    #[serde(flatten)]
    pub extent: Extent,
    /// The position after the last named parameter stands for the variadic arguments.
    pub depends_on: Vec<usize>,
    pub between_processes: Spread,
}

#[derive(Serialize)]
pub struct ExternalResult {
    pub kind: Returns,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias_of: Option<u8>,
    #[serde(flatten)]
    pub output: Option<ExternalOutput>,
}

impl External {
    pub fn describe(declaration: &Declaration, calls: u32, catalog: &Catalog) -> Self {
        let Answer { effects, model, misfit } = Answer::about(declaration, catalog);
        let sets =
            [("reads", effects.reads), ("writes", effects.writes), ("frees", effects.frees), ("keeps", effects.keeps)];
        let arity = effects.arity as usize;
        let [reads, writes, frees, keeps] =
            sets.map(|(_, set)| (0..arity).filter(|&position| Positions(set).contains(position)).collect());
        let tail = sets
            .iter()
            .filter(|(_, set)| effects.is_variadic && Positions(*set).has_tail())
            .map(|(name, _)| *name)
            .collect();
        let (reads_state, writes_state) = (effects.reads_state, effects.writes_state);
        Self {
            source: source_name(effects.source),
            name: Some(names::source_name(declaration.name)).filter(|name| *name != names::text(declaration.name)),
            reason: misfit.map(|(model, misfit)| misfit_reason(declaration, model, misfit)),
            calls,
            arity: effects.arity,
            variadic: effects.is_variadic,
            returns_pointer: effects.returns_pointer,
            effects: (effects.source != EffectSource::Unknown).then_some(Effects {
                reads,
                writes,
                frees,
                keeps,
                tail,
                returns: !effects.never_returns,
                reads_state,
                writes_state,
            }),
            model: model.map(ModelDetails::of),
            pointers: Positions(declaration.pointers),
            returns_value: declaration.returns_value,
        }
    }

    pub fn is_unknown(&self) -> bool {
        self.effects.is_none()
    }
}

fn source_name(source: EffectSource) -> &'static str {
    match source {
        EffectSource::User => "user",
        EffectSource::Table => "table",
        EffectSource::Attributes => "attributes",
        EffectSource::Signature => "signature",
        _ => "unknown",
    }
}

fn misfit_reason(declaration: &Declaration, model: &Model, misfit: Misfit) -> String {
    let difference = match misfit {
        Misfit::Arity => format!("it has {} parameters, not {}", declaration.arity, model.arity()),
        Misfit::Pointers => "other parameters are pointers".to_owned(),
        Misfit::Result => format!("its result is {}a pointer", if declaration.returns_pointer { "" } else { "not " }),
    };
    format!("its type does not fit the {} model of {}: {difference}", model.library, model.name)
}

impl ModelDetails {
    fn of(model: &Model) -> Self {
        let has_result = !matches!(model.returns, Returns::Nothing | Returns::Never);
        Self {
            library: model.library.to_string(),
            routine: built_in().routine_of(model).map(|routine| routine.name.as_str()),
            unconfirmed: model.is_unconfirmed,
            parameters: model.parameters.iter().map(|parameter| ExternalParameter::of(parameter, model)).collect(),
            result: ExternalResult {
                kind: model.returns,
                alias_of: model.aliased.as_ref().copied(),
                output: has_result.then(|| ExternalOutput::of(&model.result, model)),
            },
        }
    }
}

impl ExternalParameter {
    fn of(parameter: &Parameter, model: &Model) -> Self {
        Self {
            name: parameter.name.to_string(),
            passing: parameter.passing,
            role: parameter.role.as_ref().copied(),
            read: parameter.read.as_ref().map(|terms| Extent::of(terms, model)),
            write: parameter.write.as_ref().map(|output| ExternalOutput::of(output, model)),
            freed: parameter.is_freed,
            kept: parameter.keep.as_ref().copied(),
            called_with: parameter.callback.as_ref().map(|list| list.iter().map(|it| it.as_ref().copied()).collect()),
        }
    }
}

impl ExternalOutput {
    fn of(output: &Output, model: &Model) -> Self {
        let inputs = Positions(output.inputs.to_native());
        let tail = inputs.contains(MAX_PARAMETERS).then_some(model.arity());
        Self {
            extent: Extent::of(&output.extent, model),
            depends_on: inputs.iter().chain(tail).collect(),
            between_processes: output.spread,
        }
    }
}

impl Extent {
    fn of(terms: &[Term], model: &Model) -> Self {
        Self { bytes: (!terms.is_empty()).then(|| model.extent_text(terms)) }
    }
}
