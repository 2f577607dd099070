//! The child process that times one built-in or registered solver, and the call that starts it.
//!
//! The child is this same program, started with [`ARGUMENT`]. It reads a job from standard input,
//! and prints its sample on a marked line, so that a solver's own printing does no harm.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use queenlab_core::cnf::{Breaking, Encoding, UserFormula};
use queenlab_core::contract::{Solver, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::Registry;
use queenlab_core::solvers::sat::Sat;
use queenlab_judge::process::{self, Bounds, Ending};
use serde::{Deserialize, Serialize};

use super::executor::users_formula;
use super::sample::{Outcome, Request, Sample};
use super::timing::solve_as_requested;

pub(crate) const ARGUMENT: &str = "--internal-timing-worker";
const MARKER: &str = "\nqueenlab-sample: ";

/// The extra time that the child gets beyond the time limit, for starting, warming up and validating.
const GRACE: Duration = Duration::from_millis(200);
/// Further extra time for each byte of the job and each row of the board, since large boards take longer to
/// read and to validate.
const GRACE_PER_ITEM: Duration = Duration::from_nanos(200);
/// The limit on the child's output, which includes whatever the solver itself prints.
const OUTPUT_BYTES: usize = 256 << 20;

/// A request as it is sent to the child. The problem and the task are strings, so that the public types need
/// not implement serde's traits.
#[derive(Serialize, Deserialize)]
struct WireRequest {
    solver: String,
    problem: String,
    task: String,
    unique: bool,
    /// A user's formula, which the child cannot make itself, and the symmetry breaking to add to it.
    formula: Option<(Arc<UserFormula>, Option<Breaking>)>,
    threads: usize,
    seed: Option<u64>,
    wants_statistics: bool,
}

/// Takes one sample of `solver` in a child process.
pub(super) fn sample(
    solver: &dyn Solver,
    request: Request<'_>,
    cancel: &AtomicBool,
) -> Result<Sample> {
    let Request { problem, task, unique, threads, seed, timeout, memory_bytes, wants_statistics } =
        request;
    let breaking = solver.abilities().encoding().and_then(|encoding| encoding.breaking);
    let job = WireRequest {
        solver: solver.name().into(),
        unique,
        formula: users_formula(solver, request)?.map(|formula| (formula, breaking)),
        problem: problem.to_string(),
        task: task.to_string(),
        threads,
        seed,
        wants_statistics,
    };
    let input =
        serde_json::to_vec(&job).map_err(io::Error::from).map_err(Error::io("describe the job"))?;
    let command = process::own_command(ARGUMENT)?;
    let items = u32::try_from(input.len() + problem.size()).unwrap_or(u32::MAX);
    let timeout = timeout.saturating_add(GRACE + GRACE_PER_ITEM * items);
    let bounds = Bounds {
        timeout,
        clock: process::Clock::Wall,
        output_bytes: OUTPUT_BYTES,
        memory_bytes,
        cancel,
    };
    let finished = process::run(command, input, bounds)?;

    let output = String::from_utf8_lossy(&finished.stdout);
    let parse = |reply: &str| serde_json::from_str::<Sample>(reply.lines().next()?).ok();
    if let Some(mut sample) = output.split(MARKER).skip(1).filter_map(parse).last() {
        sample.peak_memory = sample.peak_memory.or(finished.usage.peak_memory);
        return Ok(sample);
    }
    let outcome = match finished.ending {
        Ending::TimedOut => Outcome::TimedOut,
        Ending::Flooded => Outcome::BadOutput(finished.ending.to_string()),
        _ => Outcome::Crashed(finished.error_summary()),
    };
    Ok(Sample::from_process(outcome, finished.usage))
}

/// Runs in the child process: reads the job from standard input, times the solver, and prints the sample.
pub(crate) fn serve(registry: &Registry) -> Result<()> {
    let job: WireRequest = serde_json::from_reader(io::stdin().lock())
        .map_err(|cause| Error::Input(format!("cannot read the job: {cause}")))?;
    let solver = match job.formula {
        Some((formula, breaking)) => &Sat::with_encoding(
            &job.solver,
            Encoding { breaking, ..Encoding::from_formula(formula) },
        ),
        None => registry.get(&job.solver)?,
    };
    let request = Request {
        problem: &job.problem.parse()?,
        task: Task::named(&job.task).ok_or_else(|| Error::Input("the job has no task".into()))?,
        unique: job.unique,
        threads: job.threads,
        seed: job.seed,
        // The parent enforces the limits by killing the child, so the solver spends no time on checking them.
        timeout: Duration::MAX,
        memory_bytes: None,
        wants_statistics: job.wants_statistics,
    };
    let mut sample = solve_as_requested(solver, request, || request.context())
        .unwrap_or_else(|error| Outcome::from(error).into());
    sample.peak_memory = process::own_peak_memory();
    let line = serde_json::to_string(&sample).map_err(io::Error::from);
    line.and_then(|line| writeln!(io::stdout(), "{MARKER}{line}"))
        .map_err(Error::io("report the sample"))
}
