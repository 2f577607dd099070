//! `join`: counts by meeting in the middle. docs/join.md explains the method with an example.
//!
//! The board is cut between two rows. Once the columns of the top half are chosen, the halves
//! interact only through the diagonals that cross the cut, so the count is the number of pairs of
//! half placements with disjoint sets of those diagonals.
//!
//! | Step | Module |
//! |---|---|
//! | Split into units, one per set of columns | [`plan`], [`rules`] |
//! | Tabulate quarter boards | [`strip`], [`signature`] |
//! | Generate a unit's half placements | [`half`] |
//! | Sort them into buckets | [`sort`] |
//! | Count the disjoint pairs | [`disjoint`], [`block`] |
//!
//! Bit-plane tables, key buckets and the symmetry rule for odd boards are ideas from Evgeny
//! Kluev's counter, <https://github.com/EvgenyKluev/N-Queens-Count-Sol>.

mod block;
mod disjoint;
mod half;
mod plan;
mod rules;
mod signature;
mod sort;
mod strip;
mod subsets;
mod two_color;

use plan::Plan;

use super::simd::SimdPath;
use crate::machine::require_memory;
use crate::solver::{cannot_do, require_size};
use crate::{Context, Problem, Result, Solver, Task};

/// The largest board whose diagonals and symmetry marks fit in a 64-bit signature.
const MAX_SIZE: usize = 24;

/// Up to this size no board needs more than a few megabytes, so estimating would only cost time.
const SMALL: usize = 13;

pub(crate) struct Join;

impl Join {
    pub const NAME: &str = "join";

    /// Roughly how long one thread needs for one color, given the number of solutions.
    pub fn estimated_nanoseconds(problem: &Problem, solutions: f64) -> f64 {
        plan::time_estimate(problem, solutions)
    }

    fn admit(problem: &Problem, threads: usize) -> Result<SimdPath> {
        require_size(Self::NAME, problem, Task::Count, MAX_SIZE)?;
        if problem.size() > SMALL {
            let (bytes, colors) = match problem.colors() {
                1 => (plan::memory_estimate(problem, threads), ""),
                _ => (two_color::memory_estimate(problem), " in two colors"),
            };
            require_memory(bytes, || format!("join on n = {}{colors}", problem.size()))?;
        }
        SimdPath::selected()
    }

    fn count_on(path: SimdPath, problem: &Problem, context: &Context) -> Result<u128> {
        context.check()?;
        context.set_simd(path.name());
        match (problem.colors(), problem.size()) {
            // Without squares the colors have nothing to compete for.
            (1, _) | (_, 0) => Plan::new(problem).count(path, context),
            // One square cannot take two queens.
            (_, 1) => Ok(0),
            _ => two_color::count(problem, path, context),
        }
    }
}

impl Solver for Join {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn description(&self) -> &str {
        "Joins half boards with vector instructions and threads; counts only"
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        match task {
            Task::Count => Self::admit(problem, 1).map(drop),
            _ => Err(cannot_do(Self::NAME, task)),
        }
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        Self::count_on(Self::admit(problem, context.threads())?, problem, context)
    }
}
