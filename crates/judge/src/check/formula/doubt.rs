//! Whether a formula numbers its squares as was assumed. If it does not, a right formula looks wrong.

use queenlab_core::board::{Groups, Problem, Square};
use queenlab_core::cnf::Literal;

use crate::formats::dimacs::Cnf;

pub(super) const DOUBT: &str = "this formula is not the problem if variables 1 to n² are the squares, row by row, \
    but it may be for another n, or have another numbering, as PySAT's IDPool makes; give that with --variables RULE, as in \
    `--variables log` or `--variables order`, or with one line `c var VARIABLE ROW COLUMN` for each square";

/// Whether the clauses of `cnf` make no sense if variables 1 to n² are the squares, row by row.
///
/// Nearly every encoding has one clause for "at least one queen" in a row or a column, and the pairwise
/// encoding has a clause against each two queens that attack each other. A mistake in the formula spoils only
/// some of these clauses, whereas a different numbering makes most of them look wrong.
pub(super) fn is_doubtful(problem: &Problem, cnf: &Cnf) -> bool {
    let size = problem.size();
    let square_of = |literal: &Literal| {
        let variable = literal.variable();
        (variable < problem.colors() * size * size)
            .then(|| Square::new(variable / size % size, variable % size))
    };
    // A formula for plain queens is wrong under other rules, but its numbering is not in doubt.
    let groups = Groups::new(problem);
    let may_conflict =
        |one: Square, other| one == other || one.attacks(other) || groups.attacks(one, other);
    let (mut lines, mut other_lines, mut attacks, mut other_pairs) = (0, 0, 0, 0);
    for clause in cnf.clauses.iter().map(|clause| &clause.literals) {
        let squares: Option<Vec<_>> = clause.iter().map(square_of).collect();
        if size > 2 && clause.len() == size && clause.iter().all(|literal| literal.is_positive()) {
            let is_a_line = squares.is_some_and(|squares| {
                squares.iter().all(|&square| may_conflict(square, squares[0]))
            });
            if is_a_line {
                lines += 1;
            } else {
                other_lines += 1;
            }
        } else if let Some([first, second]) = squares.as_deref()
            && clause.iter().any(|literal| !literal.is_positive())
        {
            // No rule says that a queen on one square needs a queen on another.
            let forbids_both = clause.iter().all(|literal| !literal.is_positive());
            if forbids_both && may_conflict(*first, *second) {
                attacks += 1;
            } else {
                other_pairs += 1;
            }
        }
    }
    let has_evidence = lines + attacks > 0 || cnf.variables == problem.colors() * size * size;
    // On the smallest board, the one variable could as well be a bit of the log encoding.
    size == 1 || !has_evidence || 4 * other_lines > lines || 3 * other_pairs > attacks
}
