//! The variables, their domains, and the constraint between each two.

use super::domain::Domain;
use crate::board::{Candidates, Problem, Square};

/// A row. With two colors, the rows for black follow those for white.
pub(super) type Variable = usize;

/// A column for a variable.
#[derive(Clone, Copy)]
pub(super) struct Queen {
    pub variable: Variable,
    pub column: usize,
}

/// An inference has left this variable without a value.
pub(super) struct WipeOut(pub Variable);

pub(super) struct Network {
    size: usize,
    /// By variable.
    pub domains: Vec<Domain>,
    /// The variables without a queen, from the top.
    pub unassigned: Vec<Variable>,
    /// In the order in which they were put down.
    pub queens: Vec<Queen>,
    /// The pairs of squares tested so far.
    pub checks: u64,
}

impl Network {
    pub fn of(problem: &Problem) -> Self {
        let size = problem.size();
        let board = Candidates::of(problem);
        let rows: Vec<_> = (0..size).map(|row| Domain::of(board.columns_in(row))).collect();
        let domains = rows.repeat(problem.colors());
        Self {
            size,
            unassigned: (0..domains.len()).collect(),
            domains,
            queens: Vec::new(),
            checks: 0,
        }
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

    /// Whether there is a constraint between two variables. The colors only meet within a row.
    pub fn are_linked(&self, one: Variable, other: Variable) -> bool {
        one != other && (self.color(one) == self.color(other) || self.row(one) == self.row(other))
    }

    /// One check: whether the queens of two linked variables can both stand.
    pub fn check(&mut self, one: Queen, other: Queen) -> bool {
        self.checks += 1;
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
