//! Ways to say in clauses that at most one of k literals is true.

mod binary;
mod commander;
mod pairwise;
mod product;
mod sequential;

use std::ops::Add;
use std::str::FromStr;

use super::{Clauses, Literal};
use crate::error::Error;

/// The variables and clauses that an encoding adds to a formula. They are known without writing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cost {
    pub variables: usize,
    pub clauses: usize,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { variables: self.variables + other.variables, clauses: self.clauses + other.clauses }
    }
}

/// An at-most-one encoding.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    name: &'static str,
    /// Adds the clauses for the given literals. Only the pairwise encoding may be called with fewer than
    /// three.
    encode: fn(&[Literal], &mut Clauses<'_>),
    cost: fn(usize) -> Cost,
}

impl Encoding {
    /// The plainest encoding, with one clause for each pair of literals.
    pub const PAIRWISE: Self =
        Self { name: "pairwise", encode: pairwise::encode, cost: pairwise::cost };

    pub(crate) const SEQUENTIAL: Self =
        Self { name: "sequential", encode: sequential::encode, cost: sequential::cost };

    /// Every encoding.
    pub const ALL: [Self; 5] = [
        Self::PAIRWISE,
        Self::SEQUENTIAL,
        Self { name: "binary", encode: binary::encode, cost: binary::cost },
        Self { name: "commander", encode: commander::encode, cost: commander::cost },
        Self { name: "product", encode: product::encode, cost: product::cost },
    ];

    /// The name on the command line, as in `sat:product`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether the encoding adds variables that stand for no queen, which a model counter must ignore.
    pub fn has_auxiliary_variables(self) -> bool {
        const LONG_LINE: usize = 100;
        self.cost(LONG_LINE).variables > 0
    }

    /// The text that names this encoding in the column `setup` of a solver's measurements.
    pub fn setup(self) -> String {
        format!("{} encoding", self.name)
    }

    /// The encoding that is used for `length` literals. Up to two are always encoded pairwise: two take one
    /// clause, which no encoding can beat.
    fn for_length(self, length: usize) -> Self {
        if length <= 2 { Self::PAIRWISE } else { self }
    }

    pub(super) fn at_most_one(self, literals: &[Literal], clauses: &mut Clauses<'_>) {
        (self.for_length(literals.len()).encode)(literals, clauses);
    }

    pub(super) fn cost(self, length: usize) -> Cost {
        (self.for_length(length).cost)(length)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|encoding| encoding.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown_name("encoding", name, &Self::ALL.map(Self::name)))
    }
}

#[cfg(test)]
mod tests {
    use varisat::{ExtendFormula, Lit, Solver};

    use super::*;

    #[test]
    fn every_encoding_allows_none_or_one_and_forbids_any_two() {
        for encoding in Encoding::ALL {
            for length in (0..=14).chain([50]) {
                assert_at_most_one(encoding, length);
            }
        }
    }

    fn assert_at_most_one(encoding: Encoding, length: usize) {
        let case = format!("{} of {length}", encoding.name);
        let mut solver = Solver::new();
        let lit = |literal: &Literal| Lit::from_index(literal.variable(), literal.is_positive());
        let mut sink =
            |clause: &[Literal]| solver.add_clause(&clause.iter().map(lit).collect::<Vec<_>>());
        let mut clauses = Clauses { sink: &mut sink, variables: 0, clauses: 0 };
        let literals = clauses.new_variables(length);
        encoding.at_most_one(&literals, &mut clauses);
        let added =
            Cost { variables: clauses.variables - length, clauses: clauses.clauses as usize };
        assert_eq!(added, encoding.cost(length), "{case}");

        // Each choice of up to two true literals is tried. The index `length` is out of range, and so
        // chooses no literal.
        for first in 0..=length {
            for second in first..=length {
                let chosen = |index: usize| index == first || index == second;
                let values = (0..length).map(|index| lit(&literals[index]) ^ !chosen(index));
                solver.assume(&values.collect::<Vec<_>>());
                let allowed = (0..length).filter(|&index| chosen(index)).count() <= 1;
                assert_eq!(solver.solve().unwrap(), allowed, "{case}: {first}, {second}");
            }
        }
    }
}
