//! The constraints as a formula in conjunctive normal form.

mod at_most_one;
mod breaking;
pub mod dimacs;
mod encoding;
mod formula;
mod inference;
mod legend;
mod literal;
pub mod models;
pub(crate) mod propagator;
mod size;
mod user;

use std::time::Duration;

use crate::contract::{Context, Counter, nanoseconds};
pub use at_most_one::AtMostOne;
pub use breaking::Breaking;
pub use encoding::{Encoding, Scheme};
pub use formula::Formula;
pub use inference::Inference;
pub use legend::Legend;
pub use literal::Literal;
pub use size::require_encodable;
pub use user::{UserEncoder, UserFormula};

/// The lineage of every solver that gets a built-in formula. A bug in the encoder would mislead them all alike, so
/// their agreement is no independent check.
pub const LINEAGE: &str = "cnf";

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

    /// Adds the clause which says that not all literals of these `groups` are true.
    fn forbid(&mut self, groups: &[&Vec<Literal>]) {
        self.add(&groups.iter().copied().flatten().map(|&literal| !literal).collect::<Vec<_>>());
    }

    /// A literal that is true exactly if all `literals` are.
    fn conjunction(&mut self, literals: &[Literal]) -> Literal {
        if let [only] = literals {
            return *only;
        }
        let all = self.new_variables(1)[0];
        literals.iter().for_each(|&literal| self.add(&[!all, literal]));
        self.add(&literals.iter().map(|&literal| !literal).chain([all]).collect::<Vec<_>>());
        all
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
