//! An array as Python, NumPy, JSON, Java, C or MATLAB writes it.

use super::table::Row;
use crate::error::Result;
use crate::formats::grid::words;
use crate::formats::text::Text;

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// The brackets of an array without inner arrays. Round ones do not count, since titles have them too.
const FLAT: [char; 4] = ['[', '{', ']', '}'];

pub(super) fn is_nested(text: &Text) -> bool {
    inside_of_nested(text.content()).is_some()
}

/// The rows of the array in `text`, or `None` if the text has no array of several rows.
pub(super) fn rows(text: &Text) -> Option<Result<Vec<Row<'_>>>> {
    let content = text.content();
    if let Some(inside) = inside_of_nested(content) {
        return Some(nested_rows(text, inside));
    }
    content.match_indices(['[', '{']).find_map(|(start, _)| {
        let after = &content[start + 1..];
        let (inside, end) = after.split_at(after.find(FLAT)?);
        let rest = end.strip_prefix(CLOSING)?;
        let rows = flat_rows(inside);
        if rows.len() > 1 { Some(require_no_other_array(text, rest).and(Ok(rows))) } else { None }
    })
}

/// All that follows the first of two opening brackets in a row. After a round bracket only another round one
/// counts, since `array([` is a call and not an array.
fn inside_of_nested(content: &str) -> Option<&str> {
    content.match_indices(OPENING).find_map(|(start, bracket)| {
        let inside = &content[start + 1..];
        let inner: &[char] = if bracket == "(" { &['('] } else { &OPENING };
        if inside.trim_start().starts_with(inner) { Some(inside) } else { None }
    })
}

/// The rows of an array without inner brackets: either a list of strings, or MATLAB's rows, which are
/// separated by semicolons or line ends.
fn flat_rows(inside: &str) -> Vec<Row<'_>> {
    if inside.contains(['"', '\'']) {
        return inside
            .split([',', ';', '\n'])
            .map(|row| row.trim_matches([' ', '\t', '"', '\'']))
            .filter(|row| !row.is_empty())
            .map(|row| vec![row])
            .collect();
    }
    inside.split([';', '\n']).map(cells_of).filter(|cells| !cells.is_empty()).collect()
}

fn cells_of(row: &str) -> Row<'_> {
    row.lines().flat_map(words).collect()
}

/// The rows of an array of arrays. `rest` is the text after the outer opening bracket.
fn nested_rows<'a>(text: &Text, mut rest: &'a str) -> Result<Vec<Row<'a>>> {
    let mut rows = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', ',']);
        if rest.starts_with('#') || rest.starts_with("//") {
            rest = rest.trim_start_matches(|character| character != '\n');
        } else if let Some(after) = rest.strip_prefix(CLOSING) {
            return require_no_other_array(text, after).map(|()| rows);
        } else if let Some((row, after)) =
            rest.strip_prefix(OPENING).and_then(|inside| inside.split_once(CLOSING))
        {
            let cells = cells_of(row);
            if cells.is_empty() || row.contains(OPENING) {
                return Err(text.error_at(row, "expected the squares of one row"));
            }
            rows.push(cells);
            rest = after;
        } else {
            let message = "expected a row in brackets, or the bracket that ends the board";
            return Err(text.error_at(rest, message));
        }
    }
}

fn require_no_other_array(text: &Text, rest: &str) -> Result<()> {
    let Some(start) = rest.find(['[', '{']) else { return Ok(()) };
    Err(text.error_at(&rest[start..], "expected one board, but here is another array"))
}
