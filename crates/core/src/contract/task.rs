//! The three things that can be asked of a solver.

use std::fmt;

/// What is asked of a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// Count the solutions.
    Count,
    /// Find any one solution.
    First,
    /// List every solution.
    List,
}

impl Task {
    /// Every task.
    pub const ALL: [Self; 3] = [Self::Count, Self::First, Self::List];

    /// The task that is displayed as `name`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|task| task.to_string().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Count => "count",
            Self::First => "first",
            Self::List => "list",
        })
    }
}
