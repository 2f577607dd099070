//! What published counts and the validator say about one answer.

use queenlab_core::board::published::{published_count, published_solvable};
use queenlab_core::board::{Problem, Solution, validate};
use queenlab_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::measurements::{INVALID_PLACEMENT, Verdict};

/// A solver's answer. A placement has already been checked by the validator, and only the result is kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Count(u128),
    ValidPlacement,
    /// The text describes the rule that the placement breaks.
    InvalidPlacement(String),
    NoSolution,
}

/// A verdict, with the reason if it is `wrong`.
pub(crate) struct Judgement {
    pub verdict: Verdict,
    pub objection: Option<String>,
}

impl Answer {
    pub fn of_placement(problem: &Problem, placement: Option<&Solution>) -> Self {
        match placement.map(|solution| validate(problem, solution)) {
            Some(Ok(())) => Self::ValidPlacement,
            Some(Err(violation)) => Self::InvalidPlacement(violation.to_string()),
            None => Self::NoSolution,
        }
    }

    /// The value for the `answer` column of the CSV: the count, or 1 for a placement and 0 for "no solution".
    pub fn number(&self) -> u128 {
        match self {
            Self::Count(count) => *count,
            Self::ValidPlacement | Self::InvalidPlacement(_) => 1,
            Self::NoSolution => 0,
        }
    }

    pub fn judge(&self, problem: &Problem) -> Judgement {
        let plain = |verdict| Judgement { verdict, objection: None };
        let wrong = |reason| Judgement { verdict: Verdict::Wrong, objection: Some(reason) };
        match self {
            Self::Count(count) => match published_count(problem) {
                Some(published) if published == *count => plain(Verdict::Correct),
                Some(published) => wrong(format!("the published count is {published}")),
                None => plain(Verdict::Unchecked),
            },
            Self::ValidPlacement => plain(Verdict::Correct),
            Self::InvalidPlacement(violation) => wrong(format!("{INVALID_PLACEMENT}: {violation}")),
            Self::NoSolution => match published_solvable(problem) {
                Some(false) => plain(Verdict::Correct),
                Some(true) => wrong("this open board has solutions".into()),
                None => plain(Verdict::Unchecked),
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
    match Answer::of_placement(problem, placement) {
        Answer::InvalidPlacement(violation) => {
            Err(Error::Check(format!("{solver} gave an invalid placement: {violation}")))
        }
        answer => match answer.judge(problem).objection {
            Some(objection) => {
                Err(Error::Check(format!("{solver} found no solution, but {objection}")))
            }
            None => Ok(()),
        },
    }
}
