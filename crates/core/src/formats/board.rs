//! Reading and writing a board file, in any of the formats that can be recognized from the content alone.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::text::Text;
use super::{csplib, grid, layouts};
use crate::board::{Problem, Square};
use crate::error::{Error, Result};
use crate::sys::wording::joined;

/// A grid cannot show the number of colors, so this line stands above the grid of a two-color problem.
const TWO_COLORS: &str = "colors = 2";
/// The largest board that is written as a grid. A larger one is written as lists of its blocked squares and
/// queens, in which the free squares take no room.
const LARGEST_GRID: usize = 200;

/// Reads the board in `text`. For a CSPLib file of excluded diagonals, `diagonals` says how many of them to
/// use, from the start of its list.
pub fn read_board(text: &Text, diagonals: Option<usize>) -> Result<Problem> {
    let board = if csplib::recognizes(text) {
        csplib::read(text, diagonals)?
    } else if diagonals.is_some() {
        return Err(csplib::no_diagonals_error(text));
    } else {
        layouts::read(text)?
    };
    // The line `colors = 2` is compared word by word, because a spreadsheet adds its delimiters to it.
    if text.lines().any(|line| grid::words(line).eq(TWO_COLORS.split(' '))) {
        board.with_two_colors().map_err(|cause| text.error(cause))
    } else {
        Ok(board)
    }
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
