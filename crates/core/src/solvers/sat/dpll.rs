//! DPLL as the textbooks give it (Davis, Logemann and Loveland, 1962): set what unit clauses force,
//! then try both values of the first open variable.
//!
//! The pure literal rule is left out. It preserves satisfiability but loses solutions, and all of them are
//! needed.

use std::ops::ControlFlow;

use super::ModelVisitor;
use super::log::SearchLog;
use crate::cnf::propagator::Propagator;
use crate::cnf::{Formula, Literal};
use crate::contract::continue_if;
use crate::contract::trace::SatStep;
use crate::error::{Error, Result};

/// The search recurses once for each decision, so the stack limits the size of the board and the formula.
pub(super) const MAX_SIZE: usize = 40;
const MAX_LEVEL: usize = 8000;

pub(super) struct Dpll<'a> {
    formula: &'a Formula,
    propagator: Propagator,
    /// The variables in the order in which they are decided. The first `board_variables` say where the queens
    /// are, and the auxiliary ones follow.
    order: Vec<Literal>,
    board_variables: usize,
    log: SearchLog<'a>,
}

/// How the search below a decision ended.
#[derive(PartialEq, Eq)]
enum BranchEnd {
    Exhausted,
    /// A model was found. No other values of the auxiliary variables are tried, as they would only repeat its
    /// placement.
    Found,
    Stopped,
}

impl<'a> Dpll<'a> {
    pub fn new(
        formula: &'a Formula,
        variables: usize,
        clauses: Vec<Vec<Literal>>,
        log: SearchLog<'a>,
    ) -> Self {
        let on_the_board = formula.board_variables();
        let auxiliary =
            (0..variables).filter(|variable| on_the_board.binary_search(variable).is_err());
        let order = on_the_board.iter().copied().chain(auxiliary).map(Literal::positive).collect();
        let propagator = Propagator::new(variables, clauses);
        Self { formula, propagator, order, board_variables: on_the_board.len(), log }
    }

    pub fn visit_models(mut self, visit: &mut ModelVisitor<'_>) -> Result<ControlFlow<()>> {
        // The formula may have unit clauses, or an empty one, before anything is decided.
        let outcome = self.propagator.start();
        self.log_propagation(0, outcome);
        Ok(continue_if(outcome.is_err() || self.search(0, 0, visit)? != BranchEnd::Stopped))
    }

    /// Searches all ways to complete the current assignment, which has `level` decisions. All variables before
    /// place `from` in the order must have values.
    fn search(
        &mut self,
        from: usize,
        level: usize,
        visit: &mut ModelVisitor<'_>,
    ) -> Result<BranchEnd> {
        let is_open = |&place: &usize| self.propagator.value(self.order[place]).is_none();
        let Some(place) = (from..self.order.len()).find(is_open) else {
            self.log.model();
            let is_true =
                |variable| self.propagator.value(Literal::positive(variable)) == Some(true);
            let is_stopped = visit(&self.formula.queens_in(is_true))?.is_break();
            return Ok(if is_stopped { BranchEnd::Stopped } else { BranchEnd::Found });
        };
        if level == MAX_LEVEL {
            return Err(Error::Limit(format!("dpll makes at most {MAX_LEVEL} decisions in a row")));
        }
        self.log.count_decision()?;
        for literal in [self.order[place], !self.order[place]] {
            let before = self.propagator.trail.len();
            self.log.step(|| SatStep::Decide { literal, level });
            let outcome = self.propagator.assume(literal);
            self.log_propagation(before, outcome);
            let ending = match outcome {
                Ok(()) => self.search(place + 1, level + 1, visit)?,
                Err(_) => BranchEnd::Exhausted,
            };
            self.propagator.undo_to(before);
            let would_repeat_placement =
                ending == BranchEnd::Found && place >= self.board_variables;
            if ending == BranchEnd::Stopped || would_repeat_placement {
                return Ok(ending);
            }
        }
        Ok(BranchEnd::Exhausted)
    }

    /// Logs the literals that were forced from index `start` of the trail on, and any conflict.
    fn log_propagation(&mut self, start: usize, outcome: Result<(), usize>) {
        let Propagator { clauses, trail, .. } = &self.propagator;
        for &(literal, reason) in &trail[start..] {
            reason.inspect(|&reason| self.log.propagation(literal, &clauses[reason]));
        }
        if let Err(false_clause) = outcome {
            self.log.conflict(&clauses[false_clause]);
        }
    }
}
