//! Formulas that users write themselves.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Legend, Literal};
use crate::board::Problem;
use crate::contract::Context;
use crate::error::Result;

/// A user's formula, as it was read.
#[derive(Clone, Serialize, Deserialize)]
pub struct UserFormula {
    /// The number of variables.
    pub variables: usize,
    /// The clauses.
    pub clauses: Vec<Vec<Literal>>,
    /// Which variables say where the queens are.
    pub legend: Legend,
    /// Whether the user has declared that it keeps only some solutions of each class.
    pub breaks_symmetry: bool,
    /// How long the user's program took to write it.
    pub encoder_time: Option<Duration>,
}

/// A source of a user's formulas, such as a program that prints them.
pub trait UserEncoder: Send + Sync {
    /// The name of the encoding, as in `sat:NAME`.
    fn name(&self) -> &str;

    /// The command or file, with a digest of its content.
    fn setup(&self) -> String;

    /// As for [`Solver::lineage`](crate::Solver::lineage).
    fn lineage(&self) -> &str;

    /// Whether its formulas keep only some solutions of each class under rotation and reflection.
    fn breaks_symmetry(&self) -> bool;

    /// Refuses a problem for which it has no formula.
    fn supports(&self, problem: &Problem) -> Result<()>;

    /// The formula for `problem`, or for the open board of its size.
    fn formula(&self, problem: &Problem, context: &Context) -> Result<Arc<UserFormula>>;
}

/// A formula that is known already, as in a process that was started to solve it.
impl UserEncoder for Arc<UserFormula> {
    fn name(&self) -> &str {
        "user"
    }

    fn setup(&self) -> String {
        String::new()
    }

    fn lineage(&self) -> &str {
        self.name()
    }

    fn breaks_symmetry(&self) -> bool {
        self.breaks_symmetry
    }

    fn supports(&self, _: &Problem) -> Result<()> {
        Ok(())
    }

    fn formula(&self, _: &Problem, _: &Context) -> Result<Arc<UserFormula>> {
        Ok(Arc::clone(self))
    }
}
