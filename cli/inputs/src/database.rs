//! Turns the entries of a compilation database into sources.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::database_json::{self, Entry};
use crate::discovery::Found;
use crate::file_kind::language_of;
use crate::flags::{self, is_listed};
use crate::paths::resolve;
use crate::{Input, Language, Source, Trouble, flags_c, mpi_headers};

pub fn read(path: &Path, found: &mut Found) -> Result<(), String> {
    let entries = database_json::parse(&fs::read(path).map_err(|error| error.to_string())?)?;
    // Projects link the database into their source folder; its relative paths start where it really is.
    let real_path = if path.is_symlink() { path.canonicalize().unwrap_or(path.into()) } else { path.into() };
    let count_before = found.inputs.len() + found.troubles.len();
    let mut steps = Vec::new();
    for entry in entries {
        match Step::new(entry, real_path.parent().unwrap_or(path)) {
            Ok(step) => steps.push(step),
            Err(trouble) if language_of(&trouble.path).is_some() => found.troubles.push(trouble),
            Err(_) => {}
        }
    }
    let preprocessing: HashMap<&PathBuf, &Step> =
        steps.iter().filter(|step| step.has("-E")).filter_map(|step| Some((step.output.as_ref()?, step))).collect();
    for step in steps.iter().filter(|step| !["-E", "-M", "-MM", "-cc1", "-fc1"].iter().any(|flag| step.has(flag))) {
        let Some(language) = step.language() else { continue };
        // Ninja compiles Fortran in two steps, and only the first knows the real file and its macros.
        let origin = preprocessing.get(&step.file).copied().unwrap_or(step);
        let file = original_of_preprocessed(&origin.file, &origin.directory).unwrap_or_else(|| origin.file.clone());
        let mut flags = flags::translate(&origin.words, &origin.directory, language);
        flags.extend(found.extra_flags(language));
        let mut source = Source::new(file, &origin.directory, language, flags);
        source.output = step.output.clone();
        source.mpi_wrapper = step
            .compiler()
            .filter(|name| mpi_headers::is_wrapper(name))
            .map(|name| if name.components().count() > 1 { resolve(&step.directory, name) } else { name.to_owned() });
        found.inputs.push(Input::Source(source));
    }
    if found.inputs.len() + found.troubles.len() == count_before {
        return Err("the compilation database lists no C, C++ or Fortran file".into());
    }
    Ok(())
}

/// One command of the build.
struct Step {
    file: PathBuf,
    directory: PathBuf,
    words: Vec<OsString>,
    output: Option<PathBuf>,
}

impl Step {
    fn new(entry: Entry, database_folder: &Path) -> Result<Self, Trouble> {
        let directory = resolve(database_folder, entry.directory.map(|text| text.0).unwrap_or_default());
        let file = resolve(&directory, entry.file.0);
        let words = match (entry.arguments, entry.command) {
            (Some(arguments), _) => Ok(arguments.into_iter().map(|text| text.0).collect()),
            (None, Some(command)) => flags::split(command.0.as_bytes()).ok_or("its command has an unclosed quote"),
            (None, None) => Err("its entry in the compilation database has neither `command` nor `arguments`"),
        };
        let words: Vec<OsString> = words.map_err(|cause| Trouble::new(&file, cause))?;
        let words = flags::expand(&words, &directory).map_err(|cause| Trouble::new(&file, cause))?;
        let output = words.windows(2).find(|pair| pair[0] == "-o").map(|pair| pair[1].clone());
        let output = output.or(entry.output.map(|text| text.0)).map(|output| resolve(&directory, output));
        Ok(Self { file, directory, words, output })
    }

    fn has(&self, flag: &str) -> bool {
        // `cmake -E` and the like come after the compile, behind `&&`.
        self.words.iter().take_while(|word| *word != "&&").any(|word| word == flag)
    }

    fn compiler(&self) -> Option<&Path> {
        let is_launcher = |word: &Path| {
            let name = word.file_name().unwrap_or_default().to_string_lossy();
            word.as_os_str().as_bytes().contains(&b'=') || is_listed("ccache sccache distcc icecc env time", &name)
        };
        self.words.iter().map(Path::new).find(|word| !is_launcher(word))
    }

    fn language(&self) -> Option<Language> {
        let named = self.words.windows(2).rev().find_map(|pair| {
            match flags_c::dialect_named_by(pair[0].to_str()?, pair[1].to_str().unwrap_or_default())? {
                "c" => Some(Some(Language::C)),
                "c++" | "cuda" | "hip" => Some(Some(Language::Cxx)),
                "f77" | "f95" | "f77-cpp-input" | "f95-cpp-input" => Some(Some(Language::Fortran)),
                "c-header" | "c++-header" | "assembler" | "assembler-with-cpp" => Some(None),
                _ => None,
            }
        });
        let name = self.compiler()?.file_name()?.to_string_lossy();
        let is_cxx_driver = name.contains("++") || name.contains("cxx") || is_listed("CC mpiCC icpc icpx", &name);
        named.unwrap_or_else(|| match language_of(&self.file)? {
            Language::C if is_cxx_driver => Some(Language::Cxx),
            language => Some(language),
        })
    }
}

/// CMake's `NAME.f90-pp.f90` starts with a line marker that names the file that it was made from.
fn original_of_preprocessed(file: &Path, directory: &Path) -> Option<PathBuf> {
    let name = file.file_stem()?.as_bytes().strip_suffix(b"-pp")?;
    let text = fs::read(Some(file).filter(|file| file.is_file())?).ok()?;
    let marked = text.strip_prefix(b"#")?.split(|byte| *byte == b'"').nth(1)?;
    Some(resolve(directory, OsStr::from_bytes(marked))).filter(|path| marked.ends_with(name) && path.is_file())
}

#[cfg(test)]
mod tests {
    use crate::test_tree::tree;
    use crate::{Input, Language, find};

    #[test]
    fn entries_become_sources() {
        let json = r#"[{"directory": ".", "file": "a.c", "command": "ccache mpicxx -DA -c a.c"},
            {"directory": ".", "file": "a.c", "arguments": ["mpicxx", "-DA", "-c", "a.c"]},
            {"directory": ".", "file": "b.S", "command": "gcc -c b.S"},
            {"directory": ".", "file": "c.f90", "command": "gfortran -cpp -DC -E c.f90 -o x/c.f90-pp.f90"},
            {"directory": ".", "file": "x/c.f90-pp.f90", "command": "gfortran -c x/c.f90-pp.f90 -o c.o"}]"#;
        let root = tree(&[("build/compile_commands.json", &format!("\u{feff}{json}"))]);
        let (inputs, troubles) = find(&[root.path().into()], &[]);
        assert_eq!(troubles, []);
        let [Input::Source(first), Input::Source(second)] = &inputs[..] else { panic!("{inputs:?}") };
        assert_eq!((first.language, first.mpi_wrapper.clone()), (Language::Cxx, Some("mpicxx".into())));
        assert!(second.path.ends_with("build/c.f90") && second.flags.contains(&"-DC".into()));
    }

    #[test]
    fn bad_json_is_reported_with_its_line() {
        let root = tree(&[("compile_commands.json", "[\n{,}]")]);
        assert!(find(&[root.path().into()], &[]).1[0].cause.contains("line 2"));
    }
}
