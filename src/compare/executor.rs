//! Where a sample is taken.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::sample::{Outcome, Request, Sample};
use super::timing::{WARM_UP, add_costly_statistics, time_program, time_solver};
use super::worker;
use crate::contract::Solver;
use crate::error::Result;
use crate::sys::panics;

/// Takes samples. It is a trait so that the schedule can be tested without a clock.
pub(crate) trait Executor {
    fn sample(&mut self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample>;
}

/// Takes each sample in a child process, which is killed at the time limit or when `cancel` is set.
pub(crate) struct Isolated {
    pub cancel: Arc<AtomicBool>,
}

impl Executor for Isolated {
    fn sample(&mut self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample> {
        if solver.abilities().runs_a_program {
            time_program(
                solver,
                request,
                request.context().with_cancel_flag(Arc::clone(&self.cancel)),
            )
        } else {
            worker::sample(solver.name(), request, &self.cancel)
        }
    }
}

/// Takes each sample in this process, which needs no help from `main`.
pub(super) struct InProcess;

impl Executor for InProcess {
    fn sample(&mut self, solver: &dyn Solver, request: Request<'_>) -> Result<Sample> {
        if solver.abilities().runs_a_program {
            return time_program(solver, request, request.context());
        }
        // A batch of short solves may outlast a very short limit, although each one keeps it.
        let limit = request.timeout.saturating_add(WARM_UP);
        Ok(
            match panics::catch(|| {
                time_solver(solver, request, || request.context().with_timeout(limit))
            }) {
                // The CPU time of the process includes the caller's other threads.
                Ok(Ok(mut sample)) => {
                    add_costly_statistics(
                        &mut sample,
                        solver,
                        request,
                        request.context().with_timeout(limit),
                    );
                    Sample { cpu_time: None, ..sample }
                }
                Ok(Err(error)) => Outcome::from(error).into(),
                Err(panic) => Outcome::Crashed(panic).into(),
            },
        )
    }
}
