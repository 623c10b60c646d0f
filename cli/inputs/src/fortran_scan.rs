//! Finds the modules that a Fortran file defines and uses, without starting a compiler.
//!
//! Every branch of an `#if` is read, so the answer may hold too much. The scheduler allows for that.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::Source;
use crate::paths::{include_folders, resolve};

/// Names are in lower case. A submodule is `ancestor-name`, as in flang's file names.
#[derive(Default)]
pub struct Modules {
    pub defined: BTreeSet<String>,
    /// For each module, whether it is used outside any `#if`.
    pub used: BTreeMap<String, bool>,
}

pub fn scan(source: &Source) -> Modules {
    static INCLUDE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^(?i-u:\s*#?\s*include\s*)["'<]([^"'>]+)"#).unwrap());
    let mut modules = Modules::default();
    let mut visited = HashSet::new();
    let mut pending = vec![(source.path.clone(), true)];
    while let Some((path, is_certain)) = pending.pop() {
        if !path.is_file() || !visited.insert(path.canonicalize().unwrap_or_default()) {
            continue;
        }
        let bytes = crate::read_source(&path).unwrap_or_default();
        let mut depth = usize::from(!is_certain);
        for line in logical_lines(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'), source) {
            if let Some(found) = INCLUDE.captures(&line) {
                pending.extend(find_included(&found[1], &path, source).map(|path| (path, depth == 0)));
            } else if let Some(directive) = line.strip_prefix('#').map(str::trim_start) {
                depth += usize::from(directive.starts_with("if"));
                depth = depth.saturating_sub(usize::from(directive.starts_with("endif")));
            } else {
                line.to_ascii_lowercase().split(';').for_each(|statement| modules.note(statement, depth == 0));
            }
        }
    }
    modules.used.retain(|name, _| !modules.defined.contains(name));
    modules
}

impl Modules {
    fn note(&mut self, statement: &str, is_certain: bool) {
        static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(?x) ^ (?: \d+ \s+ )? (?:
                  use \s* (?: , \s* non_intrinsic \s* )? (?: :: )? \s* (?<used> NAME ) \s* (?: , | $ )
                | module \s* (?<module> NAME ) $
                | submodule \s* \( \s* (?<ancestor> NAME ) \s* (?: : \s* (?<parent> NAME ) \s* )? \)
                  \s* (?<submodule> NAME ) $ )";
            let pattern = pattern.replace("NAME", "[a-z][a-z0-9_$]*").replace(r"\s", "[[:space:]]");
            Regex::new(&pattern.replace(r"\d", "[0-9]")).unwrap()
        });
        let Some(found) = STATEMENT.captures(statement.trim()) else { return };
        let part = |name| found.name(name).map(|part| part.as_str().to_owned());
        let mut used = part("used");
        self.defined.extend(part("module"));
        if let Some(ancestor) = part("ancestor") {
            self.defined.insert(format!("{ancestor}-{}", &found["submodule"]));
            used = part("parent").map(|parent| format!("{ancestor}-{parent}")).or(Some(ancestor));
        }
        if let Some(name) = used {
            *self.used.entry(name).or_default() |= is_certain;
        }
    }
}

fn find_included(name: &str, includer: &Path, source: &Source) -> Option<PathBuf> {
    let folders = includer.parent().into_iter().chain(include_folders(&source.flags)).chain([&*source.directory]);
    folders.map(|folder| resolve(folder, name)).find(|path| path.is_file())
}

/// Removes comments and joins continuation lines. Strings need no care, because the statements of interest have none.
fn logical_lines(text: &str, source: &Source) -> Vec<String> {
    let is_fixed_form = source.is_fixed_form();
    let length = source.flags.iter().rev().find_map(|flag| flag.to_str()?.strip_prefix("-ffixed-line-length="));
    let width = length.map_or(72, |length| length.parse().ok().filter(|width| *width > 0).unwrap_or(usize::MAX));
    let mut lines: Vec<String> = Vec::new();
    let mut continues = false;
    for line in text.lines() {
        let is_fixed_continuation = |line: &str| match line.as_bytes() {
            [b'\t', mark, ..] => matches!(mark, b'1'..=b'9').then_some(2),
            [b' ', b' ', b' ', b' ', b' ', mark, ..] => (mark.is_ascii_graphic() && *mark != b'0').then_some(6),
            _ => None,
        };
        if line.trim_start().starts_with('#') && !(is_fixed_form && is_fixed_continuation(line).is_some()) {
            lines.push(line.trim_start().into());
            continues = false;
            continue;
        }
        // OpenMP's conditional lines are code.
        let sentinels: &[&str] = if is_fixed_form { &["!$ ", "c$ ", "C$ ", "*$ "] } else { &["!$ "] };
        let conditional = sentinels.iter().find_map(|sentinel| line.trim_start().strip_prefix(sentinel));
        let mut line = conditional.map_or_else(|| line.to_owned(), |rest| format!("   {rest}"));
        if is_fixed_form {
            if line.starts_with(['c', 'C', '*']) {
                continue;
            }
            line = line.chars().take(width).collect();
            let marker_end = is_fixed_continuation(&line);
            continues = marker_end.is_some();
            line.drain(..marker_end.unwrap_or(0));
        }
        let code = line.split('!').next().unwrap_or_default().trim_end();
        if code.is_empty() {
            continue;
        }
        let piece = code.trim_start().strip_prefix('&').unwrap_or(code).trim_end_matches('&');
        match lines.last_mut() {
            Some(last) if continues => last.push_str(piece),
            _ => lines.push(piece.into()),
        }
        continues = code.ends_with('&');
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;
    use crate::test_tree::tree;

    fn summary(files: &[(&str, &str)]) -> String {
        let root = tree(files);
        let modules = scan(&Source::new(root.path().join(files[0].0), root.path(), Language::Fortran, Vec::new()));
        format!("{:?} {:?}", modules.defined, modules.used)
    }

    #[test]
    fn free_form() {
        let text = "MODULE M ! use no\r\nuse a; USE :: &\n! gap\n &B, only: x\nuse, intrinsic :: no\nuser = 1\n#if X\n\
                    include 'i.h'\n#endif\nmodule procedure no\nend\nsubmodule (p:q) r\n";
        let expected = r#"{"m", "p-r"} {"a": true, "b": true, "c": false, "p-q": true}"#;
        assert_eq!(summary(&[("a.f90", text), ("i.h", "use c\ninclude 'i.h'")]), expected);
    }

    #[test]
    fn fixed_form() {
        let text = format!("C     use no\n{:72}SEQ00010\n      use lo\n     1ng\n", "      module m");
        assert_eq!(summary(&[("a.f", &text)]), r#"{"m"} {"long": true}"#);
    }
}
