//! What describes one family of random boards.

use super::dice::Dice;
use super::parameter::Parameter;
use crate::board::Square;

/// A way to draw a board: so many things are added to an open one, in a random order.
pub(crate) struct Family {
    pub name: &'static str,
    /// What is added, in the plural.
    pub(super) things: &'static str,
    /// How many things a parameter asks for at a size, or why that is impossible.
    pub(super) amount: fn(usize, Parameter) -> Result<usize, String>,
    /// A board of a size with an amount of things.
    pub(super) draw: fn(usize, usize, &mut Dice) -> Draw,
}

pub(super) enum Draw {
    Blocked(Vec<Square>),
    Queens(Vec<Square>),
    /// There was no room for more than so many things.
    RanOut(usize),
}
