//! Checks that a user's CNF formula encodes N-Queens: it must admit no invalid placement and exclude no
//! solution.

mod admitted;
mod doubt;
mod excluded;
mod loaded;

use std::sync::Arc;

use queenlab_core::board::Problem;
use queenlab_core::cnf::{Encoding, Formula, Inference, UserFormula};
use queenlab_core::contract::{Context, Task, require_size};
use queenlab_core::error::Result;
use queenlab_core::formats::text::Text;
use queenlab_core::sys::machine::require_memory;

use super::{Failure, SMALLEST_USUAL};
use crate::formats::dimacs::Cnf;
use crate::formats::numbering::Numbering;
use loaded::LoadedFormula;

/// The largest board whose formula is checked, since the checks take about n³ steps.
const MAX_SIZE: usize = 100;
/// The memory that the checks need for each variable, including the spare capacity of growing vectors.
const BYTES_PER_VARIABLE: f64 = 200.0;
const BIT_ORDER: &str =
    "Each row's variables were read as the bits of its column, the lowest bit first.\n";

/// What the user says about a formula.
#[derive(Clone, Copy, Default)]
pub struct Declaration {
    /// Without one, the formula's `c var` lines count, or else its variables are recognized.
    pub numbering: Option<Numbering>,
    /// Whether it need only keep one solution of each class under rotation and reflection.
    pub breaks_symmetry: bool,
}

/// Whether `failure` only says that the meaning of the variables is in doubt.
pub(crate) fn is_a_doubt(failure: &Failure) -> bool {
    failure.cause == doubt::DOUBT
}

/// The result of checking one formula.
#[derive(Default)]
pub struct Findings {
    /// Its drawing ends with the clauses that are missing or to blame. It is "unreadable" if the variables do
    /// not seem to be numbered as was assumed.
    pub failure: Option<Failure>,
    /// A solution that is excluded, if the formula would be right had the user said that it breaks symmetry.
    pub undeclared_breaking: Option<Failure>,
    /// Whether some solution has no model, as it may if the formula breaks symmetry.
    pub excludes_a_solution: bool,
    /// How far each check went, and what a model counter would make of the formula, without full stops.
    pub remarks: Vec<String>,
    /// Whether some check ended without an answer.
    pub is_undecided: bool,
    /// What the variables turned out to mean, unless `c var` lines say it or it is in doubt.
    pub numbering: Option<Numbering>,
}

impl Findings {
    pub(crate) fn failed(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }
}

pub fn check(
    problem: &Problem,
    text: &Text,
    declared: Declaration,
    context: &Context,
) -> Result<Findings> {
    require_size("checking a formula", problem, Task::First, MAX_SIZE)?;
    let cnf = read_within_memory(text)?;
    let check_as = |numbering| -> Result<Findings> {
        let legend = cnf.legend(problem, numbering).map_err(|cause| text.error(cause))?;
        let mut formula = LoadedFormula::new(problem, &cnf, &legend, context);
        let mut findings = Findings { numbering, ..Findings::default() };
        // Look for excluded solutions first. A formula that excludes too much is often unsatisfiable, which is
        // quick to notice by trying known solutions, but can be very hard for a SAT solver to prove.
        let solutions = excluded::check(&mut formula, declared.breaks_symmetry, &mut findings)?;
        if findings.failure.is_none() {
            admitted::check(&mut formula, &mut findings)?;
        }
        match &mut findings.failure {
            None => findings.remarks.push(formula.inflation(&solutions)?),
            Some(failure) if numbering == Some(Numbering::Log) => failure.drawing += BIT_ORDER,
            Some(_) => {}
        }
        Ok(findings)
    };
    let assumed = numbering_of(&cnf, declared);
    let as_assumed = check_as(assumed);
    let is_only_a_guess = assumed.is_some() && declared.numbering.is_none();
    let has_passed = as_assumed.as_ref().is_ok_and(|findings| findings.failure.is_none());
    if !is_only_a_guess || has_passed {
        return as_assumed;
    }
    // Passing shows what the variables mean only on a board that has more than a trivial answer.
    for other in
        [Numbering::Log, Numbering::Order].into_iter().filter(|_| problem.size() >= SMALLEST_USUAL)
    {
        if let Ok(mut findings @ Findings { failure: None, is_undecided: false, .. }) =
            check_as(Some(other))
        {
            findings.remarks.insert(0, format!("Its variables are those of the {other} encoding"));
            return Ok(findings);
        }
    }
    context.check()?;
    let as_assumed = as_assumed?;
    if !doubt::is_doubtful(problem, &cnf) {
        return Ok(as_assumed);
    }
    Ok(Findings::failed(Failure::unreadable(doubt::DOUBT)))
}

/// The formula in `text`, ready for a solver. It is not checked.
pub fn read(problem: &Problem, text: &Text, declared: Declaration) -> Result<UserFormula> {
    let cnf = read_within_memory(text)?;
    let legend =
        cnf.legend(problem, numbering_of(&cnf, declared)).map_err(|cause| text.error(cause))?;
    Ok(cnf.into_formula(legend, declared.breaks_symmetry))
}

/// What unit propagation infers from the formula in `text`.
pub fn inference(
    problem: &Problem,
    text: &Text,
    declared: Declaration,
    context: &Context,
) -> Result<Inference> {
    let encoding = Encoding::from_formula(Arc::new(read(problem, text, declared)?));
    Inference::from_formula(&Formula::new(problem, &encoding, None, context)?, context)
}

fn read_within_memory(text: &Text) -> Result<Cnf> {
    let cnf = Cnf::read(text)?;
    // A SAT solver allocates memory for every variable up to the highest, even for those that no clause uses.
    require_memory(cnf.variables as f64 * BYTES_PER_VARIABLE, || {
        format!("a formula with {} variables", cnf.variables)
    })?;
    Ok(cnf)
}

/// The numbering to assume for `cnf`, or `None` for that of its `c var` lines.
fn numbering_of(cnf: &Cnf, declared: Declaration) -> Option<Numbering> {
    declared.numbering.or((!cnf.names_its_variables()).then_some(Numbering::Rows))
}
