//! Optional traits that only some solvers implement. A solver declares them in its abilities.

use super::{Context, Task};
use crate::board::Problem;
use crate::error::Result;

/// A solver that can report the size of its formula without solving it, so that the size is known even after
/// a time-out.
pub(crate) trait Encoder {
    /// Adds the numbers of variables and clauses of the formula for `problem` to the counters of `context`.
    fn count_formula(&self, problem: &Problem, context: &Context) -> Result<()>;
}

/// A solver that hands a model to another program.
pub(crate) trait Exporter {
    /// The input that the other program gets for `task` on `problem`, and the file extension for that input.
    fn export(&self, problem: &Problem, task: Task) -> Result<(Vec<u8>, &'static str)>;
}

/// A solver whose count is checked from a proof, so that the solver need not be trusted.
pub(crate) trait Certifier {
    /// Fails, without any solving, if a certified count of `problem` cannot be attempted.
    fn require_certifiable(&self, problem: &Problem) -> Result<()>;

    fn count_certified(&self, problem: &Problem, context: &Context) -> Result<Certified>;
}

pub(crate) struct Certified {
    pub count: u128,
    /// A text for the user that says what was checked, and what must still be trusted.
    pub certificate: String,
}
