//! A placement of queens.

use std::fmt;
use std::str::FromStr;

use super::Square;
use crate::error::{Error, Result};
use crate::sys::digest::sha256_prefix;
use crate::sys::wording::{excerpt, joined};

/// The column of each row's queen, for one color or for two.
///
/// A value of this type need not be valid: [`validate`](super::validate()) says whether it solves a problem.
/// Solutions are ordered lexicographically, the white queens first.
///
/// As text, it is the columns from 0, with a bar between two colors.
///
/// ```
/// let solution: queenlab_core::Solution = "1 3 0 2 | 2 0 3 1".parse()?;
/// assert_eq!(solution.columns(), [1, 3, 0, 2]);
/// assert_eq!(solution.to_string(), "1 3 0 2 | 2 0 3 1");
/// # Ok::<(), queenlab_core::Error>(())
/// ```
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

    /// Makes a placement from one list: the columns of all the white queens, followed by those of the black
    /// ones, if any.
    pub fn from_sequence(mut columns: Vec<usize>, colors: usize) -> Self {
        let black = if colors == 2 { Some(columns.split_off(columns.len() / 2)) } else { None };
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
    pub fn by_color(&self) -> impl Iterator<Item = &[usize]> {
        std::iter::once(self.columns()).chain(self.black_columns())
    }

    /// The placement with rows and columns swapped, which lists the row of each column's white queen. If two
    /// queens share a column there is no such list, and the placement, which is invalid either way, is
    /// returned unchanged.
    pub fn transposed(&self) -> Self {
        let row_of = |column| self.white.iter().position(|&other| other == column);
        let rows: Option<Vec<_>> = (0..self.white.len()).map(row_of).collect();
        rows.map_or_else(|| self.clone(), Self::new)
    }

    /// A 16-byte key that tells the valid solutions of one problem apart, so that a set of millions fits in
    /// memory. It is the packed columns if they fit, and otherwise a hash.
    pub fn key(&self) -> u128 {
        const BITS_PER_QUEEN: usize = 5;
        let columns = || self.by_color().flatten();
        if columns().count() * BITS_PER_QUEEN <= u128::BITS as usize {
            return columns().fold(0, |key, &column| key << BITS_PER_QUEEN | column as u128);
        }
        sha256_prefix(columns().map(|&column| (column as u64).to_le_bytes()))
    }

    /// The squares of each color's queens.
    pub fn squares(&self) -> Vec<Vec<Square>> {
        let squares = |columns: &[usize]| {
            columns.iter().enumerate().map(|(row, &column)| Square::new(row, column)).collect()
        };
        self.by_color().map(squares).collect()
    }

    /// The columns as people who count from `origin` (0 or 1) write them.
    pub fn describe(&self, origin: usize) -> String {
        let color = |columns: &[usize]| joined(columns.iter().map(|column| column + origin), " ");
        joined(self.by_color().map(color), " | ")
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(0))
    }
}

impl FromStr for Solution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('|') {
            Some((white, black)) => Ok(Self::two_color(columns_in(white)?, columns_in(black)?)),
            None => Ok(Self::new(columns_in(text)?)),
        }
    }
}

/// The numbers of a list such as `1 3 0 2` or `[1, 3, 0, 2]`.
fn columns_in(list: &str) -> Result<Vec<usize>> {
    let inner = list.trim().trim_start_matches('[').trim_end_matches(']');
    let words =
        inner.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let parse = |(row, word): (usize, &str)| {
        let message = || format!("expected the column of row {row}, found {}", excerpt(word));
        word.parse::<u32>().map(|column| column as usize).map_err(|_| Error::Input(message()))
    };
    words.enumerate().map(parse).collect()
}
