//! Guessing a program's mistake. A hint is given only if it predicts every answer that was seen.

use super::generate::{EASY, board};
use crate::board::{Problem, Square, validate};
use crate::contract::Context;
use crate::formats::contests::{Case, Claim};
use crate::solvers::{default_solver, unique};

/// What a program said about a case that it got alone.
pub(super) struct Observation {
    pub case: Case,
    pub claim: Claim,
}

/// The count that a program with some mistake would give.
type Mistake = fn(&Problem) -> Option<u128>;

const MISTAKES: [(&str, Mistake); 11] = [
    ("Only n = 1 is wrong. One queen on one square is a solution.", |problem| {
        if problem.size() == 1 { Some(0) } else { count(problem) }
    }),
    ("The counts are exactly double: is a symmetry counted twice?", |problem| {
        Some(2 * count(problem)?)
    }),
    (
        "The counts are exactly half: is a symmetry used but not made up for, or are the colors not told apart?",
        |problem| Some(count(problem)? / 2),
    ),
    ("The counts are n! times too large: is each order of the same queens counted?", |problem| {
        Some(
            count(problem)?
                * (1..=problem.size() as u128).product::<u128>().pow(problem.colors() as u32),
        )
    }),
    (
        "The program takes the board to be mirror-symmetric, which blocked squares can spoil.",
        |problem| {
            Some(
                starting_left_of(problem, problem.size() / 2)?
                    + starting_left_of(problem, problem.size().div_ceil(2))?,
            )
        },
    ),
    (
        "On odd boards, the solutions that start in the middle column are doubled, but they have no separate mirror image to make up for.",
        |problem| Some(2 * starting_left_of(problem, problem.size().div_ceil(2))?),
    ),
    ("On odd boards, the solutions that start in the middle column are left out.", |problem| {
        Some(2 * starting_left_of(problem, problem.size() / 2)?)
    }),
    ("The answers are right if the symbols for free and blocked squares are swapped.", |problem| {
        count(
            &board(
                problem.size(),
                problem.colors(),
                Square::all(problem.size()).filter(|&square| !problem.is_blocked(square)),
                [],
            )
            .ok()?,
        )
    }),
    ("The answers are those of an open board: are the blocked squares ignored?", |problem| {
        count(&board(problem.size(), problem.colors(), [], []).ok()?)
    }),
    ("The answers are those of one color, but this format asks for two.", |problem| {
        count(&board(problem.size(), 1, problem.blocked().to_vec(), []).ok()?)
    }),
    (
        "The counts are right if diagonals are checked against the previous row only. Check every earlier row.",
        |problem| {
            (problem.colors() == 1).then(|| checking_neighbours_only(problem, &mut Vec::new()))
        },
    ),
];

/// The mistake that explains all of `observations`, at least one of which is wrong.
pub(super) fn explain(observations: &[Observation]) -> Option<&'static str> {
    let counts: Vec<_> = observations
        .iter()
        .filter_map(|seen| Some((&seen.case.problem, seen.claim.count?)))
        .collect();
    let predicts = |mistake: Mistake| {
        counts.iter().all(|&(problem, claimed)| mistake(problem) == Some(claimed))
    };
    if counts.len() >= 3 && !predicts(count) {
        let up_to_symmetry: (_, Mistake) = (
            "These are the counts up to rotation and reflection, but all solutions are wanted.",
            |problem| unique::classes(count(problem)?, problem, &Context::new()).ok(),
        );
        return MISTAKES
            .into_iter()
            .chain([up_to_symmetry])
            .find(|&(_, mistake)| predicts(mistake))
            .map(|(hint, _)| hint);
    }
    let solves_transposed = |seen: &Observation| {
        let problem = &seen.case.problem;
        let transposed = |squares: &[Square]| -> Vec<_> {
            squares.iter().map(|square| Square::new(square.column(), square.row())).collect()
        };
        let swapped = board(
            problem.size(),
            problem.colors(),
            transposed(problem.blocked()),
            transposed(problem.queens()),
        );
        !problem.is_open()
            && swapped.is_ok_and(|swapped| {
                seen.claim
                    .solutions
                    .first()
                    .is_some_and(|solution| validate(&swapped, solution).is_ok())
            })
    };
    (observations.len() >= 3 && observations.iter().all(solves_transposed))
        .then_some("The answers are right if rows and columns are swapped.")
}

/// For an input of several cases, each of which is answered rightly alone.
pub(super) fn for_several_cases(cases: &[Case], claims: Option<&[Claim]>) -> &'static str {
    let mut total = 0;
    let is_running_total = |(case, claim): (&Case, &Claim)| {
        total += count(&case.problem).unwrap_or(0);
        claim.count == Some(total)
    };
    match claims {
        Some(claims) if cases.iter().zip(claims).all(is_running_total) => {
            "The counts add up from case to case: reset the counter."
        }
        Some(_) => {
            "Each case alone is answered rightly: is something left over from the case before?"
        }
        None => "Each case alone is answered rightly: does the program go on to the next case?",
    }
}

/// For an open board that is the smallest to fail.
pub(super) fn for_size(size: usize) -> Option<&'static str> {
    (size == EASY + 1)
        .then_some("Everything up to n = 8 passes: is an array made for an 8x8 board?")
}

fn count(problem: &Problem) -> Option<u128> {
    default_solver().count(problem, &Context::new()).ok()
}

/// The solutions whose first queen stands left of `column`.
fn starting_left_of(problem: &Problem, column: usize) -> Option<u128> {
    let narrowed =
        problem.clone().with_blocked((column..problem.size()).map(|column| (0, column))).ok()?;
    count(&narrowed).filter(|_| problem.colors() == 1)
}

fn checking_neighbours_only(problem: &Problem, columns: &mut Vec<usize>) -> u128 {
    if columns.len() == problem.size() {
        return 1;
    }
    let mut total = 0;
    for column in 0..problem.size() {
        let touches = columns.last().is_some_and(|last| last.abs_diff(column) == 1);
        if !touches && !columns.contains(&column) && !problem.is_blocked((columns.len(), column)) {
            columns.push(column);
            total += checking_neighbours_only(problem, columns);
            columns.pop();
        }
    }
    total
}
