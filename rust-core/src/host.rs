//! What the compiler that loaded the plugin is working on.

use std::env;
use std::ffi::{OsStr, OsString};
use std::hash::Hash;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};

/// flang gives every module this name.
const FLANG_MODULE: &[u8] = b"FIRModule";

/// The file being compiled, given what the module says that it is.
pub fn source_path(module_source: &[u8]) -> PathBuf {
    let is_input = |argument: &OsString| Path::new(argument).extension().is_some() && Path::new(argument).is_file();
    let is_flang = module_source == FLANG_MODULE && env::args_os().any(|argument| argument == "-fc1");
    // flang's driver puts the input last.
    is_flang
        .then(|| env::args_os().rev().find(is_input))
        .flatten()
        .unwrap_or_else(|| OsStr::from_bytes(module_source).into())
        .into()
}

/// Whether the modules come from link-time optimisation.
pub fn is_linker() -> bool {
    let program = env::args_os().next().map(PathBuf::from).unwrap_or_default();
    program.file_name().is_some_and(|name| name.as_bytes().starts_with(b"ld") || name.as_bytes().starts_with(b"lld"))
}

/// Tells apart files of the same name, and one file that a build compiles into two objects.
pub fn compile_identity(source: &Path) -> io::Result<impl Hash> {
    let named_output = env::args_os().skip_while(|argument| argument != "-o").nth(1).map(PathBuf::from);
    // A driver that also links names its objects at random, and a recompile must still replace the earlier file.
    let output = named_output.filter(|output| !is_drivers_temporary(output, source)).unwrap_or(".".into());
    Ok((path::absolute(source.join("."))?, path::absolute(output)?))
}

fn is_drivers_temporary(output: &Path, source: &Path) -> bool {
    let stem = output.file_stem().unwrap_or_default().to_string_lossy();
    stem.rsplit_once('-').is_some_and(|(start, tag)| {
        source.file_name().unwrap_or_default().to_string_lossy().starts_with(start)
            && tag.len() == 6
            && tag.bytes().all(|digit| digit.is_ascii_hexdigit())
    })
}
