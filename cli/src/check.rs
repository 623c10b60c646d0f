//! `parlens check`.

use std::path::Path;

use bumpalo::Bump;
use parlens_core::baseline::Baseline;
use parlens_core::census::code::Code;
use parlens_core::check::{self, Finding, Level, Outcome, Scope};
use parlens_core::render::{self, findings::Hidden};
use parlens_core::settings::read_catalog;
use parlens_core::silence::is_silenced;
use parlens_core::sources::Sources;

use crate::arguments::{CheckFormat, CheckOptions, DEFAULT_RANKS, Inputs};
use crate::load::Loaded;
use crate::{Status, output};

pub fn run(options: &CheckOptions, inputs: &Inputs) -> Result<Status, String> {
    let (catalog, file) = (read_catalog(&inputs.models)?, inputs.output.as_deref());
    output::check_writable(file)?;
    output::check_writable(options.write_baseline.as_deref())?;
    let mut baseline = options.baseline.as_deref().map(read_baseline).transpose()?;
    let mut loaded = Loaded::find(inputs);
    loaded.read(inputs.jobs());
    // An empty result must not replace an earlier one.
    if loaded.is_empty() && file.is_some() {
        return Err("no input could be analysed, so nothing was written".to_owned());
    }
    let arena = Bump::new();
    let linked = loaded.link(&arena);
    let mut ranks = options.ranks.clone();
    ranks.sort_unstable();
    ranks.dedup();
    let code = Code::of(&linked.module, &catalog);
    let mut outcome = check::run(&code, &Scope::Program { ranks });
    outcome.not_analysed.splice(..0, Loaded::doubts(&linked, &code));

    let (findings, sources) = (&mut outcome.findings, &mut Sources::default());
    let allowed = count_removed(findings, |all| all.retain(|finding| !options.allow.contains(&finding.rule)));
    let silenced = count_removed(findings, |all| remove_silenced(all, sources));
    match options.write_baseline.as_deref() {
        // It would lack the findings of those inputs, which would come back as new.
        Some(path) if !loaded.failures.is_empty() => {
            output::complain(format!("{} was not written, since some input was not analysed", path.display()));
        }
        Some(path) => {
            let written = baseline.insert(Baseline::of(findings, sources));
            output::write(&written.to_json(), Some(path))?;
        }
        None => {}
    }
    let in_baseline = count_removed(findings, |all| baseline.unwrap_or_default().remove_known(all, sources));

    let (hidden, failures) = (Hidden { allowed, silenced, in_baseline }, &loaded.failures);
    match options.format {
        CheckFormat::Text => output::write_styled(&render::findings::text(&outcome, hidden, failures, sources), file),
        CheckFormat::Json => output::write(&render::findings::json(&outcome, hidden, failures), file),
        CheckFormat::Sarif => output::write(&render::sarif(&outcome, failures, sources), file),
    }?;
    let has_warnings = outcome.findings.iter().any(|finding| finding.level != Level::Note);
    Ok(match (failures.is_empty(), has_warnings) {
        (false, _) => Status::Trouble,
        (true, true) => Status::Found,
        (true, false) => Status::Clean,
    })
}

/// What `parlens check` finds with no options.
pub fn for_report(code: &Code) -> Outcome {
    let mut outcome = check::run(code, &Scope::Program { ranks: DEFAULT_RANKS.to_vec() });
    remove_silenced(&mut outcome.findings, &mut Sources::default());
    outcome
}

fn remove_silenced(findings: &mut Vec<Finding>, sources: &mut Sources) {
    findings.retain(|finding| !is_silenced(finding, &mut |file| sources.text(file).map(str::to_owned)));
}

fn count_removed(findings: &mut Vec<Finding>, remove: impl FnOnce(&mut Vec<Finding>)) -> usize {
    let before = findings.len();
    remove(findings);
    before - findings.len()
}

fn read_baseline(path: &Path) -> Result<Baseline, String> {
    Baseline::parse(&crate::read(path)?).map_err(|cause| format!("cannot use the baseline {}: {cause}", path.display()))
}
