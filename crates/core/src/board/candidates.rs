//! The squares that may still take a queen.

use super::{Line, Problem, Square};

/// A problem reduced to one bit per square: may a queen stand here?
///
/// A pre-placed queen rules out every square that it attacks, which leaves only its own in its
/// row. So solvers need no rule of their own for pre-placed queens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidates {
    size: usize,
    allowed: Vec<bool>,
}

impl Candidates {
    /// The candidates of `problem`. They take n² bytes, so callers must check the size first.
    pub fn from_problem(problem: &Problem) -> Self {
        let size = problem.size();
        let mut board = Self { size, allowed: vec![true; size * size] };
        problem.blocked().iter().for_each(|&square| board.block(square));
        problem.queens().iter().for_each(|&queen| board.place(queen));
        board
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether a queen may stand in `row` and `column`.
    #[inline]
    pub fn allows(&self, row: usize, column: usize) -> bool {
        self.allowed[row * self.size + column]
    }

    /// The allowed columns of `row`.
    pub fn columns_in(&self, row: usize) -> impl Iterator<Item = usize> {
        (0..self.size).filter(move |&column| self.allows(row, column))
    }

    /// The allowed squares, row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        (0..self.size)
            .flat_map(|row| self.columns_in(row).map(move |column| Square::new(row, column)))
    }

    /// The allowed columns of each row as bits, for a board of at most 64 columns.
    pub(crate) fn row_masks(&self) -> Vec<u64> {
        let mask =
            |row| (0..self.size).map(|column| u64::from(self.allows(row, column)) << column).sum();
        (0..self.size).map(mask).collect()
    }

    /// Whether some row or column has no allowed square, so that there is no solution.
    pub(crate) fn has_an_empty_line(&self) -> bool {
        let is_empty = |line: Line| {
            !line.squares(self.size).any(|square| self.allows(square.row(), square.column()))
        };
        Line::all(self.size).any(is_empty)
    }

    /// Rules out `square`.
    pub fn block(&mut self, square: Square) {
        self.allowed[square.row() * self.size + square.column()] = false;
    }

    /// Rules out every square that a queen on the square `queen` attacks.
    pub fn place(&mut self, queen: Square) {
        for (row, squares) in self.allowed.chunks_exact_mut(self.size).enumerate() {
            let column = queen.column();
            let distance = row.abs_diff(queen.row());
            if distance == 0 {
                squares[..column].fill(false);
                squares[column + 1..].fill(false);
            } else {
                for attacked in [column, column + distance, column.wrapping_sub(distance)] {
                    if let Some(square) = squares.get_mut(attacked) {
                        *square = false;
                    }
                }
            }
        }
    }
}
