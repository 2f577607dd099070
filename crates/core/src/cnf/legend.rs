//! What the variables of a formula say about the board.

use serde::{Deserialize, Serialize};

use super::Literal;
use crate::board::Square;
use crate::constraints::Queen;

/// For each square and color, the literals that together say that a queen stands there.
#[derive(Clone, Serialize, Deserialize)]
pub struct Legend {
    size: usize,
    /// By color, and then row by row. `None` for a square that can never have a queen.
    squares: Vec<Option<Vec<Literal>>>,
}

impl Legend {
    /// The legend in which each queen has these `literals`.
    pub fn new(
        size: usize,
        colors: usize,
        literals: impl Fn(Queen) -> Option<Vec<Literal>>,
    ) -> Self {
        Self { size, squares: Queen::all(size, colors).map(literals).collect() }
    }

    /// The legend of the log encoding. With k bits for each row, bit b of row r is the variable r·k + b.
    pub fn log(size: usize, colors: usize) -> Self {
        Self::new(size, colors, |Queen { color, square }| {
            Some(bits_of(color * size + square.row(), square.column(), size))
        })
    }

    /// The legend of the order encoding. A queen is in column c if her column is at most c, and not at most
    /// c − 1. The last column needs no bound.
    pub fn order(size: usize, colors: usize) -> Self {
        Self::new(size, colors, |Queen { color, square }| {
            let (row, column) = (color * size + square.row(), square.column());
            let upper = (column + 1 < size).then(|| at_most(row, column, size));
            let lower = (column > 0).then(|| !at_most(row, column - 1, size));
            Some(upper.into_iter().chain(lower).collect())
        })
    }

    /// The literals that are all true exactly if `queen` is on the board.
    pub fn literals(&self, Queen { color, square }: Queen) -> Option<&[Literal]> {
        self.squares[(color * self.size + square.row()) * self.size + square.column()].as_deref()
    }

    /// Every queen that the formula can name, with her literals.
    pub fn queens(&self) -> impl Iterator<Item = (Queen, &[Literal])> {
        let colors = self.squares.len() / (self.size * self.size).max(1);
        Queen::all(self.size, colors).filter_map(|queen| Some((queen, self.literals(queen)?)))
    }

    /// Whether each queen has a variable of her own.
    pub fn is_direct(&self) -> bool {
        self.queens().all(|(_, literals)| matches!(literals, [only] if only.is_positive()))
    }

    /// The number of variables that a formula with this legend has at least.
    pub fn least_variables(&self) -> usize {
        let literals = self.squares.iter().flatten().flatten();
        literals.map(|literal| literal.variable() + 1).max().unwrap_or(0)
    }
}

impl Queen {
    /// The queens of every color on every square, by color and then row by row.
    pub fn all(size: usize, colors: usize) -> impl Iterator<Item = Self> {
        (0..colors)
            .flat_map(move |color| Square::all(size).map(move |square| Self { color, square }))
    }
}

/// The number of bits for a column of a board of `size`.
pub(super) fn bits_per_row(size: usize) -> usize {
    size.next_power_of_two().ilog2().max(1) as usize
}

/// The literals which say that the bits of `row` spell `column`. Black rows follow the white ones.
pub(super) fn bits_of(row: usize, column: usize, size: usize) -> Vec<Literal> {
    let bits = bits_per_row(size);
    let literal = |bit| {
        let is_set = Literal::positive(row * bits + bit);
        if column >> bit & 1 == 1 { is_set } else { !is_set }
    };
    (0..bits).map(literal).collect()
}

/// The literal which says that the queen of `row` is in `column` or left of it.
pub(super) fn at_most(row: usize, column: usize, size: usize) -> Literal {
    Literal::positive(row * (size - 1) + column)
}
