//! `array`: one queen per row, crossing out attacked squares in a copy of a 2-D array.

use super::{Flow, Found, Observer, Search};
use crate::solver::Candidates;

pub(crate) struct Array;

impl Search for Array {
    const NAME: &str = "array";
    const DESCRIPTION: &str = "Row by row; copies the rows below and crosses out attacked squares";

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        let size = board.size();
        // Room for the copies of all depths, so that no node allocates.
        let mut spare = vec![false; size * size * size / 2];
        fill(size, 0, board.as_slice(), &mut spare, observer)
    }
}

/// `free` holds the squares of `row` and the rows below it that no queen attacks.
fn fill(
    size: usize,
    row: usize,
    free: &[bool],
    spare: &mut [bool],
    observer: &mut impl Observer,
) -> Flow {
    if row == size {
        return observer.solved(Found::Itself);
    }
    let (this_row, below) = free.split_at(size);
    let (copy, spare) = spare.split_at_mut(below.len());
    for column in (0..size).filter(|&column| this_row[column]) {
        observer.place(row, row, column)?;
        copy.copy_from_slice(below);
        for distance in 1..size - row {
            let squares = &mut copy[(distance - 1) * size..][..size];
            squares[column] = false;
            if column >= distance {
                squares[column - distance] = false;
            }
            if column + distance < size {
                squares[column + distance] = false;
            }
        }
        fill(size, row + 1, copy, spare, observer)?;
    }
    Flow::Continue(())
}
