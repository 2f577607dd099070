//! Checks that a user's CNF formula encodes N-Queens: it must admit no invalid placement and exclude no
//! solution.

mod admitted;
mod excluded;
mod numbering;
mod user_formula;

use queenlab_core::board::Problem;
use queenlab_core::cnf::Literal;
use queenlab_core::contract::{Context, Task, require_size};
use queenlab_core::error::Result;
use queenlab_core::formats::text::Text;
use queenlab_core::solvers::sat::incremental::Incremental;
use queenlab_core::sys::machine::require_memory;

use super::Failure;
use crate::formats::dimacs::{Cnf, Numbering};
use user_formula::UserFormula;

/// The largest board whose formula is checked, since the checks take about n³ steps.
const MAX_SIZE: usize = 100;
/// The memory that the checks need for each variable, including the spare capacity of growing vectors.
const BYTES_PER_VARIABLE: f64 = 200.0;

/// The result of checking one formula.
#[derive(Default)]
pub struct Findings {
    /// Its drawing ends with the clauses that are missing or to blame. It is "unreadable" if the variables do
    /// not seem to be numbered as was assumed.
    pub failure: Option<Failure>,
    /// How far each check went, and what a model counter would make of the formula, without full stops.
    pub remarks: Vec<String>,
    /// Whether some check ended without an answer.
    pub is_undecided: bool,
}

pub fn check(
    problem: &Problem,
    text: &Text,
    numbering: Option<Numbering>,
    context: &Context,
) -> Result<Findings> {
    require_size("checking a formula", problem, Task::First, MAX_SIZE)?;
    let cnf = Cnf::read(text)?;
    // A SAT solver allocates memory for every variable up to the highest, even for those that no clause uses.
    require_memory(cnf.variables as f64 * BYTES_PER_VARIABLE, || {
        format!("a formula with {} variables", cnf.variables)
    })?;
    let variables = cnf.squares(problem, numbering).map_err(|cause| text.error(cause))?;
    let mut formula = UserFormula {
        problem,
        cnf: &cnf,
        squares: Vec::new(),
        solver: Incremental::new(context),
        next_variable: cnf.variables,
        context,
    };
    for clause in &cnf.clauses {
        formula.solver.add(&clause.literals);
    }
    for variable in variables {
        let literal = variable.map_or_else(|| formula.new_literal(), Literal::positive);
        // "Not x or x" only makes a variable known to the solver. "Not x or not x" keeps a square empty.
        formula.solver.add(&[!literal, if variable.is_some() { literal } else { !literal }]);
        formula.squares.push(literal);
    }

    let mut findings = Findings::default();
    // Look for excluded solutions first. A formula that excludes too much is often unsatisfiable, which is
    // quick to notice by trying known solutions, but can be very hard for a SAT solver to prove.
    let solutions = excluded::check(&mut formula, &mut findings)?;
    if findings.failure.is_none() {
        admitted::check(&mut formula, &mut findings)?;
    }
    if findings.failure.is_none() {
        findings.remarks.push(formula.inflation(&solutions)?);
    } else if numbering.is_none()
        && !cnf.names_its_variables()
        && numbering::is_doubtful(problem, &cnf)
    {
        findings.failure = Some(Failure::unreadable(numbering::DOUBT));
    }
    Ok(findings)
}
