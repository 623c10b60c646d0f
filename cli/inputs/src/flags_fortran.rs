//! The flags of gfortran, Intel, Cray and NVHPC that change what a Fortran program means.

use crate::flags::is_listed;

const KEPT: &str = "-fdefault-real-8 -fdefault-double-8 -fdefault-integer-8 -fimplicit-none -fbackslash \
    -fno-backslash -fno-automatic -funderscoring -fno-underscoring -flogical-abbreviations -fxor-operator \
    -falternative-parameter-statement -flarge-sizes -fd-lines-as-code -fd-lines-as-comments -funsigned -fcoarray";

/// Gives flang's flags, separated by spaces. `next` is the word after `flag`.
pub fn translate(flag: &str, next: &str) -> Option<String> {
    if let Some(length) = flag.strip_prefix("-ffixed-line-length").and_then(|rest| rest.strip_prefix(['-', '='])) {
        return line_length(length);
    }
    let translation = match (flag, next) {
        ("-cpp" | "-fpp" | "-Mpreprocess" | "-eZ" | "-eT", _)
        | ("-e", "Z" | "T")
        | ("-x", "f95-cpp-input" | "f77-cpp-input") => "-cpp",
        ("-nocpp" | "-nofpp", _) => "-nocpp",
        ("-ffree-form" | "-free" | "-FR" | "-nofixed" | "-Mfree" | "-Mfreeform" | "-ffree", _) | ("-f", "free") => {
            "-ffree-form"
        }
        ("-ffixed-form" | "-fixed" | "-FI" | "-nofree" | "-Mfixed" | "-Mnofree" | "-ffixed", _) | ("-f", "fixed") => {
            "-ffixed-form"
        }
        // Unlike gfortran's flag, these leave double precision at eight bytes.
        ("-r8" | "-Mr8" | "-autodouble" | "-sreal64" | "-freal-4-real-8", _)
        | ("-real-size", "64")
        | ("-s", "real64") => "-fdefault-real-8 -fdefault-double-8",
        ("-i8" | "-Mi8" | "-sinteger64" | "-finteger-4-integer-8", _)
        | ("-integer-size", "64")
        | ("-s", "integer64") => "-fdefault-integer-8",
        ("-sdefault64", _) | ("-s", "default64") => "-fdefault-real-8 -fdefault-double-8 -fdefault-integer-8",
        ("-extend-source" | "-extend_source" | "-N", "72" | "80" | "132" | "255" | "1023") => return line_length(next),
        ("-extend-source" | "-extend_source" | "-132" | "-Mextend" | "-N132", _) => return line_length("132"),
        ("-save" | "-Msave", _) => "-fno-automatic",
        _ if is_listed(KEPT, flag) => flag,
        _ => return None,
    };
    Some(translation.into())
}

fn line_length(length: &str) -> Option<String> {
    (length == "none" || length.parse::<u32>().is_ok()).then(|| format!("-ffixed-line-length={length}"))
}
