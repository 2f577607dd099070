//! What the checks of a formula have found.

use std::fmt;

use queenlab_core::board::{Solution, Square, Violation};

use crate::check::fault::describe_violation;

/// The result of checking one formula.
#[derive(Default)]
pub struct Findings {
    pub fault: Option<FormulaFault>,
    /// A warning that `fault` may be a false alarm, because the variables do not seem to be numbered as was
    /// assumed.
    pub doubt: Option<String>,
    /// How far each check went, and what a model counter would make of the formula.
    pub remarks: Vec<Remark>,
    /// Whether some check ended without an answer.
    pub is_undecided: bool,
}

/// A sentence about a formula. It is stored without its full stop, so that it can go into a longer one.
pub struct Remark(pub(crate) String);

pub struct FormulaFault {
    pub(crate) cause: Cause,
    pub(crate) drawing: String,
    /// Lines that say which clauses are missing or to blame.
    pub(crate) explanation: String,
}

pub(crate) enum Cause {
    AdmitsInvalid {
        queens: Vec<Vec<Square>>,
        violation: Violation,
    },
    Excludes(Solution),
    /// The SAT solver says that a model breaks a rule, and the validator disagrees.
    DisputedModel,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.0)
    }
}

impl fmt::Display for FormulaFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}{}", self.cause, self.drawing, self.explanation)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AdmitsInvalid { queens, violation } => {
                let violation = describe_violation(violation, queens, 0);
                write!(f, "it admits an invalid placement: {violation}")
            }
            Self::Excludes(solution) => {
                write!(f, "it excludes the solution with the columns {solution}")
            }
            Self::DisputedModel => {
                f.write_str("it has a model that breaks a rule, although the validator accepts it")
            }
        }
    }
}
