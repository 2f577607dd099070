//! The ways in which an answer can be wrong.

use crate::board::{Problem, Solution, Square, Violation};
use crate::formats::diagram;

/// A larger solution is not spelled out in a message.
const LARGEST_SPELLED_OUT: usize = 100;

/// Solutions are numbered from 1, in the order in which they were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Count {
        claimed: u128,
        expected: u128,
    },
    Invalid {
        number: usize,
        /// By color.
        queens: Vec<Vec<Square>>,
        violation: Violation,
    },
    Repeated {
        number: usize,
        earlier: usize,
        solution: Solution,
    },
    Missing(Solution),
    /// "No solution" was claimed, but this is one.
    Solvable(Solution),
    NotTheFirstThree,
}

impl Fault {
    /// One line, with rows and columns counted from `origin`.
    pub fn describe(&self, origin: usize) -> String {
        let columns = |solution: &Solution| solution.describe(origin);
        match self {
            Self::Count { claimed, expected } => format!("the count is {expected}, not {claimed}"),
            Self::Invalid { number, violation, .. } => {
                format!("solution {number} is invalid: {}", violation.describe(origin))
            }
            Self::Repeated { number, earlier, .. } => {
                format!("solution {number} repeats solution {earlier}")
            }
            Self::Missing(solution) => {
                format!("the solution with the columns {} is missing", columns(solution))
            }
            Self::Solvable(solution) if solution.columns().len() > LARGEST_SPELLED_OUT => {
                "\"no solution\" is wrong".into()
            }
            Self::Solvable(solution) => {
                format!("\"no solution\" is wrong: the columns {} are one", columns(solution))
            }
            Self::NotTheFirstThree => {
                "these are not the first three solutions in lexicographic order".into()
            }
        }
    }

    /// The board, with the solution that the fault is about.
    pub fn draw(&self, problem: &Problem, origin: usize) -> String {
        match self {
            Self::Count { .. } | Self::NotTheFirstThree => diagram::draw_problem(problem),
            Self::Invalid { queens, violation, .. } => {
                diagram::draw(problem, queens, Some(violation), origin)
            }
            Self::Repeated { solution, .. }
            | Self::Missing(solution)
            | Self::Solvable(solution) => diagram::draw(problem, &solution.squares(), None, origin),
        }
    }
}
