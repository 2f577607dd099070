//! A variable of a formula, or its negation.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// A literal, stored as in DIMACS: variables count from 1, and a minus sign negates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal(i32);

impl Literal {
    /// The literal that says that `variable`, an index from 0, is true.
    pub fn positive(variable: usize) -> Self {
        Self(variable as i32 + 1)
    }

    /// The literal that DIMACS writes as `number`. It is `None` for 0, which ends a clause, and for
    /// `i32::MIN`, which cannot be negated.
    pub fn from_dimacs(number: i32) -> Option<Self> {
        if number == 0 || number == i32::MIN { None } else { Some(Self(number)) }
    }

    /// The number that DIMACS writes for it.
    pub fn to_dimacs(self) -> i32 {
        self.0
    }

    /// The index of the variable, from 0.
    pub fn variable(self) -> usize {
        self.0.unsigned_abs() as usize - 1
    }

    /// A number below twice the number of variables, for tables with an entry for each literal.
    pub(crate) fn index(self) -> usize {
        2 * self.variable() + usize::from(self.is_positive())
    }

    /// Whether the literal says that its variable is true.
    pub fn is_positive(self) -> bool {
        self.0 > 0
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
