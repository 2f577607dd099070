//! The sequential encoding (Sinz, 2005). A chain of new variables says "one of the literals so far is true",
//! and each of them forbids the next literal.

use super::{Clauses, Cost};
use crate::cnf::Literal;

pub(super) fn encode(literals: &[Literal], clauses: &mut Clauses<'_>) {
    let seen = clauses.new_variables(literals.len() - 1);
    for (index, &seen_here) in seen.iter().enumerate() {
        clauses.add(&[!literals[index], seen_here]);
        clauses.add(&[!seen_here, !literals[index + 1]]);
        if let Some(&seen_next) = seen.get(index + 1) {
            clauses.add(&[!seen_here, seen_next]);
        }
    }
}

pub(super) fn cost(length: usize) -> Cost {
    Cost { variables: length - 1, clauses: 3 * length - 4 }
}
