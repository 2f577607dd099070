//! The jobs of a count: the ways to place the queens of a few lines, up to symmetry.
//!
//! The lines are two rows at the same distance from the middle. If a symmetry turns rows into columns, they are
//! also the two such columns. Each symmetry maps these lines onto each other, and so maps the queens that a
//! solution has on them to the queens of another solution.

use std::fmt;

use crate::board::symmetry::Symmetry;
use crate::board::{Candidates, Groups, Line, Problem, Square};
use crate::error::Result;
use crate::sys::wording::joined;

/// The queens on the lines, and the number of openings that have as many solutions by symmetry.
pub(super) struct Opening {
    pub queens: Vec<Square>,
    pub copies: u128,
}

/// Checkpoints store a digest of this text.
impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{};", self.copies, joined(&self.queens, ""))
    }
}

/// If the solutions of `problem` can be shifted sideways, the same board with a queen in its middle, and n.
/// Each solution has exactly one of its n shifts there. Otherwise `problem` itself, and 1.
pub(in crate::solvers) fn without_shifts(problem: &Problem) -> Result<(Problem, u128)> {
    let size = problem.size();
    if problem.rules().are_kept_by_shifts()
        && problem.is_open()
        && problem.colors() == 1
        && size > 0
    {
        Ok((problem.clone().with_queens([(size / 2, size / 2)])?, size as u128))
    } else {
        Ok((problem.clone(), 1))
    }
}

/// One opening of each class under `symmetries`, for the lines that include `first_row`. Each stands for
/// `factor` times the size of its class.
pub(super) fn all(
    board: &Candidates,
    first_row: usize,
    symmetries: &[Symmetry],
    factor: u128,
) -> Vec<Opening> {
    let size = board.size();
    let places = if size == 0 { Vec::new() } else { vec![first_row, size - 1 - first_row] };
    let mut lines: Vec<_> = places.iter().copied().map(Line::Row).collect();
    if symmetries.iter().any(|symmetry| symmetry.transposes) {
        lines.extend(places.into_iter().map(Line::Column));
    }
    let (mut openings, mut own, mut image) = (Vec::new(), Vec::new(), Vec::new());
    place(board, &lines, &mut Vec::new(), &mut |queens| {
        own.clear();
        own.extend_from_slice(queens);
        own.sort_unstable();
        let mut fixing = 0;
        for symmetry in symmetries {
            image.clear();
            image.extend(queens.iter().map(|&queen| symmetry.apply(queen, size)));
            image.sort_unstable();
            if image < own {
                return;
            }
            fixing += usize::from(image == own);
        }
        openings.push(Opening {
            queens: own.clone(),
            copies: factor * (symmetries.len() / fixing) as u128,
        });
    });
    openings
}

/// Passes each way to give all `lines` a queen, in addition to the earlier `queens`, to `visit`.
fn place(
    board: &Candidates,
    lines: &[Line],
    queens: &mut Vec<Square>,
    visit: &mut impl FnMut(&[Square]),
) {
    let [line, later @ ..] = lines else { return visit(queens) };
    if queens.iter().any(|&queen| Line::through(queen).contains(line)) {
        return place(board, later, queens, visit);
    }
    for square in line.squares(board.size()) {
        if board.allows(square.row(), square.column())
            && !is_attacked(board.groups(), square, queens)
        {
            queens.push(square);
            place(board, later, queens, visit);
            queens.pop();
        }
    }
}

fn is_attacked(groups: &Groups, square: Square, queens: &[Square]) -> bool {
    let closed = groups.closed_by(square);
    queens.iter().any(|queen| closed[queen.row()] >> queen.column() & 1 == 1)
}
