//! `permutation`: permutes the columns by swapping, so that only diagonals need testing.

use super::{Flow, Found, Observer, Search};
use crate::solver::Candidates;

pub(crate) struct Permutation;

impl Search for Permutation {
    const NAME: &str = "permutation";
    const DESCRIPTION: &str = "Permutation tree by swapping, flags for diagonals, mirror symmetry";

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        let size = board.size();
        // Below two rows, a solution is its own mirror image.
        let mirror = size >= 2
            && (0..size).all(|row| {
                (0..size)
                    .all(|column| board.allows(row, column) == board.allows(row, size - 1 - column))
            });
        let mut state = State {
            board,
            found: if mirror { Found::WithMirrorImage { from_depth: 0 } } else { Found::Itself },
            columns: (0..size).collect(),
            rising_taken: vec![false; 2 * size],
            falling_taken: vec![false; 2 * size],
        };
        state.fill(0, mirror, observer)
    }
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
    /// With `left_only`, the right half of `row` is skipped: its solutions are mirror images.
    fn fill(&mut self, row: usize, left_only: bool, observer: &mut impl Observer) -> Flow {
        let size = self.board.size();
        if row == size {
            return observer.solved(self.found);
        }
        for unused in row..size {
            let column = self.columns[unused];
            let (rising, falling) = (row + column, row + size - column);
            if self.rising_taken[rising]
                || self.falling_taken[falling]
                || !self.board.allows(row, column)
            {
                continue;
            }
            let mirrored = size - 1 - column;
            if left_only && column > mirrored {
                continue;
            }
            observer.place(row, row, column)?;
            self.columns.swap(row, unused);
            (self.rising_taken[rising], self.falling_taken[falling]) = (true, true);
            // A queen in the middle column is its own mirror image, so the next row must decide.
            self.fill(row + 1, left_only && column == mirrored, observer)?;
            (self.rising_taken[rising], self.falling_taken[falling]) = (false, false);
            self.columns.swap(row, unused);
        }
        Flow::Continue(())
    }
}
