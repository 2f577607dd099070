//! The measures of work other than time, such as search nodes. These figures are the same on every computer.

use crate::measurements::Row;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Nodes,
    Checks,
    Steps,
    Decisions,
    Propagations,
    Conflicts,
    Clauses,
    Variables,
}

impl Measure {
    pub const ALL: [Self; 8] = [
        Self::Nodes,
        Self::Checks,
        Self::Steps,
        Self::Decisions,
        Self::Propagations,
        Self::Conflicts,
        Self::Clauses,
        Self::Variables,
    ];

    pub fn value_in(self, row: &Row) -> Option<u64> {
        match self {
            Self::Nodes => row.nodes,
            Self::Checks => row.checks,
            Self::Steps => row.steps,
            Self::Decisions => row.decisions,
            Self::Propagations => row.propagations,
            Self::Conflicts => row.conflicts,
            Self::Clauses => row.clauses,
            Self::Variables => row.variables,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nodes => "nodes",
            Self::Checks => "checks",
            Self::Steps => "steps",
            Self::Decisions => "decisions",
            Self::Propagations => "propagations",
            Self::Conflicts => "conflicts",
            Self::Clauses => "clauses",
            Self::Variables => "variables",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Nodes => "search nodes",
            Self::Checks => "consistency checks",
            Self::Steps => "steps to a solution",
            Self::Decisions => "decisions",
            Self::Propagations => "propagations",
            Self::Conflicts => "conflicts",
            Self::Clauses => "clauses in all formulas of a solve",
            Self::Variables => "variables in all formulas of a solve",
        }
    }

    pub fn definition(self) -> &'static str {
        match self {
            Self::Nodes => "A node is the root, or one queen put down.",
            Self::Checks => "A check tests one pair of squares.",
            Self::Steps => "A step is a move, a tried move or a generation, by the method.",
            Self::Decisions => "A decision is a value that a solver chose, and did not infer.",
            Self::Propagations => "A propagation is a value that a clause forced.",
            Self::Conflicts => "A conflict is a dead end, as the engine counts them.",
            Self::Clauses | Self::Variables => {
                "A solver that splits the problem into cubes has many small formulas, and this is their sum."
            }
        }
    }

    /// Whether it is the size of a formula, which grows as a power of n and does not depend on luck.
    pub fn is_formula_size(self) -> bool {
        matches!(self, Self::Clauses | Self::Variables)
    }
}
