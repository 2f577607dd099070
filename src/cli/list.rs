//! `queenlab list`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::Done;
use super::options::{SolverArgs, choose_style, require_valid};
use super::problem_args::ProblemArgs;
use super::terminal::unwritable;
use crate::formats::style::Style;
use crate::solvers::unique;
use crate::{Registry, Result, Solution, Task};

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
    /// How to write each solution [default: board, or columns above n = 200]
    #[arg(long, ignore_case = true)]
    style: Option<Style>,
    /// Stop after K solutions of each board
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// List only the first of the solutions that are rotations or reflections of each other
    #[arg(long)]
    unique: bool,
    /// Seed the solver's random choices; for SAT, shuffle the formula
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Done> {
    let (solver, problems) = (args.solver.solver(registry)?, args.problem.problems()?);
    for problem in &problems {
        if args.unique {
            unique::require_meaning(problem, Task::List)?;
        }
        solver.supports(problem, Task::List)?;
    }
    let (style, start) = (choose_style(args.style, &problems)?, Instant::now());
    let mut separator: &[u8] = b"";
    with_stream(|stream| {
        for problem in problems.iter().filter(|_| args.limit != Some(0)) {
            let (mut listed, mut outcome) = (0, Ok(()));
            let mut visit = |solution: &Solution| {
                outcome = require_valid(solver, problem, solution).and_then(|()| {
                    stream.write(|buffer| {
                        buffer.extend(std::mem::replace(
                            &mut separator,
                            if style == Style::Board { b"\n" } else { b"" },
                        ));
                        style.write(problem, solution, args.problem.origin(), buffer)
                    })
                });
                listed += 1;
                if outcome.is_err() || Some(listed) == args.limit {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let context = args.solver.context(start, args.seed);
            match args.unique {
                true => unique::enumerate(solver, problem, &context, &mut visit)?,
                false => solver.enumerate(problem, &context, &mut visit)?,
            }
            outcome?;
        }
        Ok(Done::Answered)
    })
}

/// Standard output, written in whole solutions: in large pieces when they come fast, and soon when not.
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
    let (stream, (working, finished)) = (&Stream::default(), mpsc::channel::<()>());
    let outcome = thread::scope(|scope| {
        // A failed flush keeps its bytes, so the next one fails too and is reported.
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
