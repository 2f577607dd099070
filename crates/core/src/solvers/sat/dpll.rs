//! DPLL as the textbooks give it (Davis, Logemann and Loveland, 1962): set what unit clauses force,
//! then try both values of the first open variable.
//!
//! The pure literal rule is left out. It preserves satisfiability but loses solutions, and all of them are
//! needed.

use std::ops::ControlFlow;

use super::ModelVisitor;
use crate::cnf::{Formula, Literal};
use crate::contract::{Context, Counter, continue_if};
use crate::error::Result;

/// The search recurses once for each variable, so the stack limits the size of the board.
pub(super) const MAX_SIZE: usize = 40;
const DECISIONS_PER_CHECK: u64 = 256;

pub(super) struct Dpll<'a> {
    formula: &'a Formula,
    context: &'a Context,
    clauses: Vec<Vec<Literal>>,
    /// The clauses that each variable is in.
    occurrences: Vec<Vec<usize>>,
    values: Vec<Option<bool>>,
    /// The literals that were made true, in order, so that they can be taken back.
    trail: Vec<Literal>,
    decisions: u64,
    conflicts: u64,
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
    pub fn new(formula: &'a Formula, context: &'a Context) -> Result<Self> {
        let mut clauses = Vec::new();
        let size = formula.emit(context, &mut |clause| clauses.push(clause.to_vec()))?;
        size.report_to(context);
        let mut occurrences = vec![Vec::new(); size.variables as usize];
        for (index, clause) in clauses.iter().enumerate() {
            for literal in clause {
                occurrences[literal.variable()].push(index);
            }
        }
        let values = vec![None; occurrences.len()];
        Ok(Self {
            formula,
            context,
            clauses,
            occurrences,
            values,
            trail: Vec::new(),
            decisions: 0,
            conflicts: 0,
        })
    }

    pub fn visit_models(mut self, visit: &mut ModelVisitor<'_>) -> Result<ControlFlow<()>> {
        // The formula may have unit clauses, or an empty one, before anything is decided.
        let is_consistent =
            (0..self.clauses.len()).all(|clause| self.examine(clause)) && self.propagate(0);
        let ending = if is_consistent { self.search(0, visit)? } else { BranchEnd::Exhausted };
        self.context.add(Counter::Decisions, self.decisions);
        self.context.add(Counter::Conflicts, self.conflicts);
        Ok(continue_if(ending != BranchEnd::Stopped))
    }

    /// Searches all ways to complete the current assignment. All variables before `from` must have values.
    fn search(&mut self, from: usize, visit: &mut ModelVisitor<'_>) -> Result<BranchEnd> {
        let unassigned = (from..self.values.len()).find(|&index| self.values[index].is_none());
        let Some(variable) = unassigned else {
            let queens = self.formula.queens_in(self.trail.iter().copied());
            let is_stopped = visit(&queens)?.is_break();
            return Ok(if is_stopped { BranchEnd::Stopped } else { BranchEnd::Found });
        };
        self.decisions += 1;
        if self.decisions.is_multiple_of(DECISIONS_PER_CHECK) {
            self.context.check()?;
        }
        for literal in [Literal::positive(variable), !Literal::positive(variable)] {
            let before = self.trail.len();
            self.make_true(literal);
            let ending = if self.propagate(before) {
                self.search(variable + 1, visit)?
            } else {
                BranchEnd::Exhausted
            };
            for undone in self.trail.drain(before..) {
                self.values[undone.variable()] = None;
            }
            let is_auxiliary = variable >= self.formula.queens().len();
            let would_repeat_placement = ending == BranchEnd::Found && is_auxiliary;
            if ending == BranchEnd::Stopped || would_repeat_placement {
                return Ok(ending);
            }
        }
        Ok(BranchEnd::Exhausted)
    }

    fn make_true(&mut self, literal: Literal) {
        self.values[literal.variable()] = Some(literal.is_positive());
        self.trail.push(literal);
    }

    /// Unit propagation: examines the clauses of each literal on the trail from index `next` on, including
    /// the literals that this adds. Returns `false` on a conflict.
    fn propagate(&mut self, mut next: usize) -> bool {
        while let Some(literal) = self.trail.get(next) {
            let variable = literal.variable();
            for index in 0..self.occurrences[variable].len() {
                if !self.examine(self.occurrences[variable][index]) {
                    return false;
                }
            }
            next += 1;
        }
        true
    }

    /// If the clause has just one literal left that can be true, makes it true. `false` if it has none.
    fn examine(&mut self, clause: usize) -> bool {
        let can_be_true =
            |literal: &&Literal| self.values[literal.variable()] != Some(!literal.is_positive());
        let mut left = self.clauses[clause].iter().filter(can_be_true).copied();
        match (left.next(), left.next()) {
            (None, _) => {
                self.conflicts += 1;
                return false;
            }
            (Some(only), None) if self.values[only.variable()].is_none() => self.make_true(only),
            _ => {}
        }
        true
    }
}
