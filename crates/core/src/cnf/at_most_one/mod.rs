//! Ways to say in clauses that at most one of k literals is true.

mod binary;
mod commander;
mod pairwise;
mod product;
mod sequential;

use std::ops::Add;

use super::{Clauses, Literal};

/// The variables and clauses that an encoding adds to a formula. They are known without writing it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
pub struct AtMostOne {
    name: &'static str,
    /// Adds the clauses for the given literals. Only the pairwise encoding may be called with fewer than
    /// three.
    encode: fn(&[Literal], &mut Clauses<'_>),
    cost: fn(usize) -> Cost,
}

impl AtMostOne {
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
    pub(super) fn has_auxiliary_variables(self) -> bool {
        const LONG_LINE: usize = 100;
        self.cost(LONG_LINE).variables > 0
    }

    /// The encoding that is used for `length` literals. Up to two are always encoded pairwise: two take one
    /// clause, which no encoding can beat.
    fn for_length(self, length: usize) -> Self {
        if length <= 2 { Self::PAIRWISE } else { self }
    }

    pub(super) fn encode(self, literals: &[Literal], clauses: &mut Clauses<'_>) {
        (self.for_length(literals.len()).encode)(literals, clauses);
    }

    pub(super) fn cost(self, length: usize) -> Cost {
        (self.for_length(length).cost)(length)
    }
}

#[cfg(test)]
mod tests {
    use varisat::{ExtendFormula, Lit, Solver};

    use super::*;

    #[test]
    fn every_encoding_allows_none_or_one_and_forbids_any_two() {
        for encoding in AtMostOne::ALL {
            for length in (0..=14).chain([50]) {
                assert_at_most_one(encoding, length);
            }
        }
    }

    fn assert_at_most_one(encoding: AtMostOne, length: usize) {
        let case = format!("{} of {length}", encoding.name);
        let mut solver = Solver::new();
        let lit = |literal: &Literal| Lit::from_index(literal.variable(), literal.is_positive());
        let mut sink =
            |clause: &[Literal]| solver.add_clause(&clause.iter().map(lit).collect::<Vec<_>>());
        let mut clauses = Clauses { sink: &mut sink, variables: 0, clauses: 0 };
        let literals = clauses.new_variables(length);
        encoding.encode(&literals, &mut clauses);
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
