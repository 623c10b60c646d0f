//! Tells what a file is from its name and its first bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Language;
use crate::paths::suffix;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Source(Language),
    Header,
    Ir,
    NativeObject,
    Database,
    Other,
}

pub fn file_kind(path: &Path) -> FileKind {
    if let Some(language) = language_of(path) {
        return FileKind::Source(language);
    }
    match suffix(path).to_ascii_lowercase().as_str() {
        "h" | "hh" | "hpp" | "hxx" | "h++" | "cuh" | "inc" | "inl" | "ipp" | "tpp" | "tcc" | "fh" | "fi" | "h90" => {
            FileKind::Header
        }
        "ll" | "bc" => FileKind::Ir,
        "o" | "obj" if is_bitcode(path) => FileKind::Ir,
        "o" | "obj" => FileKind::NativeObject,
        "json" => FileKind::Database,
        _ => FileKind::Other,
    }
}

pub fn language_of(path: &Path) -> Option<Language> {
    match suffix(path).to_ascii_lowercase().as_str() {
        "c" if suffix(path) == "C" => Some(Language::Cxx),
        "c" | "i" => Some(Language::C),
        "cc" | "cp" | "cpp" | "cxx" | "c++" | "ii" | "cu" | "hip" => Some(Language::Cxx),
        "f90" | "f95" | "f03" | "f08" | "f18" => Some(Language::Fortran),
        _ => has_fixed_form_suffix(path).then_some(Language::Fortran),
    }
}

pub fn has_fixed_form_suffix(path: &Path) -> bool {
    matches!(suffix(path).to_ascii_lowercase().as_str(), "f" | "for" | "ftn" | "fpp" | "f77")
}

pub fn is_bitcode(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"BC\xC0\xDE" | b"\xDE\xC0\x17\x0B")
}
