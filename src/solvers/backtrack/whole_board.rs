//! `whole-board`: the beginner's search, which tries every free square for every queen.
//!
//! It reaches each solution once for each of the n! orders of its queens.

use super::{Flow, Found, Observer, Search};
use crate::solver::Candidates;

pub(crate) struct WholeBoard;

impl Search for WholeBoard {
    const NAME: &str = "whole-board";
    const DESCRIPTION: &str = "Every free square for every queen, on a copied board; divides by n!";
    /// The last size at which (n!)², the divisor for two colors, fits in 128 bits.
    const MAX_SIZE: usize = 20;

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        let size = board.size();
        // Room for the copies of all depths, so that no node allocates.
        let mut spare = vec![false; size * size * size];
        fill(size, 0, Found::Itself, board.as_slice(), &mut spare, observer)
    }

    fn repeats(size: usize) -> u128 {
        (1..=size as u128).product()
    }
}

/// `free` holds the squares that none of the `depth` queens attacks. `found` stays
/// [`Found::Itself`] while they were placed from the top row down: the one order that is listed.
fn fill(
    size: usize,
    depth: usize,
    found: Found,
    free: &[bool],
    spare: &mut [bool],
    observer: &mut impl Observer,
) -> Flow {
    if depth == size {
        return observer.solved(found);
    }
    let (copy, spare) = spare.split_at_mut(free.len());
    for row in 0..size {
        for column in (0..size).filter(|column| free[row * size + column]) {
            observer.place(depth, row, column)?;
            copy.copy_from_slice(free);
            cross_out(copy, size, row, column);
            let found = if row == depth { found } else { Found::Reordered };
            fill(size, depth + 1, found, copy, spare, observer)?;
        }
    }
    Flow::Continue(())
}

/// Crosses out the row, the column and both diagonals of a square.
fn cross_out(free: &mut [bool], size: usize, row: usize, column: usize) {
    free[row * size..][..size].fill(false);
    for other_row in 0..size {
        let distance = other_row.abs_diff(row);
        // A column left of the board wraps around to one far right of it.
        for attacked in [column, column + distance, column.wrapping_sub(distance)] {
            if attacked < size {
                free[other_row * size + attacked] = false;
            }
        }
    }
}
