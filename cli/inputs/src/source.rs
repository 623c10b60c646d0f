//! A source file with all that is needed to compile it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::file_kind::has_fixed_form_suffix;
use crate::paths::suffix;

/// Far more than any source.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// CUDA and HIP count as C++.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// Always absolute.
    pub path: PathBuf,
    /// Where the build runs its compile.
    pub directory: PathBuf,
    pub language: Language,
    /// Flags for clang or flang, without `-c`, `-o` or the source. Search folders are absolute.
    pub flags: Vec<OsString>,
    /// The build's object file.
    pub output: Option<PathBuf>,
    /// The MPI compiler wrapper that the build uses for this file.
    pub mpi_wrapper: Option<PathBuf>,
}

impl Source {
    /// Adds to translated flags what the build's compiler would have inferred from the file.
    pub(crate) fn new(path: PathBuf, directory: &Path, language: Language, flags: Vec<OsString>) -> Self {
        let mut source = Self { path, directory: directory.into(), language, flags, output: None, mpi_wrapper: None };
        match language {
            Language::Fortran => source.complete_fortran_flags(),
            Language::C | Language::Cxx => source.complete_clang_flags(),
        }
        source
    }

    pub fn is_fixed_form(&self) -> bool {
        let last = self.flags.iter().rfind(|flag| *flag == "-ffixed-form" || *flag == "-ffree-form");
        last.map_or_else(|| has_fixed_form_suffix(&self.path), |flag| flag == "-ffixed-form")
    }

    /// For a file that no build describes.
    pub(crate) fn enable_openmp_if_used(&mut self) {
        static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?mi-u)^[ \t]*(#\s*pragma\s+omp\b|!\$omp)|^[c*]\$omp|_Pragma\s*\(\s*"\s*omp\b"#).unwrap()
        });
        if !self.has_flag("-fopenmp") && !self.has_flag("-fno-openmp") && self.text_matches(&DIRECTIVE) {
            self.flags.push("-fopenmp".into());
        }
    }

    fn complete_clang_flags(&mut self) {
        let named = self.flags.windows(2).rfind(|pair| pair[0] == "-x").map(|pair| pair[1].clone());
        let dialect = named.unwrap_or_else(|| match (suffix(&self.path), self.language) {
            ("cu", _) => "cuda".into(),
            ("hip", _) => "hip".into(),
            (_, Language::C) => "c".into(),
            _ => "c++".into(),
        });
        if dialect == "cuda" || dialect == "hip" {
            // MPI is called from the host, and both sides would not fit in one output file.
            self.flags.extend(["--cuda-host-only".into(), "-nogpulib".into()]);
        }
        if !self.has_flag("-x") {
            self.flags.extend(["-x".into(), dialect]);
        }
    }

    fn complete_fortran_flags(&mut self) {
        static DIRECTIVE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m-u)^[ \t]*#[ \t]*(if|define|include)").unwrap());
        let suffix = suffix(&self.path).to_owned();
        // CMake's Ninja builds preprocess every file, in a step that their database leaves out.
        let wants_preprocessor = || suffix.starts_with('F') || suffix == "fpp" || self.text_matches(&DIRECTIVE);
        if !self.has_flag("-cpp") && !self.has_flag("-nocpp") && wants_preprocessor() {
            self.flags.push("-cpp".into());
        }
        if !self.has_flag("-ffixed-form") && !self.has_flag("-ffree-form") {
            self.flags.push(if self.is_fixed_form() { "-ffixed-form" } else { "-ffree-form" }.into());
        }
        // flang takes a file with a suffix that it does not know for the linker's.
        if !matches!(suffix.to_ascii_lowercase().as_str(), "f" | "f90" | "f95" | "f03" | "f08") {
            self.flags.extend(["-x".into(), "f95-cpp-input".into()]);
        }
        // gfortran accepts the first without the second; flang does not.
        if !self.has_flag("-fdefault-real-8") {
            self.flags.retain(|flag| flag != "-fdefault-double-8");
        }
        // flang knows no negative form, so the last word is applied here.
        if let Some(off) = self.flags.iter().rposition(|flag| flag == "-fno-openmp") {
            let kept = |(index, flag): &(usize, &OsString)| *index > off || *flag != "-fopenmp";
            self.flags = self.flags.iter().enumerate().filter(kept).map(|(_, flag)| flag.clone()).collect();
        }
    }

    pub(crate) fn has_flag(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag == name)
    }

    fn text_matches(&self, pattern: &Regex) -> bool {
        self.path.is_file() && read_source(&self.path).is_ok_and(|text| pattern.is_match(&text))
    }
}

pub fn read_source(path: &Path) -> Result<Vec<u8>, String> {
    match fs::metadata(path).map_err(|error| format!("cannot be read: {error}"))? {
        metadata if metadata.len() > MAX_FILE_BYTES => Err(format!("is larger than {} MiB", MAX_FILE_BYTES >> 20)),
        _ => fs::read(path).map_err(|error| format!("cannot be read: {error}")),
    }
}
