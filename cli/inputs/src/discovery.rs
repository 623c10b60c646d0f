//! Expands the files and folders that the user names.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use crate::file_kind::{FileKind, file_kind, is_bitcode};
use crate::paths::{resolve, shared_depth};
use crate::{Input, Language, Source, Trouble, database, flags};

/// Gives each translation unit once: in the order of `inputs`, then of the database or of file names.
pub fn find(inputs: &[PathBuf], extra_flags: &[OsString]) -> (Vec<Input>, Vec<Trouble>) {
    let working_directory = env::current_dir().unwrap_or_else(|_| "/".into());
    let extra_words = match flags::expand(extra_flags, &working_directory) {
        Ok(words) => words,
        Err(cause) => return (Vec::new(), inputs.iter().map(|path| Trouble::new(path, &cause)).collect()),
    };
    let mut found = Found { inputs: Vec::new(), troubles: Vec::new(), working_directory, extra_words };
    for named in inputs {
        if let Err(cause) = found.add(&resolve(&found.working_directory, named)) {
            found.troubles.push(Trouble::new(named, cause));
        }
    }
    let mut seen = HashSet::new();
    found.inputs.retain(|input| seen.insert(input.clone()));
    (found.inputs, found.troubles)
}

pub struct Found {
    pub inputs: Vec<Input>,
    pub troubles: Vec<Trouble>,
    working_directory: PathBuf,
    extra_words: Vec<OsString>,
}

impl Found {
    /// One list serves a project of several languages, so each takes what applies to it.
    pub fn extra_flags(&self, language: Language) -> Vec<OsString> {
        flags::translate(&self.extra_words, &self.working_directory, language)
    }

    fn add(&mut self, path: &Path) -> Result<(), String> {
        let metadata = fs::metadata(path).map_err(|error| format!("cannot be read: {error}"))?;
        if metadata.is_dir() {
            return self.add_folder(path);
        }
        if !metadata.is_file() {
            return Err("neither a regular file nor a folder".into());
        }
        match file_kind(path) {
            FileKind::Source(language) => self.add_source(path, language, &[]),
            FileKind::Database => database::read(path, self)?,
            FileKind::Ir => self.inputs.push(Input::Ir(path.into())),
            FileKind::Other if is_bitcode(path) => self.inputs.push(Input::Ir(path.into())),
            FileKind::NativeObject => Err(
                "an object file without LLVM bitcode; name its source, or compile it with clang or flang and -flto",
            )?,
            FileKind::Header => Err("a header; name a source file that includes it")?,
            FileKind::Other => Err("not a C, C++ or Fortran source, LLVM IR or a compile_commands.json")?,
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), String> {
        let databases = ["compile_commands.json", "build/compile_commands.json"].map(|name| folder.join(name));
        if let Some(path) = databases.iter().find(|path| path.is_file()) {
            if let Err(cause) = database::read(path, self) {
                self.troubles.push(Trouble::new(path, cause));
            }
            return Ok(());
        }
        let files = self.files_under(folder);
        let of_kind = |wanted| files.iter().filter(move |(_, kind)| *kind == wanted).map(|(path, _)| path);
        if of_kind(FileKind::Ir).next().is_some() {
            self.inputs.extend(of_kind(FileKind::Ir).cloned().map(Input::Ir));
            return Ok(());
        }
        let mut header_folders = BTreeSet::from([folder]);
        for header in of_kind(FileKind::Header) {
            header_folders.extend(header.parent());
            // A header in include/package is usually named as <package/header.h>.
            header_folders.extend(header.ancestors().filter(|up| up.starts_with(folder) && up.ends_with("include")));
        }
        let mut header_folders = Vec::from_iter(header_folders);
        let count_before = self.inputs.len();
        for (path, kind) in &files {
            if let FileKind::Source(language) = kind {
                header_folders.sort_by_key(|headers| (Reverse(shared_depth(headers, path)), *headers));
                self.add_source(path, *language, &header_folders);
            }
        }
        if self.inputs.len() == count_before {
            return Err("the folder holds no compile_commands.json, LLVM IR, or C, C++ or Fortran source".into());
        }
        Ok(())
    }

    fn add_source(&mut self, path: &Path, language: Language, header_folders: &[&Path]) {
        let mut flags = self.extra_flags(language);
        // These folders are a guess, so a time.h in one of them must not replace <time.h>.
        let search_flags: &[&str] = if language == Language::Fortran { &["-I"] } else { &["-iquote", "-idirafter"] };
        for flag in search_flags {
            flags.extend(header_folders.iter().flat_map(|folder| [flag.into(), folder.into()]));
        }
        let mut source = Source::new(path.into(), &self.working_directory, language, flags);
        source.enable_openmp_if_used();
        self.inputs.push(Input::Source(source));
    }

    fn files_under(&mut self, folder: &Path) -> Vec<(PathBuf, FileKind)> {
        let mut visited = HashSet::new();
        let mut files = Vec::new();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let is_skipped = entry.file_name().as_bytes().starts_with(b".") || entry.file_name() == "CMakeFiles";
            // Links can lead to one file or folder by several names.
            (entry.depth() == 0 || !is_skipped) && entry.path().canonicalize().is_ok_and(|real| visited.insert(real))
        });
        for entry in walk {
            match entry {
                Ok(entry) if entry.file_type().is_file() => files.push((entry.path().into(), file_kind(entry.path()))),
                Ok(_) => {}
                Err(error) => {
                    let cause = error.io_error().filter(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied);
                    self.troubles.extend(cause.map(|cause| Trouble::new(error.path().unwrap_or(folder), cause)));
                }
            }
        }
        files
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_tree::tree;

    fn names(folder: &Path) -> Vec<String> {
        let (inputs, troubles) = find(&[folder.into()], &[]);
        assert_eq!(troubles, []);
        inputs.iter().map(|input| input.path().strip_prefix(folder).unwrap().display().to_string()).collect()
    }

    #[test]
    fn a_folder_gives_its_ir_or_else_its_sources() {
        let root = tree(&[("s/b.F90", ""), ("a.c", ""), ("a.o", "ELF"), (".git/c.c", ""), ("CMakeFiles/d.c", "")]);
        std::os::unix::fs::symlink("..", root.path().join("s/loop")).unwrap();
        assert_eq!(names(root.path()), ["a.c", "s/b.F90"]);
        fs::write(root.path().join("lto.o"), b"BC\xC0\xDE").unwrap();
        assert_eq!(names(root.path()), ["lto.o"]);
    }

    #[test]
    fn unusable_inputs_are_trouble() {
        let root = tree(&[("a.o", "ELF"), (".parlens-1.tmp", "")]);
        let (inputs, troubles) = find(&["", "a.o", "missing.c"].map(|name| root.path().join(name)), &[]);
        assert_eq!((inputs.len(), troubles.len()), (0, 3));
    }
}
