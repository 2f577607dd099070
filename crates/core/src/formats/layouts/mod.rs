//! Boards that are not a plain grid: spreadsheets with empty cells, and what is pasted from elsewhere.
//!
//! Each layout only cuts the text into rows of cells. [`table`] gives the cells their meaning.

mod brackets;
mod fen;
mod markdown;
mod spreadsheet;
mod table;

use super::grid;
use super::text::Text;
use crate::board::Problem;
use crate::error::Result;
pub(super) use table::{Row, remove_labels};

/// Reads a grid, in whichever layout it is.
pub(super) fn read(text: &Text) -> Result<Problem> {
    // A spreadsheet is tried first: the reader of plain grids ignores empty cells, so it would take a sheet
    // with empty squares for a smaller board.
    if let Some(rows) = spreadsheet::rows(text) {
        return table::read(text, rows);
    }
    grid::read(text).or_else(|as_grid| read_pasted(text).unwrap_or(Err(as_grid)))
}

/// Reads a chess position (FEN), a Markdown table, a grid with labels or decimals, or an array. Returns
/// `None` if the text looks like none of these.
fn read_pasted(text: &Text) -> Option<Result<Problem>> {
    if let Some(board) = fen::read(text) {
        return Some(board);
    }
    if let Some(rows) = markdown::rows(text) {
        return Some(table::read(text, rows));
    }
    // An array's last line may be only its brackets, which a grid would take for a row.
    if !brackets::is_nested(text)
        && let Some(rows) = numbered_or_decimal_rows(text)
    {
        return Some(table::read(text, rows));
    }
    Some(brackets::rows(text)?.and_then(|rows| table::read(text, rows)))
}

/// The rows of a Markdown table or an array, or `None` if the text is neither.
pub(super) fn pasted_rows(text: &Text) -> Option<Result<Vec<Row<'_>>>> {
    markdown::rows(text).map(Ok).or_else(|| brackets::rows(text))
}

/// A grid with labels on its rows and columns, or with cells such as `1.0`.
fn numbered_or_decimal_rows(text: &Text) -> Option<Vec<Row<'_>>> {
    let is_decimal = |cell: &str| cell.contains('.') && cell.parse::<f64>().is_ok();
    let has_decimals = |line: &str| {
        2 * grid::words(line).filter(|cell| is_decimal(cell)).count() >= grid::words(line).count()
    };
    let mut lines = grid::board_lines(text)
        .skip_while(|line| grid::is_caption(line) && !has_decimals(line))
        .peekable();
    let starts_with_decimals = has_decimals(lines.peek()?);
    let rows: Vec<Row<'_>> = lines.map(|line| grid::words(line).collect()).collect();
    if starts_with_decimals || table::header_index(&rows).is_some() { Some(rows) } else { None }
}
