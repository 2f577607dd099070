//! Whether someone's formula is N-Queens: it admits nothing invalid, and excludes no solution.

mod admitted;
mod excluded;
mod findings;
mod numbering;
mod subject;

use crate::board::Problem;
use crate::contract::{Context, Task, require_size};
use crate::error::Result;
use crate::formats::dimacs::{Cnf, Numbering};
use crate::formats::text::Text;
use crate::model::cnf::Literal;
use crate::solvers::sat::incremental::Incremental;
use crate::sys::machine::require_memory;
pub(crate) use findings::Findings;
use subject::Subject;

/// The checks take about n³ steps.
const MAX_SIZE: usize = 100;
/// What checking takes for each variable, with the room that growing vectors keep free.
const BYTES_PER_VARIABLE: f64 = 200.0;

pub(crate) fn check(
    problem: &Problem,
    text: &Text,
    numbering: Option<Numbering>,
    context: &Context,
) -> Result<Findings> {
    require_size("checking a formula", problem, Task::First, MAX_SIZE)?;
    let cnf = Cnf::read(text)?;
    // A solver has room for every variable up to the highest, whether a clause has it or not.
    require_memory(cnf.variables as f64 * BYTES_PER_VARIABLE, || {
        format!("a formula with {} variables", cnf.variables)
    })?;
    let variables = cnf.squares(problem, numbering).map_err(|cause| text.error(cause))?;
    let mut subject = Subject {
        problem,
        cnf: &cnf,
        squares: Vec::new(),
        solver: Incremental::new(context),
        next_variable: cnf.variables,
        context,
    };
    for clause in &cnf.clauses {
        subject.solver.add(&clause.literals);
    }
    for variable in variables {
        let literal = variable.map_or_else(|| subject.new_literal(), Literal::positive);
        subject.solver.add(&[!literal, if variable.is_some() { literal } else { !literal }]);
        subject.squares.push(literal);
    }

    let mut findings =
        Findings { fault: None, doubt: None, remarks: Vec::new(), is_undecided: false };
    // A formula that excludes too much is often unsatisfiable, which is quick to see solution by
    // solution and can be very hard to prove.
    let solutions = excluded::check(&mut subject, &mut findings)?;
    if findings.fault.is_none() {
        admitted::check(&mut subject, &mut findings)?;
    }
    if findings.fault.is_none() {
        findings.remarks.push(subject.inflation(&solutions)?);
    } else if numbering.is_none()
        && !cnf.names_its_variables()
        && numbering::is_doubtful(problem, &cnf)
    {
        findings.doubt = Some(numbering::DOUBT.into());
    }
    Ok(findings)
}
