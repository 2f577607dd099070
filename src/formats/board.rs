//! A board as a file, whichever of the self-describing forms it has.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::text::Text;
use super::{csplib, grid, layouts};
use crate::board::{Problem, Square};
use crate::error::{Error, Result};
use crate::sys::wording::joined;

/// A grid cannot show colors, so this line stands above one that has two.
const TWO_COLORS: &str = "colors = 2";
/// A larger board is written as lists of squares, which take no room for free ones.
const LARGEST_GRID: usize = 200;

/// The board in `text`. `diagonals` takes only the first so many of a CSPLib family of excluded diagonals.
pub(crate) fn read_board(text: &Text, diagonals: Option<usize>) -> Result<Problem> {
    let board = if csplib::recognizes(text) {
        csplib::read(text, diagonals)?
    } else if diagonals.is_some() {
        return Err(csplib::not_a_family(text));
    } else {
        layouts::read(text)?
    };
    // A spreadsheet adds its delimiters to that line.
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

/// A board file that reads back as the same problem.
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
