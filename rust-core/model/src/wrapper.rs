//! `wraps(ROUTINE)`: a user's function that stands for an MPI routine, and takes its parameters' effects from it.

use crate::error::{Result, fail};
use crate::extent::Term;
use crate::model::{Model, Output, Parameter, Positions, Summary};
use crate::syntax::{ParameterText, Word};
use crate::table::ArchivedTable;
use crate::vocabulary::{Form, Returns};

/// Completes `wrapper`. Without `parameters`, it has those of the routine.
pub(crate) fn inherit(
    wrapper: &mut Model,
    parameters: Option<&[ParameterText]>,
    wraps: &Word,
    built_in: Option<&ArchivedTable>,
) -> Result<()> {
    let name = wraps.single()?;
    let form = if wrapper.fortran_arity.is_some() { Form::Fortran } else { Form::C };
    let stem = name.to_ascii_lowercase();
    let routine = built_in
        .and_then(|table| table.form_of(table.routine_by_stem(stem.strip_prefix("mpi_")?.as_bytes())?, form))
        .ok_or_else(|| wraps.error(format!("`{name}` is not an MPI routine")))?;
    let routine: Model = rkyv::deserialize::<_, rkyv::rancor::Panic>(routine).unwrap_or_else(|never| match never {});

    match parameters {
        None => {
            (wrapper.parameters, wrapper.returns) = (routine.parameters, routine.returns);
            (wrapper.is_variadic, wrapper.fortran_arity) = (routine.is_variadic, routine.fortran_arity);
        }
        Some(texts) => {
            let moved = |old: usize| texts.iter().position(|text| text.name == routine.parameters[old].name);
            for (text, own) in texts.iter().zip(&mut wrapper.parameters).filter(|(text, _)| text.words.is_empty()) {
                let Some(inherited) = routine.parameters.iter().find(|parameter| parameter.name == text.name) else {
                    let names: Vec<_> = routine.parameters.iter().map(|parameter| &parameter.name[..]).collect();
                    let (names, own) = (names.join(", "), text.name);
                    let advice = format!("use one of these, or give it words, as in `{own}: value`");
                    return fail(
                        text.line,
                        format!("`{own}` is not among the parameters of {name} ({names}); {advice}"),
                    );
                };
                *own = renumbered(inherited.clone(), &moved);
            }
        }
    }
    if routine.returns == Returns::Never {
        wrapper.returns = Returns::Never;
    }
    wrapper.result.spread = routine.result.spread;
    wrapper.reads_state |= routine.reads_state;
    wrapper.writes_state |= routine.writes_state;
    wrapper.routine = routine.routine;
    wrapper.summary = Summary::of(&wrapper.parameters);
    Ok(())
}

/// `moved` gives the wrapper's position of each of the routine's parameters, if the wrapper has it.
fn renumbered(mut parameter: Parameter, moved: &impl Fn(usize) -> Option<usize>) -> Parameter {
    let position = |old: u8| moved(old.into()).map(|new| new as u8);
    // An extent that rests on a parameter which the wrapper lacks is not known.
    let extent = |terms: Vec<Term>| {
        let term = |term| match term {
            Term::Parameter(old) => position(old).map(Term::Parameter),
            Term::SizeOf(old) => position(old).map(Term::SizeOf),
            Term::Ranks(old) => position(old).map(Term::Ranks),
            Term::StringLength(old) => position(old).map(Term::StringLength),
            other => Some(other),
        };
        terms.into_iter().map(term).collect::<Option<_>>().unwrap_or_default()
    };
    parameter.read = parameter.read.map(extent);
    parameter.write = parameter.write.map(|output| Output {
        extent: extent(output.extent),
        inputs: Positions(output.inputs).iter().filter_map(moved).fold(0, |set, new| set | 1 << new),
        spread: output.spread,
    });
    parameter.callback.iter_mut().flatten().for_each(|argument| *argument = argument.and_then(position));
    parameter
}
