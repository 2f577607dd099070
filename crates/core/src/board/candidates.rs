//! The squares that may still take a queen.

use std::sync::Arc;

use super::{Groups, Line, Problem, Square};

/// A problem reduced to one bit per square: may a queen stand here?
///
/// A pre-placed queen rules out every square that it attacks, which leaves only its own in its
/// row. So solvers need no rule of their own for pre-placed queens.
#[derive(Clone, Debug)]
pub struct Candidates {
    size: usize,
    allowed: Vec<bool>,
    groups: Arc<Groups>,
}

impl Candidates {
    /// The candidates of `problem`. They take n² bytes, so callers must check the size first.
    pub fn from_problem(problem: &Problem) -> Self {
        let size = problem.size();
        let groups = Arc::new(Groups::new(problem));
        let mut board = Self { size, allowed: vec![true; size * size], groups };
        problem.blocked().iter().for_each(|&square| board.block(square));
        board.place_all(problem.queens());
        board
    }

    /// The groups of squares that the rules make.
    pub fn groups(&self) -> &Arc<Groups> {
        &self.groups
    }

    /// Whether the rules are those of plain queens.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.groups.rules().is_plain()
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
        self.place_all(&[queen]);
    }

    fn place_all(&mut self, queens: &[Square]) {
        if self.is_plain() || queens.is_empty() {
            return queens.iter().for_each(|&queen| self.place_a_plain_queen(queen));
        }
        let mut queens_in = vec![0; self.groups.count()];
        for &queen in queens {
            self.groups.for_each_at(queen, |group| queens_in[group] += 1);
        }
        for (square, allowed) in Square::all(self.size).zip(&mut self.allowed) {
            // The queens are in reading order, as a problem keeps them.
            let own = usize::from(queens.binary_search(&square).is_ok());
            self.groups.for_each_at(square, |group| *allowed &= queens_in[group] == own);
        }
    }

    fn place_a_plain_queen(&mut self, queen: Square) {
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
