//! The default solver: whichever suits the problem and the task.

use super::backtrack::{Backtracker, Bitmask};
use super::estimate;
use super::join::Join;
use super::min_conflicts::MinConflicts;
use super::propagate::Propagate;
use crate::solver::{Candidates, first_of};
use crate::{Context, Error, Problem, Result, Solution, Solver, Task, Visitor};

const BITMASK: Backtracker<Bitmask> = Backtracker(Bitmask);

/// Up to this size plain search ends in microseconds, before a cleverer solver is set up.
const TINY: usize = 8;
/// Rough nanoseconds per search node. Only their ratios to each other and to `join`'s matter.
const BITMASK_NODE: f64 = 5.0;
const PROPAGATE_NODE: f64 = 70.0;
/// A count that is expected to take more nodes than this, years of work, is refused.
const HOPELESS: f64 = 1e15;

/// The solver that the command line uses when none is named.
///
/// It counts with the fastest solver for the board, lists in lexicographic order, and ends `first`
/// with a solution or a proof that there is none.
///
/// ```
/// use queenlab::{Context, Problem, default_solver};
///
/// let nauck = Problem::open(8).with_queens([(3, 3), (4, 1)])?;
/// assert_eq!(default_solver().count(&nauck, &Context::new())?, 2);
/// # Ok::<(), queenlab::Error>(())
/// ```
pub fn default_solver() -> &'static dyn Solver {
    &Auto
}

struct Auto;

/// The solver that is expected to count `problem` soonest.
fn best_counter(problem: &Problem, context: &Context) -> Result<&'static dyn Solver> {
    if problem.size() * problem.colors() <= TINY {
        return Ok(&BITMASK);
    }
    if problem.is_open() {
        return Join.supports(problem, Task::Count).map(|()| &Join as _);
    }
    let (nodes, solutions) = propagate_estimate(problem, context)?;
    let mut best: (f64, &dyn Solver) = (PROPAGATE_NODE * nodes, &Propagate);
    if BITMASK.supports(problem, Task::Count).is_ok() {
        let (bitmask_nodes, one_color_solutions) = bitmask_estimate(problem);
        let searches = if problem.colors() == 2 { 1.0 + one_color_solutions } else { 1.0 };
        let mut rivals = vec![(BITMASK_NODE * bitmask_nodes * searches, &BITMASK as &dyn Solver)];
        if Join.supports(problem, Task::Count).is_ok() {
            rivals.push(match problem.colors() {
                1 => (
                    Join::estimated_nanoseconds(problem, solutions) / context.threads() as f64,
                    &Join,
                ),
                _ => (BITMASK_NODE * bitmask_nodes, &Join),
            });
        }
        best = rivals
            .into_iter()
            .fold(best, |best, rival| if rival.0 <= best.0 { rival } else { best });
    }
    if best.1.name() != Join::NAME && nodes > HOPELESS {
        let size = problem.size();
        return Err(Error::Limit(format!(
            "counting this {size}x{size} board would take years; name a solver to try all the same"
        )));
    }
    Ok(best.1)
}

fn propagate_estimate(problem: &Problem, context: &Context) -> Result<(f64, f64)> {
    Propagate.supports(problem, Task::Count)?;
    // A path costs about the square of the open rows.
    let open_rows = problem.size().saturating_sub(problem.queens().len()).max(1);
    Propagate::estimate(
        problem,
        ((1 << 20) / (open_rows * open_rows)).clamp(1, 3 * open_rows),
        context,
    )
}

/// The nodes and the solutions of one color.
fn bitmask_estimate(problem: &Problem) -> (f64, f64) {
    let by_depth = estimate::placements_by_depth(
        &Candidates::of(problem).row_masks(),
        10 * problem.size().max(1),
    );
    (by_depth.iter().sum(), by_depth[problem.size()])
}

impl Solver for Auto {
    fn name(&self) -> &str {
        "the default solver"
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        match task {
            Task::Count => best_counter(problem, &Context::new()).map(drop),
            Task::First => MinConflicts.supports(problem, task),
            Task::List => Propagate.supports(problem, task),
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
        let dense =
            size <= 24 && problem.queens().is_empty() && problem.blocked().len() * 4 <= size * size;
        if dense || size * problem.colors() <= TINY {
            BITMASK.enumerate(problem, context, visit)
        } else {
            Propagate::enumerate_in_order(problem, context, visit)
        }
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        if problem.size() <= TINY && context.seed().is_none() {
            return first_of(|visit| BITMASK.enumerate(problem, context, visit));
        }
        if problem.contradiction(0).is_some() || has_blocked_line(problem) {
            return Ok(None);
        }
        if Propagate.supports(problem, Task::First).is_err() {
            return MinConflicts.first(problem, context);
        }
        // Local search is quick where it works at all, and only propagation can prove "no".
        match MinConflicts::attempt(problem, 100 * problem.size(), context)? {
            None => Propagate.first(problem, context),
            found => Ok(found),
        }
    }
}

/// Whether a row or a column has fewer unblocked squares than there are colors.
fn has_blocked_line(problem: &Problem) -> bool {
    let mut blocked = std::collections::HashMap::new();
    problem.blocked().iter().flat_map(|square| [(0, square.row()), (1, square.column())]).any(
        |line| {
            let count = blocked.entry(line).or_insert(0);
            *count += 1;
            *count + problem.colors() > problem.size()
        },
    )
}
