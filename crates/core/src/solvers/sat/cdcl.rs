//! Conflict-driven clause learning as the textbooks give it: DPLL that learns a clause from each conflict,
//! and then jumps back to where that clause forces a value (Marques-Silva and Sakallah, 1996).
//!
//! Watched literals, learning at the first unique implication point and the choice of the most active
//! variable are those of Chaff (Moskewicz and others, 2001). Restarts and forgetting are left out.

use std::ops::ControlFlow;

use super::ModelVisitor;
use super::log::SearchLog;
use crate::cnf::propagator::remove_repeats;
use crate::cnf::{Formula, Literal};
use crate::contract::trace::SatStep;
use crate::error::Result;

/// Each conflict counts this much more than the one before, so that the recent ones choose the next variable.
const ACTIVITY_GROWTH: f64 = 1.05;
/// Activities are scaled down before they could overflow.
const MAX_ACTIVITY: f64 = 1e100;

#[derive(Clone, Default)]
struct Variable {
    value: Option<bool>,
    /// The number of decisions that were in force when it got its value.
    level: usize,
    /// The index of the clause that forced the value. A decision has none.
    reason: Option<usize>,
    activity: f64,
}

pub(super) struct Cdcl<'a> {
    /// The first two literals of each clause are its watched ones. As long as neither is false, the clause
    /// can force nothing, and need not be looked at.
    clauses: Vec<Vec<Literal>>,
    /// The clauses that watch each literal.
    watchers: Vec<Vec<usize>>,
    variables: Vec<Variable>,
    /// The literals that were made true, in order. The first `propagated` have been followed up.
    trail: Vec<Literal>,
    propagated: usize,
    /// Where each decision is on the trail.
    decisions: Vec<usize>,
    /// What the next conflict adds to the activity of its variables.
    bump: f64,
    log: SearchLog<'a>,
}

impl<'a> Cdcl<'a> {
    pub fn new(variables: usize, log: SearchLog<'a>) -> Self {
        Self {
            clauses: Vec::new(),
            watchers: vec![Vec::new(); 2 * variables],
            variables: vec![Variable::default(); variables],
            trail: Vec::new(),
            propagated: 0,
            decisions: Vec::new(),
            bump: 1.0,
            log,
        }
    }

    /// Passes each model of `formula`, which has these `clauses`, to `visit`.
    pub fn visit_models(
        mut self,
        formula: &Formula,
        clauses: Vec<Vec<Literal>>,
        visit: &mut ModelVisitor<'_>,
    ) -> Result<ControlFlow<()>> {
        let mut is_consistent =
            clauses.into_iter().all(|clause| self.add_without_decisions(clause));
        while is_consistent && self.solve()? {
            self.log.model();
            let queens = formula.queens_in(|variable| self.variables[variable].value == Some(true));
            if visit(&queens)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let blocking = formula.blocking_clause(&queens);
            self.log.step(|| SatStep::Block(blocking.clone()));
            self.backjump(0);
            is_consistent = self.add_without_decisions(blocking);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Gives every variable a value, and returns whether that is possible.
    fn solve(&mut self) -> Result<bool> {
        loop {
            if let Some(false_clause) = self.propagate() {
                self.log.conflict(&self.clauses[false_clause]);
                if self.decisions.is_empty() {
                    return Ok(false);
                }
                let learned = self.analyze(false_clause);
                self.log.step(|| SatStep::Learn(learned.clone()));
                // At the level of its second literal, the learned clause has only its first one left.
                self.backjump(learned.get(1).map_or(0, |&second| self.level_of(second)));
                let forced = learned[0];
                let reason = self.watch(learned);
                self.assign(forced, Some(reason));
            } else if let Some(variable) = self.most_active_open_variable() {
                self.log.count_decision()?;
                // Placing a queen decides far more than leaving a square empty.
                let (literal, level) = (Literal::positive(variable), self.decisions.len());
                self.log.step(|| SatStep::Decide { literal, level });
                self.decisions.push(self.trail.len());
                self.assign(literal, None);
            } else {
                return Ok(true);
            }
        }
    }

    /// Unit propagation. Returns a clause that has become false, if there is one.
    fn propagate(&mut self) -> Option<usize> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watchers = std::mem::take(&mut self.watchers[(!literal).index()]);
            let mut false_clause = None;
            watchers.retain(|&clause| {
                if false_clause.is_some() {
                    return true;
                }
                if self.watch_another(clause, !literal) {
                    return false;
                }
                // Only the other watched literal can still make this clause true.
                match self.value(self.clauses[clause][0]) {
                    None => self.assign(self.clauses[clause][0], Some(clause)),
                    Some(false) => false_clause = Some(clause),
                    Some(true) => {}
                }
                true
            });
            self.watchers[(!literal).index()] = watchers;
            if false_clause.is_some() {
                return false_clause;
            }
        }
        None
    }

    /// Tries to make `clause` watch another literal in place of `falsified`. If there is none, or no need for
    /// one, `falsified` is left second in the clause.
    fn watch_another(&mut self, clause: usize, falsified: Literal) -> bool {
        if self.clauses[clause][0] == falsified {
            self.clauses[clause].swap(0, 1);
        }
        let literals = &self.clauses[clause];
        if self.value(literals[0]) == Some(true) {
            return false;
        }
        let Some(other) =
            (2..literals.len()).find(|&place| self.value(literals[place]) != Some(false))
        else {
            return false;
        };
        self.watchers[literals[other].index()].push(clause);
        self.clauses[clause].swap(1, other);
        true
    }

    /// The clause to learn from `false_clause`. Each literal of the current level is replaced by the rest of
    /// the clause that forced it, the latest first, until only one is left: the first unique implication
    /// point. That one comes first in the result, and the literal of the next highest level second.
    fn analyze(&mut self, false_clause: usize) -> Vec<Literal> {
        let mut is_met = vec![false; self.variables.len()];
        let mut earlier = Vec::new();
        let mut of_this_level = 0;
        let (mut clause, mut latest_first) = (false_clause, self.trail.iter().rev());
        let implication_point = loop {
            for &literal in &self.clauses[clause] {
                let variable = &mut self.variables[literal.variable()];
                // What is false without any decision can never make the learned clause true.
                if is_met[literal.variable()] || variable.level == 0 {
                    continue;
                }
                is_met[literal.variable()] = true;
                variable.activity += self.bump;
                if variable.level == self.decisions.len() {
                    of_this_level += 1;
                } else {
                    earlier.push(literal);
                }
            }
            let latest = latest_first.find(|literal| is_met[literal.variable()]);
            let &latest = latest.expect("a conflict has a literal of the current level");
            of_this_level -= 1;
            match self.variables[latest.variable()].reason {
                Some(reason) if of_this_level > 0 => clause = reason,
                _ => break latest,
            }
        };
        self.bump *= ACTIVITY_GROWTH;
        if self.bump > MAX_ACTIVITY {
            self.variables.iter_mut().for_each(|variable| variable.activity /= MAX_ACTIVITY);
            self.bump /= MAX_ACTIVITY;
        }
        earlier.sort_by_key(|&literal| std::cmp::Reverse(self.level_of(literal)));
        [vec![!implication_point], earlier].concat()
    }

    /// Takes back all decisions beyond `level`, and what followed from them.
    fn backjump(&mut self, level: usize) {
        let Some(&length) = self.decisions.get(level) else { return };
        self.log.step(|| SatStep::Backjump(level));
        for undone in self.trail.drain(length..) {
            self.variables[undone.variable()].value = None;
        }
        self.decisions.truncate(level);
        self.propagated = length;
    }

    /// Of equally active variables, this is the first.
    fn most_active_open_variable(&self) -> Option<usize> {
        let open =
            self.variables.iter().enumerate().filter(|(_, variable)| variable.value.is_none());
        open.min_by(|(_, a), (_, b)| b.activity.total_cmp(&a.activity)).map(|(index, _)| index)
    }

    /// Adds a clause while no decision is in force. Returns whether it can still become true.
    fn add_without_decisions(&mut self, mut clause: Vec<Literal>) -> bool {
        remove_repeats(&mut clause);
        // The literals that are not false come first, since they are the ones to watch.
        clause.sort_by_key(|&literal| self.value(literal) == Some(false));
        let is_false =
            |place: usize| clause.get(place).is_none_or(|&it| self.value(it) == Some(false));
        if is_false(0) {
            self.log.conflict(&clause);
            return false;
        }
        let (first, is_unit) = (clause[0], is_false(1));
        let reason = self.watch(clause);
        if is_unit && self.value(first).is_none() {
            self.assign(first, Some(reason));
        }
        true
    }

    /// Stores `clause`, and returns its index. A clause of one literal is true from then on, and needs no watch.
    fn watch(&mut self, clause: Vec<Literal>) -> usize {
        let index = self.clauses.len();
        if let [first, second, ..] = clause[..] {
            self.watchers[first.index()].push(index);
            self.watchers[second.index()].push(index);
        }
        self.clauses.push(clause);
        index
    }

    fn assign(&mut self, literal: Literal, reason: Option<usize>) {
        let variable = &mut self.variables[literal.variable()];
        (variable.value, variable.level, variable.reason) =
            (Some(literal.is_positive()), self.decisions.len(), reason);
        self.trail.push(literal);
        reason.inspect(|&reason| self.log.propagation(literal, &self.clauses[reason]));
    }

    fn value(&self, literal: Literal) -> Option<bool> {
        self.variables[literal.variable()].value.map(|value| value == literal.is_positive())
    }

    fn level_of(&self, literal: Literal) -> usize {
        self.variables[literal.variable()].level
    }
}
