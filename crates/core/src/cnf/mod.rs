//! The constraints as a formula in conjunctive normal form.

mod at_most_one;
pub mod dimacs;
mod literal;
pub mod models;
mod size;

use std::time::{Duration, Instant};

use crate::board::{Candidates, Problem, Solution};
use crate::constraints::{Constraints, Queen};
use crate::contract::{Context, Counter, nanoseconds};
use crate::error::Result;
pub use at_most_one::Encoding;
pub use literal::Literal;
pub use size::require_encodable;

/// The lineage of every solver that gets this formula. A bug in the encoder would mislead them all alike, so
/// their agreement is no independent check.
pub const LINEAGE: &str = "cnf";

/// `emit` checks for a time-out only before a constraint with at least this many variables. Encoding a
/// shorter one takes less time than reading the clock.
const LONG_CONSTRAINT: usize = 17;

/// Passes clauses on to a solver, a checker or a file, and hands out auxiliary variables.
pub(crate) struct Clauses<'a> {
    sink: &'a mut dyn FnMut(&[Literal]),
    variables: usize,
    clauses: u64,
}

impl Clauses<'_> {
    fn add(&mut self, clause: &[Literal]) {
        self.clauses += 1;
        (self.sink)(clause);
    }

    fn new_variables(&mut self, count: usize) -> Vec<Literal> {
        let first = self.variables;
        self.variables += count;
        (first..self.variables).map(Literal::positive).collect()
    }
}

/// How large a formula turned out, and how long it took to produce.
#[derive(Clone, Copy, Debug)]
pub struct FormulaSize {
    /// The number of variables, including the auxiliary ones.
    pub variables: u64,
    /// The number of clauses.
    pub clauses: u64,
    /// The time to produce the clauses, including what their receiver did with them.
    pub encode_time: Duration,
}

impl FormulaSize {
    /// Adds these figures to the counters of `context`.
    pub fn report_to(self, context: &Context) {
        context.add(Counter::Variables, self.variables);
        context.add(Counter::Clauses, self.clauses);
        context.add(Counter::EncodeNs, nanoseconds(self.encode_time));
    }
}

/// The formula of one problem. Its clauses are produced on demand, never stored.
/// The variables of the constraints come first, and the auxiliary ones after them.
pub struct Formula {
    constraints: Constraints,
    encoding: Encoding,
    /// Whether the formula has the at-least-one clauses, which say that each row and each column needs a
    /// queen.
    needs_queens: bool,
}

impl Formula {
    /// The formula for `problem`. With a `seed`, the variables and the constraints are shuffled.
    pub fn new(problem: &Problem, encoding: Encoding, seed: Option<u64>) -> Self {
        Self { constraints: Constraints::new(problem, seed), encoding, needs_queens: true }
    }

    /// The formula for one board of candidates per color.
    pub fn over(boards: &[Candidates], encoding: Encoding, seed: Option<u64>) -> Self {
        Self { constraints: Constraints::over(boards, seed), encoding, needs_queens: true }
    }

    /// The formula that only forbids attacks, and so allows an empty board.
    pub(crate) fn without_at_least_one_clauses(self) -> Self {
        Self { needs_queens: false, ..self }
    }

    /// The queen that each variable stands for, by index. The auxiliary variables are not included.
    pub fn queens(&self) -> &[Queen] {
        self.constraints.queens()
    }

    /// Passes every clause to `sink`.
    pub fn emit(&self, context: &Context, sink: &mut dyn FnMut(&[Literal])) -> Result<FormulaSize> {
        let start = Instant::now();
        let mut clauses = Clauses { sink, variables: self.queens().len(), clauses: 0 };
        let mut literals = Vec::new();
        for constraint in self.constraints.all() {
            literals.clear();
            literals.extend(constraint.variables.iter().copied().map(Literal::positive));
            if literals.len() >= LONG_CONSTRAINT {
                context.check()?;
            }
            if self.needs_queens && constraint.needs_a_queen() {
                clauses.add(&literals);
            }
            self.encoding.at_most_one(&literals, &mut clauses);
        }
        Ok(FormulaSize {
            variables: clauses.variables as u64,
            clauses: clauses.clauses,
            encode_time: start.elapsed(),
        })
    }

    /// The true literals of `model` that stand for queens.
    pub fn queens_in(&self, model: impl IntoIterator<Item = Literal>) -> Vec<Literal> {
        let is_queen =
            |literal: &Literal| literal.is_positive() && literal.variable() < self.queens().len();
        model.into_iter().filter(is_queen).collect()
    }

    /// The placement of `queens`, from [`queens_in`](Self::queens_in), if each row has one per color.
    pub fn decode(&self, queens: &[Literal]) -> Option<Solution> {
        self.constraints.placement(queens.iter().map(|queen| queen.variable()))
    }
}
