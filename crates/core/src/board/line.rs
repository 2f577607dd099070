//! Rows and columns, which are the lines that must each have a queen.

use super::Square;

/// A row or a column, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    /// The row with this number, from the top.
    Row(usize),
    /// The column with this number, from the left.
    Column(usize),
}

impl Line {
    /// The rows and then the columns of a board.
    pub fn all(size: usize) -> impl Iterator<Item = Self> {
        (0..size).map(Self::Row).chain((0..size).map(Self::Column))
    }

    /// The squares of this line, on a board of `size` rows.
    pub fn squares(self, size: usize) -> impl Iterator<Item = Square> {
        (0..size).map(move |along| match self {
            Self::Row(row) => Square::new(row, along),
            Self::Column(column) => Square::new(along, column),
        })
    }

    /// The row and the column of `square`.
    pub fn through(square: Square) -> [Self; 2] {
        [Self::Row(square.row()), Self::Column(square.column())]
    }
}
