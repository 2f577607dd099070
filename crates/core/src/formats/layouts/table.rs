//! Turning rows of cells into a board, after removing any labels of the rows and columns.

use crate::board::{Problem, Square};
use crate::error::Result;
use crate::formats::grid::{Alphabet, CHARACTERS, Mark, NUMBERS};
use crate::formats::text::Text;
use crate::sys::wording::{counted, excerpt};

/// The cells of one row, as slices of the text, so that an error can name their place.
pub(in crate::formats) type Row<'a> = Vec<&'a str>;

/// Reads the board in `rows`. Every row must have at least one cell.
pub(super) fn read(text: &Text, mut rows: Vec<Row<'_>>) -> Result<Problem> {
    remove_labels(text, &mut rows)?;
    let size = rows.len();
    let filled = || rows.iter().flatten().filter(|cell| !cell.is_empty());
    let has_numbers =
        filled().next().is_some_and(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
    let alphabet = if has_numbers { &NUMBERS } else { &CHARACTERS };

    let mut blocked = Vec::new();
    let mut queens = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        let mut found = |column, mark| match mark {
            Mark::Free => {}
            Mark::Blocked => blocked.push(Square::new(row, column)),
            Mark::Queen => queens.push(Square::new(row, column)),
        };
        if let [whole_row] = cells[..]
            && size > 1
        {
            alphabet.read_row(text, whole_row, size, found)?;
            continue;
        }
        require_square(text, cells, size)?;
        for (column, cell) in cells.iter().enumerate() {
            found(column, mark_of(text, cell, alphabet)?);
        }
    }

    if let Some(empty) = rows.iter().flatten().find(|cell| cell.is_empty())
        && has_numbers
        && blocked.is_empty()
    {
        return Err(text.error_at(
            empty,
            "both 1 and an empty cell mean a free square; write Q for a queen, or 0 or x for a blocked square",
        ));
    }
    Problem::open(size).with_blocked(blocked)?.with_queens(queens)
}

fn require_square(text: &Text, cells: &Row<'_>, size: usize) -> Result<()> {
    if cells.len() == size {
        return Ok(());
    }
    let (rows, squares) = (counted(size, "row"), counted(cells.len(), "square"));
    let mut message = format!("the board has {rows}, but this row has {squares}");
    if cells.contains(&"") {
        message += "; a spreadsheet drops empty rows and columns at its end, so put a . in the last square";
    }
    Err(text.error_at(cells[size.min(cells.len() - 1)], message))
}

fn mark_of(text: &Text, cell: &str, alphabet: &Alphabet) -> Result<Mark> {
    // Our own drawings put brackets around a queen that is attacked.
    let bare = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(cell);
    let decimal = if bare.contains('.') { bare.parse::<f64>().ok() } else { None };
    let mut symbols = bare.chars();
    let mark = match (symbols.next(), symbols.next()) {
        (None, _) => Some(Mark::Free),
        (Some(symbol), None) => alphabet.cell(symbol),
        _ if decimal == Some(1.0) => alphabet.cell('1'),
        _ if decimal == Some(0.0) => alphabet.cell('0'),
        _ => None,
    };
    mark.ok_or_else(|| alphabet.unexpected(text, cell, &excerpt(cell)))
}

/// Whether `labels` are consecutive: 0, 1, 2 and so on, 1, 2, 3, a countdown to 1, or a, b, c.
fn are_labels(labels: &[&str]) -> bool {
    let follow = |label_at: &dyn Fn(usize) -> String| {
        labels.iter().enumerate().all(|(index, label)| label.eq_ignore_ascii_case(&label_at(index)))
    };
    follow(&|index| index.to_string())
        || follow(&|index| (index + 1).to_string())
        || follow(&|index| (labels.len() - index).to_string())
        || follow(&|index| ('a'..='z').nth(index).map(String::from).unwrap_or_default())
}

/// The index of the row that holds a label for each column, if the first or the last row does. A board of
/// size 2 or less is taken to have none, since `0 1` could also be two squares.
pub(super) fn header_index(rows: &[Row<'_>]) -> Option<usize> {
    let size = rows.len().checked_sub(1).filter(|&size| size > 2)?;
    [0, size].into_iter().find(|&index| {
        let labels: Row<'_> = rows[index].iter().copied().filter(|cell| !cell.is_empty()).collect();
        labels.len() == size && are_labels(&labels)
    })
}

pub(in crate::formats) fn remove_labels(text: &Text, rows: &mut Vec<Row<'_>>) -> Result<()> {
    let Some(header) = header_index(rows) else { return Ok(()) };
    rows.remove(header);
    let first_cells: Row<'_> = rows.iter().map(|cells| cells[0]).collect();
    if !are_labels(&first_cells) {
        return Ok(());
    }
    for cells in rows {
        let label = cells.remove(0);
        if cells.is_empty() {
            return Err(text.error_at(label, "expected squares after this label"));
        }
    }
    Ok(())
}
