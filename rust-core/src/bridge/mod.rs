//! The one boundary between the plugin's C++ and the core. Names cross as bytes, and records cross in slices.

mod checks;
pub mod guard;
mod instructions;
pub mod results;

use std::io::Write;
use std::os::unix::ffi::OsStrExt;

use checks::{find_barriers, report_checks};
use guard::{guarded, take_failure};
use results::{ExternalEffects, InstructionCounts, RMAStatistics};

use crate::catalog::spelling::Spelling;
use crate::catalog::{Class, Output, Spread, built_in, cxx_bindings};
use crate::census::call_graph::CallGraph;
use crate::census::code::Code;
use crate::census::externals::{self, Answer};
use crate::census::mpi_calls::MpiCalls;
use crate::census::mpi_usage::MpiUsage;
use crate::census::pipeline::Tracker;
use crate::census::rma::Tally;
use crate::ir::{Declaration, Linkage, Module, Scope, Symbol, names, wire};
use crate::options::{Analysis, Census, Format, Switch};
use crate::report::{Function, Report};
use crate::settings::Settings;
use crate::{host, render};

#[cxx::bridge(namespace = "parlens::core")]
mod ffi {
    #[namespace = "parlens::ir"]
    extern "C++" {
        include!("parlens-core/src/ir/records.rs.h");
        type Module<'a> = crate::ir::Module<'a>;
        type Scope<'a> = crate::ir::Scope<'a>;
        type Symbol<'a> = crate::ir::Symbol<'a>;
        type Declaration<'a> = crate::ir::Declaration<'a>;
    }

    #[namespace = "parlens"]
    extern "C++" {
        include!("parlens-core/src/bridge/results.rs.h");
        type RMAStatistics = super::results::RMAStatistics;
        type ExternalEffects = super::results::ExternalEffects;
        type InstructionCounts = super::results::InstructionCounts;
    }

    /// The results that a run needs.
    #[derive(Default)]
    struct Needs {
        rma_statistics: bool,
        ext_info: bool,
        mpi_usage: bool,
        instr_types: bool,
        bitcode: bool,
        whole_module: bool,
        pipeline_ends: bool,
        pipeline_passes: bool,
        checks: bool,
    }

    struct Name<'a> {
        text: &'a [u8],
    }

    /// Why the plugin must look at a symbol.
    #[derive(Clone, Copy)]
    struct Interest {
        /// What a call to it adds to the RMA statistics. Zero if it is not an MPI function.
        tally: u8,
        /// Its body is not the user's code.
        is_library_code: bool,
        /// It is part of MPI's C++ bindings.
        is_binding: bool,
        /// It is a user's function that takes an object of those bindings.
        takes_binding: bool,
    }

    struct VirtualCall {
        body: u32,
        instruction: u32,
        tally: u8,
    }

    struct SiteView<'a> {
        body: u32,
        instruction: u32,
        routine: &'a str,
        main_class: &'a str,
        loop_depth: u32,
    }

    #[derive(Default)]
    struct UsageView<'a> {
        sites: Vec<SiteView<'a>>,
        major_version: u8,
        minor_version: u8,
        thread_level: &'a str,
    }

    /// An MPI routine. The name is empty if the symbol is none.
    #[derive(Default)]
    struct RoutineView {
        name: &'static str,
        main_class: &'static str,
        /// A bit for each class, at the position that `class_position` gives.
        classes: u64,
        is_collective: bool,
        /// The position of the argument that it is collective over, or -1.
        collective_over: i32,
        major_version: u8,
        minor_version: u8,
        is_deprecated: bool,
        is_removed: bool,
        replacement: &'static str,
    }

    /// What a model says of one argument or of the result. Words that do not apply are empty.
    #[derive(Default)]
    struct DetailView {
        /// The kind of result, or for how long an argument is kept.
        word: &'static str,
        aliased: i32,
        bytes_read: String,
        bytes_written: String,
        inputs: u64,
        varies: bool,
        is_called: bool,
    }

    /// A finding, with its notes.
    struct Diagnostic {
        body: u32,
        instruction: u32,
        /// This and the column say which of the instruction's inlined locations is meant. Zero if unknown.
        line: u32,
        column: u32,
        is_warning: bool,
        /// For a host that puts the location and the level before it.
        message: String,
        /// For writing as it is.
        in_full: String,
    }

    /// What the checks mean for a compile.
    #[derive(Default)]
    struct Verdict {
        diagnostics: Vec<Diagnostic>,
        fails: bool,
        /// Why it fails. Empty if it must do so without a word.
        error: String,
    }

    extern "Rust" {
        fn take_failure() -> String;

        type Settings;
        fn read_settings(command_line: &[u8], parameter: &[u8], error: &mut String) -> Box<Settings>;
        fn needs(settings: &Settings) -> Needs;
        fn same_models(left: &Settings, right: &Settings) -> bool;
        fn save_module(settings: &Settings, source: &[u8], bitcode: &[u8]) -> String;

        fn classify_routine(symbol: &[u8]) -> RoutineView;
        fn class_position(name: &[u8]) -> i32;

        fn find_candidates(settings: &Settings, names: &[Name], chosen: &mut [u32]) -> usize;
        fn find_interests(settings: &Settings, symbols: &[Symbol], interests: &mut [Interest]);
        fn find_virtual_calls(settings: &Settings, module: &Module) -> Vec<VirtualCall>;
        fn count_rma(tallies: &[u8]) -> RMAStatistics;
        fn find_modelled_effects(settings: &Settings, declarations: &[Declaration], effects: &mut [ExternalEffects]);
        fn find_effects(settings: &Settings, declaration: &Declaration) -> ExternalEffects;
        /// The result comes first, and then each parameter. Empty without a model.
        fn view_details(settings: &Settings, declaration: &Declaration) -> Vec<DetailView>;

        type MpiUsage;
        fn find_mpi_usage(settings: &Settings, module: &Module) -> Box<MpiUsage>;
        unsafe fn view_usage<'a>(usage: &'a MpiUsage) -> UsageView<'a>;

        fn send_unit(
            source: &Scope,
            module: &Module,
            declarations: &[Declaration],
            counts: &[InstructionCounts],
        ) -> bool;

        type Tracker;
        fn new_tracker() -> Box<Tracker>;
        fn update(self: &mut Tracker, function: usize, counts: &InstructionCounts);
        fn remove(self: &mut Tracker, function: usize);
        fn knows(self: &Tracker, function: usize) -> bool;
        fn start(self: &mut Tracker);
        fn charge(self: &mut Tracker, pass: &[u8]);

        type Report;
        fn new_report(source: &[u8]) -> Box<Report>;
        fn report_function(report: &mut Report, symbol: &[u8], rma: &RMAStatistics, counts: &InstructionCounts);
        fn report_mpi_usage(report: &mut Report, usage: &MpiUsage);
        fn report_externals(report: &mut Report, settings: &Settings, declarations: &[Declaration], calls: &[u32]);
        fn report_calls(report: &mut Report, settings: &Settings, module: &Module);
        fn find_barriers(declarations: &[Name]) -> Vec<u32>;
        fn report_checks(report: &mut Report, settings: &Settings, module: &Module) -> Verdict;
        fn report_pipeline(report: &mut Report, tracker: &Tracker, with_passes: bool);
        fn render_report(report: &Report, settings: &Settings) -> String;
        fn render_rma(symbol: &[u8], rma: &RMAStatistics) -> String;
        fn render_instructions(symbol: &[u8], counts: &InstructionCounts) -> String;
    }
}

/// Gives the default settings, and the cause in `error`, if an option or a model file is wrong.
fn read_settings(command_line: &[u8], parameter: &[u8], error: &mut String) -> Box<Settings> {
    const VARIABLE: &str = "PARLENS_OPTIONS";
    Box::new(guarded(|| {
        let variable = std::env::var_os(VARIABLE).unwrap_or_default();
        let sources = [(VARIABLE, variable.as_bytes()), ("-parlens", command_line), ("the pass parameter", parameter)];
        Settings::read(&sources).map_err(|cause| *error = cause).unwrap_or_default()
    }))
}

fn needs(settings: &Settings) -> ffi::Needs {
    let options = &settings.options;
    let shows = |analysis| options.format == Format::Json || options.print.contains(&analysis);
    ffi::Needs {
        rma_statistics: shows(Analysis::RmaStatistics),
        ext_info: shows(Analysis::ExtInfo) || options.stubs,
        mpi_usage: shows(Analysis::MpiUsage) || options.shows_summary(),
        instr_types: shows(Analysis::InstrTypes),
        bitcode: options.out.is_some(),
        whole_module: shows(Analysis::Threading),
        pipeline_ends: options.census.is_some(),
        pipeline_passes: options.census == Some(Census::Passes),
        checks: options.check == Switch::On,
    }
}

fn same_models(left: &Settings, right: &Settings) -> bool {
    left.options.models == right.options.models
}

/// Gives the cause if the module could not be saved.
fn save_module(settings: &Settings, source: &[u8], bitcode: &[u8]) -> String {
    guarded(|| {
        let folder = settings.options.out.as_deref()?;
        let error = crate::saved::save_module(folder, &host::source_path(source), bitcode).err()?;
        Some(format!("cannot save the module in {}: {error}", folder.display()))
    })
    .unwrap_or_default()
}

fn classify_routine(symbol: &[u8]) -> ffi::RoutineView {
    guarded(|| {
        let spelling = Spelling::of(symbol).or_else(|| cxx_bindings::spelling_of_symbol(symbol))?;
        let (routine, retirement) = (spelling.routine, spelling.retirement());
        Some(ffi::RoutineView {
            name: &routine.name,
            main_class: routine.main_class().into(),
            classes: routine.classes.iter().fold(0, |set, &class| set | 1 << class as u8),
            is_collective: routine.is_collective,
            collective_over: spelling.collective_position().map_or(-1, |position| position as i32),
            major_version: spelling.since().0,
            minor_version: spelling.since().1,
            is_deprecated: retirement.is_some(),
            is_removed: retirement.is_some_and(|(_, removed, _)| removed.is_some()),
            replacement: retirement.and_then(|(_, _, replacement)| replacement).unwrap_or_default(),
        })
    })
    .unwrap_or_default()
}

fn class_position(name: &[u8]) -> i32 {
    str::from_utf8(name).ok().and_then(|name| name.parse::<Class>().ok()).map_or(-1, |class| class as i32)
}

/// Fills the start of `chosen` with the positions of the names that are worth a closer look, and counts them.
fn find_candidates(settings: &Settings, names: &[ffi::Name], chosen: &mut [u32]) -> usize {
    guarded(|| {
        let candidates = (0..).zip(names).filter(|(_, name)| settings.catalog.may_concern_mpi(name.text));
        candidates.zip(chosen).map(|((position, _), slot)| *slot = position).count()
    })
}

fn find_interests(settings: &Settings, symbols: &[Symbol], interests: &mut [ffi::Interest]) {
    guarded(|| {
        for ((index, symbol), interest) in (0..).zip(symbols).zip(interests) {
            let identity = settings.catalog.identify(symbols, index);
            let is_binding = identity.is_cxx_binding();
            let takes_binding =
                !is_binding && symbol.linkage != Linkage::External && cxx_bindings::is_mentioned_in(symbol.name);
            *interest = ffi::Interest {
                tally: Tally::of(identity).0,
                is_library_code: identity.is_library_code(),
                is_binding,
                takes_binding,
            };
        }
    });
}

fn find_virtual_calls(settings: &Settings, module: &Module) -> Vec<ffi::VirtualCall> {
    guarded(|| {
        let calls =
            MpiCalls::of(&Code::of(module, &settings.catalog)).calls.into_iter().filter(|call| call.symbol.is_none());
        calls
            .map(|call| ffi::VirtualCall {
                body: call.body,
                instruction: call.instruction,
                tally: Tally::of(call.callee).0,
            })
            .collect()
    })
}

fn count_rma(tallies: &[u8]) -> RMAStatistics {
    guarded(|| RMAStatistics::of(tallies.iter().copied().map(Tally)))
}

/// Fills in the effects of the functions that have a model, which needs none of their attributes.
fn find_modelled_effects(settings: &Settings, declarations: &[Declaration], effects: &mut [ExternalEffects]) {
    guarded(|| {
        built_in().prefetch(declarations.iter().filter(|it| !it.is_intrinsic).map(|it| it.name));
        for (declaration, effects) in declarations.iter().zip(effects) {
            if let Some(answer) = Answer::from_model(declaration, &settings.catalog).filter(|it| it.model.is_some()) {
                *effects = answer.effects;
            }
        }
    });
}

fn find_effects(settings: &Settings, declaration: &Declaration) -> ExternalEffects {
    guarded(|| Some(Answer::about(declaration, &settings.catalog).effects)).unwrap_or(externals::ANYTHING)
}

fn view_details(settings: &Settings, declaration: &Declaration) -> Vec<ffi::DetailView> {
    guarded(|| {
        let model = Answer::about(declaration, &settings.catalog).model?;
        let view = |output: Option<&Output>| ffi::DetailView {
            aliased: -1,
            bytes_written: output.map(|output| model.extent_text(&output.extent)).unwrap_or_default(),
            inputs: output.map_or(0, |output| output.inputs.to_native()),
            varies: output.is_some_and(|output| output.spread == Spread::Varies),
            ..Default::default()
        };
        let aliased = model.aliased.as_ref().map_or(-1, |&position| position.into());
        let result = ffi::DetailView { word: model.returns.into(), aliased, ..view(Some(&model.result)) };
        let parameters = model.parameters.iter().map(|parameter| ffi::DetailView {
            word: parameter.keep.as_ref().map_or("", Into::into),
            bytes_read: parameter.read.as_ref().map(|terms| model.extent_text(terms)).unwrap_or_default(),
            is_called: parameter.callback.is_some(),
            ..view(parameter.write.as_ref())
        });
        Some(std::iter::once(result).chain(parameters).collect())
    })
    .unwrap_or_default()
}

fn find_mpi_usage(settings: &Settings, module: &Module) -> Box<MpiUsage> {
    Box::new(guarded(|| {
        let code = Code::of(module, &settings.catalog);
        MpiUsage::of(&code, &MpiCalls::of(&code))
    }))
}

fn view_usage(usage: &MpiUsage) -> ffi::UsageView<'_> {
    let sites = usage.sites.iter().map(|site| ffi::SiteView {
        body: site.position.0,
        instruction: site.position.1,
        routine: &site.routine,
        main_class: site.class.map_or("", Into::into),
        loop_depth: site.loop_depth,
    });
    ffi::UsageView {
        sites: sites.collect(),
        major_version: usage.version.map_or(0, |version| version.0),
        minor_version: usage.version.map_or(0, |version| version.1),
        thread_level: usage.thread_level.unwrap_or_default(),
    }
}

fn send_unit(source: &Scope, module: &Module, declarations: &[Declaration], counts: &[InstructionCounts]) -> bool {
    let words = wire::write(source, module, declarations, counts);
    let mut out = std::io::stdout().lock();
    out.write_all(bytemuck::cast_slice(&words)).and_then(|()| out.flush()).is_ok()
}

fn report_calls(report: &mut Report, settings: &Settings, module: &Module) {
    guarded(|| {
        let code = Code::of(module, &settings.catalog);
        report.set_calls(&code, &CallGraph::of(&code), &MpiCalls::of(&code));
    });
}

fn new_tracker() -> Box<Tracker> {
    Box::default()
}

fn report_pipeline(report: &mut Report, tracker: &Tracker, with_passes: bool) {
    report.pipeline = Some(tracker.pipeline(with_passes));
}

fn new_report(source: &[u8]) -> Box<Report> {
    Box::new(Report::new(guarded(|| names::text(host::source_path(source).as_os_str().as_bytes()))))
}

fn report_function(report: &mut Report, symbol: &[u8], rma: &RMAStatistics, counts: &InstructionCounts) {
    guarded(|| report.add_function(Function::new(symbol, *rma, *counts)));
}

fn report_mpi_usage(report: &mut Report, usage: &MpiUsage) {
    guarded(|| report.set_mpi_usage(usage.clone()));
}

fn report_externals(report: &mut Report, settings: &Settings, declarations: &[Declaration], calls: &[u32]) {
    guarded(|| report.set_externals(declarations, calls, &settings.catalog));
}

fn render_report(report: &Report, settings: &Settings) -> String {
    guarded(|| render::module(report, &settings.options))
}

fn render_rma(symbol: &[u8], rma: &RMAStatistics) -> String {
    guarded(|| render::function(&Function::new(symbol, *rma, InstructionCounts::default()), Analysis::RmaStatistics))
}

fn render_instructions(symbol: &[u8], counts: &InstructionCounts) -> String {
    guarded(|| render::function(&Function::new(symbol, RMAStatistics::default(), *counts), Analysis::InstrTypes))
}
