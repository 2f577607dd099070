//! What unit propagation infers from a formula, which says much about how hard it is to solve.

use std::fmt;

use super::propagator::Propagator;
use super::{Clauses, Formula, Literal};
use crate::board::{Line, Square};
use crate::contract::Context;
use crate::error::Result;

/// Which of the steps that a person makes at a glance need no search in a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inference {
    /// Whether a queen closes every square that she attacks, as in forward checking.
    pub closes_attacked_squares: bool,
    /// Whether the last open square of a row gets its queen.
    pub fills_rows: bool,
    /// Whether the last open square of a column gets its queen.
    pub fills_columns: bool,
}

impl Inference {
    /// Finding out takes about n⁴ steps, which is worth waiting for up to this size.
    pub const MAX_SIZE: usize = 32;

    /// Tries each queen, and each last square of each line, on the otherwise empty board.
    pub fn from_formula(formula: &Formula, context: &Context) -> Result<Self> {
        let mut all = Vec::new();
        let mut sink = |clause: &[Literal]| all.push(clause.to_vec());
        let variables = formula.emit(context, &mut sink)?.variables as usize;
        let mut clauses = Clauses { sink: &mut sink, variables, clauses: 0 };
        let queens = formula.queen_literals(&mut clauses);
        let mut propagator = Propagator::new(clauses.variables, all);
        let mut inference =
            Self { closes_attacked_squares: true, fills_rows: true, fills_columns: true };
        if propagator.start().is_err() {
            return Ok(inference);
        }
        for queen in formula.queens() {
            context.check()?;
            let Some(placed) = queens.get(queen.color, queen.square) else { continue };
            let closed = |squares: &mut dyn Iterator<Item = Square>| -> Vec<_> {
                let others = squares.filter(|&square| square != queen.square);
                others.filter_map(|square| Some(!queens.get(queen.color, square)?)).collect()
            };
            let [row, column] =
                Line::through(queen.square).map(|line| closed(&mut line.squares(queens.size)));
            let is_attacked = |&it: &Square| formula.constraints.groups().attacks(it, queen.square);
            let attacked = closed(&mut Square::all(queens.size).filter(is_attacked));
            inference.closes_attacked_squares &= follows(&mut propagator, &[placed], &attacked);
            inference.fills_rows &= follows(&mut propagator, &row, &[placed]);
            inference.fills_columns &= follows(&mut propagator, &column, &[placed]);
        }
        Ok(inference)
    }
}

/// Whether unit propagation makes all `conclusions` true once the `facts` are, or finds that they cannot be.
fn follows(propagator: &mut Propagator, facts: &[Literal], conclusions: &[Literal]) -> bool {
    let before = propagator.trail.len();
    let is_consistent = facts
        .iter()
        .all(|&fact| propagator.value(fact).unwrap_or_else(|| propagator.assume(fact).is_ok()));
    let holds = !is_consistent || conclusions.iter().all(|&it| propagator.value(it) == Some(true));
    propagator.undo_to(before);
    holds
}

/// The short form for a table, such as "attacks, rows".
impl fmt::Display for Inference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = [
            (self.closes_attacked_squares, "attacks"),
            (self.fills_rows, "rows"),
            (self.fills_columns, "columns"),
        ];
        let names: Vec<_> =
            steps.iter().filter(|(is_inferred, _)| *is_inferred).map(|(_, name)| *name).collect();
        if names.is_empty() { f.write_str("nothing") } else { f.write_str(&names.join(", ")) }
    }
}
