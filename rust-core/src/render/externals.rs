//! `print<ext-info>`.

use super::text::{Text, counted, list};
use crate::catalog::Returns;
use crate::report::{Effects, External, Report};

pub fn write(out: &mut Text, report: &Report) {
    let (all, unknown) = (report.externals.len(), &report.unknown_externals);
    out.line(format!(
        "External functions of module '{}': {} known, {} unknown",
        report.module,
        all - unknown.len(),
        unknown.len()
    ));
    let known =
        report.externals.iter().filter_map(|(symbol, external)| Some((symbol, external, external.effects.as_ref()?)));
    out.table(
        "  ",
        known.map(|(symbol, it, effects)| {
            [symbol.clone(), it.source.to_owned(), format!("{}; {}", shape(it), effects_text(it, effects))]
        }),
    );
    if !unknown.is_empty() {
        out.line("  unknown, most-called first (each may touch anything that its arguments lead to):");
    }
    let row = |symbol: &String| {
        let external = &report.externals[symbol];
        let notes = [Some(shape(external)), external.name.clone(), external.reason.clone()];
        [symbol.clone(), counted(external.calls, "call"), notes.into_iter().flatten().collect::<Vec<_>>().join("; ")]
    };
    out.table("    ", unknown.iter().map(row));
}

fn shape(external: &External) -> String {
    let tail = if external.variadic { "+" } else { "" };
    format!("arity {}{tail}{}", external.arity, if external.returns_pointer { "; returns a pointer" } else { "" })
}

fn effects_text(external: &External, effects: &Effects) -> String {
    let argument = |&position: &usize| match &external.model {
        Some(model) if position < model.parameters.len() => format!("{position} ({})", model.parameters[position].name),
        _ => position.to_string(),
    };
    let mut parts = Vec::new();
    for (verb, positions) in
        [("writes", &effects.writes), ("reads", &effects.reads), ("frees", &effects.frees), ("keeps", &effects.keeps)]
    {
        match list(positions.iter().map(argument).chain(effects.tail.contains(&verb).then(|| "...".to_owned()))) {
            arguments if !arguments.is_empty() => parts.push(format!("{verb} {arguments}")),
            _ if verb == "writes" => parts.push("writes no argument".to_owned()),
            _ => {}
        }
    }
    if let Some(model) = &external.model {
        let called = model.parameters.iter().enumerate().filter(|(_, parameter)| parameter.called_with.is_some());
        parts.extend(called.map(|(position, _)| format!("calls {}", argument(&position))));
        parts.extend(match (model.result.kind, model.result.alias_of) {
            (_, Some(position)) => Some(format!("the result points into {}", argument(&position.into()))),
            (kind @ (Returns::Fresh | Returns::Static), _) => Some(format!("the result is {kind}")),
            _ => None,
        });
        parts.extend(model.unconfirmed.then(|| "no header confirms this".to_owned()));
    }
    parts.extend((!effects.returns).then(|| "never returns".to_owned()));
    parts.join("; ")
}
