//! The binary encoding (Frisch and others, 2005). Each of the k literals, if true, forces log k new variables
//! to spell its index in binary. Two true literals would disagree on some bit.

use super::{Clauses, Cost};
use crate::cnf::Literal;

pub(super) fn encode(literals: &[Literal], clauses: &mut Clauses<'_>) {
    let bits = clauses.new_variables(cost(literals.len()).variables);
    for (index, &literal) in literals.iter().enumerate() {
        for (place, &bit) in bits.iter().enumerate() {
            clauses.add(&[!literal, if index >> place & 1 == 1 { bit } else { !bit }]);
        }
    }
}

pub(super) fn cost(length: usize) -> Cost {
    let bits = length.next_power_of_two().ilog2() as usize;
    Cost { variables: bits, clauses: length * bits }
}
