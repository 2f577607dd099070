//! `array`: one queen per row, crossing out attacked squares in a copy of a 2-D array.

use super::grid::Grid;
use super::other_rules;
use super::search::{Flow, Found, Observer, Search};
use crate::board::Candidates;

pub(crate) struct Array;

impl Search for Array {
    const NAME: &str = "array";
    const DESCRIPTION: &str = "Row by row; copies the rows below and crosses out attacked squares";
    const TAKES_ANY_RULES: bool = true;

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        if !board.is_plain() {
            return other_rules::array(board, observer);
        }
        let grid = Grid::new(board);
        // One spare grid for each row, made once, so that the search never allocates.
        let mut spares = vec![grid.clone(); board.size()];
        fill(0, &grid, &mut spares, observer)
    }
}

/// From `row` down, `grid` shows the squares that no queen attacks.
fn fill(row: usize, grid: &Grid, spares: &mut [Grid], observer: &mut impl Observer) -> Flow {
    let [copy, other_spares @ ..] = spares else {
        // Each row takes one spare grid. None is left, so every row has a queen.
        return observer.solved(Found::Itself);
    };
    for column in 0..grid.size() {
        if grid.is_free(row, column) {
            observer.place(row, row, column)?;
            copy.copy_rows(grid, row + 1);
            for row_below in row + 1..grid.size() {
                copy.cross_out_attacks(row_below, column, row_below - row);
            }
            fill(row + 1, copy, other_spares, observer)?;
        }
    }
    Flow::Continue(())
}
