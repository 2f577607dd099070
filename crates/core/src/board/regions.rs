//! The regions of a board.

use std::collections::HashMap;

use super::Square;
use super::symmetry::Symmetry;
use crate::error::{Error, Result};
use crate::sys::wording::counted;

/// A division of a board of n rows into n regions, which need not be connected.
///
/// The regions are numbered from 0, in the order in which they first appear in the rows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regions {
    /// The region of each square, row by row.
    numbers: Vec<usize>,
    names: Vec<String>,
}

impl Regions {
    /// The regions in which `names` puts the squares of a board of `size` rows, row by row.
    pub(super) fn new(size: usize, names: impl Iterator<Item = String>) -> Result<Self> {
        let mut regions = Self { numbers: Vec::new(), names: Vec::new() };
        let mut number_of = HashMap::new();
        for name in names {
            let number = number_of.entry(name).or_insert_with_key(|name| {
                regions.names.push(name.clone());
                regions.names.len() - 1
            });
            regions.numbers.push(*number);
        }
        let (squares, found) = (regions.numbers.len(), regions.names.len());
        if size.checked_mul(size) != Some(squares) {
            let squares = counted(squares, "square");
            return Err(Error::Input(format!(
                "the regions name {squares}, but the board is {size}x{size}"
            )));
        }
        if found != size {
            let needed = counted(size, "region");
            return Err(Error::Input(format!(
                "the {size}x{size} board needs {needed}, but has {found}"
            )));
        }
        if let Some(name) = regions.names.iter().find(|name| !is_a_name(name)) {
            return Err(Error::Input(format!(
                "a region is named by one symbol or by a number, not {name:?}"
            )));
        }
        Ok(regions)
    }

    /// The number of the region of `square`.
    pub fn number_at(&self, square: Square) -> usize {
        self.numbers[square.row() * self.names.len() + square.column()]
    }

    /// The letter or number by which the board calls each region.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The name of the region of `square`.
    pub fn name_at(&self, square: Square) -> &str {
        &self.names[self.number_at(square)]
    }

    /// Whether `symmetry` turns each region into a region.
    pub(super) fn are_kept_by(&self, symmetry: Symmetry) -> bool {
        let size = self.names.len();
        let mut images = vec![None; size];
        Square::all(size).all(|square| {
            let image = self.number_at(symmetry.apply(square, size));
            *images[self.number_at(square)].get_or_insert(image) == image
        })
    }
}

/// Whether a board file can hold `name` as the name of a region: it is a number, or one letter or emoji.
pub(crate) fn is_a_name(name: &str) -> bool {
    let is_a_symbol = |symbol: char| {
        symbol.is_alphabetic()
            || (!symbol.is_ascii() && !symbol.is_control() && !symbol.is_whitespace())
    };
    let is_a_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
    is_a_number || name.parse().is_ok_and(is_a_symbol)
}
