//! `propagate`: a constraint model in which rows and columns both need a queen.
//!
//! Each line keeps the set of its open squares. A line without any is a dead end, and a line with
//! one is filled at once. Otherwise the search branches on the line with the fewest open squares for
//! the number of dead ends that it has caused (dom/wdeg; Boussemart and others, 2004): first with a
//! queen on one of its squares, then with that square ruled out.

mod narrow;
mod residue;
mod search;
mod wide;

use std::ops::ControlFlow;

use crate::board::{Problem, Solution};
use crate::contract::trace::{Trace, Traceable};
use crate::contract::{Abilities, Context, Solver, Task, Visitor, first_of, require_size};
use crate::error::{Error, Result};
use crate::sys::simd::{SimdPath, with_isa};
use narrow::Narrow;
use residue::Residue;
use search::{Brancher, Goal, TreeSize};
use wide::Wide;

/// The most rows without a pre-placed queen. The search keeps a few bytes for each pair of them.
const MAX_OPEN_ROWS: usize = 4096;

/// With nearly all rows pre-placed, a board takes a few words per row.
const MAX_SIZE: usize = 1_000_000_000;
/// About how many queens are held at once to list solutions in order.
const SORTED_QUEENS: usize = 1 << 16;

pub(crate) struct Propagate;

/// Evaluates `$body` with `$search` bound to a search over the board type that suits `$residue`.
macro_rules! with_search {
    ($residue:expr, $context:expr, $search:ident => $body:expr) => {{
        let residue: &Residue = $residue;
        let context: &Context = $context;
        if residue.size() > narrow::MAX_SIZE {
            let $search = Brancher::new(Wide::new(residue), residue, context);
            $body
        } else {
            let path = SimdPath::selected()?;
            context.set_simd(path.name());
            with_isa!(path, isa => fearless_simd::Simd::vectorize(isa, #[inline(always)] || {
                let $search = Brancher::new(Narrow::new(isa, residue), residue, context);
                $body
            }))
        }
    }};
}

fn run(
    residue: &Residue,
    goal: Goal,
    context: &Context,
    visit: Option<&mut Visitor<'_>>,
    trace: Option<&mut Trace>,
) -> Result<u128> {
    with_search!(residue, context, search => search.run(goal, visit, trace))
}

impl Propagate {
    const NAME: &str = "propagate";

    /// The estimated nodes and solutions of a count, from `paths` random paths.
    pub fn estimate(problem: &Problem, paths: usize, context: &Context) -> Result<TreeSize> {
        match Residue::of(problem) {
            Some(residue) => with_search!(&residue, context, search => search.estimate(paths)),
            None => Ok(TreeSize { nodes: 1.0, solutions: 0.0 }),
        }
    }

    /// Like `enumerate`, but in lexicographic order.
    pub fn enumerate_in_order(
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        Self.supports(problem, Task::List)?;
        let Some(root) = Residue::of(problem) else { return Ok(()) };
        // Branching row by row would give the order but lose the pruning. So a part with few solutions
        // is searched freely and sorted, and only a part with many is split on its first open row.
        let batch = SORTED_QUEENS / problem.size().max(1) + 2;
        let mut chosen: Vec<usize> = Vec::new();
        loop {
            let mut found = Vec::new();
            run(
                &root.with_first_rows(&chosen),
                Goal::All,
                context,
                Some(&mut |solution| {
                    found.push(solution.clone());
                    if found.len() < batch {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                }),
                None,
            )?;
            if found.len() == batch {
                chosen.push(0);
                continue;
            }
            found.sort_unstable();
            if found.iter().try_for_each(&mut *visit).is_break() {
                return Ok(());
            }
            while chosen.pop_if(|column| *column + 1 == root.open_rows()).is_some() {}
            match chosen.last_mut() {
                Some(column) => *column += 1,
                None => return Ok(()),
            }
        }
    }

    fn solve(
        &self,
        problem: &Problem,
        task: Task,
        context: &Context,
        visit: Option<&mut Visitor<'_>>,
    ) -> Result<u128> {
        self.supports(problem, task)?;
        let goal = if task == Task::First { Goal::One } else { Goal::All };
        Residue::of(problem).map_or(Ok(0), |residue| run(&residue, goal, context, visit, None))
    }
}

impl Traceable for Propagate {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        let Some(residue) = Residue::of(problem) else { return Ok(()) };
        let goal = if trace.stops_at_first { Goal::One } else { Goal::All };
        run(&residue, goal, context, None, Some(trace)).map(drop)
    }
}

impl Solver for Propagate {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn description(&self) -> &str {
        "Constraint propagation on rows and columns, with fail-first branching"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().traced_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_size(Self::NAME, problem, task, MAX_SIZE)?;
        match problem.size().saturating_sub(problem.queens().len()) {
            0..=MAX_OPEN_ROWS => Ok(()),
            open => Err(Error::Limit(format!(
                "{open} rows to fill are beyond {}, which takes up to {MAX_OPEN_ROWS}",
                Self::NAME
            ))),
        }
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.solve(problem, Task::List, context, Some(visit)).map(drop)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.solve(problem, Task::Count, context, None)
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        first_of(|visit| self.solve(problem, Task::First, context, Some(visit)).map(drop))
    }
}
