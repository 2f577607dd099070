//! What published counts and the validator say about one answer.

use queenlab_core::board::published::{published_classes, published_count, published_solvable};
use queenlab_core::board::{Problem, Solution, validate};
use queenlab_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::measurements::{INVALID_PLACEMENT, Verdict};

/// A solver's answer. A placement has already been checked by the validator, and only the result is kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Count(u128),
    /// The count up to rotation and reflection.
    Classes(u128),
    ValidPlacement,
    /// The text describes the rule that the placement breaks.
    InvalidPlacement(String),
    NoSolution,
}

impl Answer {
    pub fn from_placement(problem: &Problem, placement: Option<&Solution>) -> Self {
        match placement.map(|solution| validate(problem, solution)) {
            Some(Ok(())) => Self::ValidPlacement,
            Some(Err(violation)) => Self::InvalidPlacement(violation.to_string()),
            None => Self::NoSolution,
        }
    }

    /// The value for the `answer` column of the CSV: the count, or 1 for a placement and 0 for "no solution".
    pub fn number(&self) -> u128 {
        match self {
            Self::Count(count) | Self::Classes(count) => *count,
            Self::ValidPlacement | Self::InvalidPlacement(_) => 1,
            Self::NoSolution => 0,
        }
    }

    /// The verdict on this answer alone, and the reason for it, which is empty unless the answer is wrong.
    pub fn judge(&self, problem: &Problem) -> (Verdict, String) {
        let by_the_table = |count: u128, published| match published {
            Some(published) if published == count => (Verdict::Correct, String::new()),
            Some(published) => (Verdict::Wrong, format!("the published count is {published}")),
            None => (Verdict::Unchecked, String::new()),
        };
        match self {
            Self::Count(count) => by_the_table(*count, published_count(problem)),
            Self::Classes(count) => by_the_table(*count, published_classes(problem)),
            Self::ValidPlacement => (Verdict::Correct, String::new()),
            Self::InvalidPlacement(violation) => {
                (Verdict::Wrong, format!("{INVALID_PLACEMENT}: {violation}"))
            }
            Self::NoSolution => match published_solvable(problem) {
                Some(false) => (Verdict::Correct, String::new()),
                Some(true) => (Verdict::Wrong, "this open board has solutions".into()),
                None => (Verdict::Unchecked, String::new()),
            },
        }
    }
}

/// An invalid placement is an error, and so is "no solution" for a board that is known to have one.
pub(crate) fn require_valid(
    solver: &str,
    problem: &Problem,
    placement: Option<&Solution>,
) -> Result<()> {
    let answer = Answer::from_placement(problem, placement);
    if let Answer::InvalidPlacement(violation) = answer {
        return Err(Error::Check(format!("{solver} gave an invalid placement: {violation}")));
    }
    if let (Verdict::Wrong, reason) = answer.judge(problem) {
        return Err(Error::Check(format!("{solver} found no solution, but {reason}")));
    }
    Ok(())
}
