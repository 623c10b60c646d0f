//! The many symbols of one MPI routine: C, large-count, profiling and Fortran, as MPICH and Open MPI spell them.

use serde::Serialize;

use super::{Class, Form, Model, Routine, Version, built_in};

/// Longer than any spelling of any routine.
const MAX_LENGTH: usize = 80;

#[derive(Clone, Copy)]
pub struct Spelling {
    pub routine: &'static Routine,
    pub binding: Binding,
    pub is_large: bool,
    /// Fortran's name without an underscore, such as `mpi_init`, which a C program may use for a function of its own.
    pub is_unreserved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(into = "&str")]
pub enum Binding {
    #[strum(serialize = "c")]
    C,
    #[strum(serialize = "c++")]
    Cxx,
    /// `mpif.h` and `use mpi`, which share their symbols.
    #[strum(serialize = "fortran")]
    Fortran,
    #[strum(serialize = "mpi_f08")]
    F08,
    /// A function that the user's model file says wraps the routine.
    #[strum(serialize = "wrapper")]
    Wrapper,
}

impl Spelling {
    #[inline]
    pub fn of(symbol: &[u8]) -> Option<Self> {
        match symbol {
            [b'M', b'P', b'I', b'_', ..] => Self::of_c_name(symbol).or_else(|| Self::of_fortran_name(symbol)),
            [b'P', b'M', b'P', b'I', b'_', ..] => Self::of(&symbol[1..]),
            [b'm', b'p', b'i', b'_', ..] => Self::of_fortran_name(symbol),
            [b'p', b'm', b'p', b'i', ..] | [b'o' | b'O', b'm' | b'M', ..] | [b'M', b'P', b'I', b'R', ..] => {
                Self::of_other_prefix(symbol)
            }
            [b'_', b'_' | b'Q', b'm' | b'M', ..] => Self::of_module_procedure(symbol),
            _ => None,
        }
    }

    /// The model of this spelling's parameter list. The C++ bindings have none, and a wrapper has the user's.
    pub fn model(self) -> Option<&'static Model> {
        let form = match (self.binding, self.is_large) {
            (Binding::Cxx | Binding::Wrapper, _) => return None,
            (Binding::C, false) => Form::C,
            (Binding::C, true) => Form::CLarge,
            (_, false) => Form::Fortran,
            (_, true) => Form::FortranLarge,
        };
        built_in().form_of(self.routine, form)
    }

    pub fn has_arity(self, arity: u32) -> bool {
        self.model().is_some_and(|model| model.arity() == arity as usize)
    }

    /// The position of the argument that the routine is collective over.
    pub fn collective_position(self) -> Option<usize> {
        let name = self.routine.collective_over.as_ref()?;
        self.model()?.parameters.iter().position(|parameter| parameter.name == *name)
    }

    /// The first version of MPI that has the routine in this spelling.
    pub fn since(self) -> Version {
        self.routine.since.max(match self.binding {
            _ if self.is_large => Version(4, 0),
            Binding::F08 => Version(3, 0),
            Binding::Cxx => Version(2, 0),
            Binding::C | Binding::Fortran | Binding::Wrapper => Version(1, 0),
        })
    }

    /// The versions that deprecated and removed the routine in this spelling, and what replaces it.
    pub fn retirement(self) -> Option<(Version, Option<Version>, Option<&'static str>)> {
        let routine = self.routine;
        let replacement = routine.replacement.as_deref();
        match self.binding {
            Binding::Cxx => Some((Version(2, 2), Some(Version(3, 0)), replacement.or(Some(&routine.name)))),
            _ => Some((*routine.deprecated.as_ref()?, routine.removed.as_ref().copied(), replacement)),
        }
    }

    fn of_c_name(symbol: &[u8]) -> Option<Self> {
        let routine = built_in().routine_of(built_in().model(symbol)?)?;
        Some(Self { routine, binding: Binding::C, is_large: symbol.ends_with(b"_c"), is_unreserved: false })
    }

    /// Reads a name that starts with `mpi_`, in any case.
    fn of_fortran_name(symbol: &[u8]) -> Option<Self> {
        let mut buffer = [0; MAX_LENGTH];
        let name = buffer.get_mut(..symbol.len())?;
        name.copy_from_slice(symbol);
        name.make_ascii_lowercase();

        let mut stem = &name[b"mpi_".len()..];
        let mut strip = |suffixes: &[&str]| {
            suffixes.iter().find_map(|suffix| stem.strip_suffix(suffix.as_bytes())).map(|rest| stem = rest).is_some()
        };
        let has_underscore = strip(&["__", "_"]);
        let mut is_large = strip(&["_large"]);
        let is_f08 = strip(&["_f08ts", "_f08"]);
        let has_suffix = is_f08 || strip(&["_fts", "_f90", "_f"]);
        is_large |= strip(&["_c"]);
        strip(&["_cptr"]);
        // `MPI_Sizeof` is generic: it has a symbol for each type and rank.
        let routine = built_in().routine_by_stem(if stem.starts_with(b"sizeof_") { b"sizeof" } else { stem })?;

        let is_lower = symbol == name;
        let is_one_case = is_lower || !symbol.iter().any(u8::is_ascii_lowercase);
        // A predefined callback's large-count form is the one such symbol that has no `_f08`.
        let binding =
            if is_f08 || (is_large && routine.has_class(Class::Callback)) { Binding::F08 } else { Binding::Fortran };
        let spelling = Self { routine, binding, is_large, is_unreserved: is_lower && !has_underscore && !has_suffix };
        let is_possible = (is_one_case || has_suffix) && (!is_large || binding == Binding::F08);
        (is_possible && spelling.model().is_some()).then_some(spelling)
    }

    fn of_other_prefix(symbol: &[u8]) -> Option<Self> {
        if symbol.starts_with(b"pmpi_") || (symbol.starts_with(b"ompi_") && symbol.ends_with(b"_f")) {
            Self::of_fortran_name(&symbol[1..])
        } else if let Some(stem) = symbol.strip_prefix(b"pmpir_") {
            Self::of_fortran_name(&[b"mpi_", stem].concat())
        } else if symbol == b"MPIR_Dup_fn" {
            // Both headers define the predefined callbacks as macros for symbols of their own.
            Self::of_c_name(b"MPI_DUP_FN")
        } else {
            Self::of_c_name(symbol.strip_prefix(b"OMPI_C_")?)
        }
    }

    /// Reads a procedure of one of MPI's own modules, as gfortran and flang spell it.
    fn of_module_procedure(symbol: &[u8]) -> Option<Self> {
        let (module, procedure) = match str::from_utf8(symbol).ok()?.split_at_checked(2)? {
            ("__", rest) => rest.split_once("_MOD_")?,
            (_, rest) => rest.strip_prefix('M')?.split_once('P')?,
        };
        let is_f08 = module.starts_with("mpi_f08");
        let is_of_mpi = (is_f08 || matches!(module, "mpi" | "mpi_sizeofs")) && procedure.starts_with("mpi_");
        let spelling = Self::of_fortran_name(is_of_mpi.then_some(procedure.as_bytes())?)?;
        Some(Self { binding: if is_f08 { Binding::F08 } else { Binding::Fortran }, is_unreserved: false, ..spelling })
    }
}

/// Whether a name starts as some spelling or some reserved name does.
#[inline]
pub fn has_prefix(symbol: &[u8]) -> bool {
    let is_mpi = |start: usize| symbol.get(start..start + 3).is_some_and(|it| it.eq_ignore_ascii_case(b"mpi"));
    match symbol.first().map(u8::to_ascii_lowercase) {
        Some(b'm') => is_mpi(0),
        Some(b'p' | b'o') => is_mpi(1),
        Some(b'_') => is_mpi(2) || (symbol.starts_with(b"_QM") && is_mpi(3) && symbol.contains(&b'P')),
        _ => false,
    }
}

/// Whether only an MPI library may define this name. Lower-case `mpi_` alone does not do: programs use it too.
pub fn is_reserved(symbol: &[u8]) -> bool {
    let name = match symbol {
        [b'P' | b'p', rest @ ..] => rest,
        _ => symbol,
    };
    match name {
        [b'M', b'P', b'I', b'_', ..] | [b'M', b'P', b'I', b'X', b'_', ..] | [b'm', b'p', b'i', b'x', b'_', ..] => true,
        [b'm', b'p', b'i', b'_', ..] => name.ends_with(b"_f08_") || name.ends_with(b"_f08ts_"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(symbol: &str) -> Option<(&'static str, Binding, bool)> {
        Spelling::of(symbol.as_bytes())
            .map(|spelling| (spelling.routine.name.as_str(), spelling.binding, spelling.is_large))
    }

    #[test]
    fn each_spelling_has_its_binding() {
        let spellings = [
            ("MPI_Put PMPI_Put", Binding::C, false),
            ("MPI_Put_c PMPI_Put_c", Binding::C, true),
            ("MPI_PUT PMPI_PUT mpi_put mpi_put_ mpi_put__ pmpi_put_ MPI_Put_f ompi_put_f", Binding::Fortran, false),
            ("mpi_put_f08_ mpi_put_f08ts_ pmpir_put_f08ts_ MPI_Put_f08 PMPI_Put_f08ts", Binding::F08, false),
            ("mpi_put_f08ts_large_ mpi_put_c_f08_", Binding::F08, true),
        ];
        for (symbols, binding, is_large) in spellings {
            symbols
                .split(' ')
                .for_each(|symbol| assert_eq!(read(symbol), Some(("MPI_Put", binding, is_large)), "{symbol}"));
        }
    }

    #[test]
    fn near_misses_are_not_routines() {
        for symbol in
            ["MPI_put", "MPI_Comm_rank_c", "mpi_put_c", "ompi_comm_rank", "_QMmpi_utilsPmpi_init", "mpi_", "MPI_"]
        {
            assert_eq!(read(symbol), None, "{symbol}");
        }
    }

    #[test]
    fn a_spelling_can_need_a_later_version_than_its_routine() {
        let since = |symbol: &str| Spelling::of(symbol.as_bytes()).unwrap().since().to_string();
        assert_eq!([since("MPI_Send"), since("mpi_send_f08_"), since("MPI_Send_c")], ["1.0", "3.0", "4.0"]);
    }
}
