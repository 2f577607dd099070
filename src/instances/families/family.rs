//! What describes one family of random boards.

use queenlab_core::board::Square;

use super::dice::Dice;
use super::parameter::Parameter;

/// A way to generate a random board: a number of things (blocked squares, blocked diagonals or queens) are
/// added to an open board, in a random order.
pub(crate) struct Family {
    pub name: &'static str,
    /// The plural name of the things that are added, for error messages.
    pub(super) things: &'static str,
    /// Takes a board size and a parameter, and returns the number of things to add, or why that is
    /// impossible.
    pub(super) amount: fn(usize, Parameter) -> Result<usize, String>,
    /// Takes a board size and the number of things to add, and makes one attempt to generate such a board.
    pub(super) draw: fn(usize, usize, &mut Dice) -> Draw,
}

/// The result of one attempt to generate a board.
pub(super) enum Draw {
    Blocked(Vec<Square>),
    Queens(Vec<Square>),
    /// The attempt failed, because there was no room for more than this number of things.
    RanOut(usize),
}
