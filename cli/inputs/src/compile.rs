//! Compiles one source to bitcode.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Compilers, Language, Source, run};

const TIME_LIMIT: Duration = Duration::from_secs(20 * 60);
const ERROR_LINES: usize = 3;

/// The sanitizer option only makes clang emit lifetime markers. `-O1` would too, but it changes glibc's headers.
const CLANG_FLAGS: &str = "-Xclang -disable-llvm-passes -Xclang -fsanitize-address-use-after-scope -ferror-limit=3";

/// gcc accepts code that clang rejects by default, even under `-w`.
const TOLERATED: &str = "implicit-function-declaration implicit-int int-conversion incompatible-pointer-types \
    incompatible-function-pointer-types return-type c++11-narrowing register reserved-user-defined-literal \
    non-pod-varargs missing-template-arg-list-after-template-kw";

/// Writes only into `folder`, which already holds the Fortran modules that the source needs.
pub fn compile(source: &Source, compilers: &Compilers, folder: &Path) -> Result<PathBuf, String> {
    if !source.path.is_file() {
        return Err("the file does not exist; if the build generates it, run the build first".into());
    }
    let bitcode = folder.join("unit.bc");
    let mut command = compilers.command(source)?;
    command.args(["-g", "-O0", "-w", "-c", "-emit-llvm"]).env("TMPDIR", folder);
    if source.language == Language::Fortran {
        // flang reads modules from its working directory before any other, and writes them there.
        command.current_dir(folder).arg("-I").arg(&source.directory);
        // By default flang refuses what came after OpenMP 3.1, which other compilers accept.
        let has_version = source.flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"-fopenmp-version"));
        command.args((source.has_flag("-fopenmp") && !has_version).then_some("-fopenmp-version=52"));
    } else {
        command.args(CLANG_FLAGS.split(' ')).args(TOLERATED.split_whitespace().map(|name| format!("-Wno-{name}")));
    }
    let output = run(command.arg("-o").arg(&bitcode).arg(&source.path), TIME_LIMIT)?;
    if output.status.success() && bitcode.is_file() {
        return Ok(bitcode);
    }
    let errors = first_errors(&String::from_utf8_lossy(&output.stderr));
    if errors.is_empty() {
        return Err(format!("the compiler wrote no bitcode ({})", output.status));
    }
    let advice = advice(&errors, compilers.llvm_major).map(|advice| format!("\n{advice}")).unwrap_or_default();
    Err(format!("does not compile:\n{errors}{advice}"))
}

/// The lines of a compiler's messages that say what is wrong.
pub fn first_errors(messages: &str) -> String {
    let is_summary = |line: &str| {
        ["Semantic errors in", "Could not parse", "Could not scan", "included here"].iter().any(|s| line.contains(s))
    };
    let errors = messages.lines().filter(|line| line.contains("error:") && !is_summary(line));
    let mut lines: Vec<&str> = errors.take(ERROR_LINES).collect();
    if lines.is_empty() {
        lines.extend(messages.lines().take(ERROR_LINES));
    }
    lines.join("\n")
}

fn advice(errors: &str, llvm_major: u32) -> Option<String> {
    if errors.contains("'mpi.h' file not found") {
        Some("Put mpicc on PATH (Debian: libmpich-dev or libopenmpi-dev), or add `-- -I FOLDER`.".into())
    } else if errors.contains("'omp.h' file not found") || errors.contains("module 'omp_lib'") {
        Some(format!("Install the Debian package libomp-{llvm_major}-dev."))
    } else if errors.contains("' file not found") {
        Some("Name the header's folder with `-- -I FOLDER`.".into())
    } else if errors.contains("module file for module") {
        Some("Add the source of that module to the inputs: flang cannot read another compiler's .mod files.".into())
    } else {
        None
    }
}
