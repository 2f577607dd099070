//! `parity`: counts the light and the dark queens apart, and multiplies. docs/parity.md has an example.
//!
//! A diagonal never changes shade, so the two shades meet only in rows and columns. For each choice
//! of the rows and the columns with a dark queen, the solutions are the dark placements times the
//! light ones. Each shade is two sub-boards of half the size, which meet only in diagonals.
//!
//! | Step | Module |
//! |---|---|
//! | Choose the lines of each shade | [`split`], [`symmetry`] |
//! | Cut the choices into jobs, and do one | [`plan`], [`job`] |
//! | List the placements of a sub-board | [`sub_board`] |
//! | Test one placement against hundreds | [`block`] |
//! | Count a shade with many compatible pairs | [`dense`], [`lanes`], [`runs`], [`central`] |
//! | Find those of a shade with few | [`cluster`], [`sparse`], [`matches`] |
//! | Multiply | [`weights`] |
//!
//! It shares no counting code with `join`, so each is a witness for the other.

mod block;
mod central;
mod cluster;
mod cost;
mod dense;
mod job;
mod lanes;
mod matches;
mod plan;
mod runs;
mod sparse;
mod split;
mod sub_board;
mod symmetry;
mod weights;

use crate::board::Problem;
use crate::contract::jobs::{self, Everything, Ledger, Resumable};
use crate::contract::{Abilities, Context, Solver, Task, require_max_size, require_task};
use crate::error::{Error, Result};
use crate::sys::machine::require_memory;
use crate::sys::simd::{SimdPath, with_isa};
use job::{Counter, Scratch};
use plan::Plan;

/// The largest board whose sub-boards fit a query. docs/parity.md shows that every number fits.
const MAX_SIZE: usize = 2 * sub_board::MAX_LINES;
/// Up to this size no board needs more than a few megabytes, so estimating would only cost time.
const SMALL: usize = 16;

pub(crate) struct Parity;

impl Parity {
    const NAME: &str = "parity";

    /// Roughly how long one thread needs.
    pub fn estimated_nanoseconds(problem: &Problem) -> f64 {
        cost::nanoseconds(problem)
    }

    fn admit(problem: &Problem, threads: usize) -> Result<SimdPath> {
        if problem.colors() == 2 {
            return Err(Error::Unsupported(format!(
                "{} counts queens of one color only",
                Self::NAME
            )));
        }
        require_max_size(Self::NAME, problem, MAX_SIZE)?;
        if problem.size() > SMALL {
            require_memory(cost::bytes(problem, threads), || {
                format!("{} on n = {}", Self::NAME, problem.size())
            })?;
        }
        SimdPath::selected()
    }

    fn count_on(
        path: SimdPath,
        problem: &Problem,
        ledger: &dyn Ledger,
        context: &Context,
    ) -> Result<u128> {
        context.check()?;
        context.set_simd(path.name());
        let plan = Plan::new(problem);
        let pending = ledger.pending(&|| plan.scheme(), plan.jobs)?;
        with_isa!(path, isa => {
            let counter = Counter::new(isa, &plan, context);
            jobs::run(&pending, ledger, context, Scratch::default, |scratch, job| counter.count(&plan.job(job), scratch))
        })
    }
}

impl Resumable for Parity {
    fn count_jobs(
        &self,
        problem: &Problem,
        ledger: &dyn Ledger,
        context: &Context,
    ) -> Result<u128> {
        Self::count_on(Self::admit(problem, context.threads())?, problem, ledger, context)
    }

    fn bytes(&self, problem: &Problem, threads: usize) -> f64 {
        cost::bytes(problem, threads)
    }

    fn knows(&self, scheme: &str) -> bool {
        scheme.starts_with(plan::SCHEME)
    }
}

impl Solver for Parity {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn description(&self) -> &str {
        "Multiplies the placements on light and dark squares; the fastest, and counts only"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::Count]).resumed_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        Self::admit(problem, 1).map(drop)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.count_jobs(problem, &Everything, context)
    }
}

#[cfg(test)]
mod tests;
