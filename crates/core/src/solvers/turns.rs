//! `propagate` and `scaling` take turns at one board, until either finds a solution or proves that there is
//! none.
//!
//! `scaling` can be thousands of times faster on a board with many open squares, and `propagate` a
//! hundred times faster on one with few. The likely winner gets most of the time, and the other
//! enough to win where that guess is far off. The turns are measured in work and not by the clock,
//! so the same solution comes out on every computer and with any number of threads.

use super::propagate::Propagate;
use super::scaling::{Agenda, Scaling};
use crate::board::{Candidates, Problem, Solution};
use crate::contract::{Context, Solver, Task, continue_if};
use crate::error::Result;

/// Boards with random blocked squares are hardest at about 7 open squares per row, and those with excluded
/// diagonals at more than 13. With at least this many open squares per row, `scaling` is the likely winner.
const MANY_SQUARES_PER_ROW: usize = 10;
/// The work that `scaling` may do in each pause of `propagate`: a long turn if `scaling` is the likely
/// winner, and otherwise a short one. That gives it about 95% or about 5% of the time.
const LONG_TURN: u64 = 3_000_000;
const SHORT_TURN: u64 = 5_000;
/// The first step of `scaling` takes about this much work and cannot be paused. So `scaling` starts only once
/// its turns have added up to this amount.
const FIRST_STEP: u64 = 1_000_000;

/// A solution, or `None` if there is none.
pub fn first(problem: &Problem, context: &Context) -> Result<Option<Solution>> {
    if Scaling.supports(problem, Task::First).is_err() {
        return Propagate.first(problem, context);
    }
    let turn = if has_many_open_squares(problem) { LONG_TURN } else { SHORT_TURN };
    let mut agenda = Scaling::agenda(problem, Task::First, context)?;
    let mut allowed = 0;
    let mut by_scaling = None;
    let by_propagate = Propagate::first_with_pauses(problem, context, &mut || {
        allowed += turn;
        by_scaling = take_turn(&mut agenda, allowed, context).transpose();
        continue_if(by_scaling.is_none())
    });
    by_scaling.unwrap_or(by_propagate)
}

/// Runs `scaling` until its total work exceeds `allowed`. Returns its answer, which is a solution or "no
/// solution", only if a single thread would have reached that answer within `allowed`. The outer `None` means
/// that the board is still undecided.
fn take_turn(
    agenda: &mut Agenda,
    allowed: u64,
    context: &Context,
) -> Result<Option<Option<Solution>>> {
    if allowed < FIRST_STEP {
        return Ok(None);
    }
    while !agenda.is_finished() && agenda.settled_work() <= allowed {
        agenda.advance(context)?;
    }
    Ok(if agenda.settled_work() <= allowed { Some(agenda.take_solutions().next()) } else { None })
}

fn has_many_open_squares(problem: &Problem) -> bool {
    let placed = problem.queens().len();
    let open_squares = Candidates::from_problem(problem).squares().count().saturating_sub(placed);
    open_squares >= MANY_SQUARES_PER_ROW * problem.size().saturating_sub(placed)
}
