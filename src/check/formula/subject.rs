//! Someone's formula in a SAT solver, ready for questions about its squares.

use crate::board::{Problem, Solution, Square};
use crate::contract::Context;
use crate::error::Result;
use crate::formats::dimacs::Cnf;
use crate::model::cnf::Literal;
use crate::solvers::sat::incremental::Incremental;
use crate::sys::wording::counted;
use std::collections::HashSet;

/// So many solutions are tried for a second value of the auxiliary variables.
pub(super) const TRIED_FOR_INFLATION: usize = 20;

/// A formula, with the meaning of its variables and a solver that holds it.
pub(super) struct Subject<'a> {
    pub(super) problem: &'a Problem,
    pub(super) cnf: &'a Cnf,
    /// The literal of each square, by color and row by row. One without a variable is always false.
    pub(super) squares: Vec<Literal>,
    pub(super) solver: Incremental<'a>,
    /// The first variable that nothing uses yet.
    pub(super) next_variable: usize,
    pub(super) context: &'a Context,
}

impl Subject<'_> {
    pub(super) fn new_literal(&mut self) -> Literal {
        self.next_variable += 1;
        Literal::positive(self.next_variable - 1)
    }

    pub(super) fn literal(&self, color: usize, square: Square) -> Literal {
        let size = self.problem.size();
        self.squares[(color * size + square.row()) * size + square.column()]
    }

    /// The variables of the formula that are not squares.
    pub(super) fn auxiliaries(&self) -> Vec<usize> {
        let squares: HashSet<_> = self.squares.iter().map(|literal| literal.variable()).collect();
        (0..self.cnf.variables).filter(|variable| !squares.contains(variable)).collect()
    }

    /// The value of every square in `solution`.
    pub(super) fn assumptions(&self, solution: &Solution) -> Vec<Literal> {
        let mut literals = Vec::new();
        for (color, columns) in solution.by_color().enumerate() {
            for square in Square::all(self.problem.size()) {
                let literal = self.literal(color, square);
                literals.push(if columns[square.row()] == square.column() {
                    literal
                } else {
                    !literal
                });
            }
        }
        literals
    }

    /// Whether there is a model in which `assumptions` and one of `choices` hold.
    pub(super) fn try_with_one_of(
        &mut self,
        assumptions: &[Literal],
        choices: &[Literal],
        restarts: u64,
    ) -> Result<Option<bool>> {
        // The clause counts only while its switch is assumed, and is switched off for good afterwards.
        let switch = self.new_literal();
        self.solver.add(&[choices, &[!switch]].concat());
        let answer = self.solver.try_to_solve(&[assumptions, &[switch]].concat(), restarts)?;
        if answer != Some(true) {
            self.solver.add(&[!switch]);
        }
        Ok(answer)
    }

    /// What the auxiliary variables do to a count of models.
    pub(super) fn inflation(&mut self, solutions: &[Solution]) -> Result<String> {
        let auxiliaries = self.auxiliaries();
        if auxiliaries.is_empty() {
            return Ok(
                "It has no auxiliary variables, so it has as many models as there are solutions."
                    .into(),
            );
        }
        let named = counted(auxiliaries.len(), "auxiliary variable");
        let tried = &solutions[..solutions.len().min(TRIED_FOR_INFLATION)];
        for solution in tried {
            let assumptions = self.assumptions(solution);
            self.solver.solve(&assumptions)?;
            let other_value = |&variable: &usize| {
                if self.solver.is_true(variable) {
                    !Literal::positive(variable)
                } else {
                    Literal::positive(variable)
                }
            };
            let other_values: Vec<_> = auxiliaries.iter().map(other_value).collect();
            if self.try_with_one_of(&assumptions, &other_values, u64::MAX)? == Some(true) {
                return Ok(format!(
                    "Its {named} would inflate a count: one solution has several models. Count only the squares, with `c p show` or `c ind`."
                ));
            }
        }
        Ok(format!(
            "Its {named} did not inflate the count of the {} tried for that.",
            counted(tried.len(), "solution")
        ))
    }
}
