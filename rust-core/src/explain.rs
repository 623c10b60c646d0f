//! What the catalog knows about one function, for people.

mod lookup;

use crate::catalog::spelling::{Binding, Spelling};
use crate::catalog::{Catalog, Form, Model, Output, Parameter, Passing, Returns, Spread, Term, built_in};
use crate::ir::names;
use crate::render::text::{Text, list};

/// Describes the function that `name` is any spelling of. The error holds near matches, best first.
pub fn function(name: &str, catalog: &Catalog) -> Result<String, Vec<String>> {
    let name = name.trim();
    let lookup::Found { model, spelling } = lookup::find(name, catalog).ok_or_else(|| lookup::near_matches(name))?;
    let mut out = Text::default();
    let mut facts = spelling.map(routine_facts).unwrap_or_default();
    match (spelling.filter(|spelling| spelling.binding != Binding::Wrapper), model) {
        (Some(spelling), _) => out.line(spelling.routine.name.as_str()),
        (None, Some(model)) => {
            let source_name = names::source_name(model.name.as_bytes());
            out.line(&source_name);
            facts.extend((source_name != model.name.as_str()).then(|| fact("symbol", &model.name)));
            facts.push(fact("library", &model.library));
        }
        (None, None) => {}
    }
    // The C++ bindings have no model of their own, so the C routine's is the nearest thing.
    let described = model.or_else(|| built_in().form_of(spelling?.routine, Form::C));
    facts.extend(described.map(model_facts).unwrap_or_default());
    out.table("  ", facts);
    if let Some(described) = described.filter(|model| !model.parameters.is_empty()) {
        out.line("");
        out.line(if model.is_some() { "Parameters" } else { "Parameters of the C routine" });
        let row = |(position, parameter): (usize, &Parameter)| {
            let role = parameter.role.as_ref().map_or_else(|| passing(parameter).to_owned(), ToString::to_string);
            [position.to_string(), parameter.name.to_string(), role, effects(parameter, described)]
        };
        out.table("  ", described.parameters.iter().enumerate().map(row));
    }
    Ok(out.finish())
}

fn fact(label: &str, value: impl ToString) -> [String; 2] {
    [label.to_owned(), value.to_string()]
}

fn routine_facts(spelling: Spelling) -> Vec<[String; 2]> {
    let routine = spelling.routine;
    let binding: &str = spelling.binding.into();
    let mut facts = vec![
        match spelling.binding {
            Binding::Wrapper => fact("wraps", &routine.name),
            _ => fact("binding", format!("{binding}{}", if spelling.is_large { ", large counts" } else { "" })),
        },
        fact("classes", list(routine.classes.iter())),
        fact("chapter", routine.chapter),
        match spelling.since() {
            since if since == routine.since => fact("since", format!("MPI {since}")),
            since => fact("since", format!("MPI {}; in this form, MPI {since}", routine.since)),
        },
    ];
    if let Some((deprecated, removed, replacement)) = spelling.retirement() {
        facts.push(fact("deprecated in", format!("MPI {deprecated}")));
        facts.extend(removed.map(|version| fact("removed in", format!("MPI {version}"))));
        facts.extend(replacement.map(|name| fact("replacement", name)));
    }
    let group = routine.collective_over.as_deref().unwrap_or("the whole job");
    facts.extend(routine.is_collective.then(|| fact("collective over", group)));
    facts
}

fn model_facts(model: &Model) -> Vec<[String; 2]> {
    let state = match (model.reads_state, model.writes_state) {
        (true, true) => "reads and writes",
        (true, false) => "reads",
        (false, true) => "writes",
        (false, false) => "does not touch",
    };
    let mut facts = vec![fact("result", result(model)), fact("state", format!("{state} hidden state"))];
    facts.extend(model.action.as_ref().map(|action| fact("does", action)));
    facts.extend(model.is_unconfirmed.then(|| fact("note", "no header confirms this model")));
    facts
}

fn result(model: &Model) -> String {
    let kind = match (model.returns, model.aliased.as_ref()) {
        (_, Some(&position)) => format!("a pointer into {}", model.parameters[usize::from(position)].name),
        (Returns::Nothing, _) => return "none".to_owned(),
        (Returns::Never, _) => return "it never returns".to_owned(),
        (Returns::Fresh, _) => format!("a new allocation{}", extent(" of", &model.result.extent, model)),
        (Returns::Static, _) => "a pointer to the library's own storage".to_owned(),
        (kind, _) => format!("a {kind}"),
    };
    kind + spread(&model.result)
}

fn passing(parameter: &Parameter) -> &'static str {
    match parameter.passing {
        Passing::Value => "value",
        Passing::Pointer => "pointer",
        _ => "handle",
    }
}

fn effects(parameter: &Parameter, model: &Model) -> String {
    let written = |output: &Output| format!("writes{}{}", extent("", &output.extent, model), spread(output));
    let parts = [
        parameter.read.as_ref().map(|terms| format!("reads{}", extent("", terms, model))),
        parameter.write.as_ref().map(written),
        parameter.is_freed.then(|| "frees".to_owned()),
        parameter.keep.as_ref().map(|keep| format!("keeps the address ({keep})")),
        parameter.callback.is_some().then(|| "calls it".to_owned()),
        parameter.is_root_only.then(|| "matters at the root only".to_owned()),
        parameter.minimum.as_ref().map(|minimum| format!("at least {minimum}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn extent(prefix: &str, terms: &[Term], model: &Model) -> String {
    match model.extent_text(terms).as_str() {
        "" => String::new(),
        "element" => format!("{prefix} one element"),
        bytes => format!("{prefix} {bytes} bytes"),
    }
}

fn spread(output: &Output) -> &'static str {
    match output.spread {
        Spread::Varies => ", which can differ between processes",
        Spread::Uniform => ", equal on all ranks",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explain(name: &str) -> String {
        let text = function(name, &Catalog::default()).unwrap_or_else(|near| panic!("{name}: {near:?}"));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_spelling_leads_to_the_routine() {
        let symbols = ["MPI_Send", "mpi_send_", "MPI_SEND", "PMPI_Send", "MPI_Send_c", "mpi_send_f08_"];
        for name in symbols.into_iter().chain(["Mpi_sEnd", "mpi_send", "MPI_Send()", "MPI::Comm::Send"]) {
            assert!(explain(name).starts_with("MPI_Send binding"), "{name}");
        }
        assert!(explain("_ZNK3MPI4Comm7BarrierEv").contains("removed in MPI 3.0"));
        assert!(explain("allreduce").contains("collective over comm"));
        assert!(explain("MPI_Isend").contains("0 buf buffer reads count * sizeof(datatype) bytes; keeps"));
    }

    #[test]
    fn other_libraries_are_found() {
        for name in ["\\01_fopen", "\u{1}_fopen", "@\"\\01_fopen\"", "DGEMM", "Dgemm", "_Znwm", "operator new"] {
            assert!(explain(name).contains(" library "), "{name}");
        }
        assert!(explain("send").starts_with("send library"));
    }

    #[test]
    fn every_name_in_the_catalog_is_explained() {
        let models = built_in().named_models().map(|(name, _)| names::text(name));
        for name in models.chain(built_in().routines().iter().map(|routine| routine.name.to_string())) {
            explain(&name);
        }
    }

    #[test]
    fn an_unknown_name_gets_near_matches() {
        let near = |name| function(name, &Catalog::default()).unwrap_err();
        assert_eq!(near("MPI_Alreduce")[0], "MPI_Allreduce");
        assert_eq!(near("mpi_sned_")[0], "MPI_Send");
        assert!(near("").is_empty() && near("qqqqzzzzéé").is_empty());
    }
}
