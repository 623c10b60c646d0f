//! Finds a function by a name that a person typed, which is looser than a symbol in a module.

use std::collections::BTreeSet;

use crate::catalog::spelling::{Binding, Spelling};
use crate::catalog::{Catalog, Model, built_in, cxx_bindings};
use crate::ir::names;

const MAX_NEAR_MATCHES: usize = 5;

/// At least one of the two is known.
pub struct Found<'a> {
    pub model: Option<&'a Model>,
    pub spelling: Option<Spelling>,
}

pub fn find<'a>(name: &str, catalog: &'a Catalog) -> Option<Found<'a>> {
    // Names are pasted from IR, as in `@"\01_fopen"`, and from source, as in `MPI_Send()`.
    let name = name.trim_start_matches('@').trim_matches('"').trim_end_matches("()");
    let name = name.replacen("\\01", "\u{1}", 1).replacen("\\x01", "\u{1}", 1);
    let exact = |symbol: &str| by_symbol(symbol.as_bytes(), catalog);
    let lower = name.to_ascii_lowercase();
    exact(&name)
        .or_else(|| by_routine_stem(lower.strip_prefix("mpi_")?))
        .or_else(|| exact(&lower))
        // Darwin's tools show every symbol with one more underscore.
        .or_else(|| exact(name.strip_prefix('_')?))
        .or_else(|| by_binding_method(&name))
        .or_else(|| by_routine_stem(&lower))
        .or_else(|| by_source_name(&name))
}

fn by_symbol<'a>(symbol: &[u8], catalog: &'a Catalog) -> Option<Found<'a>> {
    if let Some(model) = catalog.user_model(symbol) {
        let wrapper = |routine| Spelling { routine, binding: Binding::Wrapper, is_large: false, is_unreserved: false };
        return Some(Found { model: Some(model), spelling: built_in().routine_of(model).map(wrapper) });
    }
    let spelling = Spelling::of(symbol).or_else(|| cxx_bindings::spelling_of_symbol(symbol));
    let model = spelling.and_then(Spelling::model).or_else(|| built_in().model_of_decorated(symbol));
    (model.is_some() || spelling.is_some()).then_some(Found { model, spelling })
}

/// A routine that C lacks is found in its Fortran form.
fn by_routine_stem(stem: &str) -> Option<Found<'static>> {
    let routine = built_in().routine_by_stem(stem.as_bytes())?;
    [Binding::C, Binding::Fortran].into_iter().find_map(|binding| {
        let spelling = Spelling { routine, binding, is_large: false, is_unreserved: false };
        Some(Found { model: Some(spelling.model()?), spelling: Some(spelling) })
    })
}

fn by_binding_method(name: &str) -> Option<Found<'static>> {
    let member = name.strip_prefix("MPI::")?.split('(').next()?;
    let (class, method) = member.split_once("::").unwrap_or(("", member));
    let routine = built_in().routine_by_method(method.as_bytes(), class.as_bytes())?;
    let spelling = Spelling { routine, binding: Binding::Cxx, is_large: false, is_unreserved: false };
    Some(Found { model: None, spelling: Some(spelling) })
}

/// The name in any case, or demangled. Of several overloads, this gives the first.
fn by_source_name(name: &str) -> Option<Found<'static>> {
    let (_, model) =
        built_in().named_models().find(|(symbol, _)| names::source_name(symbol).eq_ignore_ascii_case(name))?;
    Some(Found { model: Some(model), spelling: None })
}

pub fn near_matches(name: &str) -> Vec<String> {
    let wanted = comparable(name);
    let length = wanted.chars().count();
    let is_mangled = name.starts_with("_Z");
    let shown = |symbol| if is_mangled { names::text(symbol) } else { names::source_name(symbol) };
    let models = built_in().named_models().map(|(symbol, _)| shown(symbol));
    let routines = built_in().routines().iter().map(|routine| routine.name.to_string());
    let rank = |candidate: String| {
        let (text, tolerance) = (comparable(&candidate), length.div_ceil(3).min(6));
        let is_part = length >= 4 && text.contains(&wanted);
        if length == 0 || (!is_part && text.chars().count().abs_diff(length) > tolerance) {
            return None;
        }
        let distance = strsim::osa_distance(&wanted, &text);
        let is_other_family = has_mpi_prefix(name) && !has_mpi_prefix(&candidate);
        (!is_other_family && (is_part || distance <= tolerance)).then_some((distance, candidate))
    };
    let ranked: BTreeSet<_> = models.chain(routines).filter_map(rank).collect();
    ranked.into_iter().take(MAX_NEAR_MATCHES).map(|(_, candidate)| candidate).collect()
}

fn has_mpi_prefix(name: &str) -> bool {
    name.get(..4).is_some_and(|prefix| prefix.eq_ignore_ascii_case("mpi_"))
}

/// The prefix that all routines share would make any two of them look alike.
fn comparable(name: &str) -> String {
    name.to_ascii_lowercase().trim_start_matches("mpi_").trim_end_matches('_').to_owned()
}
