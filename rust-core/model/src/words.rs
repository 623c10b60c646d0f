//! Gives meaning to the words that describe a function's effects.

use std::str::FromStr;

use strum::VariantNames;

use crate::error::{ModelError, Result, fail};
use crate::extent::{self, Term};
use crate::model::{MAX_PARAMETERS, Model, Output, Parameter, Summary, TAIL_NAME, bit_of, positions_where};
use crate::syntax::{ParameterText, Word};
use crate::vocabulary::{Passing, Returns, Spread};

const PARAMETER_WORDS: &str = "read, write, free, keep, call, value, pointer, handle, const, from, varies, uniform, role, \
                               array, nonnegative, positive, root-only";
const FUNCTION_WORDS: &str = "from, varies, uniform, state, element, fortran, does, unconfirmed, wraps";

/// Stands for "every input" until all parameters have been read.
const ALL_INPUTS: u64 = u64::MAX;

/// One function's text, with the choices among a family's names or an MPI routine's forms already made.
pub(crate) struct Description<'a> {
    pub name: &'a str,
    pub library: &'a str,
    pub alternative: usize,
    pub parameters: &'a [ParameterText<'a>],
    pub result: Option<&'a Word<'a>>,
    pub words: Vec<&'a Word<'a>>,
}

impl Description<'_> {
    pub fn to_model(&self) -> Result<Model> {
        let scope = Scope { names: self.parameter_names()?, element: self.element_size()? };
        let parameters = self.parameters.iter().map(|text| scope.parameter(text)).collect::<Result<Vec<_>>>()?;
        let mut model = Model {
            name: self.name.to_owned(),
            library: self.library.to_owned(),
            is_variadic: scope.names.last() == Some(&TAIL_NAME),
            fortran_arity: None,
            returns: Returns::Nothing,
            aliased: None,
            result: Output { extent: Vec::new(), inputs: ALL_INPUTS, spread: Spread::FollowsInputs },
            reads_state: false,
            writes_state: false,
            action: None,
            is_unconfirmed: false,
            routine: None,
            summary: Summary::of(&parameters),
            parameters,
        };
        if let Some(word) = self.result {
            scope.describe_result(word, &mut model)?;
        }
        for word in &self.words {
            scope.describe_function(word, &mut model)?;
        }

        let inputs = positions_where(&model.parameters, |parameter| {
            parameter.passing != Passing::Pointer || parameter.read.is_some() || parameter.write.is_none()
        });
        let written = model.parameters.iter_mut().filter_map(|parameter| parameter.write.as_mut());
        for output in written.chain([&mut model.result]).filter(|output| output.inputs == ALL_INPUTS) {
            output.inputs = inputs;
        }
        Ok(model)
    }

    fn parameter_names(&self) -> Result<Vec<&str>> {
        let mut names = Vec::new();
        for ParameterText { line, name, .. } in self.parameters {
            if names.last() == Some(&TAIL_NAME) {
                return fail(*line, "`...` must be the last parameter");
            } else if names.contains(name) {
                return fail(*line, format!("two parameters are named `{name}`"));
            } else if names.len() == MAX_PARAMETERS {
                return fail(*line, format!("a function has more than {MAX_PARAMETERS} parameters"));
            }
            names.push(*name);
        }
        Ok(names)
    }

    fn element_size(&self) -> Result<Option<u32>> {
        let Some(word) = self.words.iter().find(|word| word.name == "element") else { return Ok(None) };
        match word.list()? {
            [size] => size.parse().ok(),
            sizes => sizes.get(self.alternative).and_then(|size| size.parse().ok()),
        }
        .map(Some)
        .ok_or_else(|| word.error("`element` takes one size in bytes, or one for each alternative in the first braces"))
    }
}

/// What the words of one function can refer to.
struct Scope<'a> {
    names: Vec<&'a str>,
    element: Option<u32>,
}

impl Scope<'_> {
    fn parameter(&self, text: &ParameterText) -> Result<Parameter> {
        let mut parameter = Parameter::value(text.name);
        let mut output = Output { extent: Vec::new(), inputs: ALL_INPUTS, spread: Spread::FollowsInputs };
        let (mut is_written, mut describes_output, mut is_pointer, mut is_handle) = (false, false, false, false);
        for word in &text.words {
            match word.name {
                "read" => parameter.read = Some(self.extent(word)?),
                "write" => (is_written, output.extent) = (true, self.extent(word)?),
                "free" => parameter.is_freed = word.flag()?,
                "keep" => parameter.keep = Some(word.choice()?),
                "call" => parameter.callback = Some(self.callback_arguments(word)?),
                "value" => _ = word.flag()?,
                "pointer" => is_pointer = word.flag()?,
                "handle" => is_handle = word.flag()?,
                "const" => parameter.is_const = word.flag()?,
                "role" => parameter.role = Some(word.choice()?),
                "array" => parameter.is_array = word.flag()?,
                "root-only" => parameter.is_root_only = word.flag()?,
                "nonnegative" | "positive" => {
                    parameter.minimum = Some(u8::from(word.flag()? && word.name == "positive"))
                }
                _ if self.describe_output(word, &mut output)? => describes_output = true,
                _ => return Err(word.unknown("a parameter", PARAMETER_WORDS)),
            }
        }
        parameter.write = is_written.then_some(output);
        is_pointer |= is_written || parameter.read.is_some() || parameter.is_freed;
        is_pointer |= parameter.keep.is_some() || parameter.callback.is_some();
        parameter.passing = match (is_pointer, is_handle) {
            (_, true) => Passing::Handle,
            (true, false) => Passing::Pointer,
            (false, false) => Passing::Value,
        };
        if describes_output && !is_written {
            fail(text.line, format!("`{}` has `from`, `varies` or `uniform`, but no `write`", text.name))
        } else if parameter.is_const && is_written {
            fail(text.line, format!("`{}` is both `const` and written", text.name))
        } else {
            Ok(parameter)
        }
    }

    fn describe_result(&self, word: &Word, model: &mut Model) -> Result<()> {
        model.returns = word.pick(word.name)?;
        match model.returns {
            Returns::Fresh => model.result.extent = self.extent(word)?,
            Returns::Alias => model.aliased = Some(self.position(word, word.single()?)?),
            _ => _ = word.flag()?,
        }
        Ok(())
    }

    fn describe_function(&self, word: &Word, model: &mut Model) -> Result<()> {
        match word.name {
            "state" => {
                for access in word.list()? {
                    match *access {
                        "read" => model.reads_state = true,
                        "write" => model.writes_state = true,
                        _ => return Err(word.error("`state` takes `read`, `write` or both")),
                    }
                }
            }
            "unconfirmed" => model.is_unconfirmed = word.flag()?,
            "does" => model.action = Some(word.choice()?),
            "fortran" => model.fortran_arity = word.flag()?.then_some(model.parameters.len() as u8),
            "element" | "wraps" => {}
            _ if self.describe_output(word, &mut model.result)? => {}
            _ => return Err(word.unknown("a function", FUNCTION_WORDS)),
        }
        Ok(())
    }

    /// Returns whether the word is one of those that describe an output.
    fn describe_output(&self, word: &Word, output: &mut Output) -> Result<bool> {
        match word.name {
            "from" => {
                let bits = word.list()?.iter().map(|name| Ok(bit_of(self.position(word, name)?.into(), name)));
                output.inputs = bits.collect::<Result<Vec<_>>>()?.into_iter().fold(0, |set, bit| set | bit);
            }
            "varies" | "uniform" if word.flag()? => output.spread = word.pick(word.name)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn callback_arguments(&self, word: &Word) -> Result<Vec<Option<u8>>> {
        let position = |name: &&str| (*name != "_").then(|| self.position(word, name)).transpose();
        word.list()?.iter().map(position).collect()
    }

    fn extent(&self, word: &Word) -> Result<Vec<Term>> {
        if word.arguments.is_some() {
            return Err(word.error(format!("the extent of `{0}` goes in square brackets: {0}[bytes]", word.name)));
        }
        let terms = word.extent.map(|text| extent::parse(text, &self.names, self.element)).transpose();
        terms.map(Option::unwrap_or_default).map_err(|cause| word.error(cause))
    }

    fn position(&self, word: &Word, name: &str) -> Result<u8> {
        extent::position_of(name, &self.names).map_err(|cause| word.error(cause))
    }
}

impl<'a> Word<'a> {
    /// Checks that the word stands alone.
    pub(crate) fn flag(&self) -> Result<bool> {
        match (&self.arguments, self.extent) {
            (None, None) => Ok(true),
            _ => Err(self.error(format!("`{}` takes nothing in brackets", self.name))),
        }
    }

    pub(crate) fn list(&self) -> Result<&[&'a str]> {
        match (&self.arguments, self.extent) {
            (Some(arguments), None) => Ok(arguments),
            _ => Err(self.error(format!("`{0}` needs parentheses: {0}(...)", self.name))),
        }
    }

    pub(crate) fn single(&self) -> Result<&'a str> {
        match self.list()? {
            [only] => Ok(only),
            _ => Err(self.error(format!("`{}` takes one argument", self.name))),
        }
    }

    pub(crate) fn choice<T: FromStr + VariantNames>(&self) -> Result<T> {
        self.pick(self.single()?)
    }

    pub(crate) fn pick<T: FromStr + VariantNames>(&self, text: &str) -> Result<T> {
        text.parse().map_err(|_| self.error(format!("`{text}` is not one of: {}", T::VARIANTS.join(", "))))
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> ModelError {
        ModelError { line: self.line, cause: cause.into() }
    }

    fn unknown(&self, subject: &str, valid: &str) -> ModelError {
        self.error(format!("`{}` is not a word for {subject}; the words are: {valid}", self.name))
    }
}
