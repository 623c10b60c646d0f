//! Holds the MPI catalog against the installed MPICH and Open MPI.

mod support;

use std::collections::BTreeSet;

use parlens_core::catalog::spelling::{self, Spelling};
use parlens_core::catalog::{Class, Passing, built_in};
use regex::Regex;
use support::{prototypes, words_of};

const LIBRARIES: [&str; 6] = ["mpich", "mpichfort", "mpi", "mpi_mpifh", "mpi_usempi_ignore_tkr", "mpi_usempif08"];

fn exported_functions(library: &str) -> Vec<String> {
    let path = words_of("g++", &[&format!("-print-file-name=lib{library}.so")]).remove(0);
    let table = words_of("nm", &["--dynamic", "--defined-only", &path]);
    table.chunks(3).filter(|row| matches!(&row[1][..], "T" | "W")).map(|row| row[2].clone()).collect()
}

#[test]
fn every_exported_function_resolves_to_its_routine() {
    // This says again, in another way, how the libraries decorate a routine's name.
    let decorated = Regex::new(concat!(
        r"(?i)^(?:__mpi\w+_MOD_|OMPI_C_)?(?:p?mpi|pmpir|ompi)_(\w+?)",
        r"(?:_cptr)?(?:_c)?(?:_f|_f90|_f08|_f08ts)?(?:_large)?_{0,2}$"
    ))
    .unwrap();
    let for_users =
        Regex::new(r"(?i)^(p?mpi_|pmpir_|OMPI_C_MPI_|ompi_\w+_f$|__mpi\w+_MOD_mpi_(sizeof|\w+_fn))").unwrap();
    let internal = Regex::new("^ompi_(test_fortran_constants|.*_fn|.*dummy)").unwrap();
    // MPICH's Fortran module gives three of its extensions the standard's prefix.
    let extension = Regex::new("_delete_error_(class|code|string)_f08_$").unwrap();

    let (mut checked, mut wrong) = (0, Vec::new());
    for symbol in LIBRARIES.iter().flat_map(|library| exported_functions(library)) {
        let found = Spelling::of(symbol.as_bytes()).map(|it| it.routine.name["MPI_".len()..].to_lowercase());
        let expected = decorated.captures(&symbol).map(|parts| parts[1].to_lowercase());
        let expected = expected.map(|stem| if stem.starts_with("sizeof") { "sizeof".to_owned() } else { stem });
        let is_right =
            if extension.is_match(&symbol) || symbol.to_lowercase().trim_start_matches('p').starts_with("mpix_") {
                found.is_none()
            } else if for_users.is_match(&symbol) && !internal.is_match(&symbol) {
                checked += 1;
                found == expected && spelling::has_prefix(symbol.as_bytes())
            } else {
                found.is_none() || found == expected || symbol == "MPIR_Dup_fn"
            };
        wrong.extend((!is_right).then(|| format!("{symbol} is taken for {found:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(checked > 10_000, "only {checked} symbols were found");
    println!("{checked} symbols resolve");
}

/// The routines whose prototypes differ from the catalog.
fn disagreements(package: &str, least: usize) -> BTreeSet<String> {
    let mut flags = words_of("pkg-config", &["--cflags-only-I", package]);
    flags.push("-DOMPI_OMIT_MPI1_COMPAT_DECLS=0".to_owned());
    let (mut checked, mut differing) = (0, BTreeSet::new());
    for (symbol, prototype) in prototypes("#include <mpi.h>", &flags) {
        if !symbol.trim_start_matches('P').starts_with("MPI_") {
            continue;
        }
        let Some(model) = Spelling::of(symbol.as_bytes()).and_then(Spelling::model) else {
            differing.insert(symbol);
            continue;
        };
        let agrees = prototype.parameters.iter().zip(model.parameters.iter()).all(|(declared, parameter)| {
            let is_passed_alike = parameter.passing == Passing::Handle
                || declared.is_pointer() == (parameter.passing == Passing::Pointer);
            is_passed_alike && declared.points_to_const() == parameter.is_const
        });
        if !agrees || (prototype.parameters.len(), prototype.is_variadic) != (model.arity(), model.is_variadic) {
            differing.insert(model.name.to_string());
        }
        checked += 1;
    }
    assert!(checked >= least, "only {checked} prototypes were found");
    println!("{checked} prototypes of {package} were compared");
    differing
}

#[test]
fn the_prototypes_of_mpich_agree() {
    // The header lacks the standard's `const` on the list of partitions.
    assert_eq!(disagreements("mpich", 1200), BTreeSet::from(["MPI_Pready_list".to_owned()]));
}

#[test]
fn the_prototypes_of_open_mpi_agree() {
    assert_eq!(disagreements("ompi-c", 800), BTreeSet::new());
}

#[test]
fn the_catalog_is_consistent() {
    for routine in built_in().routines() {
        let name = routine.name.as_str();
        assert!(routine.main_class() <= Class::Callback, "{name} has no main class");
        assert!(routine.classes[1..].iter().all(|&class| class > Class::Callback), "{name} has two main classes");
        assert_eq!(routine.deprecated.is_some(), routine.replacement.is_some(), "{name}");
        assert!(routine.is_collective || !routine.has_class(Class::Collective), "{name} is collective over nothing");
        if let Some(spelling) = Spelling::of(name.as_bytes()) {
            assert_eq!(spelling.collective_position().is_some(), routine.collective_over.is_some(), "{name}");
        }
    }
}
