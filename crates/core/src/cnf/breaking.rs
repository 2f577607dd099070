//! Symmetry breaking: clauses that leave out rotations and reflections of the solutions that remain.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Clauses, Literal};
use crate::board::Square;
use crate::board::symmetry::Symmetry;
use crate::constraints::Queen;
use crate::error::Error;

/// Which solutions of each class a formula keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breaking {
    /// Those whose first queen is in the left half of her row, the middle included. That is at least one.
    Mirror,
    /// Exactly one: the *lex leader*, whose sequence of columns is the smallest (Crawford, Ginsberg, Luks and
    /// Roy, 1996).
    Lex,
}

/// The literal of each queen that a formula has, by color and then row by row.
pub(super) struct QueenLiterals {
    pub size: usize,
    pub literals: Vec<Option<Literal>>,
}

impl QueenLiterals {
    pub fn index(&self, Queen { color, square }: Queen) -> usize {
        (color * self.size + square.row()) * self.size + square.column()
    }

    pub fn get(&self, color: usize, square: Square) -> Option<Literal> {
        self.literals[self.index(Queen { color, square })]
    }
}

impl Breaking {
    const ALL: [Self; 2] = [Self::Mirror, Self::Lex];

    /// The name after the `+` in an encoding's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mirror => "mirror",
            Self::Lex => "lex",
        }
    }

    /// Adds the clauses for a problem with these `symmetries`, of which the first is the identity.
    pub(super) fn encode(
        self,
        queens: &QueenLiterals,
        symmetries: &[Symmetry],
        clauses: &mut Clauses<'_>,
    ) {
        let size = queens.size;
        if self == Self::Lex {
            symmetries[1..]
                .iter()
                .for_each(|&symmetry| is_at_most_its_image(queens, symmetry, clauses));
        } else if symmetries.contains(&Symmetry::MIRROR) {
            for column in size.div_ceil(2)..size {
                queens.get(0, Square::new(0, column)).inspect(|&queen| clauses.add(&[!queen]));
            }
        }
    }
}

/// Adds clauses which say that the sequence of columns is not greater than that of the board which `symmetry`
/// maps onto this one.
///
/// Each row gets a variable which is true exactly if the two boards are the same in all rows above it. That
/// leaves the variable no choice, so each solution still has one model.
fn is_at_most_its_image(queens: &QueenLiterals, symmetry: Symmetry, clauses: &mut Clauses<'_>) {
    let size = queens.size;
    let rows = queens.literals.len() / size.max(1);
    let same_above = clauses.new_variables(rows + 1);
    clauses.add(&[same_above[0]]);
    for index in 0..rows {
        let (color, row) = (index / size, index % size);
        let (so_far, here_too) = (same_above[index], same_above[index + 1]);
        clauses.add(&[!here_too, so_far]);
        let mut up_to_here = Vec::new();
        for square in (0..size).map(|column| Square::new(row, column)) {
            let own = queens.get(color, square);
            up_to_here.extend(own);
            let Some(image) = queens.get(color, symmetry.apply(square, size)) else { continue };
            // If the image has its queen here, this board's queen must not be further right.
            clauses.add(&[&[!so_far, !image], &up_to_here[..]].concat());
            clauses.add(&[&[!here_too, !image], own.as_slice()].concat());
            own.inspect(|&own| clauses.add(&[!so_far, !image, !own, here_too]));
        }
    }
}

impl FromStr for Breaking {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found =
            Self::ALL.into_iter().find(|breaking| breaking.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::unknown_name("symmetry breaking", name, &Self::ALL.map(Self::name))
        })
    }
}
