//! A placement of queens.

/// The column of each row's queen, for one color or for two.
///
/// Making one proves nothing: [`validate`](crate::validate()) says whether it solves a problem.
/// Solutions are ordered lexicographically, the white queens first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    white: Vec<usize>,
    black: Option<Vec<usize>>,
}

impl Solution {
    /// A placement of one color: row `r` has its queen in `columns[r]`.
    pub fn new(columns: Vec<usize>) -> Self {
        Self { white: columns, black: None }
    }

    /// A placement of two colors.
    pub fn two_color(white: Vec<usize>, black: Vec<usize>) -> Self {
        Self { white, black: Some(black) }
    }

    /// From the columns of all the white queens followed by those of the black ones, if any.
    pub(crate) fn from_sequence(mut columns: Vec<usize>, colors: usize) -> Self {
        let black = (colors == 2).then(|| columns.split_off(columns.len() / 2));
        Self { white: columns, black }
    }

    /// The column of each row's queen; with two colors, of each row's white queen.
    pub fn columns(&self) -> &[usize] {
        &self.white
    }

    /// The column of each row's black queen, if there are two colors.
    pub fn black_columns(&self) -> Option<&[usize]> {
        self.black.as_deref()
    }

    /// The columns of each color in turn.
    pub(crate) fn by_color(&self) -> impl Iterator<Item = &[usize]> {
        std::iter::once(self.columns()).chain(self.black_columns())
    }
}
