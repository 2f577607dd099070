//! Finding all models of a formula with one instance of varisat.

use std::io::Write;
use std::ops::ControlFlow;

use varisat::{ExtendFormula, Lit, ProofFormat, Solver};

use super::ModelVisitor;
use super::proof_writer::ProofWriter;
use crate::cnf::{Formula, FormulaSize, Literal};
use crate::contract::Context;
use crate::error::{Error, Result};

/// With no more queen variables than this, one solve takes a few milliseconds at most.
const MAX_QUICK_VARIABLES: usize = 80;

/// Passes each model of `formula` to `visit`, and writes varisat's proof to `proof`.
pub(super) fn visit_all<'a>(
    formula: &Formula,
    context: &'a Context,
    proof: Option<&'a mut dyn Write>,
    visit: &mut ModelVisitor<'_>,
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
        if visit(&queens)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        solver.add_clause(&blocking_clause(formula, &queens));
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

/// The queens in varisat's `model`.
pub(super) fn queens_in(formula: &Formula, model: &[Lit]) -> Vec<usize> {
    let mut values =
        vec![false; model.iter().map(|literal| literal.index() + 1).max().unwrap_or(0)];
    model.iter().for_each(|literal| values[literal.index()] = literal.is_positive());
    formula.queens_in(|variable| values.get(variable) == Some(&true))
}

pub(super) fn blocking_clause(formula: &Formula, queens: &[usize]) -> Vec<Lit> {
    formula.blocking_clause(queens).into_iter().map(to_varisat).collect()
}
