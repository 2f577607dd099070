//! A true literal spells its index in log k shared bits, and two cannot (Frisch and others, 2005).

use super::Clauses;
use super::cost::Cost;
use crate::model::cnf::Literal;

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
