//! The commander encoding (Klieber and Kwon, 2007). The literals form small groups, each with a new variable,
//! its commander, that is true exactly if a member is. At most one literal is true in each group, and the
//! same encoding, applied recursively, allows at most one true commander.

use super::{Clauses, Cost, pairwise};
use crate::cnf::Literal;

const GROUP: usize = 3;

pub(super) fn encode(literals: &[Literal], clauses: &mut Clauses<'_>) {
    if literals.len() <= GROUP {
        return pairwise::encode(literals, clauses);
    }
    let commanders = clauses.new_variables(literals.len().div_ceil(GROUP));
    for (group, &commander) in literals.chunks(GROUP).zip(&commanders) {
        pairwise::encode(group, clauses);
        for &member in group {
            clauses.add(&[!member, commander]);
        }
        clauses.add(&[group, &[!commander]].concat());
    }
    encode(&commanders, clauses);
}

pub(super) fn cost(length: usize) -> Cost {
    if length <= GROUP {
        return pairwise::cost(length);
    }
    let groups = length.div_ceil(GROUP);
    let within_groups =
        length / GROUP * pairwise::cost(GROUP).clauses + pairwise::cost(length % GROUP).clauses;
    Cost { variables: groups, clauses: within_groups + length + groups } + cost(groups)
}
