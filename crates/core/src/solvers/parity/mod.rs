//! `parity`: counts the placements on the light and on the dark squares separately, and multiplies the
//! counts. The README.md here has an example.
//!
//! A diagonal never changes shade, so the two shades meet only in rows and columns. For each choice of the
//! rows and the columns with a queen on a dark square, the number of solutions is the number of dark
//! placements times the number of light ones. Each shade is two sub-boards of half the size, which meet only
//! in diagonals.
//!
//! The placements on a shade's even rows are called *members*, and those on its odd rows *queries*. The *key*
//! of a placement numbers its set of columns. The shade with fewer queens is *roomy*, and the other
//! *crowded*.
//!
//! | Step | Module |
//! |---|---|
//! | Choose the lines of each shade | [`split`], [`symmetry`] |
//! | Cut the choices into jobs, and do one | [`plan`], [`job`] |
//! | List the placements of a sub-board | [`sub_board`] |
//! | Test one placement against hundreds | [`block`] |
//! | Count a shade with many compatible pairs | [`dense`], [`lanes`], [`runs`], [`central`] |
//! | Find those of a shade with few | [`cluster`], [`sparse`], [`mod@matches`] |
//! | Multiply | [`weights`] |
//!
//! `parity` shares no counting code with `join`, so each is an independent check on the other.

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
use crate::contract::jobs::{self, Ledger, NoCheckpoint, Resumable};
use crate::contract::{
    Abilities, Context, Solver, Task, require_max_size, require_rules, require_solver_memory,
    require_task,
};
use crate::error::{Error, Result};
use crate::sys::simd::with_isa;
use job::{Counter, Scratch};
use plan::Plan;

/// The largest board on which a sub-board's placement fits in a one-word query. The README.md here shows that no
/// number overflows up to this size.
const MAX_SIZE: usize = 2 * sub_board::MAX_LINES;
/// Up to this size no board needs more than a few megabytes, so the memory is not estimated, which saves
/// time.
const SMALL: usize = 16;

pub(crate) struct Parity;

impl Parity {
    const NAME: &str = "parity";

    /// Roughly how long one thread needs.
    pub fn estimated_nanoseconds(problem: &Problem) -> f64 {
        cost::nanoseconds(problem)
    }

    /// Refuses a problem that `parity` cannot count or has too little memory for.
    fn require_countable(problem: &Problem, threads: usize) -> Result<()> {
        require_rules(&Self, problem)?;
        if problem.colors() == 2 {
            let message = format!("{} counts queens of one color only", Self::NAME);
            return Err(Error::Unsupported(message));
        }
        require_max_size(Self::NAME, problem, MAX_SIZE)?;
        if problem.size() > SMALL {
            require_solver_memory(Self::NAME, problem, cost::bytes(problem, threads))?;
        }
        Ok(())
    }
}

impl Resumable for Parity {
    fn count_jobs(
        &self,
        problem: &Problem,
        ledger: &dyn Ledger,
        context: &Context,
    ) -> Result<u128> {
        Self::require_countable(problem, context.threads())?;
        context.check()?;
        let path = context.choose_simd()?;
        let plan = Plan::new(problem);
        let pending = ledger.pending(&|| plan.scheme(), plan.jobs)?;
        with_isa!(path, isa => {
            let counter = Counter::new(isa, &plan, context);
            jobs::run(&pending, ledger, context, Scratch::default, |scratch, job| counter.count(&plan.job(job), scratch))
        })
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
        Self::require_countable(problem, 1)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.count_jobs(problem, &NoCheckpoint, context)
    }
}
