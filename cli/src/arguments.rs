//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  parlens report halo.c                      one file; mpi.h is found through mpicc
  parlens report build/                      a build with a compile_commands.json
  parlens report src/ -- -DUSE_MPI           a folder of sources, with compiler flags
  parlens report build/ --format html -o report.html
  parlens omp src/ --format yaml
  parlens diff old.json new.json
  parlens explain mpi_win_fence_

The exit status is 0 for clean, and 2 where some input could not be analysed.";

/// Tells what a C, C++ or Fortran program does with MPI, OpenMP and external libraries, without running it.
#[derive(Parser)]
#[command(name = "parlens", version = concat!(env!("CARGO_PKG_VERSION"), " (LLVM ", env!("PARLENS_LLVM_VERSION"), ")"), after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report on a whole application
    #[command(after_help = EXAMPLES)]
    Report {
        #[arg(long, value_enum, default_value = "text")]
        format: ReportFormat,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// List the OpenMP constructs and clauses in sources, with no build
    Omp {
        /// yaml and summary are those of flang-omp-report
        #[arg(long, value_enum, default_value = "text")]
        format: OmpFormat,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// Show what two JSON reports differ in
    Diff { old: PathBuf, new: PathBuf },
    /// Describe a function of the catalog, in any spelling
    Explain {
        name: String,
        /// Your own descriptions of external functions
        #[arg(long, value_name = "FILE")]
        models: Vec<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Inputs {
    /// Source files, .ll, .bc or -flto objects, a compile_commands.json, or folders of such
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,
    /// Write the result here, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Your own descriptions of external functions
    #[arg(long, value_name = "FILE")]
    pub models: Vec<PathBuf>,
    /// How many files to handle at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Flags for the compiler
    #[arg(last = true, value_name = "COMPILER FLAGS")]
    pub flags: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Csv,
    Html,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum OmpFormat {
    Text,
    Json,
    Csv,
    Yaml,
    Summary,
}

impl Inputs {
    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn title(&self) -> String {
        match &self.paths[..] {
            [first, rest @ ..] if rest.len() > 2 => format!("{} and {} more", first.display(), rest.len()),
            paths => paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", "),
        }
    }
}
