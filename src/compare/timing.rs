//! Timing one sample of a solver or of an outside program.

use std::hint::black_box;
use std::time::{Duration, Instant};

use queenlab_core::board::{Problem, Solution};
use queenlab_core::contract::{Context, Solver, Task, Usage};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::unique;
use queenlab_judge::process;

use super::answer::Answer;
use super::sample::{Outcome, Request, Sample};

/// If the first solve is shorter than this, it only serves to warm up the caches and the allocator, and a
/// batch of further solves is timed instead.
pub(super) const WARM_UP: Duration = Duration::from_millis(50);
/// Solves that are shorter than `WARM_UP` are repeated until the batch has taken this long.
const BATCH: Duration = Duration::from_millis(10);
/// Between two readings of the clock, the number of solves in a batch grows by at most this factor.
const MAX_GROWTH: f64 = 100.0;

/// An answer as the solver gave it. Validating it is not part of the time.
#[derive(PartialEq)]
enum Reply {
    Count(u128),
    Classes(u128),
    First(Option<Solution>),
    GaveUp(String),
}

impl Reply {
    fn from_solve(solver: &dyn Solver, request: Request<'_>, context: &Context) -> Result<Self> {
        let problem = black_box(request.problem);
        let reply = match request.task {
            Task::Count if request.unique => {
                unique::count(solver, problem, context).map(Self::Classes)
            }
            Task::Count => solver.count(problem, context).map(Self::Count),
            _ => solver.first(problem, context).map(Self::First),
        };
        // An outside engine may answer "unknown", and a user's program may say that it is stuck. So these may
        // give up, as an incomplete solver may.
        let may_give_up =
            || solver.abilities().runs_a_program() || !solver.abilities().is_complete();
        match reply {
            Err(Error::Limit(cause)) if may_give_up() => Ok(Self::GaveUp(cause)),
            reply => reply,
        }
    }

    fn outcome(&self, problem: &Problem) -> Outcome {
        match self {
            Self::Count(count) => Outcome::Answered(Answer::Count(*count)),
            Self::Classes(count) => Outcome::Answered(Answer::Classes(*count)),
            Self::First(placement) => {
                Outcome::Answered(Answer::from_placement(problem, placement.as_ref()))
            }
            Self::GaveUp(cause) => Outcome::GaveUp(cause.clone()),
        }
    }
}

/// One solve of an outside program, timed as its whole process.
pub(super) fn time_program(
    solver: &dyn Solver,
    request: Request<'_>,
    context: Context,
) -> Result<Sample> {
    let context = context.with_program_limits(request.timeout, request.memory_bytes);
    let outcome = match Reply::from_solve(solver, request, &context) {
        Ok(reply) => reply.outcome(request.problem),
        // These errors are not the program's fault, and would recur in every sample, so they end the
        // comparison.
        Err(error @ (Error::Cancelled | Error::Io { .. } | Error::Input(_))) => return Err(error),
        Err(error) => error.into(),
    };
    let sample = Sample::from_process(outcome, context.program_usage().unwrap_or_default());
    Ok(Sample { counters: context.counters(), ..sample })
}

/// Times `solver` in this process. A quick solve is repeated in a batch, and the sample is the mean.
/// `new_context` makes one context for the first solve, and a fresh one for the batch.
fn time_solver(
    solver: &dyn Solver,
    request: Request<'_>,
    new_context: impl Fn() -> Context,
) -> Result<Sample> {
    let context = new_context();
    let stopwatch = Stopwatch::start();
    let first_reply = Reply::from_solve(solver, request, &context)?;
    let cold = stopwatch.stop();
    let mut outcome = first_reply.outcome(request.problem);
    if cold.wall_time >= WARM_UP {
        return Ok(sample_of_batch(outcome, 1, cold, &context));
    }

    // Reading the clock can take as long as a solve, so it is read only after the number of solves that is
    // expected to fill the batch.
    let context = new_context();
    let mut other_reply = None;
    let (mut iterations, mut planned) = (0, 1);
    let stopwatch = Stopwatch::start();
    while iterations < planned {
        for _ in iterations..planned {
            let reply = Reply::from_solve(solver, request, &context)?;
            if reply != first_reply {
                other_reply = Some(reply);
            }
        }
        iterations = planned;
        let shortfall = BATCH.div_duration_f64(stopwatch.wall.elapsed());
        planned = (f64::from(iterations) * shortfall.min(MAX_GROWTH)).ceil() as u32;
    }
    let batch = stopwatch.stop();
    if let Some(reply) = other_reply {
        outcome = combine_outcomes(outcome, reply.outcome(request.problem));
    }
    Ok(sample_of_batch(outcome, iterations, batch, &context))
}

/// A sample of `solver` in this process: a timed one, or an untimed one with all its statistics.
pub(super) fn solve_as_requested(
    solver: &dyn Solver,
    request: Request<'_>,
    new_context: impl Fn() -> Context,
) -> Result<Sample> {
    if !request.wants_statistics {
        return time_solver(solver, request, new_context);
    }
    let context = new_context().with_statistics(true);
    let outcome = Reply::from_solve(solver, request, &context)?.outcome(request.problem);
    Ok(Sample { counters: context.counters(), ..outcome.into() })
}

/// Combines the `outcome` of the first solve with that of a `later` solve whose reply differed. This catches
/// a solver that keeps state between solves, and is right only the first time.
fn combine_outcomes(outcome: Outcome, later: Outcome) -> Outcome {
    match (&outcome, &later) {
        (Outcome::Answered(Answer::InvalidPlacement(_)), _) => outcome,
        (_, Outcome::Answered(Answer::InvalidPlacement(_))) => later,
        // A local search with its own source of random numbers may give up in one solve and succeed in
        // another. That is no fault, so the first outcome is kept.
        (Outcome::GaveUp(_), _) | (_, Outcome::GaveUp(_)) => outcome,
        _ if outcome == later => outcome,
        _ => Outcome::BadOutput("it gave different answers to the same problem".into()),
    }
}

fn sample_of_batch(outcome: Outcome, iterations: u32, batch: Usage, context: &Context) -> Sample {
    Sample {
        outcome,
        time: Some((batch.wall_time / iterations).max(Duration::from_nanos(1))),
        iterations: Some(iterations.into()),
        cpu_time: batch.cpu_time.map(|total| total / iterations),
        peak_memory: None,
        counters: context.counters().divided_by(iterations.into()),
        simd: context.simd().map(Into::into),
    }
}

struct Stopwatch {
    cpu: Option<Duration>,
    wall: Instant,
}

impl Stopwatch {
    fn start() -> Self {
        Self { cpu: process::own_cpu_time(), wall: Instant::now() }
    }

    fn stop(self) -> Usage {
        let wall_time = self.wall.elapsed();
        let cpu_time =
            process::own_cpu_time().zip(self.cpu).map(|(now, then)| now.saturating_sub(then));
        Usage { wall_time, cpu_time, ..Usage::default() }
    }
}
