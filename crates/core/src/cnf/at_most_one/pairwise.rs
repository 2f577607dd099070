//! The pairwise encoding: a clause for each pair of the k literals says that they are not both true. That
//! takes k(k-1)/2 clauses and no new variable.

use super::{Clauses, Cost};
use crate::cnf::Literal;

pub(super) fn encode(literals: &[Literal], clauses: &mut Clauses<'_>) {
    for (index, &first) in literals.iter().enumerate() {
        for &second in &literals[index + 1..] {
            clauses.add(&[!first, !second]);
        }
    }
}

pub(super) fn cost(length: usize) -> Cost {
    Cost { variables: 0, clauses: length * length.saturating_sub(1) / 2 }
}
