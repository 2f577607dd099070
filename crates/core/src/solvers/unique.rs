//! Solutions up to rotation and reflection.

use std::ops::ControlFlow;

use crate::board::symmetry::{Symmetry, class_size_if_first};
use crate::board::{Candidates, Groups, Problem, Square, validate};
use crate::contract::{Context, NodeCounter, Solver, Task, Visitor, require_able, require_size};
use crate::error::{Error, Result};
use crate::sys::bits::ones;

/// The largest board whose classes can be counted, since the open squares of a row are the bits of one `u64`.
const MAX_COUNTED: usize = 64;

/// Refuses a problem for which `--unique` has no clear meaning: one with two colors, or one whose board lacks
/// some of the eight symmetries. For counting, it also refuses a board that is too large.
pub fn require_supported(problem: &Problem, task: Task) -> Result<()> {
    if problem.colors() == 2 {
        let message =
            "--unique is not defined for two colors: it could mean with or without swapping them";
        return Err(Error::Input(message.into()));
    }
    if Symmetry::group_of(problem).len() < 8 {
        let message = "--unique needs a board and rules that look the same under every rotation and reflection";
        return Err(Error::Input(message.into()));
    }
    if task == Task::Count { require_size("--unique", problem, task, MAX_COUNTED) } else { Ok(()) }
}

/// Refuses a solver that has no way to count the classes of `problem`. The time of an outside program would
/// leave out the work that [`count`] adds to its count.
pub fn require_countable(solver: &dyn Solver, problem: &Problem) -> Result<()> {
    require_supported(problem, Task::Count)
        .map_err(|cause| Error::Unsupported(cause.to_string()))?;
    let abilities = solver.abilities();
    match abilities.class_counter() {
        Some(_) if abilities.runs_a_program() => Ok(()),
        None if abilities.runs_a_program() => Err(Error::Unsupported(format!(
            "{} cannot count up to symmetry; of the outside programs, only a model counter with +lex can",
            solver.name()
        ))),
        _ => require_able(solver, problem, Task::Count),
    }
}

/// The number of solutions up to rotation and reflection, in the solver's own way if it has one.
pub fn count(solver: &dyn Solver, problem: &Problem, context: &Context) -> Result<u128> {
    require_supported(problem, Task::Count)?;
    match solver.abilities().class_counter() {
        Some(counter) => counter.count_classes(problem, context),
        None => classes(solver.count(problem, context)?, problem, context),
    }
}

/// The number of symmetry classes, given the number `all` of solutions. By Burnside's lemma it is the mean,
/// over the eight symmetries, of the number of solutions that the symmetry leaves unchanged.
pub fn classes(all: u128, problem: &Problem, context: &Context) -> Result<u128> {
    require_supported(problem, Task::Count)?;
    if problem.size() < 2 || all == 0 {
        return Ok(all);
    }
    let mut fixed = all;
    for symmetry in Symmetry::all().skip(1) {
        fixed += fixed_by(symmetry, problem, context)?;
    }
    if !fixed.is_multiple_of(8) {
        return Err(Error::Check(format!(
            "the count of {all} solutions is wrong: they cannot be divided into classes"
        )));
    }
    Ok(fixed / 8)
}

/// Passes the lexicographically first solution of each class to `visit`.
pub fn enumerate(
    solver: &dyn Solver,
    problem: &Problem,
    context: &Context,
    visit: &mut Visitor<'_>,
) -> Result<()> {
    require_supported(problem, Task::List)?;
    require_able(solver, problem, Task::List)?;
    let group = Symmetry::group_of(problem);
    let mut scratch = vec![0; problem.size()];
    solver.enumerate(problem, context, &mut |solution| {
        // An invalid placement has no class. It is passed on to `visit`, so that the caller can report it.
        let valid = validate(problem, solution).is_ok();
        let repeats =
            valid && class_size_if_first(solution.columns(), &group, &mut scratch).is_none();
        if repeats { ControlFlow::Continue(()) } else { visit(solution) }
    })
}

/// The number of solutions that the symmetry `turn` leaves as they are.
fn fixed_by(turn: Symmetry, problem: &Problem, context: &Context) -> Result<u128> {
    let board = Candidates::from_problem(problem);
    let mut search =
        Orbits { turn, groups: board.groups(), nodes: NodeCounter::start(context)?, found: 0 };
    let _ = search.fill(&board.row_masks(), 0);
    search.nodes.finish()?;
    Ok(search.found)
}

/// Backtracking that places each queen together with its images under the symmetry `turn`.
struct Orbits<'a> {
    turn: Symmetry,
    groups: &'a Groups,
    nodes: NodeCounter<'a>,
    found: u128,
}

impl Orbits<'_> {
    /// `open` has the open squares of each row, and `filled` a bit for each row with a queen.
    fn fill(&mut self, open: &[u64], filled: u64) -> ControlFlow<()> {
        let size = open.len();
        let unfilled = (0..size).filter(|row| filled >> row & 1 == 0);
        let Some(row) = unfilled.min_by_key(|&row| open[row].count_ones()) else {
            self.found += 1;
            return ControlFlow::Continue(());
        };
        'squares: for first in ones(open[row]).map(|column| Square::new(row, column)) {
            if !self.nodes.tick() {
                return ControlFlow::Break(());
            }
            let mut rest = [0; MAX_COUNTED];
            let mut filled = filled;
            let mut queen = first;
            rest[..size].copy_from_slice(open);
            loop {
                if rest[queen.row()] >> queen.column() & 1 == 0 {
                    continue 'squares;
                }
                for (open, closed) in rest.iter_mut().zip(self.groups.closed_by(queen)) {
                    *open &= !closed;
                }
                filled |= 1 << queen.row();
                queen = self.turn.apply(queen, size);
                if queen == first {
                    break;
                }
            }
            self.fill(&rest[..size], filled)?;
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotations_fix_the_published_numbers_of_solutions() {
        // OEIS A032522 and A033148, from n = 1.
        let half = [1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000];
        let quarter = [1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64];
        let half_turn = Symmetry { transposes: false, flips: true, mirrors: true };
        let quarter_turn = Symmetry { transposes: true, flips: false, mirrors: true };
        for (turn, published) in [(half_turn, half), (quarter_turn, quarter)] {
            let found = |size| fixed_by(turn, &Problem::open(size), &Context::new()).unwrap();
            assert_eq!((1..=16).map(found).collect::<Vec<_>>(), published);
        }
    }
}
