//! An MPI routine: what the standard says of it, and a model for each of its forms.

use std::fmt;

use rkyv::{Archive, Deserialize, Portable, Serialize};

use crate::error::{Result, fail};
use crate::extent::Term;
use crate::model::{Model, Parameter, Summary};
use crate::syntax::{Entry, ParameterText, Word};
use crate::vocabulary::{Chapter, Class, Form, Passing, RmaCounter, Role};
use crate::words::Description;

const ROUTINE_WORDS: [&str; 9] =
    ["chapter", "since", "deprecated", "removed", "replacement", "bindings", "class", "collective", "counter"];

#[derive(Archive, Serialize)]
pub struct Routine {
    /// The standard's C name.
    pub name: String,
    pub chapter: Chapter,
    pub since: Version,
    pub deprecated: Option<Version>,
    pub removed: Option<Version>,
    pub replacement: Option<String>,
    /// The main class comes first.
    pub classes: Vec<Class>,
    pub counter: Option<RmaCounter>,
    /// Whether all processes of some group must call it. This holds for more routines than the collective class has.
    pub is_collective: bool,
    /// The parameter that gives that group. There is none for the routines that are collective over the whole job.
    pub collective_over: Option<String>,
    /// The position of each form's model in the table.
    pub(crate) forms: [Option<u32>; 4],
}

/// A version of the MPI standard.
#[derive(Archive, Serialize, Deserialize, Portable, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rkyv(as = Self)]
#[repr(C)]
pub struct Version(pub u8, pub u8);

impl ArchivedRoutine {
    pub fn main_class(&self) -> Class {
        self.classes[0]
    }

    pub fn has_class(&self, class: Class) -> bool {
        self.classes.contains(&class)
    }
}

impl Routine {
    pub(crate) fn is_described_by(entry: &Entry) -> bool {
        entry.words.iter().any(|word| word.name == "bindings")
    }

    /// Reads a routine, and the models of the forms that it has.
    pub(crate) fn read(entry: &Entry, library: &str) -> Result<(Self, Vec<(Form, Model)>)> {
        let optional = |name: &str| entry.words.iter().find(|word| word.name == name);
        let required = |name: &str| optional(name).map_or(fail(entry.line, format!("`{name}` is missing")), Ok);
        let classes = required("class")?;
        let collective = optional("collective").map(Word::list).transpose()?;
        let routine = Self {
            name: entry.names[0].text.clone(),
            chapter: required("chapter")?.choice()?,
            since: version(required("since")?)?,
            deprecated: optional("deprecated").map(version).transpose()?,
            removed: optional("removed").map(version).transpose()?,
            replacement: optional("replacement").map(Word::single).transpose()?.map(str::to_owned),
            classes: classes.list()?.iter().map(|name| classes.pick(name)).collect::<Result<_>>()?,
            counter: optional("counter").map(Word::choice).transpose()?,
            is_collective: collective.is_some(),
            collective_over: collective.and_then(|names| names.first()).map(|name| (*name).to_owned()),
            forms: [None; 4],
        };

        let bindings = required("bindings")?.list()?;
        let has = |binding: &str| bindings.contains(&binding);
        let forms = [
            (Form::C, has("c")),
            (Form::CLarge, has("c") && has("large")),
            (Form::Fortran, has("fortran") || has("f08")),
            (Form::FortranLarge, has("f08") && has("large")),
        ];
        let present = forms.into_iter().filter_map(|(form, is_present)| is_present.then_some(form));
        Ok((routine, present.map(|form| Ok((form, model_of(entry, library, form)?))).collect::<Result<_>>()?))
    }
}

fn version(word: &Word) -> Result<Version> {
    let numbers = word.single()?.split_once('.');
    let version = numbers.and_then(|(major, minor)| Some(Version(major.parse().ok()?, minor.parse().ok()?)));
    version.ok_or_else(|| word.error("a version looks like 3.1"))
}

fn model_of(entry: &Entry, library: &str, form: Form) -> Result<Model> {
    let mut parameters = Vec::new();
    for parameter in entry.parameters.iter().flatten() {
        let (conditions, words): (Vec<_>, _) = parameter.words.iter().cloned().partition(|word| word.name == "only");
        if conditions.iter().map(|word| applies(word, form)).collect::<Result<Vec<_>>>()?.iter().all(|holds| *holds) {
            parameters.push(ParameterText { words, ..*parameter });
        }
    }
    // Fortran returns the error code in its last argument, and has no variadic routine with a result.
    let is_subroutine =
        form.is_fortran() && entry.parameters.iter().flatten().any(|text| text.name == "ierror" || text.name == "...");
    let result = entry.result.as_ref().filter(|word| !is_subroutine || word.name == "never");
    let words = entry.words.iter().filter(|word| !ROUTINE_WORDS.contains(&word.name)).collect();
    let name = &entry.names[0].text;
    let mut model = Description { name, library, alternative: 0, parameters: &parameters, result, words }.to_model()?;
    if form.is_fortran() {
        pass_as_fortran_does(&mut model);
    }
    Ok(model)
}

fn applies(condition: &Word, form: Form) -> Result<bool> {
    match condition.single()? {
        "c" => Ok(!form.is_fortran()),
        "fortran" => Ok(form.is_fortran()),
        "large" => Ok(form.is_large()),
        _ => Err(condition.error("`only` takes c, fortran or large")),
    }
}

/// Fortran passes every argument by address, and adds the length of each string at the end.
fn pass_as_fortran_does(model: &mut Model) {
    let mut lengths = Vec::new();
    for parameter in &mut model.parameters {
        // An attribute or a callback's state is a pointer in C, but in Fortran an integer that the library copies.
        let is_integer = parameter.role == Some(Role::Attribute) && parameter.write.is_none();
        if parameter.passing != Passing::Pointer || is_integer {
            (parameter.passing, parameter.read, parameter.keep) = (Passing::Pointer, Some(vec![Term::Element]), None);
        }
        if parameter.role == Some(Role::String) {
            lengths.push(Parameter {
                role: Some(Role::Length),
                ..Parameter::value(&format!("{}_length", parameter.name))
            });
        }
    }
    model.fortran_arity = Some(model.parameters.len() as u8);
    model.parameters.append(&mut lengths);
    model.summary = Summary::of(&model.parameters);
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.0, self.1)
    }
}

impl serde::Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
