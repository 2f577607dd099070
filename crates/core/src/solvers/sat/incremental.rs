//! A wrapper around batsat, a port of MiniSat, for incremental use: add clauses, and solve again under
//! assumptions.

use batsat::{Callbacks, SolverInterface, SolverOpts, lbool};

use crate::cnf::Literal;
use crate::contract::{Context, Counter};
use crate::error::Result;

/// Stops a solve when the context says so, or after some restarts.
struct Brake<'a> {
    context: &'a Context,
    restarts_left: u64,
}

impl Callbacks for Brake<'_> {
    fn on_restart(&mut self) {
        self.restarts_left = self.restarts_left.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.restarts_left == 0 || self.context.check().is_err()
    }
}

pub struct Incremental<'a> {
    solver: batsat::Solver<Brake<'a>>,
    context: &'a Context,
    translated: Vec<batsat::Lit>,
}

impl<'a> Incremental<'a> {
    pub fn new(context: &'a Context) -> Self {
        let brake = Brake { context, restarts_left: u64::MAX };
        Self {
            solver: batsat::Solver::new(SolverOpts::default(), brake),
            context,
            translated: Vec::new(),
        }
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
    pub fn needed(&mut self, assumption: Literal) -> bool {
        let variable = self.solver.var_of_int(assumption.variable() as u32);
        self.solver.unsat_core_contains_var(variable)
    }

    pub fn report_statistics(&self) {
        self.context.add(Counter::Decisions, self.solver.num_decisions());
        self.context.add(Counter::Conflicts, self.solver.num_conflicts());
    }
}
