//! A user's formula loaded into a SAT solver, ready for questions about the squares of the board.

use std::collections::HashSet;

use queenlab_core::board::{Problem, Solution, Square};
use queenlab_core::cnf::Literal;
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::solvers::sat::incremental::Incremental;
use queenlab_core::sys::wording::counted;

use crate::formats::dimacs::Cnf;

/// The number of solutions that are tested for having more than one model, which would inflate a model count.
const TRIED_FOR_INFLATION: usize = 20;

/// A formula, with the meaning of its variables and a solver that holds it.
pub(super) struct UserFormula<'a> {
    pub problem: &'a Problem,
    pub cnf: &'a Cnf,
    /// The literal of each square, by color and then row by row. A square that has no variable in the formula
    /// gets a new literal that is always false.
    pub squares: Vec<Literal>,
    pub solver: Incremental<'a>,
    /// The first variable that nothing uses yet.
    pub next_variable: usize,
    pub context: &'a Context,
}

impl UserFormula<'_> {
    pub fn new_literal(&mut self) -> Literal {
        self.next_variable += 1;
        Literal::positive(self.next_variable - 1)
    }

    pub fn literal(&self, color: usize, square: Square) -> Literal {
        let size = self.problem.size();
        self.squares[(color * size + square.row()) * size + square.column()]
    }

    /// Whether the variable of `literal` is one that we added, and not one of the formula's.
    pub fn is_added(&self, literal: Literal) -> bool {
        literal.variable() >= self.cnf.variables
    }

    /// The variables of the formula that are not squares.
    pub fn auxiliaries(&self) -> Vec<usize> {
        let squares: HashSet<_> = self.squares.iter().map(|literal| literal.variable()).collect();
        (0..self.cnf.variables).filter(|variable| !squares.contains(variable)).collect()
    }

    /// The literals that describe `solution`: a positive one for each square with a queen, and a negative one
    /// for every other square.
    pub fn assumptions(&self, solution: &Solution) -> Vec<Literal> {
        let mut literals = Vec::new();
        for (color, columns) in solution.by_color().enumerate() {
            for square in Square::all(self.problem.size()) {
                let literal = self.literal(color, square);
                let has_a_queen = columns[square.row()] == square.column();
                literals.push(if has_a_queen { literal } else { !literal });
            }
        }
        literals
    }

    /// Whether there is a model in which all `assumptions` and at least one of `choices` are true, or `None`
    /// if the solver cannot decide that within the given number of `restarts`.
    pub fn try_with_one_of(
        &mut self,
        assumptions: &[Literal],
        choices: &[Literal],
        restarts: u64,
    ) -> Result<Option<bool>> {
        // The clause of choices must be temporary. It applies only while the selector variable `switch` is
        // assumed, and is disabled for good afterwards, unless the solver has found a model that the caller
        // may still read.
        let switch = self.new_literal();
        self.solver.add(&[choices, &[!switch]].concat());
        let answer = self.solver.try_to_solve(&[assumptions, &[switch]].concat(), restarts)?;
        if answer != Some(true) {
            self.solver.add(&[!switch]);
        }
        Ok(answer)
    }

    /// A remark on whether the auxiliary variables give one solution several models, in which case a model
    /// counter would report more than the number of solutions.
    pub fn inflation(&mut self, solutions: &[Solution]) -> Result<String> {
        let auxiliaries = self.auxiliaries();
        if auxiliaries.is_empty() {
            let remark =
                "It has no auxiliary variables, so it has as many models as there are solutions";
            return Ok(remark.into());
        }
        let named = counted(auxiliaries.len(), "auxiliary variable");
        let tried = &solutions[..solutions.len().min(TRIED_FOR_INFLATION)];
        for solution in tried {
            let assumptions = self.assumptions(solution);
            self.solver.solve(&assumptions)?;
            let other_value = |&variable: &usize| {
                let literal = Literal::positive(variable);
                if self.solver.is_true(variable) { !literal } else { literal }
            };
            let other_values: Vec<_> = auxiliaries.iter().map(other_value).collect();
            if self.try_with_one_of(&assumptions, &other_values, u64::MAX)? == Some(true) {
                return Ok(format!(
                    "Its {named} would inflate a count: one solution has several models. Count only the squares, with `c p show` or `c ind`"
                ));
            }
        }
        let tried = counted(tried.len(), "solution");
        Ok(format!("Its {named} did not inflate the count of the {tried} tried for that"))
    }
}
