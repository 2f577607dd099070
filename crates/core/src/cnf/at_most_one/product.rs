//! The product encoding (Chen, 2010). The literals are laid out on a grid, and a true one sets a new variable
//! for its row and one for its column. The same encoding, applied recursively, allows at most one row and at
//! most one column to be set.

use super::{Clauses, Cost, pairwise};
use crate::cnf::Literal;

/// Up to this many literals, the pairwise encoding needs no more clauses than a grid would.
const SMALL: usize = 6;

/// The numbers of rows and of columns of a nearly square grid with room for `length` literals.
fn grid(length: usize) -> (usize, usize) {
    let columns = (length - 1).isqrt() + 1;
    (length.div_ceil(columns), columns)
}

pub(super) fn encode(literals: &[Literal], clauses: &mut Clauses<'_>) {
    if literals.len() <= SMALL {
        return pairwise::encode(literals, clauses);
    }
    let (rows, columns) = grid(literals.len());
    let rows = clauses.new_variables(rows);
    let columns = clauses.new_variables(columns);
    for (index, &literal) in literals.iter().enumerate() {
        clauses.add(&[!literal, rows[index / columns.len()]]);
        clauses.add(&[!literal, columns[index % columns.len()]]);
    }
    encode(&rows, clauses);
    encode(&columns, clauses);
}

pub(super) fn cost(length: usize) -> Cost {
    if length <= SMALL {
        return pairwise::cost(length);
    }
    let (rows, columns) = grid(length);
    Cost { variables: rows + columns, clauses: 2 * length } + cost(rows) + cost(columns)
}
