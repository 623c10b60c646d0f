//! The levels of thread support, and how each library writes them.

use crate::ir::Symbol;

/// The standard's names, weakest first.
pub const NAMES: [&str; 4] =
    ["MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE"];

/// The position in [`NAMES`] of a value. MPICH and Open MPI count from 0; the standard ABI has values of its own.
pub fn position_of(value: i64) -> Option<usize> {
    [[0, 1, 2, 3], [0, 1024, 2048, 4096]].iter().find_map(|values| values.iter().position(|&known| known == value))
}

/// The value of a level that MPICH's C++ bindings define outside the header.
pub fn value_of_constant(symbol: &Symbol) -> Option<i64> {
    let name = symbol.name.strip_prefix(b"_ZN3MPI")?.strip_suffix(b"E")?;
    (0..).zip(NAMES).find(|(_, level)| name.get(2..) == level.as_bytes().strip_prefix(b"MPI_")).map(|(value, _)| value)
}
