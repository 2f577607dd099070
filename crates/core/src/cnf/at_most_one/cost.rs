//! The size of an encoding, which is known without writing it.

use std::ops::Add;

/// What an encoding adds to a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cost {
    pub variables: usize,
    pub clauses: usize,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { variables: self.variables + other.variables, clauses: self.clauses + other.clauses }
    }
}
