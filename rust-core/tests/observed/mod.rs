//! Runs a C driver that calls real functions on marked buffers, and holds what they wrote against their models.
//!
//! `harness.h` says how to write a driver, and what it prints.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use parlens_core::catalog::{Model, Term, built_in_model};

/// The functions that a driver called.
#[derive(Default)]
pub struct Coverage {
    pub called: BTreeSet<String>,
    /// Those that were seen to write. A driver whose calls all fail would pass without showing anything.
    pub writing: BTreeSet<String>,
}

struct Argument {
    integer: i64,
    string_length: i64,
    changed: std::ops::Range<i64>,
}

/// Compiles `tests/observed/{driver}` with `flags`, runs it in an empty folder, and panics if a model lacks a write.
pub fn check_driver(driver: &str, flags: &[&str]) -> Coverage {
    let mut coverage = Coverage::default();
    let mut faults = Vec::new();
    for line in run(driver, flags).lines().filter_map(|line| line.strip_prefix("observed ")) {
        let fields: Vec<_> = line.split(' ').collect();
        let (name, is_indirect) = (fields[0], fields[1] == "1");
        let arguments: Vec<_> = fields[2..].iter().map(|field| Argument::parse(field)).collect();
        let causes = match built_in_model(name.as_bytes()) {
            Some(model) => missing_writes(model, &arguments, is_indirect),
            None => vec!["it has no model".to_owned()],
        };
        faults.extend(causes.iter().map(|cause| format!("{name}: {cause}")));
        coverage.called.insert(name.to_owned());
        if is_indirect || arguments.iter().any(|argument| !argument.changed.is_empty()) {
            coverage.writing.insert(name.to_owned());
        }
    }
    assert!(faults.is_empty(), "models disagree with what {driver} observed:\n{}", faults.join("\n"));
    coverage
}

fn run(driver: &str, flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("driver");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/observed").join(driver);
    let mut clang = Command::new("clang-22");
    clang.args(["-std=gnu23", "-fno-builtin", "-o"]).arg(&program).arg(source).args(flags);
    output_of(&mut clang);
    output_of(Command::new(program).current_dir(folder.path()))
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} does not start: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

impl Argument {
    fn parse(field: &str) -> Self {
        let numbers: Vec<i64> = field.split(',').map(|number| number.parse().unwrap()).collect();
        Self { integer: numbers[0], string_length: numbers[1], changed: numbers[2]..numbers[3] }
    }
}

fn missing_writes(model: &Model, arguments: &[Argument], is_indirect: bool) -> Vec<String> {
    let mut causes = Vec::new();
    let mut outputs = model.parameters.iter().filter_map(|parameter| parameter.write.as_ref());
    if is_indirect && outputs.all(|output| !output.extent.is_empty()) {
        causes.push("it wrote through a stored pointer, but no parameter has `write` without an extent".to_owned());
    }
    for (position, Argument { changed, .. }) in arguments.iter().enumerate() {
        if changed.is_empty() {
            continue;
        }
        let parameter = model.parameters.get(position.min(model.arity()));
        let Some(output) = parameter.and_then(|parameter| parameter.write.as_ref()) else {
            causes.push(format!("it wrote bytes {changed:?} of argument {position}, which has no `write`"));
            continue;
        };
        if let Some(extent) = evaluate(&output.extent, arguments).filter(|&end| changed.start < 0 || changed.end > end)
        {
            causes.push(format!("it wrote bytes {changed:?} of argument {position}, whose extent is {extent}"));
        }
    }
    causes
}

/// The number of bytes, unless the extent is empty or needs more than the arguments' values.
fn evaluate(extent: &[Term], arguments: &[Argument]) -> Option<i64> {
    let mut stack: Vec<i64> = Vec::new();
    for &term in extent {
        let value = match term {
            Term::Number(bytes) => u32::from_le_bytes(bytes).into(),
            Term::Parameter(position) => arguments[usize::from(position)].integer,
            Term::StringLength(position) => arguments[usize::from(position)].string_length,
            Term::Element | Term::SizeOf(_) | Term::Ranks(_) => return None,
            Term::Absolute => stack.pop()?.abs(),
            Term::Maximum => stack.pop()?.max(stack.pop()?),
            Term::Minimum => stack.pop()?.min(stack.pop()?),
            Term::Add => stack.pop()? + stack.pop()?,
            Term::Subtract => -stack.pop()? + stack.pop()?,
            Term::Multiply => stack.pop()? * stack.pop()?,
        };
        stack.push(value);
    }
    stack.pop()
}
