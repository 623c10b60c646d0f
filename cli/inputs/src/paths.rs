//! Paths as compilers see them.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

/// Makes `path` absolute, which also keeps a compiler from taking a leading dash for a flag.
pub fn resolve(directory: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in directory.join(path).components() {
        // The parent of a link is not the folder that holds the link.
        let is_plain_folder = || resolved.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        if component == Component::ParentDir && is_plain_folder() {
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    resolved
}

/// The number of leading components that two paths share.
pub fn shared_depth(first: &Path, second: &Path) -> usize {
    first.components().zip(second.components()).take_while(|(left, right)| left == right).count()
}

pub fn suffix(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// The folders that translated flags search for `#include <...>` ahead of the system's.
pub fn include_folders(flags: &[OsString]) -> impl Iterator<Item = &Path> {
    flags.windows(2).filter(|pair| pair[0] == "-I" || pair[0] == "-isystem").map(|pair| Path::new(&pair[1]))
}
