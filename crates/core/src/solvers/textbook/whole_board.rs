//! `whole-board`: the beginner's search, which tries every free square for every queen.
//!
//! It reaches each solution once for each of the n! orders of its queens.

use super::grid::Grid;
use super::search::{Flow, Found, Observer, Search};
use crate::board::Candidates;

pub(crate) struct WholeBoard;

impl Search for WholeBoard {
    const NAME: &str = "whole-board";
    const DESCRIPTION: &str = "Every free square for every queen, on a copied board; divides by n!";
    /// The last size at which (n!)², the divisor for two colors, fits in 128 bits.
    const MAX_SIZE: usize = 20;

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        let grid = Grid::new(board);
        // One spare grid for each queen, made once, so that the search never allocates.
        let mut spares = vec![grid.clone(); board.size()];
        fill(0, Found::Itself, &grid, &mut spares, observer)
    }

    fn repeats(size: usize) -> u128 {
        (1..=size as u128).product()
    }
}

/// `grid` shows the squares that none of the `placed` queens attacks.
fn fill(
    placed: usize,
    found: Found,
    grid: &Grid,
    spares: &mut [Grid],
    observer: &mut impl Observer,
) -> Flow {
    let [copy, other_spares @ ..] = spares else {
        // Each queen takes one spare grid. None is left, so all queens are on the board.
        return observer.solved(found);
    };
    for row in 0..grid.size() {
        // The search places a solution's queens in every order. Only the order from the top row down is
        // listed.
        let found = if row == placed { found } else { Found::Reordered };
        for column in 0..grid.size() {
            if grid.is_free(row, column) {
                observer.place(placed, row, column)?;
                copy.copy_rows(grid, 0);
                copy.cross_out_row(row);
                for other_row in 0..grid.size() {
                    copy.cross_out_attacks(other_row, column, other_row.abs_diff(row));
                }
                fill(placed + 1, found, copy, other_spares, observer)?;
            }
        }
    }
    Flow::Continue(())
}
