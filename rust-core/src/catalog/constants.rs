//! MPI's predefined constants, and the values that each library gives them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Role, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Library {
    #[serde(rename = "MPICH")]
    Mpich,
    #[serde(rename = "Open MPI")]
    OpenMpi,
    #[serde(rename = "MPI 5 ABI")]
    Abi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Datatype,
    Operation,
    Communicator,
    Group,
    Request,
    Window,
    File,
    Info,
    Message,
    ErrorHandler,
    Buffer,
    Status,
    Rank,
    Tag,
    Color,
    LockType,
    Assertion,
    SplitType,
}

#[derive(Debug)]
pub struct Constant {
    pub name: &'static str,
    pub kind: Kind,
    /// The last column of the table: a datatype's elements, or the groups that an operation is defined on.
    pub details: &'static str,
    integers: [Option<i64>; 5],
}

impl Library {
    /// The library that a variable belongs to, and whether it is of its Fortran side.
    pub fn of_variable(symbol: &[u8]) -> Option<(Self, bool)> {
        let starts = |start: &str| symbol.starts_with(start.as_bytes());
        match () {
            () if starts("ompi_") => Some((Self::OpenMpi, false)),
            () if starts("mpi_fortran_") => Some((Self::OpenMpi, true)),
            () if starts("mpipriv") || starts("MPIR_F08") => Some((Self::Mpich, true)),
            () => None,
        }
    }
}

impl Kind {
    pub fn of(role: Role) -> Option<Self> {
        Some(match role {
            Role::Datatype => Self::Datatype,
            Role::Operation => Self::Operation,
            Role::Communicator => Self::Communicator,
            Role::Group => Self::Group,
            Role::Request => Self::Request,
            Role::Window => Self::Window,
            Role::File => Self::File,
            Role::Info => Self::Info,
            Role::Message => Self::Message,
            Role::ErrorHandler => Self::ErrorHandler,
            Role::Buffer => Self::Buffer,
            Role::Status => Self::Status,
            Role::Rank | Role::Root | Role::Source | Role::Destination | Role::Target => Self::Rank,
            Role::Tag => Self::Tag,
            Role::Color => Self::Color,
            Role::LockType => Self::LockType,
            _ => return None,
        })
    }
}

impl Constant {
    pub fn of_integer(kind: Kind, library: Library, is_fortran: bool, value: i64) -> Option<&'static Self> {
        TABLE.by_integer.get(&(kind, column(library, is_fortran), value)).map(|&position| &TABLE.constants[position])
    }

    pub fn of_address(symbol: &[u8], offset: i64) -> Option<&'static Self> {
        TABLE.by_address.get(&(symbol, offset)).map(|&position| &TABLE.constants[position])
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        TABLE.constants.iter().find(|constant| constant.name == name)
    }

    pub fn null_of(kind: Kind) -> Option<&'static Self> {
        TABLE.constants.iter().find(|constant| constant.kind == kind && constant.details == "null")
    }

    /// The version of MPI that introduced it, if that is later than the routines that take it.
    pub fn since(&self) -> Option<Version> {
        Some(match &self.name["MPI_".len()..] {
            "IN_PLACE" | "STATUS_IGNORE" | "STATUSES_IGNORE" | "ROOT" => Version(2, 0),
            "SIGNED_CHAR" | "WCHAR" | "UNSIGNED_LONG_LONG" => Version(2, 0),
            "AINT" | "OFFSET" => Version(2, 2),
            name if name.ends_with("_T") || name.starts_with("C_") => Version(2, 2),
            "COUNT" | "NO_OP" | "INFO_ENV" => Version(3, 0),
            name if name.starts_with("CXX_") => Version(3, 0),
            "ERRORS_ABORT" => Version(4, 0),
            _ => return None,
        })
    }

    pub fn integer(&self, library: Library, is_fortran: bool) -> Option<i64> {
        self.integers[column(library, is_fortran)]
    }
}

/// The standard ABI gives Fortran the values of C.
fn column(library: Library, is_fortran: bool) -> usize {
    library as usize + if is_fortran && library != Library::Abi { 3 } else { 0 }
}

#[derive(Default)]
struct Table {
    constants: Vec<Constant>,
    by_integer: FxHashMap<(Kind, usize, i64), usize>,
    by_address: FxHashMap<(&'static [u8], i64), usize>,
}

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("../../data/mpi/constants.tsv").lines().filter(|row| row.starts_with("MPI_"))
}

/// Only a file that calls MPI needs this, so it is read on first use.
static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    table.by_integer.reserve(600);
    for (position, row) in rows().enumerate() {
        let cells: Vec<_> = row.split('\t').collect();
        let kind = cells[1].parse().expect("constants.tsv names only known kinds");
        table.constants.push(Constant {
            name: cells[0],
            kind,
            details: cells[7],
            integers: std::array::from_fn(|column| cells[2 + column].parse().ok()),
        });
        for (column, value) in (0..5).flat_map(|column| cells[2 + column].split(' ').map(move |it| (column, it))) {
            if let Some(address) = value.strip_prefix('@') {
                let (symbol, offset) = address.split_once('+').unwrap_or((address, "0"));
                table.by_address.entry((symbol.as_bytes(), offset.parse().unwrap_or_default())).or_insert(position);
            } else if let Ok(integer) = value.parse() {
                table.by_integer.entry((kind, column, integer)).or_insert(position);
            }
        }
    }
    table
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_value_has_another_name_in_each_library() {
        let name = |library| Constant::of_integer(Kind::Rank, library, false, -2).map(|constant| constant.name);
        assert_eq!([name(Library::Mpich), name(Library::OpenMpi)], [Some("MPI_ANY_SOURCE"), Some("MPI_PROC_NULL")]);
        assert_eq!(Constant::of_address(b"ompi_mpi_op_sum", 0).unwrap().name, "MPI_SUM");
    }
}
