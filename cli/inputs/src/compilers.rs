//! Finds clang and flang, and starts their command lines.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use crate::cleanup::Scratch;
use crate::mpi_headers::MpiHeaders;
use crate::{Language, Source};

const MPIF_HEADER: &str = include_str!("../../../rust-core/data/mpi/fortran/mpif.h");

/// Looks nothing up until a source needs it.
pub struct Compilers {
    pub(crate) llvm_major: u32,
    clang: OnceLock<Result<PathBuf, String>>,
    flang: OnceLock<Result<PathBuf, String>>,
    mpi_headers: MpiHeaders,
    fortran_headers: OnceLock<Result<Scratch, String>>,
    spare_openmp_header: OnceLock<Option<Scratch>>,
}

impl Compilers {
    pub fn new(llvm_major: u32) -> Self {
        Self {
            llvm_major,
            clang: OnceLock::new(),
            flang: OnceLock::new(),
            mpi_headers: MpiHeaders::default(),
            fortran_headers: OnceLock::new(),
            spare_openmp_header: OnceLock::new(),
        }
    }

    pub fn llvm_major(&self) -> u32 {
        self.llvm_major
    }

    /// The compiler with its directory, flags and MPI's headers. The caller adds an action and `source.path`, and runs
    /// the command while `self` lives.
    pub fn command(&self, source: &Source) -> Result<Command, String> {
        let mut command = match source.language {
            Language::Fortran => self.flang_command(source)?,
            Language::C | Language::Cxx => self.clang_command(source)?,
        };
        // The build folder may be gone, and the flags do not depend on it.
        command.current_dir(source.directory.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("/")));
        Ok(command)
    }

    fn clang_command(&self, source: &Source) -> Result<Command, String> {
        let clang = self.clang.get_or_init(|| self.locate("PARLENS_CLANG", &["clang"]));
        let mut command = Command::new(clang.clone()?);
        command.args(&source.flags).arg("-fno-crash-diagnostics");
        for folder in self.mpi_headers.folders_for(source) {
            command.arg("-isystem").arg(folder);
        }
        if let Some(folder) = self.spare_openmp_header.get_or_init(copy_any_openmp_header) {
            command.arg("-idirafter").arg(folder.path());
        }
        Ok(command)
    }

    fn flang_command(&self, source: &Source) -> Result<Command, String> {
        let flang = self.flang.get_or_init(|| self.locate("PARLENS_FLANG", &["flang", "flang-new"]));
        let flang = flang.as_ref().map_err(String::clone)?;
        let mut command = Command::new(flang);
        let headers = self.fortran_headers.get_or_init(|| write_fortran_headers(flang));
        let headers = headers.as_ref().map_err(String::clone)?;
        // Our mpif.h replaces that of an installed MPI, but not one that the project brings along.
        let is_installed_mpi =
            |folder: &Path| ["mpi.mod", "mpif-sizeof.h", "mpio.h"].iter().any(|name| folder.join(name).exists());
        let position = source.flags.windows(2).position(|pair| pair[0] == "-I" && is_installed_mpi(pair[1].as_ref()));
        let (before, after) = source.flags.split_at(position.unwrap_or(source.flags.len()));
        let is_understood = |flag: &&std::ffi::OsString| *flag != "-fno-openmp";
        command.args(before.iter().filter(is_understood)).arg("-I").arg(headers.path());
        command.args(after.iter().filter(is_understood));
        Ok(command)
    }

    fn locate(&self, variable: &str, names: &[&str]) -> Result<PathBuf, String> {
        let on_path = |name: &Path| std::path::absolute(which::which(name).ok()?).ok();
        if let Some(chosen) = env::var_os(variable).filter(|value| !value.is_empty()) {
            return on_path(chosen.as_ref())
                .ok_or_else(|| format!("{variable} names {}, which is not a program", chosen.display()));
        }
        let versioned = names.iter().map(|name| format!("{name}-{}", self.llvm_major));
        let mut candidates = versioned.chain(names.iter().map(|name| name.to_string()));
        candidates.find_map(|name| on_path(name.as_ref())).ok_or_else(|| {
            let package = format!("{}-{}", names[0], self.llvm_major);
            format!("{package} is not on PATH; install the Debian package {package}, or set {variable}")
        })
    }
}

fn write_fortran_headers(flang: &Path) -> Result<Scratch, String> {
    let folder = folder_with("mpif.h", MPIF_HEADER.as_bytes())?;
    // flang searches the folder of its omp_lib.h for modules only.
    if let Some(prefix) = flang.canonicalize().unwrap_or_default().ancestors().nth(2) {
        let _ = fs::copy(prefix.join("include/flang/omp_lib.h"), folder.path().join("omp_lib.h"));
    }
    Ok(folder)
}

/// Debian lets only one LLVM version have its omp.h installed, and any of them serves for analysis.
fn copy_any_openmp_header() -> Option<Scratch> {
    let headers = fs::read_dir("/usr/lib").ok()?.flatten().filter_map(|entry| {
        let version = entry.file_name().to_str()?.strip_prefix("llvm-")?.to_owned();
        Some(entry.path().join(format!("lib/clang/{version}/include/omp.h"))).filter(|path| path.is_file())
    });
    folder_with("omp.h", &fs::read(headers.max()?).ok()?).ok()
}

fn folder_with(name: &str, contents: &[u8]) -> Result<Scratch, String> {
    let folder = Scratch::new()?;
    fs::write(folder.path().join(name), contents).map_err(|error| format!("cannot write a temporary file: {error}"))?;
    Ok(folder)
}
