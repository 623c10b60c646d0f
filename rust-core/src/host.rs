//! What the compiler that loaded the plugin is working on, and the `out=` folder that its modules are saved in.

use std::env;
use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, Hash};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use rustc_hash::FxBuildHasher;

/// flang gives every module this name.
const FLANG_MODULE: &[u8] = b"FIRModule";
/// Leaves room for the rest of a saved module's name on any file system.
const MAX_STEM_CHARACTERS: usize = 48;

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

/// Saves a module's bitcode, in place of what the same compile saved before. No reader ever sees half a file.
pub fn save_module(folder: &Path, source: &Path, bitcode: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let permissions = PermissionsExt::from_mode(0o666);
    let mut file =
        tempfile::Builder::new().prefix(".parlens-").suffix(".tmp").permissions(permissions).tempfile_in(folder)?;
    file.as_file_mut().write_all(bitcode)?;
    let stem: String =
        source.file_name().unwrap_or_default().to_string_lossy().chars().take(MAX_STEM_CHARACTERS).collect();
    file.persist(folder.join(format!("{stem}-{:016x}.bc", FxBuildHasher.hash_one(compile_identity(source)?))))?;
    Ok(())
}

/// Tells apart files of the same name, and one file that a build compiles into two objects.
fn compile_identity(source: &Path) -> io::Result<impl Hash> {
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
