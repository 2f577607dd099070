//! A user's formula loaded into a SAT solver, ready for questions about the squares of the board.

use std::collections::HashSet;

use queenlab_core::board::{Problem, Solution, Square};
use queenlab_core::cnf::{Legend, Literal};
use queenlab_core::constraints::Queen;
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::solvers::sat::incremental::Incremental;
use queenlab_core::sys::wording::counted;

use crate::formats::dimacs::Cnf;

/// The number of solutions that are tested for having more than one model, which would inflate a model count.
const TRIED_FOR_INFLATION: usize = 20;

/// A formula, with the meaning of its variables and a solver that holds it.
pub(super) struct LoadedFormula<'a> {
    pub problem: &'a Problem,
    pub cnf: &'a Cnf,
    pub legend: &'a Legend,
    /// The literal of each square, by color and then row by row. A square that has no variable of its own in
    /// the formula gets a new one, which the clauses of the `channel` define.
    pub squares: Vec<Literal>,
    pub channel: Vec<Vec<Literal>>,
    pub solver: Incremental<'a>,
    /// The first variable that nothing uses yet.
    pub next_variable: usize,
    pub context: &'a Context,
}

impl<'a> LoadedFormula<'a> {
    pub fn new(
        problem: &'a Problem,
        cnf: &'a Cnf,
        legend: &'a Legend,
        context: &'a Context,
    ) -> Self {
        let (solver, next_variable) = (Incremental::new(context), cnf.variables);
        let (squares, channel) = (Vec::new(), Vec::new());
        let mut formula =
            Self { problem, cnf, legend, squares, channel, solver, next_variable, context };
        for queen in Queen::all(problem.size(), problem.colors()) {
            let square = formula.literal_for(legend.literals(queen));
            formula.squares.push(square);
        }
        // "Not x or x" only makes a variable known to the solver.
        formula.squares.iter().for_each(|&square| formula.solver.add(&[!square, square]));
        cnf.clauses.iter().for_each(|clause| formula.solver.add(&clause.literals));
        formula.channel.iter().for_each(|clause| formula.solver.add(clause));
        formula
    }

    /// A positive literal that is true exactly if all `literals` are. Without any list, it is always false.
    fn literal_for(&mut self, literals: Option<&[Literal]>) -> Literal {
        if let Some(&[only]) = literals
            && only.is_positive()
        {
            return only;
        }
        let square = self.new_literal();
        if let Some(literals) = literals {
            self.channel.extend(literals.iter().map(|&literal| vec![!square, literal]));
            self.channel.push(literals.iter().map(|&literal| !literal).chain([square]).collect());
        } else {
            self.channel.push(vec![!square]);
        }
        square
    }

    /// Whether the formula has a model for `solution`.
    pub fn admits(&mut self, solution: &Solution) -> Result<bool> {
        self.solver.solve(&self.assumptions(solution))
    }

    fn new_literal(&mut self) -> Literal {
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

    /// The variables of the formula that do not say where the queens are.
    pub fn auxiliaries(&self) -> Vec<usize> {
        let literals = self.legend.queens().flat_map(|(_, literals)| literals);
        let squares: HashSet<_> = literals.map(|literal| literal.variable()).collect();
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
                "It has no auxiliary variables, so each solution that it admits has one model";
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
                    "Its {named} would inflate a count: one solution has several models. Count only the other variables, with `c p show` or `c ind`"
                ));
            }
        }
        let tried = counted(tried.len(), "solution");
        Ok(format!("Its {named} did not inflate the count of the {tried} tried for that"))
    }
}
