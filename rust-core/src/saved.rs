//! The `out=` folder: saving a module in it, and telling when it no longer matches the program.

use std::hash::BuildHasher;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustc_hash::FxBuildHasher;

use crate::census::code::{Code, Place};
use crate::census::mpi_usage::NotAnalysed;
use crate::host::{compile_identity, is_linker};
use crate::link::Linked;

/// Leaves room for the rest of a saved module's name on any file system.
const MAX_STEM_CHARACTERS: usize = 48;
/// Ends the stem of a module that a linker saved.
const LINKED: &str = ".linked";
const CACHE_ADVICE: &str = "a compiler cache skips the plugin on a hit, so build with CCACHE_RECACHE=1 or without it";

/// Saves a module's bitcode, in place of what the same compile saved before. No reader ever sees half a file.
pub fn save_module(folder: &Path, source: &Path, bitcode: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let permissions = PermissionsExt::from_mode(0o666);
    let mut file =
        tempfile::Builder::new().prefix(".parlens-").suffix(".tmp").permissions(permissions).tempfile_in(folder)?;
    file.as_file_mut().write_all(bitcode)?;
    let stem: String =
        source.file_name().unwrap_or_default().to_string_lossy().chars().take(MAX_STEM_CHARACTERS).collect();
    let mark = if is_linker() { LINKED } else { "" };
    file.persist(folder.join(format!("{stem}{mark}-{:016x}.bc", FxBuildHasher.hash_one(compile_identity(source)?))))?;
    Ok(())
}

/// Signs that saved modules are stale or missing. Neither the plugin nor the build can notice a compile that never ran.
pub fn doubts(linked: &Linked, code: &Code) -> Vec<NotAnalysed> {
    let saved: Vec<_> = linked.inputs.iter().zip(&linked.files).filter(|(input, _)| stem_of(input).is_some()).collect();
    let Some((first, _)) = saved.first() else { return Vec::new() };
    let doubt = |file: String, reason: String| NotAnalysed { place: Place::of_file(file), reason };
    let stale = saved.iter().filter_map(|(module, source)| Some(doubt(source.to_string(), staleness(module, source)?)));
    let lack = match code.undefined_callees().first() {
        _ if code.mains().is_empty() => Some("has no main program".to_owned()),
        callee => callee.map(|callee| format!("does not define `{}`", callee.name)),
    };
    let incomplete = lack.map(|lack| {
        let folder = first.parent().unwrap_or(first).display().to_string();
        doubt(folder, format!("it may be incomplete, since it {lack}; {CACHE_ADVICE}"))
    });
    incomplete.into_iter().chain(stale).collect()
}

/// Picks the modules that a linker saved where compilers saved theirs too. They hold the same code again, optimised.
pub fn repeats<'a>(modules: impl Iterator<Item = &'a Path>) -> Vec<&'a Path> {
    let stems = modules.filter_map(|path| Some((path, stem_of(path)?)));
    let (linked, compiled): (Vec<_>, Vec<_>) = stems.partition(|(_, stem)| stem.ends_with(LINKED));
    linked.into_iter().filter(|_| !compiled.is_empty()).map(|(path, _)| path).collect()
}

/// Nothing for a file that the plugin did not save.
fn stem_of(path: &Path) -> Option<&str> {
    let (stem, tag) = path.file_name()?.to_str()?.strip_suffix(".bc")?.rsplit_once('-')?;
    (tag.len() == 16 && tag.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(stem)
}

fn staleness(module: &Path, source: &str) -> Option<String> {
    let (source, changed) = (Path::new(source), |path: &Path| path.metadata().and_then(|it| it.modified()));
    match changed(source) {
        Ok(time) => {
            (time > changed(module).ok()?).then(|| format!("it has changed since its module was saved; {CACHE_ADVICE}"))
        }
        // Where its folder is missing too, the modules were built somewhere else.
        Err(_) => (source.is_absolute() && source.parent()?.is_dir())
            .then(|| format!("it no longer exists, but its module does: {}", module.display())),
    }
}
