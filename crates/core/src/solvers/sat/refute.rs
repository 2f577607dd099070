//! Evidence for "no solution": a proof from varisat that has been checked, and the same proof as DRAT.

use std::fmt::Write;
use std::ops::ControlFlow;

use varisat::checker::{CheckedProofStep, CheckerData, ProofProcessor};

use super::certify::{check, solve_and_check};
use crate::board::{Problem, Solution, validate};
use crate::cnf::dimacs::{self, Projection};
use crate::cnf::{self, Encoding, Formula};
use crate::contract::{Context, Task};
use crate::error::{Error, Result};

/// The largest board that gets the pairwise encoding. Above this size, checking its proof takes longer than
/// solving the smaller formula of the product encoding.
const LARGEST_PAIRWISE: usize = 100;
/// The first line of a saved proof.
pub const PROOF_START: &str = "c A DRAT proof from queenlab\n";

pub enum Refutation {
    /// There is no solution, and the proof has been checked. `drat` has its steps in DRAT format, if those
    /// were asked for.
    Proved { drat: String },
    /// The board has this solution after all.
    Solvable(Solution),
}

fn formula_of(problem: &Problem, context: &Context) -> Result<Formula> {
    let encoding =
        if problem.size() <= LARGEST_PAIRWISE { Encoding::PAIRWISE } else { "product".parse()? };
    cnf::require_encodable("--certify", problem, Task::First, &encoding)?;
    Formula::new(problem, &encoding, None, context)
}

/// The formula that [`refute`] proves to be unsatisfiable, in DIMACS.
pub fn formula_in_dimacs(problem: &Problem, context: &Context) -> Result<String> {
    let mut text = Vec::new();
    dimacs::write(&formula_of(problem, context)?, Projection::None, &mut text, context)?;
    Ok(String::from_utf8_lossy(&text).into())
}

/// Tries to prove that `problem` has no solution.
pub fn refute(problem: &Problem, wants_drat: bool, context: &Context) -> Result<Refutation> {
    let formula = formula_of(problem, context)?;
    let mut drat = Drat(PROOF_START.into());
    let mut found = None;
    let mut stop_at_the_first = |queens: &[usize]| {
        found = formula.decode(queens);
        Ok(ControlFlow::Break(()))
    };
    let checked = solve_and_check(&formula, context, &mut stop_at_the_first, |proof| {
        let listener = if wants_drat { Some(&mut drat as &mut dyn ProofProcessor) } else { None };
        check(problem, &formula, proof, context, &mut |_| {}, listener)
    });
    if let Some(solution) = found {
        let invalid =
            |violation| Error::Check(format!("varisat gave an invalid placement: {violation}"));
        validate(problem, &solution).map_err(invalid)?;
        return Ok(Refutation::Solvable(solution));
    }
    // A proof ends with the empty clause, which varisat leaves out if the formula has one already.
    let ending = if drat.0.ends_with("\n0\n") { "" } else { "0\n" };
    checked.map(|_| Refutation::Proved { drat: drat.0 + ending })
}

/// Writes each clause that the checker has accepted or deleted as a line of DRAT.
struct Drat(String);

impl ProofProcessor for Drat {
    fn process_step(
        &mut self,
        step: &CheckedProofStep<'_>,
        data: CheckerData<'_, '_>,
    ) -> anyhow::Result<()> {
        let (start, clause) = match step {
            CheckedProofStep::AtClause { clause, .. } => ("", clause),
            CheckedProofStep::DeleteClause { clause, .. } => ("d ", clause),
            _ => return Ok(()),
        };
        self.0 += start;
        for literal in *clause {
            let literal =
                literal.map_var(|variable| data.user_from_proof_var(variable).unwrap_or(variable));
            write!(self.0, "{} ", literal.to_dimacs())?;
        }
        self.0 += "0\n";
        Ok(())
    }
}
