//! `propagate`: a constraint model in which rows, columns and regions all need a queen.
//!
//! Each *line* (row, column or region) keeps the set of its open squares. A line without any is a dead end, and a
//! line with one gets its queen at once. Otherwise the search branches on the line with the lowest ratio of
//! open squares to dead ends that it has caused (dom/wdeg; Boussemart and others, 2004). It first tries a
//! queen on one of that line's squares, and then goes on with that square ruled out.

mod grouped;
mod narrow;
mod residue;
mod search;
mod wide;

use std::ops::ControlFlow;

use crate::board::{Problem, Solution};
use crate::contract::trace::{Trace, Traceable};
use crate::contract::{
    Abilities, Context, Solver, Task, Visitor, continue_if, first_of, parallel, require_size,
};
use crate::error::{Error, Result};
use crate::sys::simd::with_isa;
use grouped::Grouped;
use narrow::Narrow;
use residue::Residue;
pub(super) use search::TreeSize;
use search::{Goal, Hooks, Search, Subtree};
use wide::Wide;

/// The most rows without a pre-placed queen. The search keeps a few bytes for each pair of them.
const MAX_OPEN_ROWS: usize = 4096;

/// The largest board. Nearly all its rows must be pre-placed, and it then takes only a few words of memory
/// per row.
const MAX_SIZE: usize = 1_000_000_000;
/// To list solutions in order, batches of them are sorted. A batch holds about this many queens in all.
const SORTED_QUEENS: usize = 1 << 16;
/// A count stays on one thread unless it lasts for this many pauses, which come about once a millisecond.
const PAUSES_BEFORE_THREADS: usize = 4;
/// Subtrees differ much in size, so each thread should get many.
const SUBTREES_PER_THREAD: usize = 64;

pub(crate) struct Propagate;

/// Evaluates `$body` with `$search` bound to a search over the board type that suits `$residue`.
macro_rules! with_search {
    ($residue:expr, $context:expr, $search:ident => $body:expr) => {{
        let residue: &Residue = $residue;
        let context: &Context = $context;
        if let Some(groups) = &residue.other_rules {
            let $search = Search::new(Grouped::new(residue, groups), residue, context);
            $body
        } else if residue.size() > narrow::MAX_SIZE {
            let $search = Search::new(Wide::new(residue), residue, context);
            $body
        } else {
            let path = context.choose_simd()?;
            with_isa!(path, isa => fearless_simd::Simd::vectorize(isa, #[inline(always)] || {
                let $search = Search::new(Narrow::new(isa, residue), residue, context);
                $body
            }))
        }
    }};
}

fn run_below(
    subtree: &mut Subtree,
    residue: &Residue,
    goal: Goal,
    context: &Context,
    hooks: Hooks<'_, '_>,
) -> Result<u128> {
    with_search!(residue, context, search => search.run(subtree, goal, hooks))
}

fn run(residue: &Residue, goal: Goal, context: &Context, hooks: Hooks<'_, '_>) -> Result<u128> {
    run_below(&mut Subtree::default(), residue, goal, context, hooks)
}

/// Counts on several threads. A short search on one thread comes first. It finishes a small count, and for a
/// larger one it learns which lines cause dead ends, so that the tree can be split on those lines.
fn count_with_threads(residue: &Residue, context: &Context) -> Result<u128> {
    let mut root = Subtree::default();
    let mut pauses = 0;
    let mut pause = || {
        pauses += 1;
        continue_if(pauses < PAUSES_BEFORE_THREADS)
    };
    let hooks = Hooks { pause: Some(&mut pause), ..Hooks::default() };
    let count = run_below(&mut root, residue, Goal::All, context, hooks)?;
    if pauses < PAUSES_BEFORE_THREADS {
        return Ok(count);
    }
    let wanted = SUBTREES_PER_THREAD * context.threads();
    let subtrees = with_search!(residue, context, search => search.split(&root.weights, wanted))?;
    let count_below = |(): &mut (), job: usize| {
        run_below(&mut subtrees[job].clone(), residue, Goal::All, context, Hooks::default())
    };
    parallel::sum(context, subtrees.len(), || (), count_below)
}

impl Propagate {
    const NAME: &str = "propagate";

    /// The estimated nodes and solutions of a count, from `paths` random paths.
    pub fn estimate(problem: &Problem, paths: usize, context: &Context) -> Result<TreeSize> {
        match Residue::from_problem(problem) {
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
        let Some(root) = Residue::from_problem(problem) else { return Ok(()) };
        // Branching row by row would give the order but lose the pruning. So a part with few solutions
        // is searched freely and sorted, and only a part with many is split on its first open row.
        let batch = SORTED_QUEENS / problem.size().max(1) + 2;
        let mut chosen: Vec<usize> = Vec::new();
        loop {
            let mut found = Vec::new();
            let mut collect = |solution: &Solution| {
                found.push(solution.clone());
                continue_if(found.len() < batch)
            };
            let hooks = Hooks { visit: Some(&mut collect), ..Hooks::default() };
            run(&root.with_first_rows(&chosen), Goal::All, context, hooks)?;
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

    /// Like `first`, but calls `pause` about once a millisecond. If `pause` returns `Break`, the search ends
    /// and the result is `None`. The pauses come at the same nodes on every computer.
    pub fn first_with_pauses(
        problem: &Problem,
        context: &Context,
        pause: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Solution>> {
        Self.supports(problem, Task::First)?;
        let Some(residue) = Residue::from_problem(problem) else { return Ok(None) };
        first_of(|visit| {
            let hooks = Hooks { visit: Some(visit), trace: None, pause: Some(pause) };
            run(&residue, Goal::One, context, hooks).map(drop)
        })
    }
}

impl Traceable for Propagate {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        let Some(residue) = Residue::from_problem(problem) else { return Ok(()) };
        let goal = if trace.stops_at_first { Goal::One } else { Goal::All };
        run(&residue, goal, context, Hooks { trace: Some(trace), ..Hooks::default() }).map(drop)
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
        Abilities::new().with_any_rules().traced_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_size(Self::NAME, problem, task, MAX_SIZE)?;
        let (name, open) = (Self::NAME, problem.size().saturating_sub(problem.queens().len()));
        if open > MAX_OPEN_ROWS {
            let message =
                format!("{open} rows to fill are beyond {name}, which takes up to {MAX_OPEN_ROWS}");
            return Err(Error::Limit(message));
        }
        Ok(())
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        self.supports(problem, Task::List)?;
        let Some(residue) = Residue::from_problem(problem) else { return Ok(()) };
        run(&residue, Goal::All, context, Hooks { visit: Some(visit), ..Hooks::default() })
            .map(drop)
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        self.supports(problem, Task::Count)?;
        let Some(residue) = Residue::from_problem(problem) else { return Ok(0) };
        // Subtrees on different threads do not learn from each other's dead ends, which changes the number of
        // nodes. So statistics are always taken on one thread.
        if context.threads() == 1 || context.wants_statistics() {
            run(&residue, Goal::All, context, Hooks::default())
        } else {
            count_with_threads(&residue, context)
        }
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        Self::first_with_pauses(problem, context, &mut || ControlFlow::Continue(()))
    }
}
