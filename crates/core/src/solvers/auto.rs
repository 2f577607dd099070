//! The default solver, which passes each problem to the solver that suits the board and the task.

use super::join::Join;
use super::local::min_conflicts::MinConflicts;
use super::lookahead::{Lookahead, without_shifts};
use super::parity::Parity;
use super::propagate::{Propagate, TreeSize};
use super::sat::{Method, Sat};
use super::textbook::{Array, Backtracker, Bitmask};
use super::{estimate, turns};
use crate::board::{Candidates, Problem, Solution, Square};
use crate::contract::jobs::{Ledger, Resumable};
use crate::contract::{
    Abilities, Certified, Certifier, Context, LARGEST_COUNTED, Solver, Task, Visitor,
};
use crate::error::{Error, Result};

const BITMASK: Backtracker<Bitmask> = Backtracker(Bitmask);

/// Up to this board size, plain backtracking ends in microseconds, before a cleverer solver could be set up.
const TINY: usize = 8;
/// Up to this size `join` counts an open board sooner than `parity`.
const LARGEST_FOR_JOIN: usize = 11;
/// The rough time that `bitmask` and `propagate` take for one search node, in nanoseconds. Only the ratios of
/// these times to each other, and to the estimates of `join` and `parity`, matter.
const BITMASK_NODE: f64 = 5.0;
const PROPAGATE_NODE: f64 = 70.0;
/// A count that is expected to take more search nodes than this, which is years of work, is refused unless
/// `join` or `parity` can take the board.
const MAX_COUNTED_NODES: f64 = 1e15;
/// A count with other rules is estimated only above this size, since estimating would take longer than some.
const LARGEST_NEVER_REFUSED: usize = 17;
/// The number of squares that may be looked at to estimate the size of `propagate`'s search tree.
const ESTIMATE_EFFORT: usize = 1 << 20;
/// The most random paths per open row that are sampled to estimate `propagate`'s search tree.
const PROPAGATE_PATHS_PER_ROW: usize = 3;
const BITMASK_PATHS_PER_ROW: usize = 10;
/// Solutions are listed by plain row-by-row search if the board is no larger than this, and at most one
/// square in `SQUARES_PER_BLOCKED` is blocked. On such a board, that search finds solutions early.
const LARGEST_LISTED_BY_ROWS: usize = 24;
const SQUARES_PER_BLOCKED: usize = 4;
/// The swaps per row that local search gets before propagation takes over.
const LOCAL_SEARCH_EFFORT: usize = 100;
/// The largest board whose certified count is split into cubes (subproblems with some queens fixed). A larger
/// board can be counted only if it has few solutions, and then cubes do not help.
const LARGEST_FOR_CUBES: usize = 20;

/// The solver that the command line uses when none is named.
///
/// It counts with the fastest solver for the board, lists in lexicographic order, and ends `first`
/// with a solution or a proof that there is none.
///
/// ```
/// use queenlab_core::{Context, Problem, default_solver};
///
/// let nauck = Problem::open(8).with_queens([(3, 3), (4, 1)])?;
/// assert_eq!(default_solver().count(&nauck, &Context::new())?, 2);
/// # Ok::<(), queenlab_core::Error>(())
/// ```
pub fn default_solver() -> &'static dyn Solver {
    &Auto
}

/// A plain backtracking solver to check the answers of `solver` against. It never has the same lineage as
/// `solver`, so their answers do not rest on the same code.
pub fn reference_solver_for(solver: &dyn Solver) -> &'static dyn Solver {
    if solver.lineage() == BITMASK.lineage() { &Backtracker(Array) } else { &BITMASK }
}

struct Auto;

/// A candidate for counting a board: a solver, and the time that it is expected to take.
struct Candidate {
    solver: &'static dyn Solver,
    nanoseconds: f64,
}

/// The solver that is expected to count `problem` soonest.
fn best_counter(problem: &Problem, context: &Context) -> Result<&'static dyn Solver> {
    let size = problem.size();
    if size * problem.colors() <= TINY {
        return Ok(&BITMASK);
    }
    if !problem.rules().is_plain() {
        return best_counter_for_other_rules(problem, context);
    }
    if problem.is_open() {
        let fastest: &dyn Solver =
            if problem.colors() == 1 && size > LARGEST_FOR_JOIN { &Parity } else { &Join };
        fastest.supports(problem, Task::Count)?;
        if size > LARGEST_COUNTED {
            return Err(Error::Limit(format!(
                "counting n = {size} takes months or years of CPU time; plan it with --estimate, and run it with --checkpoint"
            )));
        }
        return Ok(fastest);
    }
    let join = Join.supports(problem, Task::Count);
    let parity = Parity.supports(problem, Task::Count);

    let tree = estimate_tree(problem, context)?;
    if tree.nodes > MAX_COUNTED_NODES && join.is_err() && parity.is_err() {
        return Err(would_take_years(size));
    }

    let mut candidates = Vec::new();
    if parity.is_ok() {
        let nanoseconds = Parity::estimated_nanoseconds(problem) / context.threads() as f64;
        candidates.push(Candidate { solver: &Parity, nanoseconds });
    }
    if BITMASK.supports(problem, Task::Count).is_ok() {
        let rows = Candidates::from_problem(problem).row_masks();
        let by_depth = estimate::placements_by_depth(&rows, BITMASK_PATHS_PER_ROW * size);
        let one_search = BITMASK_NODE * by_depth.iter().sum::<f64>();
        if join.is_ok() {
            let nanoseconds = match problem.colors() {
                1 => {
                    Join::estimated_nanoseconds(problem, tree.solutions) / context.threads() as f64
                }
                _ => one_search,
            };
            candidates.push(Candidate { solver: &Join, nanoseconds });
        }
        // With two colors, each white solution starts another search.
        let searches = if problem.colors() == 2 { 1.0 + by_depth[size] } else { 1.0 };
        candidates.push(Candidate { solver: &BITMASK, nanoseconds: one_search * searches });
    }
    candidates.push(Candidate { solver: &Propagate, nanoseconds: PROPAGATE_NODE * tree.nodes });
    let best = candidates.into_iter().min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
    Ok(best.map_or(&Propagate, |candidate| candidate.solver))
}

fn best_counter_for_other_rules(
    problem: &Problem,
    context: &Context,
) -> Result<&'static dyn Solver> {
    let size = problem.size();
    // Random paths lack what `propagate` learns from dead ends, so they overestimate a puzzle with regions by
    // far. Only its solutions show that a count cannot end.
    if size > LARGEST_NEVER_REFUSED {
        let tree = estimate_tree(problem, context)?;
        let work = if problem.regions().is_some() { tree.solutions } else { tree.nodes };
        if work > MAX_COUNTED_NODES {
            return Err(would_take_years(size));
        }
    }
    // Only `propagate` sees that a region has no square left.
    let suits_lookahead =
        problem.regions().is_none() && Lookahead.supports(problem, Task::Count).is_ok();
    Ok(if suits_lookahead { &Lookahead } else { &Propagate })
}

fn estimate_tree(problem: &Problem, context: &Context) -> Result<TreeSize> {
    Propagate.supports(problem, Task::Count)?;
    // Following one random path takes time in proportion to the square of the number of open rows.
    let open_rows = problem.size().saturating_sub(problem.queens().len()).max(1);
    let paths = (ESTIMATE_EFFORT / open_rows.pow(2)).clamp(1, PROPAGATE_PATHS_PER_ROW * open_rows);
    Propagate::estimate(problem, paths, context)
}

fn would_take_years(size: usize) -> Error {
    Error::Limit(format!(
        "counting this {size}x{size} board would take years; name a solver to try all the same"
    ))
}

impl Solver for Auto {
    fn name(&self) -> &str {
        "the default solver"
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().with_any_rules().certified_by(self).resumed_by(self)
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        match task {
            Task::Count => best_counter(problem, &Context::new()).map(drop),
            Task::First if problem.rules().is_plain() => MinConflicts.supports(problem, task),
            Task::First | Task::List => Propagate.supports(problem, task),
        }
    }

    fn count(&self, problem: &Problem, context: &Context) -> Result<u128> {
        best_counter(problem, context)?.count(problem, context)
    }

    fn enumerate(
        &self,
        problem: &Problem,
        context: &Context,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        // Row by row is the fastest way to list while solutions are dense and come early.
        let size = problem.size();
        let dense = size <= LARGEST_LISTED_BY_ROWS
            && problem.queens().is_empty()
            && problem.regions().is_none()
            && problem.blocked().len() * SQUARES_PER_BLOCKED <= size * size;
        if dense || size * problem.colors() <= TINY {
            BITMASK.enumerate(problem, context, visit)
        } else {
            Propagate::enumerate_in_order(problem, context, visit)
        }
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        if problem.size() <= TINY && context.seed().is_none() {
            return BITMASK.first(problem, context);
        }
        if !problem.rules().is_plain() {
            return Propagate.first(&without_shifts(problem)?.0, context);
        }
        if problem.contradiction(0).is_some() || has_blocked_line(problem) {
            return Ok(None);
        }
        if Propagate.supports(problem, Task::First).is_err() {
            return MinConflicts.first(problem, context);
        }
        // Local search is quick where it works at all, and only a complete search can prove "no".
        match MinConflicts::attempt(problem, LOCAL_SEARCH_EFFORT * problem.size(), context)? {
            None => turns::first(problem, context),
            found => Ok(found),
        }
    }
}

impl Resumable for Auto {
    /// All shards of a count must choose the same solver, so the choice never depends on an estimated time.
    fn count_jobs(
        &self,
        problem: &Problem,
        ledger: &dyn Ledger,
        context: &Context,
    ) -> Result<u128> {
        if !problem.rules().is_plain() {
            Lookahead.count_jobs(problem, ledger, context)
        } else if problem.colors() == 2
            || ledger.begun_as().is_some_and(|scheme| Join.knows(scheme))
        {
            Join.count_jobs(problem, ledger, context)
        } else {
            Parity.count_jobs(problem, ledger, context)
        }
    }

    fn bytes(&self, problem: &Problem, threads: usize) -> f64 {
        match problem.colors() {
            _ if !problem.rules().is_plain() => Lookahead.bytes(problem, threads),
            1 => Parity.bytes(problem, threads),
            _ => Join.bytes(problem, threads),
        }
    }

    fn knows(&self, scheme: &str) -> bool {
        Join.knows(scheme) || Parity.knows(scheme) || Lookahead.knows(scheme)
    }
}

fn best_certifier(problem: &Problem) -> Sat {
    Sat::pairwise(if problem.size() <= LARGEST_FOR_CUBES { Method::Cubes } else { Method::Varisat })
}

impl Certifier for Auto {
    fn require_certifiable(&self, problem: &Problem) -> Result<()> {
        best_certifier(problem).require_certifiable(problem)
    }

    fn count_certified(&self, problem: &Problem, context: &Context) -> Result<Certified> {
        best_certifier(problem).count_certified(problem, context)
    }
}

/// Whether a row or a column has fewer unblocked squares than there are colors.
fn has_blocked_line(problem: &Problem) -> bool {
    [Square::row, Square::column].into_iter().any(|line_of| {
        let mut lines: Vec<_> = problem.blocked().iter().copied().map(line_of).collect();
        lines.sort_unstable();
        lines.chunk_by(usize::eq).any(|blocked| blocked.len() + problem.colors() > problem.size())
    })
}
