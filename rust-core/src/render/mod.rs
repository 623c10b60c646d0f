//! Writes reports. Nothing here counts or decides.

mod build;
mod csv;
mod externals;
pub mod findings;
mod html;
mod instructions;
mod mpi_usage;
pub mod openmp;
mod rma;
mod sarif;
mod stubs;
mod summary;
pub(crate) mod text;
pub mod yaml;

pub use self::csv::csv;
use crate::census::marks::Delta;
use crate::options::{Analysis, Format, Options};
use crate::report::{Function, Report};
pub use html::html;
pub use instructions::flag_text;
pub use sarif::sarif;
use text::Text;

/// What the plugin prints for a module.
pub fn module(report: &Report, options: &Options) -> String {
    if options.format == Format::Json {
        return json(report);
    }
    let mut out = Text::default();
    if options.stubs {
        stubs::write(&mut out, report);
        return out.finish();
    }
    if options.shows_summary() {
        summary::write(&mut out, report);
    }
    for analysis in &options.print {
        match analysis {
            Analysis::RmaStatistics => rma::write_module(&mut out, report),
            Analysis::ExtInfo => externals::write(&mut out, report),
            Analysis::MpiUsage => mpi_usage::write(&mut out, report),
            Analysis::Threading => openmp::write_threading(&mut out, &report.threading),
            Analysis::InstrTypes => instructions::write_module(&mut out, report),
        }
    }
    if let Some(pipeline) = &report.pipeline {
        instructions::write_pipeline(&mut out, &report.module, pipeline);
    }
    out.finish()
}

/// What `parlens report` prints, with terminal styles.
pub fn build(report: &Report) -> String {
    let mut out = Text::default();
    build::write(&mut out, report);
    out.finish()
}

/// What `parlens-delta` prints.
pub fn delta(delta: &Delta, format: Format, is_whole_module: bool) -> String {
    if format == Format::Json {
        return json(delta);
    }
    let mut out = Text::default();
    instructions::write_delta(&mut out, delta, is_whole_module);
    out.finish()
}

/// What a printer in a function pipeline prints.
pub fn function(function: &Function, analysis: Analysis) -> String {
    let mut out = Text::default();
    match analysis {
        Analysis::RmaStatistics => rma::write_function(&mut out, function),
        Analysis::InstrTypes => instructions::write_function(&mut out, function),
        Analysis::ExtInfo | Analysis::MpiUsage | Analysis::Threading => {}
    }
    out.finish()
}

pub fn json(report: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(report).expect("a report has only text keys") + "\n"
}
