//! One small trait for each ability that only some solvers have. A solver implements the trait, and names
//! itself for it in its [`Abilities`](super::Abilities). `Traceable` is in trace.rs, and `Resumable` in jobs.rs.

use super::{Context, Task};
use crate::board::Problem;
use crate::cnf::{Encoding, Literal};
use crate::error::Result;

/// A solver that works on a CNF formula and can show it. `compare` then records the size of the formula,
/// even after a time-out.
pub trait Encoder {
    /// Passes each clause of the formula for `problem` to `add_clause`, and returns the number of variables.
    ///
    /// # Errors
    /// If it is stopped through `context`.
    fn encode(
        &self,
        problem: &Problem,
        context: &Context,
        add_clause: &mut dyn FnMut(&[Literal]),
    ) -> Result<usize>;

    /// The encoding, if it is one that queenlab knows.
    #[doc(hidden)]
    fn encoding(&self) -> Option<&Encoding> {
        None
    }
}

/// A solver with its own way to count solutions up to rotation and reflection. For any other, that number is
/// derived from its count of all solutions.
pub trait ClassCounter {
    /// The number of classes of solutions, on a board that has all eight symmetries.
    ///
    /// # Errors
    /// As for [`Solver::count`](super::Solver::count).
    fn count_classes(&self, problem: &Problem, context: &Context) -> Result<u128>;
}

/// A solver whose count is checked from a proof, so that the solver need not be trusted.
pub trait Certifier {
    /// Checks, without any solving, whether a certified count of `problem` can be attempted.
    ///
    /// # Errors
    /// As for [`Solver::supports`](super::Solver::supports).
    fn require_certifiable(&self, problem: &Problem) -> Result<()>;

    /// Counts the solutions, and checks the proof of that count.
    ///
    /// # Errors
    /// If the proof does not hold, or the count is stopped through `context`.
    fn count_certified(&self, problem: &Problem, context: &Context) -> Result<Certified>;
}

/// A count that was checked from a proof.
#[derive(Clone, Debug)]
pub struct Certified {
    /// The number of solutions.
    pub count: u128,
    /// A text for the user that says what was checked, and what must still be trusted.
    pub certificate: String,
}

/// A solver that runs another program for each solve. That program is timed as a whole process.
pub trait External {
    /// Whether the seed of the context has any effect on the program.
    fn takes_seed(&self) -> bool;

    /// Whether the program is told the number of threads.
    fn takes_threads(&self) -> bool;

    /// The compiler or interpreter of the program, and the flags that it was given.
    fn build(&self) -> &str;

    /// The formula or model that queenlab writes for the program, if it writes one, with its file extension.
    ///
    /// # Errors
    /// If `problem` cannot be written in the program's language.
    fn export(&self, problem: &Problem, task: Task) -> Result<Option<(Vec<u8>, &'static str)>> {
        let _ = (problem, task);
        Ok(None)
    }
}
