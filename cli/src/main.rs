//! The `parlens` command.

mod arguments;
mod check;
mod explain;
mod load;
mod omp;
mod output;
mod reader;

use std::panic;
use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, Command, Inputs, OmpFormat, ReportFormat};
use bumpalo::Bump;
use clap::{CommandFactory, Parser};
use load::Loaded;
use parlens_core::bridge::guard::cause_of;
use parlens_core::census::code::Code;
use parlens_core::report::Report;
use parlens_core::settings::read_catalog;
use parlens_core::{diff, render};
use parlens_inputs::{Input, Trouble};

#[derive(Clone, Copy)]
enum Status {
    Clean = 0,
    /// There are findings, or a name is not known.
    Found = 1,
    Trouble = 2,
}

fn main() -> ExitCode {
    panic::set_hook(Box::new(|info| output::complain(format!("internal error: {}", cause_of(info)))));
    let status = panic::catch_unwind(|| run(Arguments::parse().command).map_err(output::complain).ok());
    ExitCode::from(status.ok().flatten().unwrap_or(Status::Trouble) as u8)
}

fn run(command: Command) -> Result<Status, String> {
    let text = match command {
        Command::Report { format, no_check, inputs } => return report(format, !no_check, &inputs),
        Command::Check { options, inputs } => return check::run(&options, &inputs),
        Command::Omp { format, inputs } => return list_openmp(format, &inputs),
        Command::Diff { old, new } => diff::between(&read(&old)?, &read(&new)?)?,
        Command::Explain { name, models } => return explain::run(&name, &models),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "parlens", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
    };
    output::write_styled(&text, None).map(|()| Status::Clean)
}

fn report(format: ReportFormat, runs_checks: bool, inputs: &Inputs) -> Result<Status, String> {
    let (catalog, file) = (read_catalog(&inputs.models)?, inputs.output.as_deref());
    output::check_writable(file)?;
    let mut loaded = Loaded::find(inputs);
    loaded.read(inputs.jobs());
    // An empty report must not replace an earlier one.
    if loaded.is_empty() && file.is_some() {
        return Err("no input could be analysed, so nothing was written".to_owned());
    }
    // The CSV has only call sites.
    let has_sections = !matches!(format, ReportFormat::Csv);
    let openmp = has_sections.then(|| omp::scan(&mut loaded, inputs.jobs(), false)).flatten();
    let arena = Bump::new();
    let linked = loaded.link(&arena);
    let code = Code::of(&linked.module, &catalog);
    let checks = (runs_checks && has_sections).then(|| check::for_report(&code));
    let mut report = Report {
        openmp,
        checks,
        ..Report::of_build(inputs.title(), &linked, &code, &catalog, loaded.failures.clone())
    };
    report.not_analysed.splice(..0, Loaded::doubts(&linked, &code));
    match format {
        ReportFormat::Text => output::write_styled(&render::build(&report), file),
        ReportFormat::Json => output::write(&render::json(&report), file),
        ReportFormat::Csv => output::write(&render::csv(&report), file),
        ReportFormat::Html => output::write(&render::html(report), file),
    }?;
    Ok(if loaded.failures.is_empty() { Status::Clean } else { Status::Trouble })
}

fn list_openmp(format: OmpFormat, inputs: &Inputs) -> Result<Status, String> {
    let file = inputs.output.as_deref();
    output::check_writable(file)?;
    let mut loaded = Loaded::find(inputs);
    for input in loaded.inputs.clone().into_iter().filter(|input| matches!(input, Input::Ir(_))) {
        let cause =
            "IR keeps no directives; give the sources, or see `parlens report` for the runtime calls".to_owned();
        loaded.fail(Trouble { path: input.path().to_owned(), cause });
    }
    let usage = omp::scan(&mut loaded, inputs.jobs(), format == OmpFormat::Yaml).ok_or("there is no source to scan")?;
    match format {
        OmpFormat::Text => output::write_styled(&render::openmp::text(&usage), file),
        OmpFormat::Json => output::write(
            &render::json(&serde_json::json!({"schema": 1, "openmp": usage, "failures": loaded.failures})),
            file,
        ),
        OmpFormat::Csv => output::write(&render::openmp::csv(&usage), file),
        OmpFormat::Yaml => output::write(&render::yaml::constructs(&usage), file),
        OmpFormat::Summary => output::write(&render::yaml::summary(&usage), file),
    }?;
    Ok(if loaded.failures.is_empty() { Status::Clean } else { Status::Trouble })
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}
