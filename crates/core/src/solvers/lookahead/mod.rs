//! `lookahead`: counts under any rules, by symmetry and forward checking.
//!
//! | Module | Job |
//! |---|---|
//! | [`openings`] | Places the first queens in every way, and keeps one of each set of symmetric ways |
//! | [`search`] | Completes an opening, always in the row with the fewest open squares |
//! | [`endings`] | Where solutions are dense, counts the ways to fill the last rows without a search |

mod endings;
mod openings;
mod search;

use crate::board::symmetry::Symmetry;
use crate::board::{Candidates, Problem};
use crate::contract::jobs::{self, Ledger, NoCheckpoint, Resumable};
use crate::contract::{Abilities, Context, Solver, Task, require_size, require_task};
use crate::error::{Error, Result};
use crate::sys::simd::with_isa;
use endings::Endings;
use openings::Opening;
pub(super) use openings::without_shifts;
use search::{LANES, Search};

/// The open squares of a row are the bits of a `u32`.
const MAX_SIZE: usize = 32;
const SCHEME: &str = "openings1";

pub(crate) struct Lookahead;

impl Lookahead {
    const NAME: &str = "lookahead";
}

/// Counts the `pending` jobs of a board whose rows fit in this many `VECTORS`.
fn count_openings<const VECTORS: usize>(
    board: &Candidates,
    openings: &[Opening],
    endings: Option<&Endings<'_>>,
    pending: &[usize],
    ledger: &dyn Ledger,
    context: &Context,
) -> Result<u128> {
    let search = Search::<VECTORS>::new(board, endings);
    with_isa!(context.choose_simd()?, isa => {
        jobs::run(pending, ledger, context, || (), |(), job| {
            let Opening { queens, copies } = &openings[job];
            let count = fearless_simd::Simd::vectorize(isa, #[inline(always)] || search.count(isa, queens, context))?;
            Ok(count * copies)
        })
    })
}

impl Resumable for Lookahead {
    fn count_jobs(
        &self,
        problem: &Problem,
        ledger: &dyn Ledger,
        context: &Context,
    ) -> Result<u128> {
        self.supports(problem, Task::Count)?;
        context.check()?;
        let (problem, shifts) = without_shifts(problem)?;
        let board = Candidates::from_problem(&problem);
        let endings = Endings::if_worthwhile(&board);
        let mut symmetries = Symmetry::group_of(&problem);
        // An opening in some columns would put queens in the rows that the endings are for.
        symmetries.retain(|symmetry| endings.is_none() || !symmetry.transposes);
        let first_row = if endings.is_some() { 0 } else { (board.size() / 2).saturating_sub(1) };
        let openings = openings::all(&board, first_row, &symmetries, shifts);

        let scheme = || jobs::scheme(SCHEME, openings.iter().map(Opening::to_string));
        let pending = ledger.pending(&scheme, openings.len())?;
        let count = if board.size() <= LANES { count_openings::<1> } else { count_openings::<2> };
        count(&board, &openings, endings.as_ref(), &pending, ledger, context)
    }

    fn bytes(&self, problem: &Problem, _threads: usize) -> f64 {
        Endings::most_bytes(problem) + (problem.size().pow(4) * size_of::<Opening>()) as f64
    }

    fn knows(&self, scheme: &str) -> bool {
        scheme.starts_with(SCHEME)
    }
}

impl Solver for Lookahead {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn description(&self) -> &str {
        "Symmetry and forward checking on bit masks; the fastest for other rules, and counts only"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::Count]).with_any_rules().resumed_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        if problem.colors() == 2 {
            return Err(Error::Unsupported(format!(
                "{} counts queens of one color only",
                Self::NAME
            )));
        }
        require_size(Self::NAME, problem, task, MAX_SIZE)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.count_jobs(problem, &NoCheckpoint, context)
    }
}
