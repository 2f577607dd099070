//! A Markdown table.

use super::table::Row;
use crate::formats::grid;
use crate::formats::text::Text;

/// The rows of the table, or `None` unless every line after the titles starts with `|`.
pub(super) fn rows(text: &Text) -> Option<Vec<Row<'_>>> {
    let lines = grid::board_lines(text).map(str::trim).skip_while(|line| !line.starts_with('|'));
    let mut rows: Vec<Row<'_>> = Vec::new();
    for line in lines {
        let inside = line.strip_prefix('|')?;
        rows.push(inside.strip_suffix('|').unwrap_or(inside).split('|').map(str::trim).collect());
    }
    // A row of dashes may be the rule under the header, but a dash also means a free square. So in a square
    // table it counts as the rule only if its first cell is longer than one character.
    let width = rows.first()?.len();
    let is_dashes = |cell: &&str| !cell.is_empty() && cell.chars().all(|c| "-:".contains(c));
    let is_rule = |cells: &Row<'_>| {
        cells.iter().all(is_dashes) && (rows.len() != width || cells[0].len() > 1)
    };
    if rows.get(1).is_some_and(is_rule) {
        rows.remove(1);
        if rows.len() > width && rows[0].iter().all(|cell| cell.is_empty()) {
            rows.remove(0);
        }
    }
    Some(rows)
}
