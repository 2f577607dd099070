//! Boards with a letter or a number for the region of each square: as rows of text, a spreadsheet's CSV, a
//! Markdown table or a pasted array.

use super::layouts::{self, Row};
use super::text::{Text, offset_in};
use super::{grid, settings};
use crate::board::regions::is_a_name;
use crate::board::{Problem, Regions, Square};
use crate::error::Result;
use crate::sys::wording::{counted, excerpt, joined};

/// The board must start within this many lines.
const MAX_TITLES: usize = 100;

/// Reads the regions, after any titles, settings and a size line. Also returns the text that follows them.
pub fn read(text: &Text) -> Result<(Problem, &str)> {
    let (rows, is_a_table) = match layouts::pasted_rows(text) {
        Some(rows) => (rows?, true),
        None => {
            let lines = grid::board_lines(text).filter(|line| !settings::is_a_setting(line));
            (lines.map(|line| grid::words(line).collect()).collect(), false)
        }
    };
    let rows: Vec<_> = rows.into_iter().map(cells_of).collect();
    let mut rows = if is_a_table { rows } else { without_titles(rows) };
    layouts::remove_labels(text, &mut rows)?;
    let Some(size) = rows.first().map(Vec::len) else {
        return Err(
            text.error("expected a board with a letter or a number for the region of each square")
        );
    };
    for cells in rows.iter().take(size) {
        if let Some(cell) = cells.iter().find(|cell| !is_a_name(cell)) {
            let message =
                format!("expected a letter or a number for a region, found {}", excerpt(cell));
            return Err(text.error_at(cell, message));
        }
        if cells.len() != size {
            let message =
                format!("expected {} in this row, found {}", counted(size, "square"), cells.len());
            return Err(text.error_at(cells[size.min(cells.len() - 1)], message));
        }
    }
    if rows.len() < size {
        return Err(
            text.error_at(text.end(), format!("expected {size} rows, found {}", rows.len()))
        );
    }
    let rest = match rows.get(size) {
        Some(cells) if is_a_table || is_a_row(cells, size) => {
            return Err(text
                .error_at(cells[0], format!("expected the end of the regions after {size} rows")));
        }
        Some(cells) => &text.content()[offset_in(text.content(), cells[0])..],
        None => &text.content()[text.content().len()..],
    };
    let board = Problem::open(size).with_regions(rows[..size].iter().flatten());
    Ok((board.map_err(|cause| text.error(cause))?, rest))
}

/// The cells of a row. If it is one word, such as `AABB`, each of its characters is a cell.
fn cells_of(row: Row<'_>) -> Row<'_> {
    match row[..] {
        [word] if !word.is_empty() => word.split_inclusive(|_| true).collect(),
        _ => row,
    }
}

/// Whether `cells` can only be one more row of regions, and not the first row of a board with blocked squares.
fn is_a_row(cells: &Row<'_>, size: usize) -> bool {
    cells.len() == size
        && cells.iter().all(|cell| is_a_name(cell))
        && !grid::CHARACTERS.fits(&cells.concat())
}

/// Drops the titles and the size line. A title may be a word, and so may a row, so only their lengths tell them
/// apart: the board starts at the first row of names that is as long as most are.
fn without_titles(mut rows: Vec<Row<'_>>) -> Vec<Row<'_>> {
    let is_names = |cells: &Row<'_>| cells.iter().all(|cell| is_a_name(cell));
    let rows_like =
        |cells: &Row<'_>| rows.iter().filter(|it| it.len() == cells.len() && is_names(it)).count();
    let Some(size) = rows
        .iter()
        .take(MAX_TITLES)
        .rev()
        .max_by_key(|&cells| (rows_like(cells), cells.len()))
        .map(Vec::len)
    else {
        return rows;
    };
    let first = rows.iter().position(|cells| cells.len() == size && is_names(cells)).unwrap_or(0);
    let block =
        rows[first..].iter().take_while(|cells| is_names(cells) && cells.len() == size).count();
    // A first row with a mistake looks like a title. But it leaves the block one row short, or has only names
    // that the board has too.
    let has_a_faulty_first_row = rows[..first].last().is_some_and(|above| {
        let is_on_the_board =
            |name: &&str| rows[first..].iter().take(size).flatten().any(|it| it == name);
        let is_one_short = block + 1 == size && first + block == rows.len();
        above.len() > 2
            && (is_one_short
                || (above.len().abs_diff(size) == 1 && above.iter().all(is_on_the_board)))
    });
    rows.split_off(first - usize::from(has_a_faulty_first_row))
}

/// The rows of `regions`, with their names separated by spaces.
pub fn write_rows(regions: &Regions) -> String {
    let size = regions.names().len();
    let row =
        |row| joined((0..size).map(|column| regions.name_at(Square::new(row, column))), " ") + "\n";
    (0..size).map(row).collect()
}
