//! Reading and writing a board file, in any of the formats that can be recognized from the content alone.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::text::Text;
use super::{csplib, grid, layouts, regions, settings};
use crate::board::{Problem, Rules, Square};
use crate::error::{Error, Result};
use crate::sys::wording::joined;

/// A grid cannot show the number of colors, so this line stands above the grid of a two-color problem.
const TWO_COLORS: &str = "colors = 2";
/// The largest board that is written as a grid. A larger one is written as lists of its blocked squares and
/// queens, in which the free squares take no room.
const LARGEST_GRID: usize = 200;

/// What the user says about a board file, besides its content.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// For a CSPLib file of excluded diagonals, how many of them to use, from the start of its list.
    pub diagonals: Option<usize>,
    /// The rules, in place of those that the file may state.
    pub rules: Option<Rules>,
}

/// Reads the board in `text`.
pub fn read_board(text: &Text, options: Options) -> Result<Problem> {
    let settings = settings::read(text, csplib::recognizes(text))?;
    let rules = options.rules.or(settings.rules).unwrap_or_default();
    let has_regions = rules.has_regions() || settings.rules.is_some_and(|it| it.has_regions());
    let board = if has_regions {
        read_with_regions(text, options)?
    } else {
        read_marks(text, options).map_err(|cause| {
            // Which rules such a board has cannot be guessed, and they decide its solutions.
            if regions::read(text).is_ok_and(|(board, _)| board.size() > 2) {
                Error::Input(format!(
                    "{cause}; if it shows regions, add --rules linkedin or --rules regions+queens"
                ))
            } else {
                cause
            }
        })?
    };
    let board =
        if settings.has_two_colors == Some(true) { board.with_two_colors() } else { Ok(board) };
    board.and_then(|board| board.with_rules(rules)).map_err(|cause| text.error(cause))
}

/// Reads a board of free squares, blocked squares and queens.
fn read_marks(text: &Text, options: Options) -> Result<Problem> {
    if csplib::recognizes(text) {
        csplib::read(text, options.diagonals)
    } else if options.diagonals.is_some() {
        Err(csplib::no_diagonals_error(text))
    } else {
        layouts::read(text)
    }
}

/// Reads the regions, and then the second board that may follow them with its blocked squares and queens.
fn read_with_regions(text: &Text, options: Options) -> Result<Problem> {
    let (board, rest) = regions::read(text)?;
    let rest = text.starting_at(rest);
    if grid::board_lines(&rest).next().is_none() && options.diagonals.is_none() {
        return Ok(board);
    }
    let marks = read_marks(&rest, options)?;
    if marks.size() != board.size() {
        let (size, other) = (board.size(), marks.size());
        return Err(text.error(format!(
            "the regions are {size}x{size}, but the board after them is {other}x{other}"
        )));
    }
    board.with_blocked(marks.blocked().to_vec())?.with_queens(marks.queens().to_vec())
}

impl Problem {
    /// Reads a board file: a grid, a spreadsheet's CSV, a pasted array or a CSPLib instance, in any usual encoding.
    ///
    /// # Errors
    /// [`Error::Input`] with the line and column of the fault.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        read_board(&Text::read(path.as_ref())?, Options::default())
    }
}

impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_board(&Text::from_bytes("board", text.as_bytes()), Options::default())
    }
}

/// Writes a board file that reads back as the same problem.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.colors() == 2 {
            writeln!(f, "{TWO_COLORS}")?;
        }
        if !self.rules().is_plain() {
            writeln!(f, "rules = {}", self.rules())?;
        }
        if let Some(regions) = self.regions() {
            f.write_str(&regions::write_rows(regions))?;
            if self.blocked().is_empty() && self.queens().is_empty() {
                return Ok(());
            }
            writeln!(f)?;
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
