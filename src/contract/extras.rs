//! What only some solvers can do. A solver declares these in its abilities.

use super::{Context, Solver, Task};
use crate::board::Problem;
use crate::error::Result;

/// A solver whose formula is known without solving it, and so also after a time-out.
pub(crate) trait Encoder {
    /// Adds the variables and clauses for `problem` to the counters of `context`.
    fn count_formula(&self, problem: &Problem, context: &Context) -> Result<()>;
}

/// A solver that hands a model to another program.
pub(crate) trait Exporter {
    /// What that program gets for `task`, and the ending of such a file.
    fn export(&self, problem: &Problem, task: Task) -> Result<(Vec<u8>, &'static str)>;
}

/// A solver with parameters, which are set in its name.
pub(crate) trait Tunable {
    /// The solver under a `name` such as `annealing:cooling=0.9`.
    fn tuned(&self, name: &str) -> Result<Box<dyn Solver>>;
}

/// A solver whose count is checked from a proof, so that the solver need not be trusted.
pub(crate) trait Certifier {
    /// Says at once whether `problem` can be attempted.
    fn require_certifiable(&self, problem: &Problem) -> Result<()>;

    fn count_certified(&self, problem: &Problem, context: &Context) -> Result<Certified>;
}

pub(crate) struct Certified {
    pub count: u128,
    /// What was checked, and what remains trusted.
    pub certificate: String,
}
