//! The 2-D array of the searches that cross out attacked squares.

use crate::board::{Candidates, Square};

/// Whether each square is still free.
#[derive(Clone)]
pub(super) struct Grid {
    size: usize,
    /// One entry for each square, row by row.
    free: Vec<bool>,
}

impl Grid {
    pub fn new(board: &Candidates) -> Self {
        let size = board.size();
        let free = Square::all(size).map(|square| board.allows(square.row(), square.column()));
        Self { size, free: free.collect() }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn is_free(&self, row: usize, column: usize) -> bool {
        self.free[row * self.size + column]
    }

    /// Makes the rows from `first_row` down the same as in `original`.
    pub fn copy_rows(&mut self, original: &Self, first_row: usize) {
        let start = first_row * self.size;
        self.free[start..].copy_from_slice(&original.free[start..]);
    }

    pub fn cross_out_row(&mut self, row: usize) {
        self.free[row * self.size..][..self.size].fill(false);
    }

    /// Crosses out the up to three squares of `row` that a queen in `column` attacks from `distance` rows away.
    pub fn cross_out_attacks(&mut self, row: usize, column: usize, distance: usize) {
        let squares = &mut self.free[row * self.size..][..self.size];
        squares[column] = false;
        if column >= distance {
            squares[column - distance] = false;
        }
        if column + distance < squares.len() {
            squares[column + distance] = false;
        }
    }
}
