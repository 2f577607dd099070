//! The variables, their domains, and the constraint between each two.

use super::domain::Domain;
use crate::board::{Candidates, Groups, Problem, Square};

/// A row. With two colors, the rows for black follow those for white.
pub(super) type Variable = usize;

/// An assignment of a column to a variable, which is a queen on one square.
#[derive(Clone, Copy)]
pub(super) struct Queen {
    pub variable: Variable,
    pub column: usize,
}

/// An inference has left this variable without a value.
pub(super) struct WipeOut(pub Variable);

pub(super) struct Network {
    size: usize,
    /// The groups of the rules, unless these are plain.
    other_rules: Option<Groups>,
    /// The columns that each variable may still take.
    pub domains: Vec<Domain>,
    /// The variables without a queen, from the top.
    pub unassigned: Vec<Variable>,
    /// The queens on the board, in the order in which they were placed.
    pub queens: Vec<Queen>,
    /// The number of pairs of squares that have been tested so far.
    pub checks: u64,
}

impl Network {
    pub fn from_problem(problem: &Problem) -> Self {
        let size = problem.size();
        let board = Candidates::from_problem(problem);
        let rows: Vec<_> =
            (0..size).map(|row| Domain::from_columns(board.columns_in(row))).collect();
        let domains = rows.repeat(problem.colors());
        let unassigned = (0..domains.len()).collect();
        let other_rules = (!board.is_plain()).then(|| Groups::new(problem));
        Self { size, other_rules, domains, unassigned, queens: Vec::new(), checks: 0 }
    }

    pub fn color(&self, variable: Variable) -> usize {
        usize::from(variable >= self.size)
    }

    pub fn row(&self, variable: Variable) -> usize {
        variable - self.color(variable) * self.size
    }

    pub fn square(&self, queen: Queen) -> Square {
        Square::new(self.row(queen.variable), queen.column)
    }

    /// Whether there is a constraint between two variables. Those of different colors have one only if they
    /// are the same row, since their queens must not share a square.
    pub fn are_linked(&self, one: Variable, other: Variable) -> bool {
        one != other && (self.color(one) == self.color(other) || self.row(one) == self.row(other))
    }

    /// Whether the queens of two linked variables are compatible. Each call counts as one check in the
    /// statistics.
    pub fn check(&mut self, one: Queen, other: Queen) -> bool {
        self.checks += 1;
        if let Some(groups) = &self.other_rules
            && self.color(one.variable) == self.color(other.variable)
        {
            return !groups.attacks(self.square(one), self.square(other));
        }
        let rows_apart = self.row(one.variable).abs_diff(self.row(other.variable));
        let columns_apart = one.column.abs_diff(other.column);
        columns_apart != 0 && columns_apart != rows_apart
    }

    pub fn assign(&mut self, queen: Queen) {
        self.unassigned.retain(|&variable| variable != queen.variable);
        self.queens.push(queen);
    }

    /// Takes back the last queen.
    pub fn unassign(&mut self) {
        if let Some(queen) = self.queens.pop() {
            let place = self.unassigned.partition_point(|&variable| variable < queen.variable);
            self.unassigned.insert(place, queen.variable);
        }
    }
}
