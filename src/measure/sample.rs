//! One timed solve: what is asked, and what comes back before it is judged.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::row::{Cost, Status};
use crate::process::{Ending, Finished};
use crate::{Problem, Solution, Task, validate};

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub problem: &'a Problem,
    pub task: Task,
    pub threads: usize,
    pub seed: Option<u64>,
    pub timeout: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Count(u128),
    /// A placement that the validator accepts.
    Valid,
    /// A placement, and the rule that it breaks.
    Invalid(String),
    NoSolution,
    TimedOut,
    Crashed(String),
    BadOutput(String),
    Unsupported(String),
    Skipped(String),
}

impl Outcome {
    pub fn of_placement(problem: &Problem, placement: Option<&Solution>) -> Self {
        match placement.map(|solution| validate(problem, solution)) {
            Some(Ok(())) => Self::Valid,
            Some(Err(violation)) => Self::Invalid(violation.to_string()),
            None => Self::NoSolution,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Count(_) | Self::Valid | Self::Invalid(_) | Self::NoSolution => Status::Ok,
            Self::TimedOut => Status::Timeout,
            Self::Crashed(_) => Status::Crash,
            Self::BadOutput(_) => Status::BadOutput,
            Self::Unsupported(_) => Status::Unsupported,
            Self::Skipped(_) => Status::Skipped,
        }
    }

    pub fn answer(&self) -> Option<u128> {
        match self {
            Self::Count(count) => Some(*count),
            Self::Valid | Self::Invalid(_) => Some(1),
            Self::NoSolution => Some(0),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sample {
    pub outcome: Outcome,
    pub cost: Cost,
    pub simd: Option<String>,
}

impl From<Outcome> for Sample {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, cost: Cost::default(), simd: None }
    }
}

impl Sample {
    /// The sample of a whole process. `read` gets its exit code and output, if it exited by itself.
    pub fn of_process(finished: &Finished, read: impl FnOnce(i32, &[u8]) -> Outcome) -> Self {
        let outcome = match finished.ending {
            Ending::Exited(code) => read(code, &finished.stdout),
            Ending::TimedOut => Outcome::TimedOut,
            Ending::Flooded => Outcome::BadOutput(finished.ending.to_string()),
            Ending::Signal(_) => crash(finished),
        };
        let answered = outcome.status() == Status::Ok;
        let cost = Cost {
            time_ns: answered.then(|| nanoseconds(finished.wall_time)),
            iterations: answered.then_some(1),
            cpu_ns: finished.cpu_time.map(nanoseconds),
            peak_rss_bytes: finished.peak_memory,
            ..Cost::default()
        };
        Self { outcome, cost, simd: None }
    }
}

/// How the process ended, with the last of what it said on one line.
pub(super) fn crash(finished: &Finished) -> Outcome {
    let lines: Vec<_> = finished
        .stderr_tail
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("note: "))
        .collect();
    Outcome::Crashed(match &lines[lines.len().saturating_sub(3)..] {
        [] => finished.ending.to_string(),
        last => format!("{}: {}", finished.ending, last.join(" ")),
    })
}

pub(super) fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}
