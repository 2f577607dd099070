//! N-Queens as a formula in conjunctive normal form.
//!
//! There is one variable for each free square and color. Each row and each column has at least one
//! queen and at most one; each diagonal at most one. The columns' at-least-one clauses follow from
//! the rest, but make counting about three times faster.

mod at_most_one;
pub(crate) mod dimacs;
mod size;

use std::time::Instant;

pub(crate) use at_most_one::Encoding;
pub(crate) use size::{MAX_SIZE, require_room};
use varisat::Lit;

use crate::solver::{Candidates, FormulaSize};
use crate::{Context, Problem, Result, Solution, Square};

/// Passes clauses on to a solver, a checker or a file, and hands out auxiliary variables.
pub(crate) struct Clauses<'a> {
    sink: &'a mut dyn FnMut(&[Lit]),
    variables: usize,
    clauses: u64,
}

impl Clauses<'_> {
    fn add(&mut self, clause: &[Lit]) {
        self.clauses += 1;
        (self.sink)(clause);
    }

    fn new_variable(&mut self) -> Lit {
        self.variables += 1;
        Lit::from_index(self.variables - 1, true)
    }

    fn new_variables(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| self.new_variable()).collect()
    }
}

/// The formula of one problem. Its clauses are produced on demand, never stored.
pub(crate) struct Formula {
    size: usize,
    colors: usize,
    encoding: Encoding,
    seed: Option<u64>,
    /// The color and the square of each queen variable. They come before all auxiliary ones.
    queens: Vec<(usize, Square)>,
}

impl Formula {
    /// A seed shuffles the variables and the constraints, which changes only the solver's luck.
    pub fn of(problem: &Problem, encoding: Encoding, seed: Option<u64>) -> Self {
        Self::over(&vec![Candidates::of(problem); problem.colors()], encoding, seed)
    }

    /// The formula for one board of candidates per color.
    pub fn over(boards: &[Candidates], encoding: Encoding, seed: Option<u64>) -> Self {
        let by_color = boards.iter().enumerate();
        let mut queens: Vec<_> = by_color
            .flat_map(|(color, board)| board.squares().map(move |square| (color, square)))
            .collect();
        if let Some(seed) = seed {
            fastrand::Rng::with_seed(seed).shuffle(&mut queens);
        }
        Self { size: boards[0].size(), colors: boards.len(), encoding, seed, queens }
    }

    /// The color and the square of each queen variable.
    pub fn queens(&self) -> &[(usize, Square)] {
        &self.queens
    }

    /// Passes every clause to `sink`.
    pub fn emit(&self, context: &Context, sink: &mut dyn FnMut(&[Lit])) -> Result<FormulaSize> {
        let start = Instant::now();
        let mut clauses = Clauses { sink, variables: self.queens.len(), clauses: 0 };
        for Constraint { queens, required } in self.constraints() {
            if queens.len() > 16 {
                context.check()?;
            }
            if required {
                clauses.add(&queens);
            }
            self.encoding.at_most_one(&queens, &mut clauses);
        }
        Ok(FormulaSize {
            variables: clauses.variables as u64,
            clauses: clauses.clauses,
            encode_time: start.elapsed(),
        })
    }

    fn constraints(&self) -> Vec<Constraint> {
        let (size, lines) = (self.size, line_count(self.size));
        let line =
            |index: usize| Constraint { queens: Vec::new(), required: index % lines < 2 * size };
        let mut constraints: Vec<_> = (0..self.colors * lines).map(line).collect();
        let mut in_reading_order: Vec<_> = (0..self.queens.len()).collect();
        in_reading_order
            .sort_unstable_by_key(|&variable| (self.queens[variable].1, self.queens[variable].0));
        for on_square in in_reading_order.chunk_by(|&a, &b| self.queens[a].1 == self.queens[b].1) {
            let queen = |&variable: &usize| Lit::from_index(variable, true);
            for variable in on_square {
                let (color, square) = self.queens[*variable];
                for line in lines_through(square, size) {
                    constraints[color * lines + line].queens.push(queen(variable));
                }
            }
            if on_square.len() > 1 {
                constraints.push(Constraint {
                    queens: on_square.iter().map(queen).collect(),
                    required: false,
                });
            }
        }
        if let Some(seed) = self.seed {
            fastrand::Rng::with_seed(!seed).shuffle(&mut constraints);
        }
        constraints
    }

    /// The true literals of `model` that stand for queens.
    pub fn queens_in(&self, model: &[Lit]) -> Vec<Lit> {
        model
            .iter()
            .copied()
            .filter(|literal| literal.is_positive() && literal.index() < self.queens.len())
            .collect()
    }

    /// The placement of `queens`, from [`queens_in`](Self::queens_in), if each row has one per color.
    pub fn decode(&self, queens: &[Lit]) -> Option<Solution> {
        let mut columns = vec![None; self.colors * self.size];
        for queen in queens {
            let (color, square) = self.queens[queen.index()];
            if columns[color * self.size + square.row()].replace(square.column()).is_some() {
                return None;
            }
        }
        Some(Solution::from_sequence(columns.into_iter().collect::<Option<_>>()?, self.colors))
    }
}

/// At most one of `queens`, and if `required` at least one.
struct Constraint {
    queens: Vec<Lit>,
    required: bool,
}

/// Rows, columns, and the diagonals of both directions are numbered in this order, below this.
fn line_count(size: usize) -> usize {
    6 * size
}

fn lines_through(square: Square, size: usize) -> [usize; 4] {
    let (row, column) = (square.row(), square.column());
    [row, size + column, 2 * size + row + column, 5 * size + row - column]
}
