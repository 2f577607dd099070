//! N-Queens as constraints on yes-or-no variables.
//!
//! There is one variable for each free square and color: does a queen stand here? Each row, column and region
//! has exactly one queen of each color, each other [group](Groups) at most one, and each square at most one of
//! any color. "At least one" in the columns and regions follows from the rest, but makes solvers faster.

use std::sync::Arc;

use fastrand::Rng;

use crate::board::{Candidates, Family, Groups, Problem, Solution, Square};

/// What a variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queen {
    /// 0 for a white queen, and 1 for a black one.
    pub color: usize,
    /// The square on which the queen stands if the variable is true.
    pub square: Square,
}

/// The squares that a constraint is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// One group of this family, such as a row, for one color.
    Group(Family),
    /// One square, for which two colors compete.
    Square,
}

/// At most one of some variables is true.
pub struct Constraint {
    /// The kind of group, or the square, that the variables share.
    pub scope: Scope,
    /// Indices into [`Constraints::queens`], in reading order. There may be none.
    pub variables: Vec<usize>,
}

impl Constraint {
    /// Whether one of the variables must also be true.
    pub fn needs_a_queen(&self) -> bool {
        matches!(self.scope, Scope::Group(family) if family.needs_queens())
    }
}

/// The variables and constraints of one problem.
pub struct Constraints {
    size: usize,
    colors: usize,
    seed: Option<u64>,
    queens: Vec<Queen>,
    groups: Arc<Groups>,
}

impl Constraints {
    /// The constraints of `problem`. With a `seed`, the variables and the constraints are shuffled, which may
    /// change a solver's search but not the solutions.
    pub fn new(problem: &Problem, seed: Option<u64>) -> Self {
        Self::over(&vec![Candidates::from_problem(problem); problem.colors()], seed)
    }

    /// The constraints for one board of candidates per color.
    pub fn over(boards: &[Candidates], seed: Option<u64>) -> Self {
        let mut queens = Vec::new();
        for (color, board) in boards.iter().enumerate() {
            queens.extend(board.squares().map(|square| Queen { color, square }));
        }
        if let Some(seed) = seed {
            Rng::with_seed(seed).shuffle(&mut queens);
        }
        let groups = Arc::clone(boards[0].groups());
        Self { size: boards[0].size(), colors: boards.len(), seed, queens, groups }
    }

    /// The groups that the constraints are about.
    pub fn groups(&self) -> &Groups {
        &self.groups
    }

    /// The number of rows of the board.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of colors: 1 or 2.
    pub fn colors(&self) -> usize {
        self.colors
    }

    pub(crate) fn is_shuffled(&self) -> bool {
        self.seed.is_some()
    }

    /// What each variable stands for.
    pub fn queens(&self) -> &[Queen] {
        &self.queens
    }

    /// Every constraint. Without a seed, those of the groups come first, and then those of the squares.
    pub fn all(&self) -> Vec<Constraint> {
        let groups = self.groups.count();
        let mut constraints = Vec::with_capacity(self.colors * groups);
        for family in (0..self.colors).flat_map(|_| self.groups.family_of_each()) {
            constraints.push(Constraint { scope: Scope::Group(family), variables: Vec::new() });
        }

        let square_of = |variable: usize| self.queens[variable].square;
        let mut in_reading_order: Vec<_> = (0..self.queens.len()).collect();
        in_reading_order
            .sort_unstable_by_key(|&variable| (square_of(variable), self.queens[variable].color));
        for on_one_square in in_reading_order.chunk_by(|&a, &b| square_of(a) == square_of(b)) {
            for &variable in on_one_square {
                let Queen { color, square } = self.queens[variable];
                self.groups.for_each_at(square, |group| {
                    constraints[color * groups + group].variables.push(variable)
                });
            }
            if on_one_square.len() > 1 {
                constraints
                    .push(Constraint { scope: Scope::Square, variables: on_one_square.to_vec() });
            }
        }
        if let Some(seed) = self.seed {
            // The seed is inverted to get other random numbers than those that shuffled the variables.
            Rng::with_seed(!seed).shuffle(&mut constraints);
        }
        constraints
    }

    /// The placement in which `variables` are true, if that is one queen of each color in each row.
    pub fn placement(&self, variables: impl IntoIterator<Item = usize>) -> Option<Solution> {
        let mut columns = vec![None; self.colors * self.size];
        for variable in variables {
            let Queen { color, square } = self.queens[variable];
            if columns[color * self.size + square.row()].replace(square.column()).is_some() {
                return None;
            }
        }
        Some(Solution::from_sequence(columns.into_iter().collect::<Option<_>>()?, self.colors))
    }
}
