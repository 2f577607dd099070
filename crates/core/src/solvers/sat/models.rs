//! Finding all models of a formula with one instance of varisat.

use std::io::Write;
use std::ops::ControlFlow;

use varisat::{ExtendFormula, Lit, ProofFormat, Solver};

use super::proof_writer::ProofWriter;
use crate::cnf::{Formula, FormulaSize, Literal};
use crate::contract::{Context, Visitor};
use crate::error::{Error, Result};

/// With no more queen variables than this, one solve takes a few milliseconds at most.
const MAX_QUICK_VARIABLES: usize = 80;

/// Passes each solution of `formula` to `visit`, and writes varisat's proof to `proof`.
pub(super) fn visit_all<'a>(
    formula: &Formula,
    context: &'a Context,
    proof: Option<&'a mut dyn Write>,
    visit: &mut Visitor<'_>,
) -> Result<ControlFlow<()>> {
    let mut solver = Solver::new();
    // Only a proof writer can stop varisat. Writing a proof costs time, so it is skipped for a solve that
    // cannot be stopped anyway, such as a timed one in `compare`.
    let may_need_stopping = context.is_stoppable() && formula.queens().len() > MAX_QUICK_VARIABLES;
    if proof.is_some() || context.wants_statistics() || may_need_stopping {
        solver.write_proof(ProofWriter::new(proof, context), ProofFormat::Varisat);
    }
    load(formula, context, |clause| solver.add_clause(clause))?.report_to(context);
    loop {
        context.check()?;
        let satisfiable = solver.solve().map_err(|error| {
            context.check().err().unwrap_or(Error::Check(format!("varisat failed: {error}")))
        })?;
        let (true, Some(model)) = (satisfiable, solver.model()) else {
            return Ok(ControlFlow::Continue(()));
        };
        let queens = queens_in(formula, &model);
        let solution = formula
            .decode(&queens)
            .ok_or_else(|| Error::Check("varisat's model is not a placement".into()))?;
        if visit(&solution).is_break() {
            return Ok(ControlFlow::Break(()));
        }
        solver.add_clause(&blocking_clause(&queens));
    }
}

/// Passes every clause of `formula` to `sink`, in varisat's terms.
pub(super) fn load(
    formula: &Formula,
    context: &Context,
    mut sink: impl FnMut(&[Lit]),
) -> Result<FormulaSize> {
    let mut translated = Vec::new();
    formula.emit(context, &mut |clause| {
        translated.clear();
        translated.extend(clause.iter().copied().map(to_varisat));
        sink(&translated);
    })
}

fn to_varisat(literal: Literal) -> Lit {
    Lit::from_index(literal.variable(), literal.is_positive())
}

/// The true literals of varisat's `model` that stand for queens.
pub(super) fn queens_in(formula: &Formula, model: &[Lit]) -> Vec<Literal> {
    let true_variables = model.iter().filter(|literal| literal.is_positive());
    formula.queens_in(true_variables.map(|literal| Literal::positive(literal.index())))
}

/// The clause that forbids one placement. It has no auxiliary variables, or the same placement would be found
/// again for each of their assignments.
pub(super) fn blocking_clause(queens: &[Literal]) -> Vec<Lit> {
    queens.iter().map(|&queen| to_varisat(!queen)).collect()
}
