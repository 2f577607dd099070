//! What is needed to judge an output, and the remarks that can accompany the ruling.

use queenlab_core::contract::Context;
use queenlab_reader::Reading;

use crate::check::reference::Answers;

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
    /// Text that could be an answer, but was not judged.
    NotJudged { topic: Topic, what: String },
    /// The answer passes, but the output shows signs of a bug.
    Warning(String),
    /// The program lists only some of the solutions, and any total that it states is right.
    Shortened,
}

/// What a piece of unjudged text is. A topic is the same at every board size, so that it can be reported only
/// once.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// A message that was taken as a refusal of the board size.
    Refusal,
    /// A count on a board that is too large to check.
    LargeCount,
    PossibleDenial,
    UnreadText,
    /// The placements, or the number, in this slot of the output.
    Placements(usize),
    Number(String),
}

impl Remark {
    pub fn is_about(&self, wanted: &Topic) -> bool {
        matches!(self, Self::NotJudged { topic, .. } if topic == wanted)
    }
}
