//! MPI's own C++ bindings: the classes of namespace `MPI`, which the standard removed but both libraries ship.

use std::sync::LazyLock;

use super::spelling::{Binding, Spelling};
use super::{MpiSymbol, built_in};
use crate::ir::{Linkage, Symbol, SymbolKind};

const CLASSES: [&str; 20] = [
    "Cartcomm",
    "Comm",
    "Comm_Null",
    "Datatype",
    "Errhandler",
    "Exception",
    "File",
    "Graphcomm",
    "Grequest",
    "Group",
    "Info",
    "Intercomm",
    "Intracomm",
    "Nullcomm",
    "Op",
    "Prequest",
    "Request",
    "Session",
    "Status",
    "Win",
];

/// The methods of those classes that start in lower case. Any other such method is of a user's class of that name.
const HELPERS: [&[u8]; 2] = [b"convert_info_to_mpi_info", b"do_create_keyval"];

/// One virtual method of a class, as a call to it looks in IR.
pub struct VirtualMethod {
    pub is_open_mpi: bool,
    pub class: &'static str,
    pub slot: i64,
    pub arguments: usize,
    pub receiver_size: u32,
    pub spelling: Spelling,
}

/// What a symbol of namespace `MPI` is. Programs that do without the bindings use that namespace for their own code.
#[inline]
pub(super) fn identify(symbol: &Symbol) -> Option<MpiSymbol> {
    let member = after_namespace(symbol.name)?;
    let identity = match (symbol.kind, symbol.linkage) {
        (SymbolKind::Variable, linkage) => (linkage == Linkage::External).then_some(MpiSymbol::BindingPart),
        (_, Linkage::External | Linkage::Shared) => identify_function(member),
        _ => None,
    };
    Some(identity.unwrap_or(MpiSymbol::Unrelated))
}

/// The routine that a function of the bindings binds.
pub fn spelling_of_symbol(symbol: &[u8]) -> Option<Spelling> {
    match identify_function(after_namespace(symbol)?)? {
        MpiSymbol::Routine(spelling) => Some(spelling),
        _ => None,
    }
}

pub fn is_in_namespace(symbol: &[u8]) -> bool {
    after_namespace(symbol).is_some()
}

#[inline]
fn after_namespace(symbol: &[u8]) -> Option<&[u8]> {
    symbol.strip_prefix(b"_ZN3MPI").or_else(|| symbol.strip_prefix(b"_ZNK3MPI"))
}

fn identify_function(mangled: &[u8]) -> Option<MpiSymbol> {
    let (first, rest) = length_prefixed(mangled)?;
    let (class, method) = match length_prefixed(rest) {
        _ if rest.starts_with(b"E") => (&b""[..], first),
        Some((method, _)) => (first, method),
        // A constructor, a destructor or an operator.
        None => return class_named(first).map(|_| MpiSymbol::BindingPart),
    };
    match built_in().routine_by_method(method, class) {
        Some(routine) => Some(MpiSymbol::Routine(spelling_of(routine))),
        None => class_named(class)
            .filter(|_| method.first().is_some_and(u8::is_ascii_uppercase) || HELPERS.contains(&method))
            .map(|_| MpiSymbol::BindingPart),
    }
}

fn spelling_of(routine: &'static super::Routine) -> Spelling {
    Spelling { routine, binding: Binding::Cxx, is_large: false, is_unreserved: false }
}

/// Splits a name such as `4Comm` off a mangled symbol.
fn length_prefixed(mangled: &[u8]) -> Option<(&[u8], &[u8])> {
    let digits = mangled.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let length = mangled[..digits]
        .iter()
        .fold(0usize, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
    mangled[digits..].split_at_checked(length).filter(|_| length > 0)
}

fn class_named(name: &[u8]) -> Option<&'static str> {
    CLASSES.into_iter().find(|class| class.as_bytes() == name)
}

/// Whether a function's symbol has a type of namespace `MPI` among its parameters or template arguments.
pub fn is_mentioned_in(symbol: &[u8]) -> bool {
    static FINDER: LazyLock<memchr::memmem::Finder> = LazyLock::new(|| memchr::memmem::Finder::new("N3MPI"));
    match symbol {
        // A virtual table or a type's description.
        [b'_', b'Z', b'T', ..] => false,
        // The search starts past the function's own namespace.
        [b'_', b'Z', _, rest @ ..] => FINDER.find(rest).is_some(),
        _ => false,
    }
}

/// The class that clang's structure type, such as `class.MPI::Comm.base`, stands for.
pub fn class_of_type(name: &[u8]) -> Option<&'static str> {
    class_named(name.strip_prefix(b"class.MPI::")?.split(|&byte| byte == b'.').next()?)
}

/// The class that a parameter, such as `MPI::Comm const&`, refers to. An object is passed by address too.
pub fn class_of_parameter(source_text: &str) -> Option<&'static str> {
    let (class, rest) = source_text
        .strip_prefix("MPI::")
        .map(|text| text.split_at(text.find([' ', '&', '*']).unwrap_or(text.len())))?;
    class_named(class.as_bytes()).filter(|_| rest.matches(['&', '*']).count() <= 1)
}

/// The class that a constructor builds.
pub fn class_of_constructor(symbol: &[u8]) -> Option<&'static str> {
    length_prefixed(symbol.strip_prefix(b"_ZN3MPI")?)
        .filter(|(_, rest)| rest.starts_with(b"C"))
        .and_then(|(class, _)| class_named(class))
}

/// Whether only Open MPI's header declares this symbol. Its bindings bring some into every C++ file.
pub fn is_of_open_mpi(symbol: &[u8]) -> bool {
    symbol.starts_with(b"ompi_")
}

/// Few programs make virtual calls to the bindings, so this table is read when the first does.
pub fn virtual_methods() -> &'static [VirtualMethod] {
    static METHODS: LazyLock<Vec<VirtualMethod>> = LazyLock::new(|| table_rows().filter_map(read_row).collect());
    &METHODS
}

fn table_rows() -> impl Iterator<Item = &'static str> {
    include_str!("../../data/mpi/cxx-vtables.tsv").lines().filter(|line| !line.starts_with('#'))
}

fn read_row(row: &'static str) -> Option<VirtualMethod> {
    let mut columns = row.split('\t');
    Some(VirtualMethod {
        is_open_mpi: columns.next()? == "openmpi",
        class: class_named(columns.next()?.as_bytes())?,
        slot: columns.next()?.parse().ok()?,
        arguments: columns.next()?.parse().ok()?,
        receiver_size: columns.next()?.parse().ok()?,
        spelling: spelling_of(Spelling::of(columns.next()?.as_bytes())?.routine),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_virtual_table_is_read() {
        assert_eq!(virtual_methods().len(), table_rows().count());
    }

    #[test]
    fn a_parameter_refers_to_a_class_through_one_pointer_at_most() {
        assert_eq!(class_of_parameter("MPI::Comm const&"), Some("Comm"));
        assert_eq!(class_of_parameter("MPI::Win"), Some("Win"));
        assert_eq!(class_of_parameter("MPI::Comm*&"), None);
    }
}
