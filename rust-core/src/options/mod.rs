//! The plugin's options: `key=value;key=value`, from wherever they are given.

pub mod mark;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::str::FromStr;

use strum::{EnumString, IntoStaticStr, VariantNames};

use crate::check::RULES;
use crate::ir::names;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub print: Vec<Analysis>,
    pub format: Format,
    pub out: Option<PathBuf>,
    pub models: Vec<PathBuf>,
    pub stubs: bool,
    pub census: Option<Census>,
    pub check: Switch,
    pub werror: bool,
    /// The rules whose findings are dropped.
    pub allow: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Analysis {
    RmaStatistics,
    ExtInfo,
    MpiUsage,
    InstrTypes,
    #[strum(serialize = "openmp")]
    Threading,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Switch {
    #[default]
    On,
    Off,
}

/// How closely to follow the instruction census through the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Census {
    Ends,
    Passes,
}

/// Sets one option from its value.
type Setter<T> = fn(&mut T, &[u8]) -> Result<(), String>;

/// Each option as it is shown in messages, and what it does.
const OPTIONS: [(&str, Setter<Options>); 9] = [
    ("print=NAME", |options, value| choice(value).map(|name| push_new(&mut options.print, name))),
    ("format=text|json", |options, value| choice(value).map(|format| options.format = format)),
    ("out=DIR", |options, value| path(value).map(|folder| options.out = Some(folder))),
    ("models=FILE", |options, value| path(value).map(|file| push_new(&mut options.models, file))),
    ("stubs", |options, value| flag(value).map(|is_on| options.stubs = is_on)),
    ("census=ends|passes", |options, value| choice(value).map(|census| options.census = Some(census))),
    ("check=on|off", |options, value| choice(value).map(|switch| options.check = switch)),
    ("werror", |options, value| flag(value).map(|is_on| options.werror = is_on)),
    ("allow=RULE", |options, value| rule(value).map(|name| push_new(&mut options.allow, name))),
];

impl Options {
    /// Whether to print the default summary, which every other kind of output replaces.
    pub fn shows_summary(&self) -> bool {
        self.format == Format::Text && self.print.is_empty() && self.out.is_none() && self.census.is_none()
    }

    /// Applies the options of one source over those of the earlier ones.
    pub fn apply(&mut self, text: &[u8]) -> Result<(), String> {
        // A source that names analyses replaces the earlier choice. Model files add up, and later ones win.
        let earlier_choice = std::mem::take(&mut self.print);
        set_all(self, &OPTIONS, text)?;
        if self.print.is_empty() {
            self.print = earlier_choice;
        }
        Ok(())
    }
}

fn set_all<T>(options: &mut T, table: &[(&str, Setter<T>)], text: &[u8]) -> Result<(), String> {
    for option in text.split(|&byte| byte == b';').map(<[u8]>::trim_ascii).filter(|option| !option.is_empty()) {
        let mut parts = option.splitn(2, |&byte| byte == b'=').map(<[u8]>::trim_ascii);
        let (key, value) = (names::text(parts.next().unwrap_or_default()), parts.next().unwrap_or_default());
        let Some((_, set)) = table.iter().find(|(usage, _)| usage.split('=').next() == Some(&key)) else {
            let valid = table.iter().map(|(usage, _)| *usage).collect::<Vec<_>>().join(", ");
            return Err(format!("unknown option '{key}'; the options, separated by ';', are: {valid}"));
        };
        set(options, value).map_err(|cause| format!("option '{key}' {cause}"))?;
    }
    Ok(())
}

fn choice<T: FromStr + VariantNames>(value: &[u8]) -> Result<T, String> {
    let value = names::text(value);
    value.parse().map_err(|_| not_among(&value, T::VARIANTS))
}

fn rule(value: &[u8]) -> Result<&'static str, String> {
    let (value, valid) = (names::text(value), RULES.iter().map(|rule| rule.name).collect::<Vec<_>>());
    valid.iter().copied().find(|&name| name == value).ok_or_else(|| not_among(&value, &valid))
}

fn not_among(value: &str, valid: &[&str]) -> String {
    let valid = valid.join(", ");
    match value {
        "" => format!("needs a value, one of: {valid}"),
        _ => format!("has no value '{value}'; its values are: {valid}"),
    }
}

fn flag(value: &[u8]) -> Result<bool, String> {
    Ok(value.is_empty() || choice::<Switch>(value)? == Switch::On)
}

fn path(value: &[u8]) -> Result<PathBuf, String> {
    if value.is_empty() { Err("needs a path".to_owned()) } else { Ok(OsStr::from_bytes(value).into()) }
}

/// Adds an item at the end of a list, and nowhere else.
fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.retain(|other| *other != item);
    list.push(item);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(sources: &[&str]) -> Result<Options, String> {
        let mut options = Options::default();
        sources.iter().try_for_each(|source| options.apply(source.as_bytes())).map(|()| options)
    }

    #[test]
    fn a_later_source_wins() {
        let options =
            parse(&["format=json;print=ext-info;models=a;werror", "format=text;print=mpi-usage;models=b;werror=off"]);
        let models = vec!["a".into(), "b".into()];
        assert_eq!(options, Ok(Options { print: vec![Analysis::MpiUsage], models, ..Options::default() }));
    }

    #[test]
    fn blanks_and_empty_options_do_no_harm() {
        assert_eq!(parse(&[" print = ext-info ;; out=my folder; "]), parse(&["print=ext-info;out=my folder"]));
    }

    #[test]
    fn a_wrong_option_is_named_beside_the_valid_ones() {
        assert!(parse(&["fromat=json"]).unwrap_err().starts_with("unknown option 'fromat'; the options"));
        assert_eq!(
            parse(&["format=xml"]).unwrap_err(),
            "option 'format' has no value 'xml'; its values are: text, json"
        );
        assert_eq!(parse(&["out"]).unwrap_err(), "option 'out' needs a path");
    }
}
