//! Whether a file must go through the compiler's preprocessor, which costs far more than scanning it.

use super::decode;
use super::directive::is_word;

/// What a glance at a file shows. It errs towards the preprocessor.
#[derive(Default)]
pub struct Glance {
    /// The words of the lines that may be directives.
    pub directive_words: Vec<String>,
    pub has_conditions: bool,
    /// Fortran's own `include`.
    pub has_include_lines: bool,
    /// It may have a directive that only expansion makes, or one in an attribute.
    pub may_hide_directives: bool,
    pub macros: Vec<String>,
    /// Each name, and whether it is in quotes. An empty name comes from a macro.
    pub includes: Vec<(String, bool)>,
    /// Whether a macro or a condition comes before some include, and so may change what that gives.
    pub steers_includes: bool,
}

impl Glance {
    pub fn at(text: &[u8]) -> Self {
        let (text, mut glance) = (decode(text), Self::default());
        glance.may_hide_directives = text.contains("_Pragma") || text.contains("omp::") || text.contains("using omp");
        let (mut goes_on, mut has_other_command) = (false, false);
        for line in text.lines().map(str::trim) {
            let command = line.strip_prefix('#').map(str::trim_start);
            let has_sentinel = || line.get(1..5).is_some_and(|start| start.eq_ignore_ascii_case("$omp"));
            let is_directive = goes_on
                || has_sentinel()
                || (line.contains("pragma") && (line.contains("omp") || line.ends_with('\\')));
            goes_on = is_directive && line.ends_with('\\');
            if is_directive {
                glance.directive_words.extend(line.split(|mark| !is_word(mark)).map(str::to_owned));
            } else if let Some(name) =
                command.and_then(|it| it.strip_prefix("include")).map(|it| it.trim_start_matches("_next").trim())
            {
                let inside = name.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>']).next());
                glance.includes.push((inside.unwrap_or_default().to_owned(), !name.starts_with('<')));
                glance.steers_includes = has_other_command;
                continue;
            } else if let Some(definition) = command.and_then(|it| it.strip_prefix("define")) {
                glance.macros.extend(definition.trim_start().split(|mark| !is_word(mark)).next().map(str::to_owned));
                glance.may_hide_directives |= definition.to_ascii_lowercase().contains("$omp");
            } else {
                glance.has_include_lines |= line.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("include"));
                glance.has_conditions |= command.is_some_and(|it| it.starts_with("if"));
            }
            has_other_command |= command.is_some();
        }
        glance
    }

    /// Whether the file's constructs are just those of its includes, as in any other such file with the same includes.
    pub fn adds_nothing_to(&self, headers: &[&Self]) -> bool {
        let has_own = !self.directive_words.is_empty() || self.may_hide_directives || self.has_include_lines;
        !has_own && !self.steers_includes && !headers.iter().any(|header| header.may_hide_directives)
    }

    /// `headers` are all that the file includes, and `defined` the macros of its command line.
    pub fn needs_preprocessor(&self, headers: &[&Self], defined: &[&str]) -> bool {
        let all = || headers.iter().copied().chain([self]);
        let words: rustc_hash::FxHashSet<_> = self.directive_words.iter().map(String::as_str).collect();
        let mut macros = all().flat_map(|it| it.macros.iter().map(String::as_str)).chain(defined.iter().copied());
        all().any(|it| it.may_hide_directives)
            || headers.iter().any(|header| !header.directive_words.is_empty())
            || (!words.is_empty() && (self.has_conditions || macros.any(|name| words.contains(name))))
    }
}
