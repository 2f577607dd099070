//! The ways in which an answer can be wrong.

use crate::board::{Problem, Solution, Square, Violation};
use crate::formats::diagram;
use crate::sys::wording::counted;

/// A larger solution is not spelled out in a message.
const LARGEST_SPELLED_OUT: usize = 100;

/// Solutions are numbered from 1, in the order in which they were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Count {
        /// A counter that overflows can be negative.
        claimed: i128,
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
    OutOfOrder,
}

/// The first broken rule, with the number of attacking pairs if there are more.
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

/// As the textbooks count them: every two queens on one line, also with a third between them.
fn attacking_pairs(queens: &[Square]) -> usize {
    let mut pairs = 0;
    let directions: [fn(usize, usize) -> usize; 4] =
        [|row, _| row, |_, column| column, usize::wrapping_add, usize::wrapping_sub];
    for line_of in directions {
        let mut lines: Vec<_> =
            queens.iter().map(|queen| line_of(queen.row(), queen.column())).collect();
        lines.sort_unstable();
        pairs +=
            lines.chunk_by(usize::eq).map(|line| line.len() * (line.len() - 1) / 2).sum::<usize>();
    }
    pairs
}

impl Fault {
    /// The fault in a count, if it is not the `expected` one.
    pub(super) fn in_count(claimed: impl TryInto<i128>, expected: u128) -> Option<Self> {
        let claimed = claimed.try_into().unwrap_or(i128::MAX);
        (u128::try_from(claimed) != Ok(expected)).then_some(Self::Count { claimed, expected })
    }

    /// One line, with rows and columns counted from `origin`.
    pub fn describe(&self, origin: usize) -> String {
        let columns = |solution: &Solution| solution.describe(origin);
        match self {
            Self::Count { claimed, expected } => {
                format!("its count is {claimed}, but the right one is {expected}")
            }
            Self::Invalid { number, violation, queens } => {
                format!(
                    "solution {number} is invalid: {}",
                    describe_violation(violation, queens, origin)
                )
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

    /// The drawing, if the fault is about one solution.
    pub fn draw_solution(&self, problem: &Problem) -> String {
        if matches!(self, Self::Count { .. }) { String::new() } else { self.draw(problem, 0) }
    }

    /// The board, with the solution that the fault is about.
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
