//! Turns the inputs into one linked module.

use std::path::Path;

use bumpalo::Bump;
use indicatif::{ProgressBar, ProgressStyle};
use parlens_core::census::code::Code;
use parlens_core::census::mpi_usage::NotAnalysed;
use parlens_core::ir::wire;
use parlens_core::link::{Linked, Part, link};
use parlens_core::report::Failure;
use parlens_core::saved;
use parlens_inputs::{Compilers, Input, Trouble};
use rustc_hash::FxHashSet;

use crate::arguments::Inputs;
use crate::{output, reader};

pub struct Loaded {
    pub inputs: Vec<Input>,
    pub compilers: Compilers,
    pub failures: Vec<Failure>,
    /// What the child sent, with the position of its input.
    modules: Vec<(usize, Vec<u64>)>,
}

impl Loaded {
    pub fn find(arguments: &Inputs) -> Self {
        let (mut inputs, troubles) = parlens_inputs::find(&arguments.paths, &arguments.flags);
        let repeats: FxHashSet<_> =
            saved::repeats(inputs.iter().map(Input::path)).into_iter().map(Path::to_owned).collect();
        inputs.retain(|input| !repeats.contains(input.path()));
        let compilers = Compilers::new(env!("PARLENS_LLVM_VERSION").parse().expect("the build script gives a number"));
        let mut loaded = Self { inputs, compilers, failures: Vec::new(), modules: Vec::new() };
        troubles.into_iter().for_each(|trouble| loaded.fail(trouble));
        loaded
    }

    pub fn read(&mut self, jobs: usize) {
        reader::name_opcodes();
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is valid");
        let progress = ProgressBar::new(self.inputs.len() as u64).with_style(style);
        let advance = |input: &Input| {
            progress.set_message(shown(input.path()).escape_debug().to_string());
            progress.inc(1);
        };
        let results = parlens_inputs::read_all(
            &self.inputs,
            &self.compilers,
            jobs,
            |_, file| reader::read_in_child(file),
            advance,
        );
        progress.finish_and_clear();
        for (position, result) in results.into_iter().enumerate() {
            match result {
                Ok(words) => self.modules.push((position, words)),
                Err(trouble) => self.fail(trouble),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.modules.is_empty()
    }

    pub fn link<'a>(&'a self, arena: &'a Bump) -> Linked<'a> {
        // A file that was compiled twice to the same code counts once.
        let mut seen = FxHashSet::default();
        let distinct = self.modules.iter().filter(|(_, words)| self.modules.len() == 1 || seen.insert(words));
        let part = |(position, words): &'a (usize, Vec<u64>)| {
            let input = &self.inputs[*position];
            let output = if let Input::Source(source) = input { source.output.as_deref() } else { None };
            Part {
                unit: wire::read(words).expect("a child that succeeded sent a whole module"),
                input: input.path(),
                output,
            }
        };
        link(&distinct.map(part).collect::<Vec<_>>(), &std::env::current_dir().unwrap_or_default(), arena)
    }

    /// Standard error gets these too, since not every format has a place for them.
    pub fn doubts(linked: &Linked, code: &Code) -> Vec<NotAnalysed> {
        let doubts = saved::doubts(linked, code);
        for doubt in &doubts {
            output::complain(format!("{}: {}", doubt.place.file.as_deref().unwrap_or_default(), doubt.reason));
        }
        doubts
    }

    pub fn fail(&mut self, trouble: Trouble) {
        let failure = Failure { file: shown(&trouble.path), reason: trouble.cause };
        output::complain(format!("{}: {}", failure.file, failure.reason));
        self.failures.push(failure);
    }
}

pub fn shown(path: &Path) -> String {
    let relative = std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok());
    relative.filter(|path| !path.as_os_str().is_empty()).unwrap_or(path).display().to_string()
}
