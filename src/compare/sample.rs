//! One timed solve: what is asked, and what comes back before it is judged.

use std::time::Duration;

use queenlab_core::board::Problem;
use queenlab_core::contract::{Context, Counters, Task, Usage};
use queenlab_core::error::Error;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use crate::measurements::Status;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub problem: &'a Problem,
    pub task: Task,
    /// Whether a count is one up to rotation and reflection.
    pub unique: bool,
    pub threads: usize,
    pub seed: Option<u64>,
    pub timeout: Duration,
    pub memory_bytes: Option<u64>,
    /// Whether the counters that slow the solver down are wanted. They take a solve of their own, untimed.
    pub wants_statistics: bool,
}

impl Request<'_> {
    /// A context with the threads and the seed of this solve. It has no time limit and no cancel flag yet.
    pub fn context(&self) -> Context {
        Context::new().with_threads(self.threads).with_optional_seed(self.seed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Answered(Answer),
    TimedOut,
    /// The user's program that writes the formula was stopped, so the solver never ran.
    EncoderTimedOut,
    OutOfMemory,
    Crashed(String),
    BadOutput(String),
    Unsupported(String),
    Skipped(String),
    GaveUp(String),
}

impl Outcome {
    pub fn status(&self) -> Status {
        match self {
            Self::Answered(_) => Status::Ok,
            Self::TimedOut | Self::EncoderTimedOut => Status::Timeout,
            Self::OutOfMemory => Status::OutOfMemory,
            Self::Crashed(_) => Status::Crash,
            Self::BadOutput(_) => Status::BadOutput,
            Self::Unsupported(_) => Status::Unsupported,
            Self::Skipped(_) => Status::Skipped,
            Self::GaveUp(_) => Status::GaveUp,
        }
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        match error {
            Error::TimedOut => Self::TimedOut,
            Error::InvalidPlacement(violation) => {
                Self::Answered(Answer::InvalidPlacement(violation))
            }
            Error::Unreadable(cause) => Self::BadOutput(cause),
            Error::Unsupported(cause) | Error::Limit(cause) => Self::Unsupported(cause),
            other => Self::Crashed(other.to_string()),
        }
    }
}

/// How a solve ended, and what it cost. `None` means not measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sample {
    pub outcome: Outcome,
    pub time: Option<Duration>,
    /// The number of solves that were timed. The times and the counters are means over these solves.
    pub iterations: Option<u64>,
    pub cpu_time: Option<Duration>,
    pub peak_memory: Option<u64>,
    pub counters: Counters,
    pub simd: Option<String>,
}

impl From<Outcome> for Sample {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            time: None,
            iterations: None,
            cpu_time: None,
            peak_memory: None,
            counters: Counters::default(),
            simd: None,
        }
    }
}

impl Sample {
    /// A sample whose figures are the `usage` of a whole process. It has a time only if the process answered
    /// or gave up.
    pub fn from_process(outcome: Outcome, usage: Usage) -> Self {
        let has_finished = matches!(outcome.status(), Status::Ok | Status::GaveUp);
        Self {
            time: has_finished.then_some(usage.wall_time),
            iterations: has_finished.then_some(1),
            cpu_time: usage.cpu_time,
            peak_memory: usage.peak_memory,
            ..outcome.into()
        }
    }
}
