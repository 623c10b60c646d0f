//! What the checks give.

use serde::Serialize;

use crate::census::code::Place;
use crate::census::mpi_usage::NotAnalysed;

#[derive(Default, Serialize)]
pub struct Outcome {
    /// In the order of their places.
    pub findings: Vec<Finding>,
    pub not_analysed: Vec<NotAnalysed>,
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
    pub notes: Vec<Note>,
    #[serde(skip)]
    pub site: Site,
}

#[derive(Clone, Serialize)]
pub struct Note {
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
    #[serde(skip)]
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Advice on style or portability.
    Note,
    /// The fault happens on some feasible path.
    Warning,
}

/// The positions of a body and an instruction in the imported module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub body: u32,
    pub instruction: u32,
}

pub struct Rule {
    pub name: &'static str,
    /// Markdown, from the rule's doc comment. Its first line is a summary.
    pub page: &'static str,
}
