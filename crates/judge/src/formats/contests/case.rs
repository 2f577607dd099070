//! One test case of a judge's input, and a program's answer to it.

use queenlab_core::board::{Problem, Solution};
use queenlab_core::contract::Task;

/// One test case of a judge's input: a problem, and what is asked about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub problem: Problem,
    pub task: Task,
    pub listed: Listed,
}

/// Which solutions a list must have, and in which order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Listed {
    AnyOrder,
    /// The first three in lexicographic order.
    FirstThree,
    /// All solutions, each written as the row of the queen in each column, in the lexicographic order of
    /// those lists.
    ByRowOfEachColumn,
}

impl Case {
    pub fn new(problem: Problem, task: Task) -> Self {
        Self { problem, task, listed: Listed::AnyOrder }
    }
}

/// The answer that is given for one case, which may be right or wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    pub count: Option<u128>,
    pub solutions: Vec<Solution>,
}

pub(super) fn open_case(size: usize, task: Task) -> Case {
    Case::new(Problem::open(size), task)
}
