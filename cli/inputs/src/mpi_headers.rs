//! Finds the folders that hold `mpi.h`.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use regex::bytes::Regex;

use crate::paths::include_folders;
use crate::{Language, Source, flags, run};

const TIME_LIMIT: Duration = Duration::from_secs(20);

/// Remembers the answer for each wrapper.
#[derive(Default)]
pub struct MpiHeaders(Mutex<HashMap<Option<PathBuf>, Vec<PathBuf>>>);

impl MpiHeaders {
    /// The folders to search after the source's own.
    pub fn folders_for(&self, source: &Source) -> Vec<PathBuf> {
        if include_folders(&source.flags).any(holds_header) {
            return Vec::new();
        }
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(wrapper) = &source.mpi_wrapper {
            let own = answers.entry(Some(wrapper.clone())).or_insert_with(|| ask_wrapper(wrapper).unwrap_or_default());
            if !own.is_empty() {
                return own.clone();
            }
        }
        answers.entry(None).or_insert_with(|| ask_system().unwrap_or_default()).clone()
    }
}

/// A program with such a name is the only kind that a database can make us run.
pub fn is_wrapper(program: &Path) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)^mpi(cc|CC|cxx|c\+\+|gcc|gxx|icc|icpc|icx|icpx|clang|clang\+\+|fort|f77|f90)([._-][\w-]+)?$")
            .unwrap()
    });
    program.file_name().is_some_and(|name| NAME.is_match(name.as_bytes()))
}

fn ask_system() -> Option<Vec<PathBuf>> {
    let ask_package = |package| ask(Path::new("pkg-config"), &["--cflags", package]);
    let from_wrapper = ["mpicc", "mpicxx"].into_iter().find_map(|name| ask_wrapper(Path::new(name)));
    from_wrapper.or_else(|| ["mpi-c", "mpi", "mpich", "ompi-c"].into_iter().find_map(ask_package))
}

fn ask_wrapper(wrapper: &Path) -> Option<Vec<PathBuf>> {
    ["-show", "--showme"].into_iter().find_map(|flag| ask(wrapper, &[flag]))
}

fn ask(program: &Path, arguments: &[&str]) -> Option<Vec<PathBuf>> {
    let output = run(Command::new(program).args(arguments), TIME_LIMIT).ok()?;
    let flags = flags::translate(&flags::split(&output.stdout)?, Path::new("/"), Language::C);
    // Moving the system's folder forward breaks the C++ library's `#include_next`.
    let folders = include_folders(&flags).filter(|folder| *folder != Path::new("/usr/include"));
    let folders: Vec<PathBuf> = folders.map(Path::to_owned).collect();
    folders.iter().any(|folder| holds_header(folder)).then_some(folders)
}

fn holds_header(folder: &Path) -> bool {
    folder.join("mpi.h").is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_wrappers_are_recognised() {
        assert!(["mpicc", "/opt/bin/mpic++", "mpicxx.mpich"].iter().all(|name| is_wrapper(Path::new(name))));
        assert!(!["mpirun", "mpiexec", "gcc", "mpicc/sh"].iter().any(|name| is_wrapper(Path::new(name))));
    }
}
