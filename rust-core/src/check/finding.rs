//! What the checks give.

use serde::Serialize;

use crate::census::code::Place;
use crate::census::mpi_usage::NotAnalysed;

#[derive(Default, Serialize)]
pub struct Outcome {
    /// In the order of their places.
    pub findings: Vec<Finding>,
    pub not_analysed: Vec<NotAnalysed>,
    pub coverage: Coverage,
    /// For each number of ranks at which the whole run is known and has a message.
    pub traffic: Vec<Traffic>,
}

/// For how much of the program each method reached a decision.
#[derive(Default, Serialize)]
pub struct Coverage {
    /// The calls to MPI as they are written, and those that some path reached.
    pub calls: usize,
    pub calls_reached: usize,
    pub evaluations: Vec<Evaluation>,
}

#[derive(Serialize)]
pub struct Evaluation {
    /// That of `main`.
    pub file: Option<String>,
    pub ranks: u32,
    pub verdict: Verdict,
    /// The calls to MPI, as they are written, that it reached.
    pub calls: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    /// Each path that was followed came to its end, or to a fault.
    Decided,
    NotDecided,
    /// The program aborts with this many ranks.
    Refused,
    /// It tests for, or addresses, a rank that does not exist at this size.
    WrittenForMore,
}

/// Point-to-point messages, with a row for each sender. Bytes are none where a count is not known.
#[derive(Serialize)]
pub struct Traffic {
    pub file: Option<String>,
    pub ranks: u32,
    /// Whether it holds only for a run without the arguments and environment variables that the program looks for.
    pub is_bare: bool,
    pub messages: Vec<Vec<u64>>,
    pub bytes: Vec<Vec<Option<i64>>>,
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
