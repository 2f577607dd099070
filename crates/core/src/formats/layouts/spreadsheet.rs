//! A sheet saved as CSV, in which an empty cell is a free square.

use super::table::Row;
use crate::formats::grid::{CHARACTERS, Mark, is_fence};
use crate::formats::records::cells_of_lines;
use crate::formats::text::Text;

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The rows of the sheet, or `None` unless the text is a sheet in which some empty cells are squares.
pub(super) fn rows(text: &Text) -> Option<Vec<Row<'_>>> {
    let lines = text.lines().filter(|line| !line.trim_matches(' ').is_empty() && !is_fence(line));
    let last_line = lines.clone().rfind(|line| line.contains(DELIMITERS))?;
    // A closing bracket, as in the `};` that ends a C array, shows that the text is an array and not a sheet.
    if last_line.contains([']', '}', ')']) {
        return None;
    }
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| last_line.contains(delimiter))?;
    let is_word = |cell: &&str| cell.chars().count() > 1 && cell.parse::<f64>().is_err();
    let mut rows: Vec<Row<'_>> = cells_of_lines(lines, delimiter as u8)
        .skip_while(|title| title.iter().any(is_word))
        .collect();
    let has_empty_cells = rows.iter().flatten().any(|cell| cell.is_empty());
    if !has_empty_cells || is_only_padded(&rows) {
        return None;
    }
    let size = rows.len() - 1;
    if size_in(&rows[0]) == Some(size) && rows[1..].iter().all(|cells| cells.len() == size) {
        rows.remove(0);
    }
    Some(rows)
}

fn filled_columns(cells: &Row<'_>) -> Vec<usize> {
    (0..cells.len()).filter(|&column| !cells[column].is_empty()).collect()
}

/// The size of the board, if `cells` hold only one number and it is above 1.
fn size_in(cells: &Row<'_>) -> Option<usize> {
    let [column] = filled_columns(cells)[..] else { return None };
    cells[column].parse().ok().filter(|&size| size > 1)
}

/// Whether the board spells out its free squares, and the empty cells are only space around them.
fn is_only_padded(rows: &[Row<'_>]) -> bool {
    let mut filled: Vec<_> =
        rows.iter().filter(|cells| !filled_columns(cells).is_empty()).collect();
    if filled.first().is_some_and(|cells| size_in(cells).is_some()) {
        filled.remove(0);
    }
    let is_free = |cell: &&str| {
        cell.parse() == Ok(1.0)
            || cell.parse().is_ok_and(|symbol| CHARACTERS.cell(symbol) == Some(Mark::Free))
    };
    if !filled.iter().copied().flatten().any(is_free) {
        return false;
    }
    // Spreadsheets write the same number of cells in each line, so uneven lines were typed by hand, and their
    // empty cells are only padding.
    if filled.iter().any(|cells| cells.len() != filled[0].len()) {
        return true;
    }
    let columns = filled_columns(filled[0]);
    let is_a_block =
        filled.len() > 1 && filled.iter().all(|cells| filled_columns(cells) == columns);
    let has_gaps = columns.windows(2).any(|pair| pair[1] - pair[0] > 1);
    let gaps_are_squares = has_gaps && filled[0].len() == rows.len();
    is_a_block && columns.len() > 1 && !gaps_are_squares
}
