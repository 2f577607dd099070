//! The ways in which an answer can be wrong.

use queenlab_core::board::{Problem, Solution, Square, Violation};
use queenlab_core::sys::wording::counted;

use crate::formats::diagram;

/// A message lists the columns of a solution only up to this board size.
const LARGEST_SPELLED_OUT: usize = 100;

/// What is wrong with an answer. Solutions are numbered from 1, in the order in which they were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Count {
        /// The count that was given. It is signed, because a counter that overflows can become negative.
        claimed: i128,
        expected: u128,
    },
    Invalid {
        number: usize,
        /// The squares of the queens, in one list for each color.
        queens: Vec<Vec<Square>>,
        violation: Violation,
    },
    Repeated {
        number: usize,
        earlier: usize,
        solution: Solution,
    },
    Missing(Solution),
    /// "No solution" was claimed, but the board has this solution.
    Solvable(Solution),
    NotTheFirstThree,
    OutOfOrder,
}

/// Describes the first broken rule, and adds the number of attacking pairs unless that would say nothing new.
pub(super) fn describe_violation(
    violation: &Violation,
    queens: &[Vec<Square>],
    origin: usize,
) -> String {
    let pairs: usize = queens.iter().map(|queens| attacking_pairs(queens)).sum();
    let is_the_only_one = pairs == 1 && matches!(violation, Violation::Attack(..));
    if pairs == 0 || is_the_only_one {
        violation.describe(origin)
    } else {
        format!("{} ({} in all)", violation.describe(origin), counted(pairs, "attacking pair"))
    }
}

/// Counts attacking pairs as textbooks do: any two queens on one row, column or diagonal are a pair, even if
/// a third queen stands between them.
fn attacking_pairs(queens: &[Square]) -> usize {
    let directions: [LineNumber; 4] =
        [|row, _| row, |_, column| column, usize::wrapping_add, usize::wrapping_sub];
    directions.into_iter().map(|line_of| pairs_on_a_line(queens, line_of)).sum()
}

/// Numbers the lines of one direction: it gives the line through a row and a column.
pub(crate) type LineNumber = fn(usize, usize) -> usize;

pub(crate) fn pairs_on_a_line(queens: &[Square], line_of: LineNumber) -> usize {
    let mut lines: Vec<_> =
        queens.iter().map(|queen| line_of(queen.row(), queen.column())).collect();
    lines.sort_unstable();
    lines.chunk_by(usize::eq).map(|line| line.len() * (line.len() - 1) / 2).sum()
}

impl Fault {
    /// The fault in a count, if it is not the `expected` one.
    pub(super) fn in_count(claimed: impl TryInto<i128>, expected: u128) -> Option<Self> {
        let claimed = claimed.try_into().unwrap_or(i128::MAX);
        (u128::try_from(claimed) != Ok(expected)).then_some(Self::Count { claimed, expected })
    }

    /// Describes the fault in one line, with rows and columns counted from `origin`.
    pub fn describe(&self, origin: usize) -> String {
        let columns = |solution: &Solution| solution.describe(origin);
        match self {
            Self::Count { claimed, expected } => {
                format!("its count is {claimed}, but the right one is {expected}")
            }
            Self::Invalid { number, violation, queens } => {
                let violation = describe_violation(violation, queens, origin);
                format!("solution {number} is invalid: {violation}")
            }
            Self::OutOfOrder => "the solutions are right, but not in lexicographic order".into(),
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

    /// Draws the board, with the queens of the solution that the fault is about, if there is one.
    pub fn draw(&self, problem: &Problem, origin: usize) -> String {
        match self {
            Self::Count { .. } | Self::NotTheFirstThree | Self::OutOfOrder => {
                diagram::draw_problem(problem)
            }
            Self::Invalid { queens, violation, .. } => {
                diagram::draw(problem, queens, Some(violation), origin)
            }
            Self::Repeated { solution, .. }
            | Self::Missing(solution)
            | Self::Solvable(solution) => diagram::draw(problem, &solution.squares(), None, origin),
        }
    }
}
