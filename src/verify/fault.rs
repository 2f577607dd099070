//! The ways in which an answer can be wrong.

use std::collections::{HashMap, HashSet};

use crate::formats::diagram;
use crate::{Problem, Solution, Violation, validate};

/// Solutions are numbered from 1, in the order in which they were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Count {
        claimed: u128,
        expected: u128,
    },
    Invalid {
        number: usize,
        solution: Solution,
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
        let columns = |solution: &Solution| {
            let color = |columns: &[usize]| {
                columns
                    .iter()
                    .map(|column| (column + origin).to_string())
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            solution.by_color().map(color).collect::<Vec<_>>().join(" | ")
        };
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
            Self::Solvable(solution) if solution.columns().len() > 100 => {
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
            Self::Invalid { solution, violation, .. } => {
                diagram::draw(problem, &diagram::squares_of(solution), Some(violation), origin)
            }
            Self::Repeated { solution, .. }
            | Self::Missing(solution)
            | Self::Solvable(solution) => {
                diagram::draw(problem, &diagram::squares_of(solution), None, origin)
            }
        }
    }
}

/// Checks that `solutions` are valid and distinct.
pub(super) fn check_each(problem: &Problem, solutions: &[Solution]) -> Result<(), Fault> {
    let mut seen = HashMap::new();
    for (solution, number) in solutions.iter().zip(1..) {
        validate(problem, solution).map_err(|violation| Fault::Invalid {
            number,
            solution: solution.clone(),
            violation,
        })?;
        if let Some(earlier) = seen.insert(solution, number) {
            return Err(Fault::Repeated { number, earlier, solution: solution.clone() });
        }
    }
    Ok(())
}

/// Checks that none of `expected` is missing from `solutions`.
pub(super) fn check_complete(solutions: &[Solution], expected: &[Solution]) -> Result<(), Fault> {
    let given: HashSet<_> = solutions.iter().collect();
    expected
        .iter()
        .find(|solution| !given.contains(solution))
        .map_or(Ok(()), |missing| Err(Fault::Missing(missing.clone())))
}
