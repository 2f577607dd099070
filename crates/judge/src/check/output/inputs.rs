//! What is needed to judge an output, and the remarks that can accompany the ruling.

use queenlab_core::contract::Context;

use crate::check::reference::Answers;
use crate::programs::output::Reading;

/// Two slot names for `Remark::NotJudged`: one for a message that was taken as a refusal of the board size,
/// and one for a count on a board that is too large to check.
pub(crate) const REFUSAL: &str = "refusal";

pub(crate) const LARGE_COUNT: &str = "large count";

/// What a ruling rests on, besides the output.
#[derive(Clone, Copy)]
pub(crate) struct JudgeInputs<'a> {
    pub reading: &'a Reading,
    /// The cache of reference answers. If it is `None`, only published values and the validator are evidence,
    /// and no board is solved to learn an answer that is not published.
    pub answers: Option<&'a Answers>,
    pub context: &'a Context,
}

/// A note for the user about an answer that does not fail.
#[derive(Clone)]
pub(crate) enum Remark {
    /// Text that could be an answer, but was not judged. `slot` names its place in the output and is the same
    /// at every board size, so that the remark can be reported only once.
    NotJudged { slot: String, what: String },
    /// The answer passes, but the output shows signs of a bug.
    Warning(String),
    /// The program lists only some of the solutions, and any total that it states is right.
    Shortened,
}
