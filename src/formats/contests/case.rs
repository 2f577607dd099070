//! One problem of an input, and what a program says about it.

use crate::board::{Problem, Solution};
use crate::contract::Task;

/// One problem of an input, and what is asked about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Case {
    pub problem: Problem,
    pub task: Task,
    pub listed: Listed,
}

/// Which solutions a list must have, and in which order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Listed {
    AnyOrder,
    /// The first three in lexicographic order.
    FirstThree,
    /// All, in the lexicographic order of the row of each column.
    ByRowOfEachColumn,
}

impl Case {
    pub fn new(problem: Problem, task: Task) -> Self {
        Self { problem, task, listed: Listed::AnyOrder }
    }
}

/// What is said about one case, rightly or not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Claim {
    pub count: Option<u128>,
    pub solutions: Vec<Solution>,
}

pub(super) fn open_case(size: usize, task: Task) -> Case {
    Case::new(Problem::open(size), task)
}
