//! A wrapper around batsat, a port of MiniSat, for incremental use: add clauses, and solve again under
//! assumptions.

use std::ops::ControlFlow;

use batsat::{Callbacks, SolverInterface, SolverOpts, lbool};

use super::ModelVisitor;
use crate::cnf::{Formula, Literal};
use crate::contract::{Context, Counter};
use crate::error::Result;

/// Stops a solve when the context says so, or after some restarts.
struct Interrupt<'a> {
    context: &'a Context,
    restarts_left: u64,
}

impl Callbacks for Interrupt<'_> {
    fn on_restart(&mut self) {
        self.restarts_left = self.restarts_left.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.restarts_left == 0 || self.context.check().is_err()
    }
}

pub struct Incremental<'a> {
    solver: batsat::Solver<Interrupt<'a>>,
    context: &'a Context,
    translated: Vec<batsat::Lit>,
}

impl<'a> Incremental<'a> {
    pub fn new(context: &'a Context) -> Self {
        let interrupt = Interrupt { context, restarts_left: u64::MAX };
        let solver = batsat::Solver::new(SolverOpts::default(), interrupt);
        Self { solver, context, translated: Vec::new() }
    }

    fn translate(&mut self, literals: &[Literal]) {
        self.translated.clear();
        for literal in literals {
            let variable = self.solver.var_of_int(literal.variable() as u32);
            self.translated.push(batsat::Lit::new(variable, literal.is_positive()));
        }
    }

    pub fn add(&mut self, clause: &[Literal]) {
        self.translate(clause);
        self.solver.add_clause_reuse(&mut self.translated);
    }

    /// Whether there is a model in which `assumptions` hold.
    pub fn solve(&mut self, assumptions: &[Literal]) -> Result<bool> {
        Ok(self.try_to_solve(assumptions, u64::MAX)?.unwrap_or_default())
    }

    /// Like `solve`, but returns `None` if the question is still open after the given number of `restarts`.
    /// Unlike a time limit, that limit has the same effect on every computer.
    pub fn try_to_solve(&mut self, assumptions: &[Literal], restarts: u64) -> Result<Option<bool>> {
        self.context.check()?;
        self.translate(assumptions);
        self.solver.cb_mut().restarts_left = restarts;
        let answer = self.solver.solve_limited(&self.translated);
        if answer == lbool::UNDEF {
            self.context.check().map(|()| None)
        } else {
            Ok(Some(answer == lbool::TRUE))
        }
    }

    /// Whether `variable` is true in the last model.
    pub fn is_true(&self, variable: usize) -> bool {
        self.solver.get_model().get(variable) == Some(&lbool::TRUE)
    }

    /// Whether `assumption` is in the unsatisfiable core of the last solve, which must have found no model.
    pub fn is_in_unsat_core(&mut self, assumption: Literal) -> bool {
        let variable = self.solver.var_of_int(assumption.variable() as u32);
        self.solver.unsat_core_contains_var(variable)
    }
}

/// Passes each model of `formula` to `visit`, and then adds a clause that blocks its placement.
pub(super) fn visit_models(
    formula: &Formula,
    context: &Context,
    visit: &mut ModelVisitor<'_>,
) -> Result<ControlFlow<()>> {
    let mut batsat = Incremental::new(context);
    formula.emit(context, &mut |clause| batsat.add(clause))?.report_to(context);
    let mut flow = ControlFlow::Continue(());
    while batsat.solve(&[])? {
        let queens = formula.queens_in(|variable| batsat.is_true(variable));
        flow = visit(&queens)?;
        if flow.is_break() {
            break;
        }
        batsat.add(&formula.blocking_clause(&queens));
    }
    context.add(Counter::Decisions, batsat.solver.num_decisions());
    context.add(Counter::Propagations, batsat.solver.num_propagations());
    context.add(Counter::Conflicts, batsat.solver.num_conflicts());
    Ok(flow)
}
