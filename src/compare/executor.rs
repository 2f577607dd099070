//! The two ways to take a sample (one timed solve): in a child process, or in this process.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use queenlab_core::cnf::{Encoding, UserFormula};
use queenlab_core::contract::{Context, Counter, Solver, nanoseconds};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::panics;

use super::sample::{Outcome, Request, Sample};
use super::selection::require_able;
use super::timing::{WARM_UP, solve_as_requested, time_program};
use super::worker;
use crate::measurements::{Status, Verdict};

/// When all processes of a batch job are signalled, the last one is assumed to get the signal at most this
/// long after the first.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);
/// A solve that keeps all statistics gets this multiple of the time limit, so that the slowest runs have them too.
const STATISTICS_SLOWDOWN: u32 = 5;

/// Takes samples. It is a trait so that the schedule can be tested without a clock.
pub(crate) trait Executor: Sync {
    /// One solve, which is timed unless `request` wants statistics.
    fn sample(&self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample>;

    /// Takes a sample and applies the time and memory limits to it. A solve can exceed a limit and still
    /// answer before it is stopped. That is recorded as a time-out or as out of memory, unless the answer is
    /// wrong: a wrong answer is always kept.
    fn sample_within_limits(&self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample> {
        if let Err(refusal) = require_able(solver, request.problem, request.task, request.unique) {
            return Ok(Outcome::Unsupported(refusal.to_string()).into());
        }
        let encoder_time = match users_formula(solver, request) {
            Ok(formula) => formula.and_then(|formula| formula.encoder_time),
            Err(stop @ (Error::Cancelled | Error::Io { .. })) => return Err(stop),
            Err(Error::TimedOut) => {
                return Ok(Sample {
                    time: Some(request.timeout),
                    ..Outcome::EncoderTimedOut.into()
                });
            }
            Err(fault) => return Ok(Outcome::from(fault).into()),
        };
        let mut sample = self.sample(solver, Request { wants_statistics: false, ..request })?;
        encoder_time.inspect(|&time| sample.counters.add(Counter::EncoderNs, nanoseconds(time)));
        let is_too_large =
            request.memory_bytes.is_some_and(|limit| sample.peak_memory > Some(limit));
        let is_late = sample.time > Some(request.timeout) || sample.outcome == Outcome::TimedOut;
        let is_wrong = match &sample.outcome {
            Outcome::Answered(answer) => answer.judge(request.problem).0 == Verdict::Wrong,
            _ => false,
        };
        if is_too_large && !is_wrong {
            sample =
                Sample { outcome: Outcome::OutOfMemory, time: None, iterations: None, ..sample };
        } else if is_late && !is_wrong {
            let time = Some(request.timeout);
            sample = Sample { outcome: Outcome::TimedOut, time, iterations: None, ..sample };
        }
        let has_answered = sample.outcome.status() == Status::Ok;
        if has_answered && request.wants_statistics && solver.abilities().has_costly_statistics() {
            let timeout = request.timeout.saturating_mul(STATISTICS_SLOWDOWN);
            let conflicts = self
                .sample(solver, Request { timeout, ..request })?
                .counters
                .get(Counter::Conflicts);
            conflicts.inspect(|&conflicts| sample.counters.add(Counter::Conflicts, conflicts));
        }
        // A solver that was stopped has not reported the size of its formula, and a user's solver never does.
        let has_run =
            matches!(sample.outcome.status(), Status::Ok | Status::Timeout | Status::OutOfMemory);
        let lacks_formula_size = has_run && sample.counters.get(Counter::Clauses).is_none();
        if lacks_formula_size && let Some(encoder) = solver.abilities().encoder() {
            let mut clauses = 0;
            let variables =
                encoder.encode(request.problem, &Context::new(), &mut |_| clauses += 1)?;
            sample.counters.add(Counter::Variables, variables as u64);
            sample.counters.add(Counter::Clauses, clauses);
        }
        Ok(sample)
    }
}

/// The formula that `solver` gets from a user's encoder, if it has one. Making it is no part of any solve.
pub(super) fn users_formula(
    solver: &dyn Solver,
    request: Request<'_>,
) -> Result<Option<Arc<UserFormula>>> {
    let encoder = solver.abilities().encoding().and_then(Encoding::user);
    let context = Context::new().with_program_limits(request.timeout, None);
    encoder.map(|encoder| encoder.formula(request.problem, &context)).transpose()
}

/// Takes each sample in a child process, which is killed at the time limit or when `cancel` is set.
pub(crate) struct Isolated {
    pub cancel: Arc<AtomicBool>,
}

impl Executor for Isolated {
    fn sample(&self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample> {
        let is_a_program = solver.abilities().runs_a_program();
        let sample = if is_a_program {
            let context = request.context().with_cancel_flag(Arc::clone(&self.cancel));
            time_program(solver, request, context)?
        } else {
            worker::sample(solver, request, &self.cancel)?
        };
        // Slurm stops a job by signalling each of its processes. A child that gets the signal before
        // we do seems to crash or to give up, and must not be blamed for it.
        let may_have_been_stopped = match sample.outcome {
            Outcome::Crashed(_) | Outcome::BadOutput(_) => true,
            Outcome::GaveUp(_) => is_a_program && solver.abilities().is_complete(),
            _ => false,
        };
        if may_have_been_stopped {
            thread::sleep(SIGNAL_DELAY);
            if self.cancel.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
        }
        Ok(sample)
    }
}

/// Takes each sample in this process. Unlike `Isolated`, it also works in a program whose `main` does not
/// call `run_cli`.
pub(super) struct InProcess;

impl Executor for InProcess {
    fn sample(&self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample> {
        if solver.abilities().runs_a_program() {
            return time_program(solver, request, request.context());
        }
        // Short solves are timed as a batch. The batch gets extra time, since it may outlast a very short
        // limit even though each of its solves stays within that limit.
        let limit = request.timeout.saturating_add(WARM_UP);
        let new_context = || request.context().with_timeout(limit);
        match panics::catch(|| solve_as_requested(solver, request, new_context)) {
            // The CPU time is dropped, since that of the process includes the caller's other threads.
            Ok(Ok(sample)) => Ok(Sample { cpu_time: None, ..sample }),
            Ok(Err(error)) => Ok(Outcome::from(error).into()),
            Err(panic) => Ok(Outcome::Crashed(panic).into()),
        }
    }
}
