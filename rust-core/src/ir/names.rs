//! Turns symbols, which are bytes, into text for people.

use std::fmt::Write;

use cpp_demangle::{DemangleOptions, Symbol};

/// Templates can make a short symbol stand for an enormous name. Past this length the symbol is shown instead.
const MAX_DEMANGLED_LENGTH: usize = 4096;

/// The bytes as text. Those that are not UTF-8 become `\xNN`, so that different names stay different.
pub fn text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// The name that the source gives a function.
pub fn source_name(symbol: &[u8]) -> String {
    if symbol.is_empty() {
        return "(unnamed)".to_owned();
    }
    let symbol = crate::catalog::gpu::kernel_of_twin(symbol).unwrap_or(symbol);
    demangle(symbol, &DemangleOptions::new().no_params().no_return_type())
        .or_else(|| fortran_name(str::from_utf8(symbol).ok()?))
        .unwrap_or_else(|| text(symbol))
}

/// The types of a C++ function's parameters, as source text.
pub fn parameter_types(symbol: &[u8]) -> Option<Vec<String>> {
    let signature = demangle(symbol, &DemangleOptions::new().no_return_type())?;
    let (mut types, mut depth, mut end) = (Vec::new(), 0, signature.rfind(')')?);
    for (position, mark) in signature[..end].char_indices().rev() {
        match mark {
            ')' | '>' | '}' => depth += 1,
            '(' | '<' | '{' if depth > 0 => depth -= 1,
            ',' | '(' if depth == 0 => {
                types.extend(Some(signature[position + 1..end].trim().to_owned()).filter(|text| !text.is_empty()));
                end = position;
                if mark == '(' {
                    types.reverse();
                    return Some(types);
                }
            }
            _ => {}
        }
    }
    None
}

fn demangle(symbol: &[u8], options: &DemangleOptions) -> Option<String> {
    struct Bounded(String);
    impl Write for Bounded {
        fn write_str(&mut self, piece: &str) -> std::fmt::Result {
            self.0.push_str(piece);
            if self.0.len() > MAX_DEMANGLED_LENGTH { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    // Without the prefix, the demangler would read a C function `f` as the type `float`.
    let parsed = Symbol::new(symbol.starts_with(b"_Z").then_some(symbol)?).ok()?;
    let mut name = Bounded(String::new());
    cpp_demangle::Symbol::structured_demangle(&parsed, &mut name, options).ok().map(|()| name.0)
}

/// flang joins lower-case scopes with upper-case tags: `_QMgridPexchange` is `exchange` in the module `grid`.
fn fortran_name(symbol: &str) -> Option<String> {
    let scopes = symbol.strip_prefix("_Q")?;
    if let Some(suffix) = scopes.strip_prefix("Qmain") {
        return Some(format!("main{suffix}"));
    }
    let names: Vec<_> = scopes.split(['M', 'S', 'F', 'P']).filter(|name| !name.is_empty()).collect();
    let is_procedure = scopes.contains('P') && !names.iter().any(|name| name.contains(char::is_uppercase));
    (is_procedure && !names.is_empty()).then(|| names.join("::"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_gets_its_source_name() {
        assert_eq!(source_name(b"f"), "f");
        assert_eq!(source_name(b"_ZN4Grid8exchangeEi"), "Grid::exchange");
        assert_eq!(source_name(b"_QMgridPexchange"), "grid::exchange");
        assert_eq!(source_name(b"_QQmain"), "main");
        assert_eq!(source_name(b"caf\xe9"), "caf\\xe9");
    }

    #[test]
    fn parameters_are_split_at_the_top_level() {
        assert_eq!(
            parameter_types(b"_Z1fSt4pairIiiERN3MPI4CommEPFviiE").unwrap()[..2],
            ["std::pair<int, int>", "MPI::Comm&"]
        );
        assert_eq!(parameter_types(b"_Z1fv").unwrap().len(), 0);
    }
}
