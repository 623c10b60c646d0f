//! Runs the checks on one file of a compile, and words their findings as a compiler's diagnostics.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::ffi::{Diagnostic, Name, Verdict};
use super::guard::guarded;
use crate::catalog::gpu::Operation;
use crate::census::code::{Code, Place};
use crate::check::{self, Finding, Level, Scope};
use crate::ir::{Module, names};
use crate::options::{Format, Options};
use crate::report::Report;
use crate::settings::Settings;
use crate::silence::is_silenced;

/// The positions of the threads' barriers, if the module can also tell its threads apart.
pub(super) fn find_barriers(declarations: &[Name]) -> Vec<u32> {
    guarded(|| {
        let operations: Vec<_> = declarations.iter().map(|name| Operation::in_team(name.text)).collect();
        let barriers = (0..).zip(&operations).filter(|(_, it)| **it == Operation::Barrier);
        barriers.map(|(position, _)| position).take_while(|_| operations.contains(&Operation::ThreadId)).collect()
    })
}

pub(super) fn report_checks(report: &mut Report, settings: &Settings, module: &Module) -> Verdict {
    guarded(|| {
        let options = &settings.options;
        let mut outcome = check::run(&Code::of(module, &settings.catalog), &Scope::File);
        outcome.findings.retain(|finding| {
            !options.allow.contains(&finding.rule)
                && !is_silenced(finding, &mut |file| read_source(module, finding, file))
        });
        let verdict = verdict(&outcome.findings, options, &report.module);
        report.checks = Some(outcome);
        verdict
    })
}

/// Reads a file that a finding names. Linked modules can share a name, so the finding's own scopes come first.
fn read_source(module: &Module, finding: &Finding, file: &str) -> Option<String> {
    let sites = std::iter::once(finding.site).chain(finding.notes.iter().map(|note| note.site));
    let locations = sites.flat_map(|site| {
        module.inlining_chain(module.bodies[site.body as usize].instruction(site.instruction).location)
    });
    let mut scopes = locations.map(|location| module.scope(location)).chain(module.scopes);
    let scope = scopes.find(|scope| names::text(scope.file) == file)?;
    let path = Path::new(OsStr::from_bytes(scope.directory)).join(OsStr::from_bytes(scope.file));
    // The source can have been a pipe, and reading that again would block.
    let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn verdict(findings: &[Finding], options: &Options, source: &str) -> Verdict {
    let mut rules: Vec<_> = findings.iter().filter(|it| it.level == Level::Warning).map(|it| it.rule).collect();
    rules.sort_unstable();
    rules.dedup();
    let fails = options.werror && !rules.is_empty();
    // Standard error is then one document, which any other line would spoil.
    if options.format == Format::Json || options.stubs {
        return Verdict { fails, ..Verdict::default() };
    }
    Verdict {
        diagnostics: findings.iter().map(|finding| diagnostic(finding, source)).collect(),
        fails,
        error: if fails {
            format!("option 'werror' makes these findings errors: {}", rules.join(", "))
        } else {
            String::new()
        },
    }
}

fn diagnostic(finding: &Finding, source: &str) -> Diagnostic {
    let is_warning = finding.level == Level::Warning;
    let mut message = format!("{} [parlens:{}]", with_function(&finding.message, &finding.place), finding.rule);
    // No host gives a plugin's note a location, and as part of the warning the notes are switched off with it.
    for note in &finding.notes {
        message += &format!("\n{}: note: {}", position(&note.place, source), with_function(&note.message, &note.place));
    }
    let level = if is_warning { "warning" } else { "note" };
    Diagnostic {
        body: finding.site.body,
        instruction: finding.site.instruction,
        line: finding.place.line.unwrap_or(0),
        column: finding.place.column.unwrap_or(0),
        is_warning,
        in_full: format!("{}: {level}: {message}\n", position(&finding.place, source)),
        message,
    }
}

/// Names the function where no line says where it is.
fn with_function(message: &str, place: &Place) -> String {
    match place.line {
        Some(_) => message.to_owned(),
        None => format!("in function '{}': {message}", place.function),
    }
}

fn position(place: &Place, source: &str) -> String {
    let file = place.file.as_deref().unwrap_or(source);
    match (place.line, place.column) {
        (Some(line), Some(column)) => format!("{file}:{line}:{column}"),
        (Some(line), None) => format!("{file}:{line}"),
        (None, _) => file.to_owned(),
    }
}
