//! Reading boards, and reading and writing solutions.

mod csplib;
pub(crate) mod grid;
pub(crate) mod style;
pub(crate) mod text;

use text::Text;

use crate::{Error, Problem, Result};

/// The board in `text`, whichever of the self-describing forms it has.
/// `diagonals` takes only the first so many of a CSPLib family of excluded diagonals.
pub(crate) fn read_board(text: &Text, diagonals: Option<usize>) -> Result<Problem> {
    if csplib::recognizes(text) {
        return csplib::read(text, diagonals);
    }
    match diagonals {
        Some(_) => Err(not_a_family(text)),
        None => grid::read(text),
    }
}

fn not_a_family(text: &Text) -> Error {
    text.error("--diagonals needs a CSPLib file with a list of `diags`")
}
