//! What the judge of an output is given, and what it may remark besides its ruling.

use crate::check::reference::Answers;
use crate::contract::Context;
use crate::programs::output::Reading;

/// The names of the slots for a message that was taken for a refusal, and for a count that is too large to check.
pub(crate) const REFUSAL: &str = "refusal";

pub(crate) const LARGE_COUNT: &str = "large count";

/// What a ruling rests on, besides the output.
#[derive(Clone, Copy)]
pub(crate) struct JudgeInputs<'a> {
    pub reading: &'a Reading,
    /// Without these, only published values and the validator count, and nothing is solved.
    pub answers: Option<&'a Answers>,
    pub context: &'a Context,
}

/// What is said about an answer that does not fail.
#[derive(Clone)]
pub(crate) enum Remark {
    /// Text that could be an answer. The name of its slot is the same at every size.
    NotJudged { slot: String, what: String },
    /// There is evidence of a bug all the same.
    Warning(String),
    /// The list has only some of the solutions, and the total is right.
    Shortened,
}
