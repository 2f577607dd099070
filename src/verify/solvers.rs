//! Verifying a [`Solver`] against published counts, the validator and a reference search.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::answers::list;
use super::fault::{Fault, check_complete, check_each};
use super::generate::{any_board, board};
use super::shrink::{Attempt, shrink};
use crate::formats::diagram;
use crate::formats::judges::{Case, Demand};
use crate::known::published_count;
use crate::{Context, Error, Problem, Registry, Result, Solution, Solver, Task};

/// By number of colors: the largest boards.
const LARGEST: [usize; 2] = [12, 9];
const BOARDS_PER_SIZE: usize = 12;
/// A solver that takes longer on one board gets no larger ones.
const SLOW: Duration = Duration::from_millis(20);
const TIMEOUT: Duration = Duration::from_secs(1);

/// Checks `solver` on open boards and on random boards from `seed`: its counts, its sets of
/// solutions and its first solutions, as far as it supports them. It stops at a size that the
/// solver is slow on, so a solver that can run for long must call [`Context::check`].
///
/// ```
/// let registry = queenlab::Registry::standard();
/// queenlab::verify_solver(registry.get("permutation")?, 1)?;
/// # Ok::<(), queenlab::Error>(())
/// ```
///
/// # Errors
/// [`Error::Check`] with the smallest board found on which the solver is wrong or panics, or
/// [`Error::Unsupported`] if it answered nothing.
pub fn verify_solver(solver: &dyn Solver, seed: u64) -> Result<()> {
    verify(solver, seed)?.map(drop).map_err(|failure| Error::Check(failure.to_string()))
}

/// How much a solver got right.
pub(crate) struct Coverage {
    pub boards: usize,
    /// By number of colors: the largest board.
    pub largest: [Option<usize>; 2],
}

pub(crate) struct Failure {
    solver: String,
    problem: Problem,
    mistake: Mistake,
}

struct Mistake {
    task: Task,
    /// A wrong answer, or else how the solver broke down.
    fault: Result<Fault, String>,
}

impl Failure {
    /// The arguments of the command that shows the mistake.
    pub fn replay(&self) -> Vec<String> {
        let mut words = vec![self.mistake.task.to_string(), self.problem.size().to_string()];
        for (flag, squares) in
            [("--block", self.problem.blocked()), ("--queen", self.problem.queens())]
        {
            words.extend(
                squares.iter().flat_map(|square| {
                    [flag.into(), format!("{},{}", square.row(), square.column())]
                }),
            );
        }
        words.extend((self.problem.colors() == 2).then(|| "--two-color".into()));
        words.extend(["--solver".into(), self.solver.clone()]);
        words
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solver, problem, mistake: Mistake { task, fault } } = self;
        let (cause, drawing) = match fault {
            Ok(fault) => (fault.describe(0), fault.draw(problem, 0)),
            Err(breakdown) => (breakdown.clone(), diagram::draw_problem(problem)),
        };
        let (size, colors) =
            (problem.size(), if problem.colors() == 2 { " in two colors" } else { "" });
        write!(
            f,
            "{solver} fails to {} on this {size}x{size} board{colors}: {cause}\n{drawing}",
            match task {
                Task::First => "find a solution".into(),
                task => task.to_string(),
            }
        )
    }
}

pub(crate) fn verify(solver: &dyn Solver, seed: u64) -> Result<Result<Coverage, Box<Failure>>> {
    let registry = Registry::standard();
    // A solver is never its own witness.
    let reference = registry.get(if solver.name() == "bitmask" { "array" } else { "bitmask" })?;
    let mut coverage = Coverage { boards: 0, largest: [None; 2] };
    for colors in [1, 2] {
        let mut random = Rng::with_seed(seed);
        for size in 0..=LARGEST[colors - 1] {
            let random_boards =
                (0..BOARDS_PER_SIZE.min(size * size)).map(|_| any_board(size, colors, &mut random));
            let mut slow = false;
            for problem in std::iter::once(board(size, colors, [], [])).chain(random_boards) {
                let problem = problem?;
                match examine(solver, reference, &problem)? {
                    Err(mistake) => return minimize(solver, reference, problem, mistake).map(Err),
                    Ok(Examined::Declined) => {}
                    Ok(Examined::TimedOut) => slow = true,
                    Ok(Examined::Right(time)) => {
                        (coverage.boards, coverage.largest[colors - 1]) =
                            (coverage.boards + 1, Some(size));
                        slow = time > SLOW;
                    }
                }
                if slow {
                    break;
                }
            }
            if slow {
                break;
            }
        }
    }
    match coverage.boards {
        0 => Err(Error::Unsupported(format!(
            "{} answered none of the boards, so nothing was verified",
            solver.name()
        ))),
        _ => Ok(Ok(coverage)),
    }
}

fn minimize(
    solver: &dyn Solver,
    reference: &dyn Solver,
    problem: Problem,
    mistake: Mistake,
) -> Result<Box<Failure>> {
    let (mut cases, mistake) =
        shrink(vec![Case { problem, demand: Demand::All }], mistake, |smaller| {
            Ok(examine(solver, reference, &smaller[0].problem)?
                .map_or_else(Attempt::Fails, |_| Attempt::Useless))
        })?;
    Ok(Box::new(Failure {
        solver: solver.name().into(),
        problem: cases.swap_remove(0).problem,
        mistake,
    }))
}

enum Examined {
    /// With the time of its slowest task.
    Right(Duration),
    Declined,
    TimedOut,
}

fn examine(
    solver: &dyn Solver,
    reference: &dyn Solver,
    problem: &Problem,
) -> Result<Result<Examined, Mistake>> {
    let solutions = list(reference, problem, usize::MAX, &Context::new())?;
    let mut examined = Examined::Declined;
    for task in [Task::Count, Task::List, Task::First] {
        let start = Instant::now();
        let fault =
            match catch_unwind(AssertUnwindSafe(|| attempt(solver, problem, task, &solutions))) {
                Ok(Ok(None)) => {
                    let earlier =
                        if let Examined::Right(time) = examined { time } else { Duration::ZERO };
                    examined = Examined::Right(start.elapsed().max(earlier));
                    continue;
                }
                Ok(Err(Error::Unsupported(_) | Error::Limit(_))) => continue,
                Ok(Err(Error::TimedOut)) => return Ok(Ok(Examined::TimedOut)),
                Ok(Ok(Some(fault))) => Ok(fault),
                Ok(Err(error)) => Err(error.to_string()),
                Err(panic) => {
                    let message = panic
                        .downcast_ref::<String>()
                        .map(String::as_str)
                        .or(panic.downcast_ref::<&str>().copied());
                    Err(format!("it panicked: {}", message.unwrap_or("no message")))
                }
            };
        return Ok(Err(Mistake { task, fault }));
    }
    Ok(Ok(examined))
}

fn attempt(
    solver: &dyn Solver,
    problem: &Problem,
    task: Task,
    solutions: &[Solution],
) -> Result<Option<Fault>> {
    solver.supports(problem, task)?;
    let context = Context::new().with_threads(2).with_timeout(TIMEOUT);
    Ok(match task {
        Task::Count => {
            let (claimed, expected) = (
                solver.count(problem, &context)?,
                published_count(problem).unwrap_or(solutions.len() as u128),
            );
            (claimed != expected).then_some(Fault::Count { claimed, expected })
        }
        Task::List => {
            // One more than there are must be invalid or repeated.
            let listed = list(solver, problem, solutions.len() + 1, &context)?;
            check_each(problem, &listed).and_then(|()| check_complete(&listed, solutions)).err()
        }
        Task::First => match solver.first(problem, &context)? {
            Some(first) => check_each(problem, &[first]).err(),
            None => solutions.first().cloned().map(Fault::Solvable),
        },
    })
}
