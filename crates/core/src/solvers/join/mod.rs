//! `join`: counts by meeting in the middle. The README.md here explains the method with an example.
//!
//! The board is cut between two rows. Once the columns of the top half are chosen, the halves
//! interact only through the diagonals that cross the cut, so the count is the number of pairs of
//! half placements with disjoint sets of those diagonals.
//!
//! | Step | Module |
//! |---|---|
//! | Split into units, one per set of columns | [`plan`], [`rules`]|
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

use crate::board::Problem;
use crate::contract::jobs::{Ledger, NoCheckpoint, Resumable};
use crate::contract::{
    Abilities, Context, Solver, Task, require_rules, require_size, require_task,
};
use crate::error::Result;
use crate::sys::machine::require_memory;
use plan::Plan;
use signature::MAX_SIZE;

/// Up to this size no board needs more than a few megabytes, so the memory is not estimated, which saves
/// time.
const SMALL: usize = 13;

pub(crate) struct Join;

impl Join {
    const NAME: &str = "join";

    /// Roughly how long one thread needs for one color, given the number of solutions.
    pub fn estimated_nanoseconds(problem: &Problem, solutions: f64) -> f64 {
        plan::time_estimate(problem, solutions)
    }

    /// Refuses a problem that `join` cannot count or has too little memory for.
    fn require_countable(problem: &Problem, threads: usize) -> Result<()> {
        require_rules(&Self, problem)?;
        require_size(Self::NAME, problem, Task::Count, MAX_SIZE)?;
        if problem.size() > SMALL {
            let bytes = Self.bytes(problem, threads);
            let colors = if problem.colors() == 2 { " in two colors" } else { "" };
            require_memory(bytes, || format!("join on n = {}{colors}", problem.size()))?;
        }
        Ok(())
    }
}

impl Resumable for Join {
    fn count_jobs(
        &self,
        problem: &Problem,
        ledger: &dyn Ledger,
        context: &Context,
    ) -> Result<u128> {
        Self::require_countable(problem, context.threads())?;
        context.check()?;
        let path = context.choose_simd()?;
        // On the 0x0 board two colors have no squares to compete for, so the count is that of one color.
        if problem.colors() == 1 || problem.size() == 0 {
            Plan::new(problem).count(path, ledger, context)
        } else {
            two_color::count(problem, path, ledger, context)
        }
    }

    fn bytes(&self, problem: &Problem, threads: usize) -> f64 {
        match problem.colors() {
            1 => plan::memory_estimate(problem, threads),
            _ => two_color::memory_estimate(problem),
        }
    }

    fn knows(&self, scheme: &str) -> bool {
        [plan::SCHEME, two_color::SCHEME].iter().any(|name| scheme.starts_with(name))
    }
}

impl Solver for Join {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn description(&self) -> &str {
        "Joins half boards with vector instructions and threads; counts only"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::Count]).resumed_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        Self::require_countable(problem, 1)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.count_jobs(problem, &NoCheckpoint, context)
    }
}
