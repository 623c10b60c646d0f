//! The bridge's part for the instruction census and its marks.

use super::guard::guarded;
use crate::catalog::gpu::Target;
use crate::census::counters::{self, InstructionCounts};
use crate::census::marks::{Marks, Snapshot};
use crate::ir::{Kinds, names};
use crate::options::mark::MarkOptions;
use crate::render;

#[cxx::bridge(namespace = "parlens::core")]
mod ffi {
    #[namespace = "parlens::ir"]
    extern "C++" {
        include!("parlens-core/src/ir/kinds.rs.h");
        type Kinds<'a> = crate::ir::Kinds<'a>;
    }

    #[namespace = "parlens"]
    extern "C++" {
        include!("parlens-core/src/bridge/results.rs.h");
        type InstructionCounts = crate::census::counters::InstructionCounts;
    }

    struct FunctionCounts<'a> {
        symbol: &'a [u8],
        counts: InstructionCounts,
    }

    #[derive(Default)]
    struct MarkOutcome {
        error: String,
        text: String,
        flags: Vec<FlagView>,
    }

    struct FlagView {
        /// Empty for the total.
        symbol: Vec<u8>,
        text: String,
    }

    extern "Rust" {
        fn name_opcodes(names: &[&str]);
        fn is_gpu(triple: &[u8]) -> bool;
        fn count_instructions(function: &Kinds) -> InstructionCounts;

        type Marks;
        fn new_marks() -> Box<Marks>;
        fn set_mark(marks: &mut Marks, options: &[u8], now: &[FunctionCounts], is_whole_module: bool) -> MarkOutcome;
        fn find_delta(marks: &mut Marks, options: &[u8], now: &[FunctionCounts], is_whole_module: bool) -> MarkOutcome;
        /// In both, an empty symbol asks about the whole module.
        fn is_flag_raised(marks: &Marks, name: &[u8], symbol: &[u8]) -> bool;
        fn change_since_mark(marks: &Marks, name: &[u8], symbol: &[u8], counter: u8) -> i64;
    }
}

fn name_opcodes(names: &[&str]) {
    counters::name_opcodes(names.iter().map(|&name| name.to_owned()));
}

fn is_gpu(triple: &[u8]) -> bool {
    Target::of(triple) != Target::Cpu
}

fn count_instructions(function: &Kinds) -> InstructionCounts {
    guarded(|| InstructionCounts::of(function))
}

fn new_marks() -> Box<Marks> {
    Box::default()
}

fn set_mark(marks: &mut Marks, options: &[u8], now: &[ffi::FunctionCounts], is_whole_module: bool) -> ffi::MarkOutcome {
    outcome_of("parlens-mark", options, |options| {
        marks.mark(&options.name, snapshot(now), is_whole_module);
        Ok(ffi::MarkOutcome::default())
    })
}

fn find_delta(
    marks: &mut Marks,
    options: &[u8],
    now: &[ffi::FunctionCounts],
    is_whole_module: bool,
) -> ffi::MarkOutcome {
    outcome_of("parlens-delta", options, |options| {
        let delta = marks.delta(options, &snapshot(now), is_whole_module)?;
        let view = |flag| ffi::FlagView { text: render::flag_text(&delta.name, flag), symbol: flag.symbol.clone() };
        let text = render::delta(&delta, options.format, is_whole_module);
        Ok(ffi::MarkOutcome { error: String::new(), text, flags: delta.flags.iter().map(view).collect() })
    })
}

fn outcome_of(
    pass: &str,
    options: &[u8],
    run: impl FnOnce(&MarkOptions) -> Result<ffi::MarkOutcome, String>,
) -> ffi::MarkOutcome {
    guarded(|| {
        let outcome = MarkOptions::read(options).map_err(|cause| format!("in {pass}: {cause}")).and_then(|it| run(&it));
        outcome.unwrap_or_else(|error| ffi::MarkOutcome { error, ..Default::default() })
    })
}

fn snapshot(functions: &[ffi::FunctionCounts]) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for function in functions.iter().filter(|function| !function.counts.is_duplicate) {
        snapshot.entry(function.symbol.to_owned()).or_default().add(&function.counts);
    }
    snapshot
}

fn is_flag_raised(marks: &Marks, name: &[u8], symbol: &[u8]) -> bool {
    marks.is_raised(&names::text(name), Some(symbol).filter(|symbol| !symbol.is_empty()))
}

fn change_since_mark(marks: &Marks, name: &[u8], symbol: &[u8], counter: u8) -> i64 {
    guarded(|| marks.change(&names::text(name), Some(symbol).filter(|symbol| !symbol.is_empty()), counter.into()))
}
