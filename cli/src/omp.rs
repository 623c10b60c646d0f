//! Scans the sources among the inputs for OpenMP, and starts a preprocessor only for those that need one.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use parlens_core::openmp::needs::Glance;
use parlens_core::openmp::usage::OpenMpUsage;
use parlens_core::openmp::{Construct, Form, scan_c, scan_fortran};
use parlens_inputs::{Compilers, Input, Language, Source, Trouble, read_source};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::{Loaded, shown};

const TIME_LIMIT: Duration = Duration::from_secs(300);
/// These come with the compiler or MPI, and hold no directive of the user's.
const LIBRARY_HEADERS: [&str; 4] = ["mpif.h", "omp_lib.h", "mpi.h", "omp.h"];

/// Nothing if no input is a source. Paths are whole with `is_absolute`, and else relative where they can be.
pub fn scan(loaded: &mut Loaded, jobs: usize, is_absolute: bool) -> Option<OpenMpUsage> {
    let sources =
        loaded.inputs.iter().filter_map(|input| if let Input::Source(source) = input { Some(source) } else { None });
    let sources: Vec<_> =
        sources.filter(|source| loaded.failures.iter().all(|it| it.file != shown(&source.path))).collect();
    let scanner = Scanner {
        compilers: &loaded.compilers,
        have_compiled: !loaded.is_empty(),
        headers: Mutex::default(),
        preludes: Mutex::default(),
    };
    let scan_one = |source: &&Source| {
        let mut constructs = scanner.scan(source).map_err(|cause| Trouble { path: source.path.clone(), cause })?;
        for same_file in constructs.chunk_by_mut(|left, right| left.file == right.file) {
            let path = source.directory.join(&same_file[0].file);
            let path = parlens_core::link::tidy(&path);
            let file = if is_absolute { path.display().to_string() } else { shown(&path) };
            same_file.iter_mut().for_each(|construct| construct.file.clone_from(&file));
        }
        Ok(constructs)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build().ok()?;
    let results: Vec<Result<_, Trouble>> = pool.install(|| sources.par_iter().map(scan_one).collect());
    let has_sources = !results.is_empty();
    let usage =
        OpenMpUsage::of(results.into_iter().filter_map(|result| result.map_err(|trouble| loaded.fail(trouble)).ok()));
    has_sources.then_some(usage)
}

struct Scanner<'a> {
    compilers: &'a Compilers,
    /// If so, no source lacks a header.
    have_compiled: bool,
    headers: Mutex<FxHashMap<PathBuf, Option<Arc<Glance>>>>,
    preludes: Mutex<FxHashMap<Prelude, Vec<Construct>>>,
}

/// A source with its folder for a path, and its includes. Many files of a project start alike.
type Prelude = (Source, Vec<(String, bool)>);

impl Scanner<'_> {
    fn scan(&self, source: &Source) -> Result<Vec<Construct>, String> {
        let text = read_source(&source.path)?;
        if source.language == Language::Fortran && source.flags.iter().all(|flag| flag != "-cpp") {
            return self.scan_text(source, text, false);
        }
        let own = Arc::new(Glance::at(&text));
        let (headers, lacks_header) = self.headers_of(source, &own);
        let headers: Vec<_> = headers.iter().map(|glance| &**glance).collect();
        // Only the preprocessor can tell whether a header that was not found is needed.
        let is_preprocessed = (lacks_header && !self.have_compiled) || needs_preprocessor(source, &own, &headers);
        if !is_preprocessed || !own.adds_nothing_to(&headers) || values_of(source, "-include").next().is_some() {
            return self.scan_text(source, text, is_preprocessed);
        }
        let folder = source.path.parent().unwrap_or(&source.path).to_owned();
        let prelude = (Source { path: folder, output: None, ..source.clone() }, own.includes.clone());
        let preludes = || self.preludes.lock().unwrap_or_else(PoisonError::into_inner);
        let known = preludes().get(&prelude).cloned();
        known.map_or_else(
            || self.scan_text(source, text, true).inspect(|found| _ = preludes().insert(prelude, found.clone())),
            Ok,
        )
    }

    fn scan_text(&self, source: &Source, mut text: Vec<u8>, is_preprocessed: bool) -> Result<Vec<Construct>, String> {
        let (name, is_fortran) = (source.path.to_string_lossy(), source.language == Language::Fortran);
        if is_preprocessed {
            text = self.preprocess(source)?;
        }
        if !is_fortran {
            return scan_c(&name, &text);
        }
        let include = |from: &str, name: &str| match candidates(source, Path::new(from), name, true)
            .find(|path| path.is_file())
        {
            _ if LIBRARY_HEADERS.contains(&name) => Ok(None),
            Some(path) => Ok(Some((path.to_string_lossy().into_owned(), read_source(&path)?))),
            None => Err(format!("the included file '{name}' was not found; name its folder with `-- -I FOLDER`")),
        };
        let length =
            values_of(source, "-ffixed-line-length=").last().map(|it| it.to_string_lossy().parse().unwrap_or(0));
        let columns = length.map_or(72, |length| if length == 0 { usize::MAX } else { length });
        // flang's preprocessor writes free form.
        scan_fortran(
            &name,
            &text,
            if source.is_fixed_form() && !is_preprocessed { Form::Fixed { columns } } else { Form::Free },
            &include,
        )
    }

    /// All the user's headers that a source may include, and whether one in quotes was not found.
    fn headers_of(&self, source: &Source, own: &Arc<Glance>) -> (Vec<Arc<Glance>>, bool) {
        let (mut files, mut seen) = (vec![(source.path.clone(), own.clone())], FxHashSet::default());
        let mut lacks_header = false;
        let mut next = 0;
        while let Some((path, glance)) = files.get(next).cloned() {
            next += 1;
            for (name, is_quoted) in glance.includes.iter().filter(|(name, _)| !LIBRARY_HEADERS.contains(&&name[..])) {
                match candidates(source, &path, name, *is_quoted).find_map(|path| Some((self.glance_at(&path)?, path)))
                {
                    Some((header, path)) => {
                        files.extend(seen.insert(fs::canonicalize(&path).ok()).then_some((path, header)))
                    }
                    // The system's own headers hold no directive of the user's.
                    None => lacks_header |= *is_quoted,
                }
            }
        }
        (files.into_iter().skip(1).map(|(_, glance)| glance).collect(), lacks_header)
    }

    fn glance_at(&self, path: &Path) -> Option<Arc<Glance>> {
        let mut headers = self.headers.lock().ok()?;
        headers
            .entry(path.to_owned())
            .or_insert_with(|| read_source(path).ok().map(|text| Glance::at(&text).into()))
            .clone()
    }

    fn preprocess(&self, source: &Source) -> Result<Vec<u8>, String> {
        let mut command = self.compilers.command(source)?;
        command.args(["-E", "-w", "-fopenmp"]);
        if source.language == Language::Fortran && self.compilers.llvm_major() >= 20 {
            command.args(["-Xflang", "-fpreprocess-include-lines"]);
        }
        let output = parlens_inputs::run(command.arg(&source.path), TIME_LIMIT)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(format!(
            "cannot be preprocessed:\n{}",
            parlens_inputs::first_errors(&String::from_utf8_lossy(&output.stderr))
        ))
    }
}

fn needs_preprocessor(source: &Source, own: &Glance, headers: &[&Glance]) -> bool {
    let defined: Vec<_> = values_of(source, "-D").filter_map(|it| it.to_str()?.split(['=', '(']).next()).collect();
    // A condition can hide one of Fortran's own include lines, which a glance does not follow.
    let has_fortran_include = source.language == Language::Fortran && own.has_conditions && own.has_include_lines;
    // A header that a macro names was not glanced at.
    let has_computed_include = headers.iter().chain([&own]).flat_map(|it| &it.includes).any(|it| it.0.is_empty());
    has_fortran_include
        || has_computed_include
        || values_of(source, "-include").next().is_some()
        || own.needs_preprocessor(headers, &defined)
}

/// Where an included file may be.
fn candidates<'a>(source: &'a Source, from: &'a Path, name: &'a str, is_quoted: bool) -> impl Iterator<Item = PathBuf> {
    let folders = ["-iquote", "-I"].into_iter().flat_map(|flag| values_of(source, flag)).map(Path::new);
    from.parent()
        .filter(|_| is_quoted)
        .into_iter()
        .chain(folders)
        .map(move |folder| source.directory.join(folder).join(name))
}

/// The values of a flag, whether they are joined to it or follow it.
fn values_of<'a>(source: &'a Source, flag: &'a str) -> impl Iterator<Item = &'a OsStr> {
    use std::os::unix::ffi::OsStrExt;
    source.flags.iter().enumerate().filter_map(move |(at, word)| {
        match word.as_bytes().strip_prefix(flag.as_bytes())? {
            [] => source.flags.get(at + 1).map(|next| next.as_os_str()),
            joined => Some(OsStr::from_bytes(joined)),
        }
    })
}
