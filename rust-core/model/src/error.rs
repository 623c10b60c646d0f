use std::fmt;

/// What is wrong in a model file, and on which line.
#[derive(Debug, PartialEq, Eq)]
pub struct ModelError {
    pub line: usize,
    pub cause: String,
}

pub(crate) type Result<T> = std::result::Result<T, ModelError>;

pub(crate) fn fail<T>(line: usize, cause: impl Into<String>) -> Result<T> {
    Err(ModelError { line, cause: cause.into() })
}

impl fmt::Display for ModelError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ModelError {}
