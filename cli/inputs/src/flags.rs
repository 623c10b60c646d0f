//! Translates any compiler's flags for clang or flang.
//!
//! Only known flags are kept. That is what stops a database from loading a plugin or writing a file.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use crate::paths::resolve;
use crate::{Language, flags_c, flags_fortran};

/// Flags whose next word must not be read as a flag.
const DROPPED_WITH_VALUE: &str = "-o -MF -MT -MQ -MJ -J -module -module-dir -include-pch -Xlinker -Xassembler -Xptxas \
    -Xarch_device -Xopenmp-target -mllvm -load -L -l";
const SEARCH_FLAGS: [&str; 7] =
    ["-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "--gcc-toolchain", "-I"];
const RESPONSE_FILE_LIMIT: usize = 200;

/// `words` has been through [`expand`]. Relative paths in it start at `directory`.
pub fn translate(words: &[OsString], directory: &Path, language: Language) -> Vec<OsString> {
    let is_fortran = language == Language::Fortran;
    let mut kept: Vec<OsString> = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let mut value_after = |name: &str| match &word.as_bytes()[name.len()..] {
            [] => words.next().cloned(),
            [b'=', value @ ..] | value => Some(OsStr::from_bytes(value).to_owned()),
        };
        if is_listed(DROPPED_WITH_VALUE, &text) {
            words.next();
        } else if let Some(name) = ["-D", "-U"].into_iter().find(|name| text.starts_with(name)) {
            kept.extend(value_after(name).map(|value| OsString::from_iter([name.as_ref(), value.as_os_str()])));
        } else if let Some(name) = SEARCH_FLAGS.into_iter().find(|name| text.starts_with(name)) {
            let Some(folder) = value_after(name).map(|value| resolve(directory, value)) else { break };
            match (name, is_fortran) {
                // gfortran's own omp_lib would hide flang's.
                (_, true) if folder.ends_with("finclude") => {}
                ("-I" | "-isystem" | "-iquote" | "-idirafter", true) => kept.extend(["-I".into(), folder.into()]),
                (_, true) => {}
                ("--sysroot" | "--gcc-toolchain", _) => {
                    kept.push(OsString::from_iter([name.as_ref(), "=".as_ref(), folder.as_os_str()]));
                }
                _ => kept.extend([name.into(), folder.into()]),
            }
        } else if let Some(name) = ["-include", "-imacros"].into_iter().find(|name| text.starts_with(name)) {
            if let Some(header) = value_after(name).filter(|_| !is_fortran) {
                let nearby = resolve(directory, &header);
                let header = if nearby.is_file() { nearby.into() } else { header };
                // Given to the driver, this would pick up another compiler's precompiled header.
                kept.extend(["-Xclang".into(), name.into(), "-Xclang".into(), header]);
            }
        } else {
            let next = words.as_slice().first().map(|next| next.to_string_lossy()).unwrap_or_default();
            let translation = translate_openmp(&text, &next).map(str::to_owned).or_else(|| match language {
                Language::Fortran => flags_fortran::translate(&text, &next),
                _ => flags_c::translate(&text, &next, language),
            });
            kept.extend(translation.iter().flat_map(|flags| flags.split(' ')).map(OsString::from));
        }
    }
    kept
}

/// Reads response files, and unwraps flags that are addressed to one stage of the compiler.
pub fn expand(words: &[OsString], directory: &Path) -> Result<Vec<OsString>, String> {
    let mut pending: Vec<OsString> = words.iter().rev().cloned().collect();
    let mut expanded = Vec::new();
    let mut response_files = 0;
    let split_at_commas = |list: &[u8]| -> Vec<OsString> {
        list.rsplit(|byte| *byte == b',').map(|part| OsStr::from_bytes(part).to_owned()).collect()
    };
    while let Some(word) = pending.pop() {
        let bytes = word.as_bytes();
        if let Some(name) = bytes.strip_prefix(b"@") {
            let path = resolve(directory, OsStr::from_bytes(name));
            response_files += 1;
            if response_files > RESPONSE_FILE_LIMIT {
                return Err(format!("the response file {} includes itself", path.display()));
            }
            // CMake names a module map for each C++20 file, and writes it only during the build.
            if !name.ends_with(b".modmap") {
                pending.extend(read_response_file(&path)?.into_iter().rev());
            }
        } else if word == "--options-file" {
            let name = pending.pop().unwrap_or_default();
            pending.push(OsString::from_iter([OsStr::new("@"), &name]));
        } else if let Some(list) = bytes.strip_prefix(b"-Wp,").or_else(|| bytes.strip_prefix(b"-Xcompiler=")) {
            pending.extend(split_at_commas(list));
        } else if word == "-Xcompiler" {
            let list = pending.pop().unwrap_or_default();
            pending.extend(split_at_commas(list.as_bytes()));
        } else if word != "-Xclang" && word != "-Xflang" && word != "-Xpreprocessor" {
            expanded.push(word);
        }
    }
    Ok(expanded)
}

/// Splits as a shell does, without expanding anything.
pub fn split(text: &[u8]) -> Option<Vec<OsString>> {
    let text: Vec<u8> = text.iter().copied().filter(|byte| *byte != b'\r').collect();
    Some(shlex::bytes::split(&text)?.into_iter().map(OsString::from_vec).collect())
}

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn read_response_file(path: &Path) -> Result<Vec<OsString>, String> {
    let name = path.display();
    if !path.is_file() {
        return Err(format!("the response file {name} is missing; run the build once to make it"));
    }
    let text = fs::read(path).map_err(|error| format!("cannot read the response file {name}: {error}"))?;
    split(text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&text))
        .ok_or_else(|| format!("the response file {name} has an unclosed quote"))
}

fn translate_openmp<'flag>(flag: &'flag str, next: &str) -> Option<&'flag str> {
    match (flag, next) {
        ("-fopenmp" | "-qopenmp" | "-fiopenmp" | "-openmp" | "-mp" | "-homp", _) | ("-h", "omp") => Some("-fopenmp"),
        ("-fno-openmp" | "-qno-openmp" | "-nomp" | "-hnoomp", _) | ("-h", "noomp") => Some("-fno-openmp"),
        _ if flag.starts_with("-fopenmp=") || flag.starts_with("-mp=") => Some("-fopenmp"),
        _ => flag.strip_prefix("-fopenmp-version=")?.parse::<u32>().ok().map(|_| flag),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_tree::tree;

    fn translated(line: &str, language: Language) -> String {
        let words = expand(&split(line.as_bytes()).unwrap(), Path::new("/b")).unwrap();
        translate(&words, Path::new("/b"), language).join(OsStr::new(" ")).into_string().unwrap()
    }

    #[test]
    fn meaning_is_kept_and_side_effects_are_dropped() {
        let line = "-O3 -D A=1 -Iinc -MD -MF -Dx -save-temps -Xclang -load -Xclang p.so -fplugin=p.so -qopenmp -xHost \
                    -Wp,-DB -std=c99 -std=c++17 -c a.c -o a.o";
        assert_eq!(translated(line, Language::C), "-DA=1 -I /b/inc -fopenmp -DB -std=c99");
    }

    #[test]
    fn fortran_dialects_are_understood() {
        let line = "-Jmod -i8 -ffixed-line-length-none -Mpreprocess -h omp -f free -std=legacy -isystem /i";
        let expected = "-fdefault-integer-8 -ffixed-line-length=none -cpp -fopenmp -ffree-form -I /i";
        assert_eq!(translated(line, Language::Fortran), expected);
    }

    #[test]
    fn response_files_nest_but_do_not_loop() {
        let root = tree(&[("a", "-DA @b\r\n"), ("b", "'-DB=1 2'"), ("loop", "@loop")]);
        assert_eq!(expand(&["@a".into()], root.path()).unwrap(), ["-DA", "-DB=1 2"]);
        assert!(expand(&["@loop".into()], root.path()).unwrap_err().contains("includes itself"));
    }
}
