//! `queenlab list`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::colored_board::write_solution;
use queenlab_core::board::Solution;
use queenlab_core::contract::{Task, require_able};
use queenlab_core::error::Result;
use queenlab_core::formats::style::Style;
use queenlab_core::solvers::unique;
use queenlab_judge::engines::Catalog;

use super::Done;
use super::options::{SolutionArgs, SolverArgs};
use super::problem_args::ProblemArgs;
use super::terminal::unwritable;
use crate::compare::answer::require_valid;

/// The longest that a solution waits in the buffer.
const LATENCY: Duration = Duration::from_millis(50);
const BUFFER_BYTES: usize = 1 << 16;

/// List the solutions, in lexicographic order unless a solver is named
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queenlab list 6\n  queenlab list 8 --unique --style columns --one-based"
)]
pub(super) struct Args {
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    solution: SolutionArgs,
    /// Stop after K solutions of each board
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// Of the solutions that are rotations or reflections of each other, list only the first
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, catalog: &Catalog<'_>) -> Result<Done> {
    let solver = args.solver.solver(catalog)?;
    let start = Instant::now();
    let watchdog = args.solver.watchdog(start);
    let problems = args.problem.problems()?;
    for problem in &problems {
        if args.unique {
            unique::require_supported(problem, Task::List)?;
        }
        require_able(solver, problem, Task::List)?;
    }
    let style = args.solution.style(&problems)?;
    drop(watchdog);
    if args.limit == Some(0) {
        return Ok(Done::Answered);
    }
    let mut is_first = true;
    with_stream(|stream| {
        let _watchdog = args.solver.watchdog_for(solver, start);
        for problem in &problems {
            let mut listed = 0;
            let mut outcome = Ok(());
            let mut visit = |solution: &Solution| {
                outcome = require_valid(solver.name(), problem, Some(solution)).and_then(|()| {
                    stream.write(|buffer| {
                        // A blank line stands between two drawings.
                        if style == Style::Board && !is_first {
                            buffer.push(b'\n');
                        }
                        is_first = false;
                        write_solution(style, problem, solution, args.problem.origin(), buffer)
                    })
                });
                listed += 1;
                if outcome.is_err() || Some(listed) == args.limit {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let context = args.solver.context(start, args.solution.seed);
            if args.unique {
                unique::enumerate(solver, problem, &context, &mut visit)?;
            } else {
                solver.enumerate(problem, &context, &mut visit)?;
            }
            outcome?;
        }
        Ok(Done::Answered)
    })
}

/// A buffer for standard output that is only flushed between whole solutions: when it is full if solutions
/// come fast, and after at most `LATENCY` if they do not.
#[derive(Default)]
struct Stream(Mutex<Vec<u8>>);

impl Stream {
    fn write(&self, fill: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
        let mut buffer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        fill(&mut buffer).map_err(unwritable)?;
        let full = buffer.len() >= BUFFER_BYTES;
        drop(buffer);
        if full { self.flush() } else { Ok(()) }
    }

    fn flush(&self) -> Result<()> {
        let mut buffer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        io::stdout().write_all(&buffer).map_err(unwritable)?;
        buffer.clear();
        Ok(())
    }
}

fn with_stream(work: impl FnOnce(&Stream) -> Result<Done>) -> Result<Done> {
    let stream = &Stream::default();
    // Nothing is sent: dropping `working` tells the flushing thread that the work is done.
    let (working, finished) = mpsc::channel::<()>();
    let outcome = thread::scope(|scope| {
        // This thread can ignore an error: a failed flush leaves its bytes in the buffer, so the main
        // thread's next flush fails too and reports it.
        scope.spawn(move || {
            while finished.recv_timeout(LATENCY) == Err(mpsc::RecvTimeoutError::Timeout)
                && stream.flush().is_ok()
            {}
        });
        let _working = working;
        work(stream)
    });
    let flushed = stream.flush();
    outcome.and_then(|done| flushed.map(|()| done))
}
