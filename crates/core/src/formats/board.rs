//! Reading and writing a board file, in any of the formats that can be recognized from the content alone.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::text::Text;
use super::{csplib, grid, layouts};
use crate::board::{Problem, Square};
use crate::error::{Error, Result};
use crate::sys::wording::{excerpt, joined};

/// A grid cannot show the number of colors, so this line stands above the grid of a two-color problem.
const TWO_COLORS: &str = "colors = 2";
/// The largest board that is written as a grid. A larger one is written as lists of its blocked squares and
/// queens, in which the free squares take no room.
const LARGEST_GRID: usize = 200;

/// Reads the board in `text`. For a CSPLib file of excluded diagonals, `diagonals` says how many of them to
/// use, from the start of its list.
pub fn read_board(text: &Text, diagonals: Option<usize>) -> Result<Problem> {
    let is_csplib = csplib::recognizes(text);
    let has_two_colors = read_settings(text, is_csplib)?;
    let board = if is_csplib {
        csplib::read(text, diagonals)?
    } else if diagonals.is_some() {
        return Err(csplib::no_diagonals_error(text));
    } else {
        layouts::read(text)?
    };
    if has_two_colors {
        board.with_two_colors().map_err(|cause| text.error(cause))
    } else {
        Ok(board)
    }
}

/// Reads the lines of the form `word = value`, and returns whether they ask for two colors. One that is not
/// understood is an error: if it were taken for a title, another problem would be solved than was meant.
fn read_settings(text: &Text, is_csplib: bool) -> Result<bool> {
    let mut has_two_colors = None;
    // CSPLib's statements have their own reader.
    for line in text.lines().take_while(|line| !(is_csplib && csplib::starts_statement(line))) {
        let Some((name, value)) = setting_in(line) else { continue };
        match name.to_lowercase().as_str() {
            "n" | "size" => {}
            "colors" | "colours" if value == "1" || value == "2" => {
                if has_two_colors.replace(value == "2") == Some(value != "2") {
                    return Err(text.error_at(name, "an earlier line has another number of colors"));
                }
            }
            "colors" | "colours" => {
                let message = format!("expected 1 or 2 colors, found {}", excerpt(value));
                return Err(text.error_at(value, message));
            }
            _ => {
                let name_text = excerpt(name);
                let message =
                    format!("unknown setting {name_text}; a board file may set only n and colors");
                return Err(text.error_at(name, message));
            }
        }
    }
    Ok(has_two_colors == Some(true))
}

/// The word and the value, if `line` has nothing else but `=` and a spreadsheet's delimiters. A value with a
/// bracket or a slash is a pasted array or a chess position.
fn setting_in(line: &str) -> Option<(&str, &str)> {
    fn only_word(side: &str) -> Option<&str> {
        let mut words = grid::words(side);
        let first = words.next();
        if words.next().is_none() { first } else { None }
    }
    let (left, right) = line.split_once('=')?;
    let (name, value) = (only_word(left)?, only_word(right)?);
    let is_a_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    (is_a_name && !value.contains(['[', '(', '{', '/', '='])).then_some((name, value))
}

impl Problem {
    /// Reads a board file: a grid, a spreadsheet's CSV, a pasted array or a CSPLib instance, in any usual encoding.
    ///
    /// # Errors
    /// [`Error::Input`] with the line and column of the fault.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        read_board(&Text::read(path.as_ref())?, None)
    }
}

impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_board(&Text::from_bytes("board", text.as_bytes()), None)
    }
}

/// Writes a board file that reads back as the same problem.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.colors() == 2 {
            writeln!(f, "{TWO_COLORS}")?;
        }
        let has_hidden_block = self.queens().iter().any(|&queen| self.is_blocked(queen));
        if has_hidden_block || !(1..=LARGEST_GRID).contains(&self.size()) {
            return csplib::write(self, f);
        }
        let symbol = |square: Square| match self.queens().binary_search(&square) {
            Ok(_) => 'Q',
            Err(_) if self.is_blocked(square) => 'x',
            Err(_) => '.',
        };
        for row in 0..self.size() {
            let symbols = (0..self.size()).map(|column| symbol(Square::new(row, column)));
            writeln!(f, "{}", joined(symbols, " "))?;
        }
        Ok(())
    }
}
