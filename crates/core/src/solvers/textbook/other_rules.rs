//! `array`, `column` and `bitmask` for any rules.
//!
//! Each keeps its way to store the board, and visits the same nodes as the other two. But where the plain
//! search knows how a diagonal runs, these must ask the [`Groups`] of the board.

use super::search::{Flow, Found, Observer};
use crate::board::{Candidates, Groups, Square};
use crate::sys::bits::ones;

/// `array`: each queen crosses out what she attacks, in a copy of the rows below.
pub(super) fn array(board: &Candidates, observer: &mut impl Observer) -> Flow {
    fn fill(
        row: usize,
        grids: &mut [Vec<bool>],
        groups: &Groups,
        size: usize,
        observer: &mut impl Observer,
    ) -> Flow {
        let [grid, below @ ..] = grids else {
            unreachable!("there is a grid for each row, and one more")
        };
        if row == size {
            return observer.solved(Found::Itself);
        }
        for column in (0..size).filter(|column| grid[row * size + column]) {
            observer.place(row, row, column)?;
            let (copy, start) = (&mut below[0], (row + 1) * size);
            copy[start..].copy_from_slice(&grid[start..]);
            let closed = groups.closed_by(Square::new(row, column));
            for row_below in row + 1..size {
                ones(closed[row_below]).for_each(|column| copy[row_below * size + column] = false);
            }
            fill(row + 1, below, groups, size, observer)?;
        }
        Flow::Continue(())
    }
    let size = board.size();
    let grid: Vec<_> = Square::all(size).map(|it| board.allows(it.row(), it.column())).collect();
    fill(0, &mut vec![grid; size + 1], board.groups(), size, observer)
}

/// `column`: each square is tested against every earlier queen.
pub(super) fn column(board: &Candidates, observer: &mut impl Observer) -> Flow {
    fn fill(board: &Candidates, columns: &mut Vec<usize>, observer: &mut impl Observer) -> Flow {
        let row = columns.len();
        if row == board.size() {
            return observer.solved(Found::Itself);
        }
        for column in board.columns_in(row) {
            let closed = board.groups().closed_by(Square::new(row, column));
            if columns.iter().zip(closed).all(|(earlier, closed)| closed >> earlier & 1 == 0) {
                observer.place(row, row, column)?;
                columns.push(column);
                fill(board, columns, observer)?;
                columns.pop();
            }
        }
        Flow::Continue(())
    }
    fill(board, &mut Vec::new(), observer)
}

/// `bitmask`: three shifted masks cannot express a leap or a region, so each row below has a mask of its own.
pub(super) fn bitmask(board: &Candidates, observer: &mut impl Observer) -> Flow {
    /// `open` has the open squares of the rows from `row` down, and `spare` is room for those of later levels.
    fn fill(
        row: usize,
        open: &[u64],
        spare: &mut [u64],
        groups: &Groups,
        observer: &mut impl Observer,
    ) -> Flow {
        let [in_this_row, below @ ..] = open else { return observer.solved(Found::Itself) };
        let (left_open, spare) = spare.split_at_mut(below.len());
        for column in ones(*in_this_row) {
            observer.place(row, row, column)?;
            let closed = &groups.closed_by(Square::new(row, column))[row + 1..];
            for ((left_open, open), closed) in left_open.iter_mut().zip(below).zip(closed) {
                *left_open = open & !closed;
            }
            fill(row + 1, left_open, spare, groups, observer)?;
        }
        Flow::Continue(())
    }
    fill(0, &board.row_masks(), &mut vec![0; board.size().pow(2)], board.groups(), observer)
}
