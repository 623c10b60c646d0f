//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use parlens_core::rule_pages;

pub const DEFAULT_RANKS: [u32; 3] = [2, 3, 4];

const EXAMPLES: &str = "\
Examples:
  parlens report halo.c                      one file; mpi.h is found through mpicc
  parlens report build/                      a build with a compile_commands.json
  parlens report src/ -- -DUSE_MPI           a folder of sources, with compiler flags
  parlens report build/ --format html -o report.html
  parlens check build/ --format sarif -o findings.sarif
  parlens omp src/ --format yaml
  parlens diff old.json new.json
  parlens explain mpi_win_fence_

The exit status is 0 for clean, 1 where check has warnings, and 2 where some input could not be analysed.";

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
        /// Do not look for faults
        #[arg(long)]
        no_check: bool,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// Find faults in a whole application's use of MPI
    #[command(after_help = EXAMPLES)]
    Check {
        #[command(flatten)]
        options: CheckOptions,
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
    /// Describe a rule, or a function of the catalog, in any spelling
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

#[derive(Args)]
pub struct CheckOptions {
    #[arg(long, value_enum, default_value = "text")]
    pub format: CheckFormat,
    /// Switch a rule off
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_name)]
    pub allow: Vec<&'static str>,
    /// Leave out the findings that this file lists
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept the present findings, and list them in this file
    #[arg(long, value_name = "FILE")]
    pub write_baseline: Option<PathBuf>,
    /// The numbers of ranks to evaluate the program for, each from 1 to 64
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_values_t = DEFAULT_RANKS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=64))]
    pub ranks: Vec<u32>,
}

fn rule_name(name: &str) -> Result<&'static str, String> {
    rule_pages::find(name).map(|rule| rule.name).map_err(|near| {
        let all: Vec<_> = parlens_core::check::RULES.iter().map(|rule| rule.name).collect();
        match near.is_empty() {
            true => format!("there is no such rule; the rules are: {}", all.join(", ")),
            false => format!("there is no such rule; near matches: {}", near.join(", ")),
        }
    })
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CheckFormat {
    Text,
    Json,
    Sarif,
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
