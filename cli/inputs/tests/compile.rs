//! Compiles small projects with the real clang and flang.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use parlens_inputs::{Compilers, find, read_all};

/// Gives each file's trouble, or "ok", in the order of the files' names.
fn outcomes(files: &[(&[u8], &str)]) -> Vec<String> {
    let root = tempfile::Builder::new().prefix("é tree").tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(OsStr::from_bytes(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let llvm_major = [22, 21, 20, 19].into_iter().find(|major| which::which(format!("clang-{major}")).is_ok());
    let (inputs, _) = find(&[root.path().into()], &[]);
    let results = read_all(&inputs, &Compilers::new(llvm_major.unwrap_or(22)), 2, |_, _| Ok("ok".to_owned()), |_| {});
    let entries = walkdir::WalkDir::new(root.path()).into_iter().flatten();
    assert_eq!(entries.filter(|entry| entry.file_type().is_file()).count(), files.len(), "the tree was written to");
    results.into_iter().map(|result| result.unwrap_or_else(|trouble| trouble.cause)).collect()
}

#[test]
fn old_c_and_odd_names_compile() {
    let text = "#include <mpi.h>\n#include <omp.h>\n#include \"h.h\"\nf() { int *p = 1; g(p); return; }\n";
    assert_eq!(outcomes(&[(b"-a \xFF.c", text), (b"include/h.h", "")]), ["ok"]);
}

#[test]
fn programs_keep_their_own_modules() {
    let results = outcomes(&[
        (b"m.mod", "another compiler's"),
        (b"one/a.f90", "use m, only: one\nuse omp_lib\nuse mpi\nend\n"),
        (b"one/m.f90", "module m\ninteger one\nend\n"),
        (b"two/a \xFF.ftn", "      use m, only: two\n      include 'mpif.h'\n      include 'omp_lib.h'\n      end\n"),
        (b"two/b.f90", "submodule (m) s\nend\n"),
        (b"two/m.f90", "module m\ninteger two\ninterface\nmodule subroutine p\nend\nend interface\nend\n"),
    ]);
    assert_eq!(results, ["ok"; 5]);
}

#[test]
fn cycles_and_failed_modules_are_explained() {
    let results = outcomes(&[
        (b"a.f90", "module a\nuse b\nend\n"),
        (b"b.f90", "module b\nuse a\nend\n"),
        (b"c.f90", "module c\nuse d\nend\n"),
        (b"d.F90", "module d\n#ifdef NEVER\nuse c\nuse a\n#endif\nend\n"),
    ]);
    assert!(results[0].contains("cycle") && results[1].contains("needs the module a"), "{results:?}");
    assert_eq!(results[2..], ["ok", "ok"]);
}
