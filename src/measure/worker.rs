//! The child process that times one built-in or registered solver, and the call that starts it.
//!
//! The child is this same program, started with [`ARGUMENT`]. It reads a job from standard input,
//! and prints its sample on a marked line, so that a solver's own printing does no harm.

use std::hint::black_box;
use std::io::{self, Write};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::row::Cost;
use super::sample::{Outcome, Request, Sample, crash, nanoseconds};
use crate::machine::peak_memory_of;
use crate::problem::PackedProblem;
use crate::process::{self, Limits};
use crate::{Context, Error, Problem, Registry, Result, Solution, Solver, Task};

pub(crate) const ARGUMENT: &str = "--internal-timing-worker";
const MARKER: &str = "\nqueenlab-sample: ";

/// A first solve that is shorter than this only warms up the caches and the allocator.
const WARM_UP: Duration = Duration::from_millis(50);
/// Shorter solves are repeated until they fill this time.
const BATCH: Duration = Duration::from_millis(10);
/// What the child may take beyond the time limit, for starting, warming up and validating.
const GRACE: Duration = Duration::from_millis(300);

#[derive(Serialize, Deserialize)]
struct Job {
    solver: String,
    problem: PackedProblem,
    counts: bool,
    threads: usize,
    seed: Option<u64>,
}

/// Takes one sample of `solver` in a child process.
pub(super) fn sample(solver: &str, request: Request<'_>, cancel: &AtomicBool) -> Result<Sample> {
    let Request { problem, task, threads, seed, timeout } = request;
    let job = Job {
        solver: solver.into(),
        problem: PackedProblem::pack(problem),
        counts: task == Task::Count,
        threads,
        seed,
    };
    let input =
        serde_json::to_vec(&job).map_err(io::Error::from).map_err(Error::io("describe the job"))?;
    let mut command =
        Command::new(own_program().map_err(Error::io("find this program's own file"))?);
    command.arg(ARGUMENT).env("RUST_BACKTRACE", "0");
    // Reading and validating take time that grows with the board.
    let handling = Duration::from_nanos(200)
        .saturating_mul((input.len() + problem.size()).try_into().unwrap_or(u32::MAX));
    let limits = Limits {
        timeout: timeout.saturating_add(GRACE + handling),
        output_bytes: 256 << 20,
        cancel,
    };
    let finished = process::run(command, input, limits)?;

    let reply = String::from_utf8_lossy(&finished.stdout);
    let reply = reply
        .rsplit_once(MARKER)
        .and_then(|(_, line)| serde_json::from_str::<Sample>(line.lines().next()?).ok());
    Ok(match reply {
        Some(mut sample) => {
            sample.cost.peak_rss_bytes = sample.cost.peak_rss_bytes.or(finished.peak_memory);
            sample
        }
        None => Sample::of_process(&finished, |_, _| crash(&finished)),
    })
}

/// On Linux the running program itself, even if a rebuild has replaced its file meanwhile.
fn own_program() -> io::Result<std::path::PathBuf> {
    let program = std::env::current_exe()?;
    Ok(if cfg!(target_os = "linux") && !program.exists() {
        "/proc/self/exe".into()
    } else {
        program
    })
}

/// The child's side.
pub(crate) fn serve(registry: &Registry) -> Result<()> {
    let job: Job = serde_json::from_reader(io::stdin().lock())
        .map_err(|cause| Error::Input(format!("cannot read the job: {cause}")))?;
    let (solver, problem) = (registry.get(&job.solver)?, job.problem.unpack()?);
    let context =
        || job.seed.into_iter().fold(Context::new().with_threads(job.threads), Context::with_seed);
    let sample = match time(solver, &problem, job.counts, context) {
        Ok(sample) => sample,
        Err(error @ (Error::Unsupported(_) | Error::Limit(_))) => {
            Outcome::Unsupported(error.to_string()).into()
        }
        Err(error) => Outcome::Crashed(error.to_string()).into(),
    };
    let line = serde_json::to_string(&sample).map_err(io::Error::from);
    line.and_then(|line| writeln!(io::stdout(), "{MARKER}{line}"))
        .map_err(Error::io("report the sample"))
}

#[derive(PartialEq)]
enum Answer {
    Count(u128),
    First(Option<Solution>),
}

fn time(
    solver: &dyn Solver,
    problem: &Problem,
    counts: bool,
    new_context: impl Fn() -> Context,
) -> Result<Sample> {
    let solve = |context: &Context| match counts {
        true => solver.count(black_box(problem), context).map(Answer::Count),
        false => solver.first(black_box(problem), context).map(Answer::First),
    };
    let judge = |answer: &Answer| match answer {
        Answer::Count(count) => Outcome::Count(*count),
        Answer::First(placement) => Outcome::of_placement(problem, placement.as_ref()),
    };

    let (mut context, stopwatch) = (new_context(), Stopwatch::start());
    let answer = solve(&context)?;
    let (mut elapsed, mut iterations) = (stopwatch.stop(), 1);
    let mut outcome = judge(&answer);
    if elapsed.0 < WARM_UP {
        // The batch grows until it is long enough, since the cold solve overstates the others.
        loop {
            context = new_context();
            let (stopwatch, mut other) = (Stopwatch::start(), None);
            for _ in 0..iterations {
                other = Some(solve(&context)?).filter(|again| *again != answer).or(other);
            }
            elapsed = stopwatch.stop();
            // A solver that keeps state between solves must not get away with its first answer.
            if let Some(again) = other
                .as_ref()
                .map(judge)
                .filter(|again| *again != outcome && !matches!(outcome, Outcome::Invalid(_)))
            {
                outcome = match again {
                    Outcome::Invalid(_) => again,
                    _ => Outcome::BadOutput("it gave different answers to the same problem".into()),
                };
            }
            if elapsed.0 >= BATCH {
                break;
            }
            let shortfall = BATCH.as_secs_f64() / elapsed.0.as_secs_f64().max(1e-7);
            iterations = (iterations as f64 * (1.1 * shortfall).min(100.0)).ceil() as u64;
        }
    }

    let (formula, each) = (context.formula(), |total: u64| total / iterations);
    let cost = Cost {
        time_ns: Some(each(nanoseconds(elapsed.0)).max(1)),
        iterations: Some(iterations),
        cpu_ns: elapsed.1.map(nanoseconds).map(each),
        peak_rss_bytes: peak_memory_of(std::process::id()),
        nodes: context.nodes().map(each),
        variables: formula.map(|formula| each(formula.variables)),
        clauses: formula.map(|formula| each(formula.clauses)),
        encode_ns: formula.map(|formula| each(nanoseconds(formula.encode_time))),
    };
    Ok(Sample { outcome, cost, simd: context.simd().map(Into::into) })
}

struct Stopwatch {
    cpu: Option<Duration>,
    wall: Instant,
}

impl Stopwatch {
    fn start() -> Self {
        Self { cpu: process::own_cpu_time(), wall: Instant::now() }
    }

    /// The wall time and the CPU time.
    fn stop(self) -> (Duration, Option<Duration>) {
        (
            self.wall.elapsed(),
            process::own_cpu_time().zip(self.cpu).map(|(now, then)| now.saturating_sub(then)),
        )
    }
}
