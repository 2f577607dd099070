//! `permutation`: permutes the columns by swapping, so that only diagonals need testing.
//!
//! If the board is its own mirror image, solutions come in mirrored pairs. Then the search finds the
//! one that starts on the left, and lets it stand for both.

use super::search::{Flow, Found, Observer, Search};
use crate::board::Candidates;

pub(crate) struct Permutation;

impl Search for Permutation {
    const NAME: &str = "permutation";
    const DESCRIPTION: &str = "Permutation tree by swapping, flags for diagonals, mirror symmetry";

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        let size = board.size();
        let mut state = State {
            board,
            found: Found::Itself,
            columns: (0..size).collect(),
            rising_taken: vec![false; 2 * size],
            falling_taken: vec![false; 2 * size],
        };
        // On a board with fewer than two rows, a solution is its own mirror image and must not count twice.
        if size >= 2 && is_its_own_mirror_image(board) {
            state.found = Found::WithMirrorImage { from_depth: 0 };
            state.fill(0, Columns::LeftHalf, observer)
        } else {
            state.fill(0, Columns::All, observer)
        }
    }
}

fn is_its_own_mirror_image(board: &Candidates) -> bool {
    let last = board.size() - 1;
    board.squares().all(|square| board.allows(square.row(), last - square.column()))
}

/// The columns of a row that are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Columns {
    All,
    /// The columns of the left half, including the middle column if there is one.
    LeftHalf,
}

struct State<'a> {
    board: &'a Candidates,
    found: Found,
    /// The columns of the queens placed so far, then the unused columns.
    columns: Vec<usize>,
    rising_taken: Vec<bool>,
    falling_taken: Vec<bool>,
}

impl State<'_> {
    fn fill(&mut self, row: usize, tried: Columns, observer: &mut impl Observer) -> Flow {
        let size = self.board.size();
        if row == size {
            return observer.solved(self.found);
        }
        for unused in row..size {
            let column = self.columns[unused];
            let mirrored = size - 1 - column;
            if !self.is_safe(row, column) || (tried == Columns::LeftHalf && column > mirrored) {
                continue;
            }
            observer.place(row, row, column)?;
            self.columns.swap(row, unused);
            self.set_diagonals(row, column, true);
            // A queen in the middle column is its own mirror image, so the next row is limited to the left
            // half instead.
            let tried_below = if column == mirrored { tried } else { Columns::All };
            self.fill(row + 1, tried_below, observer)?;
            self.set_diagonals(row, column, false);
            self.columns.swap(row, unused);
        }
        Flow::Continue(())
    }

    /// Along a rising diagonal, row + column stays the same. Along a falling one, row - column does.
    fn is_safe(&self, row: usize, column: usize) -> bool {
        let on_rising = self.rising_taken[row + column];
        let on_falling = self.falling_taken[self.board.size() + row - column];
        !on_rising && !on_falling && self.board.allows(row, column)
    }

    fn set_diagonals(&mut self, row: usize, column: usize, taken: bool) {
        self.rising_taken[row + column] = taken;
        self.falling_taken[self.board.size() + row - column] = taken;
    }
}
