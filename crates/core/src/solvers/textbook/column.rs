//! `column`: a 1-D array of columns, testing each square against every earlier queen.

use super::other_rules;
use super::search::{Flow, Found, Observer, Search};
use crate::board::Candidates;

pub(crate) struct Column;

impl Search for Column {
    const NAME: &str = "column";
    const DESCRIPTION: &str =
        "Row by row; a 1-D array of columns, tested against each earlier queen";
    const TAKES_ANY_RULES: bool = true;

    fn run(board: &Candidates, observer: &mut impl Observer) -> Flow {
        if !board.is_plain() {
            return other_rules::column(board, observer);
        }
        fill(board, 0, &mut vec![0; board.size()], observer)
    }
}

/// `columns[..row]` holds the queens placed so far.
fn fill(
    board: &Candidates,
    row: usize,
    columns: &mut [usize],
    observer: &mut impl Observer,
) -> Flow {
    if row == board.size() {
        return observer.solved(Found::Itself);
    }
    for column in 0..board.size() {
        if board.allows(row, column) && is_safe(&columns[..row], column) {
            observer.place(row, row, column)?;
            columns[row] = column;
            fill(board, row + 1, columns, observer)?;
        }
    }
    Flow::Continue(())
}

/// Whether no `earlier` queen attacks `column` in the row below them.
fn is_safe(earlier: &[usize], column: usize) -> bool {
    let row = earlier.len();
    earlier
        .iter()
        .enumerate()
        .all(|(other_row, &other)| other != column && other.abs_diff(column) != row - other_row)
}
