//! Compiles and reads all inputs on a pool of workers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, OnceLock};
use std::{fs, io, thread};

use crate::cleanup::Scratch;
use crate::compile::compile;
use crate::fortran_order::{Unit, plan};
use crate::fortran_scan::{Modules, scan};
use crate::paths::suffix;
use crate::{Compilers, Input, Language, Source, Trouble};

/// A site's own modules are usually gfortran's, which flang cannot read.
const MPI_MODULES: [(&str, &str); 2] = [
    ("mpi_f08", include_str!("../../../rust-core/data/mpi/fortran/mpi_f08.f90")),
    ("mpi", include_str!("../../../rust-core/data/mpi/fortran/mpi.f90")),
];

/// Compiles in parallel into a private temporary folder, Fortran in module order, and calls `read` with each input's IR
/// file as soon as it is ready. `on_done` is called once for every input. Results are in the order of `inputs`.
pub fn read_all<T: Send>(
    inputs: &[Input],
    compilers: &Compilers,
    jobs: usize,
    read: impl Fn(&Input, &Path) -> Result<T, String> + Sync,
    on_done: impl Fn(&Input) + Sync,
) -> Vec<Result<T, Trouble>> {
    let scratch = Scratch::new();
    let mut modules: Vec<Modules> = inputs.iter().map(modules_of).collect();
    let supplied = scratch.as_ref().map(|folder| supply_mpi_modules(&mut modules, folder.path())).unwrap_or_default();
    let all: Vec<&Input> = inputs.iter().chain(&supplied).collect();
    let build = Build::new(&all, plan(&all, &modules), compilers, &scratch);
    let results = Mutex::new(Vec::new());
    let work = || {
        while let Some(index) = build.take_next() {
            let file = build.produce(index);
            build.release_dependents(index);
            let Some(input) = inputs.get(index) else { continue };
            let result = file.clone().and_then(|file| read(input, &file));
            if let (Input::Source(_), Ok(file)) = (input, file) {
                // The bitcode of a whole application can fill a small /tmp.
                let _ = fs::remove_file(file);
            }
            results.lock().unwrap().push((index, result.map_err(|cause| Trouble::new(input.path(), cause))));
            on_done(input);
        }
    };
    thread::scope(|scope| {
        for _ in 0..jobs.max(1).min(all.len()) {
            scope.spawn(work);
        }
    });
    let mut results = results.into_inner().unwrap();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn modules_of(input: &Input) -> Modules {
    match input {
        Input::Source(source) if source.language == Language::Fortran => scan(source),
        _ => Modules::default(),
    }
}

fn supply_mpi_modules(modules: &mut Vec<Modules>, folder: &Path) -> Vec<Input> {
    let mut supplied = Vec::new();
    for (name, text) in MPI_MODULES {
        let is_missing = modules.iter().any(|found| found.used.contains_key(name))
            && !modules.iter().any(|found| found.defined.contains(name));
        let path = folder.join(name).with_extension("f90");
        if is_missing && fs::write(&path, text).is_ok() {
            let input = Input::Source(Source::new(path, folder, Language::Fortran, Vec::new()));
            modules.push(modules_of(&input));
            supplied.push(input);
        }
    }
    supplied
}

struct Build<'run> {
    inputs: &'run [&'run Input],
    units: Vec<Unit>,
    compilers: &'run Compilers,
    scratch: &'run Result<Scratch, String>,
    failures: Vec<OnceLock<String>>,
    queue: Mutex<Queue>,
    queue_changed: Condvar,
}

struct Queue {
    ready: BinaryHeap<(u64, Reverse<usize>)>,
    unmet_needs: Vec<usize>,
    not_started: usize,
}

impl<'run> Build<'run> {
    fn new(
        inputs: &'run [&'run Input],
        units: Vec<Unit>,
        compilers: &'run Compilers,
        scratch: &'run Result<Scratch, String>,
    ) -> Self {
        let ready = units.iter().enumerate().filter(|(_, unit)| unit.needs.is_empty());
        let queue = Mutex::new(Queue {
            ready: ready.map(|(index, unit)| (unit.weight, Reverse(index))).collect(),
            unmet_needs: units.iter().map(|unit| unit.needs.len()).collect(),
            not_started: units.len(),
        });
        let failures = vec![OnceLock::new(); units.len()];
        Self { inputs, units, compilers, scratch, failures, queue, queue_changed: Condvar::new() }
    }

    fn take_next(&self) -> Option<usize> {
        let must_wait = |queue: &mut Queue| queue.ready.is_empty() && queue.not_started > 0;
        let mut queue = self.queue_changed.wait_while(self.queue.lock().unwrap(), must_wait).unwrap();
        let (_, Reverse(index)) = queue.ready.pop()?;
        queue.not_started -= 1;
        Some(index)
    }

    fn release_dependents(&self, index: usize) {
        let mut queue = self.queue.lock().unwrap();
        for &dependent in &self.units[index].dependents {
            queue.unmet_needs[dependent] -= 1;
            if queue.unmet_needs[dependent] == 0 {
                queue.ready.push((self.units[dependent].weight, Reverse(dependent)));
            }
        }
        self.queue_changed.notify_all();
    }

    /// A file is tried even when a module that it names has failed, because the `use` may be switched off.
    fn produce(&self, index: usize) -> Result<PathBuf, String> {
        let Input::Source(source) = self.inputs[index] else { return Ok(self.inputs[index].path().into()) };
        let root = self.scratch.as_ref().map_err(String::clone)?.path();
        let folder =
            self.prepare_folder(root, index).map_err(|error| format!("cannot write a temporary file: {error}"));
        let result = folder.and_then(|folder| compile(source, self.compilers, &folder));
        result.map_err(|cause| self.failures[index].get_or_init(|| self.root_cause(index, root, cause)).clone())
    }

    /// Each file gets a folder with just the modules that it can reach, so that two modules of one name never meet.
    fn prepare_folder(&self, root: &Path, index: usize) -> io::Result<PathBuf> {
        let folder_of = |index: usize| root.join(index.to_string());
        let folder = folder_of(index);
        fs::create_dir(&folder)?;
        let needs = &self.units[index].needs;
        // What the file names itself goes first, and so wins over what its providers used.
        let named = needs.iter().map(|need| folder_of(need.provider).join(format!("{}.mod", need.module)));
        let listings = needs.iter().flat_map(|need| fs::read_dir(folder_of(need.provider)).into_iter().flatten());
        for file in named.chain(listings.flatten().map(|entry| entry.path())).filter(|file| suffix(file) == "mod") {
            let link = folder.join(file.file_name().unwrap_or_default());
            if !link.exists() && file.exists() {
                fs::hard_link(&file, &link).or_else(|_| fs::copy(&file, &link).map(drop))?;
            }
        }
        Ok(folder)
    }

    fn root_cause(&self, index: usize, root: &Path, cause: String) -> String {
        let unit = &self.units[index];
        let failed = unit.needs.iter().filter(|need| self.failures[need.provider].get().is_some());
        let is_mentioned = |module: &str| cause.contains(&format!("{module}.mod"));
        if let Some(need) = unit.circular_need.as_ref().filter(|need| is_mentioned(&need.module)) {
            let provider = self.inputs[need.provider].path().display();
            return format!("modules form a cycle: it uses {} from {provider}, which depends on it", need.module);
        }
        let Some(need) = failed.into_iter().find(|need| is_mentioned(&need.module)) else { return cause };
        let provider = self.inputs[need.provider].path();
        match self.failures[need.provider].get() {
            // Nobody else reports the failure of a module that we supplied.
            Some(failure) if provider.starts_with(root) => format!("Parlens's module {} {failure}", need.module),
            _ => format!("needs the module {} from {}, which did not compile", need.module, provider.display()),
        }
    }
}
