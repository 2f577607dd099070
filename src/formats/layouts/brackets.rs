//! An array as Python, NumPy, JSON, Java, C or MATLAB writes it.

use super::table::Row;
use crate::error::Result;
use crate::formats::grid::words;
use crate::formats::text::Text;
use crate::sys::patterns::pattern;

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// Regular expressions. `NESTED` matches two opening brackets in a row, and `FLAT` matches a pair of brackets
/// with no brackets inside.
const NESTED: &str = r"[\[{]\s*[\[{(]|\(\s*\(";
const FLAT: &str = r"[\[{]([^\[\]{}]*)[\]}]";

pub(super) fn is_nested(text: &Text) -> bool {
    pattern(NESTED).is_match(text.content())
}

/// The rows of the array in `text`, or `None` if the text has no array of several rows.
pub(super) fn rows(text: &Text) -> Option<Result<Vec<Row<'_>>>> {
    let content = text.content();
    if let Some(start) = pattern(NESTED).find(content) {
        return Some(nested_rows(text, &content[start.start() + 1..]));
    }
    pattern(FLAT).captures_iter(content).find_map(|array| {
        let rows = flat_rows(array.get(1)?.as_str());
        let rest = &content[array.get(0)?.end()..];
        (rows.len() > 1).then(|| require_no_other_array(text, rest).map(|()| rows))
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
            return Err(text
                .error_at(rest, "expected a row in brackets, or the bracket that ends the board"));
        }
    }
}

fn require_no_other_array(text: &Text, rest: &str) -> Result<()> {
    match rest.find(['[', '{']) {
        Some(start) => {
            Err(text.error_at(&rest[start..], "expected one board, but here is another array"))
        }
        None => Ok(()),
    }
}
