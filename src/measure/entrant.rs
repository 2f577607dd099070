//! What `compare` can time, and how one sample of it is taken.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::row::Clock;
use super::sample::{Request, Sample};
use super::{external, external_sat, worker};
use crate::cnf::{self, Encoding};
use crate::process::CommandLine;
use crate::solver::{cannot_do, require_size};
use crate::{Problem, Result, Solver, Task};

pub(crate) enum Entrant<'a> {
    Registered(&'a dyn Solver),
    /// A user's program.
    Program {
        name: String,
        command: CommandLine,
    },
    /// A SAT solver that reads DIMACS.
    Dimacs {
        name: String,
        command: CommandLine,
        encoding: Encoding,
    },
}

impl Entrant<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Registered(solver) => solver.name(),
            Self::Program { name, .. } | Self::Dimacs { name, .. } => name,
        }
    }

    pub fn clock(&self) -> Clock {
        if matches!(self, Self::Registered(_)) { Clock::Solver } else { Clock::Process }
    }

    pub fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        match self {
            Self::Registered(solver) => solver.supports(problem, task),
            Self::Program { name, .. } => require_size(
                name,
                problem,
                task,
                if problem.is_open() { usize::MAX } else { external::MAX_GRID },
            ),
            Self::Dimacs { name, .. } if task != Task::First => Err(cannot_do(name, task)),
            Self::Dimacs { name, encoding, .. } => {
                require_size(name, problem, task, cnf::MAX_SIZE)?;
                cnf::require_room(problem, *encoding)
            }
        }
    }
}

/// Takes samples. It is a trait so that the schedule can be tested without a clock.
pub(crate) trait Executor {
    fn sample(&mut self, entrant: &Entrant<'_>, request: Request<'_>) -> Result<Sample>;
}

/// Takes each sample in a child process, which is killed at the time limit or when `cancel` is set.
pub(crate) struct Processes {
    pub cancel: Arc<AtomicBool>,
}

impl Executor for Processes {
    fn sample(&mut self, entrant: &Entrant<'_>, request: Request<'_>) -> Result<Sample> {
        match entrant {
            Entrant::Registered(solver) => worker::sample(solver.name(), request, &self.cancel),
            Entrant::Program { command, .. } => external::sample(command, request, &self.cancel),
            Entrant::Dimacs { command, encoding, .. } => {
                external_sat::sample(command, *encoding, request, &self.cancel)
            }
        }
    }
}
