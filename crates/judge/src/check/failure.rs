//! The outcomes of testing a user's program, shared by `verify`, `grade`, `check` and `compare`.

use std::sync::Arc;

use queenlab_core::board::Problem;

use super::Fault;
use crate::process::Ending;
use crate::programs::RunOutput;

/// The verdict on one answer of a program.
pub enum Ruling {
    Right,
    /// The program says that it does not accept this board size.
    Refused,
    /// The program is a local search, and says that it found no solution in this run.
    GaveUp,
    Failed(Box<Failure>),
}

impl Ruling {
    pub fn failure_kind(&self) -> Option<FailureKind> {
        if let Self::Failed(failure) = self { Some(failure.kind) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FailureKind {
    /// The output was understood beyond doubt, and the answer in it is wrong.
    Wrong,
    /// The output could not be understood well enough to support any other verdict.
    #[default]
    Unreadable,
    Crash,
    TimeOut,
    BuildFailed,
}

impl FailureKind {
    /// The word for this verdict in the table of grades and in JSON.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Unreadable => "unreadable",
            Self::Crash => "crash",
            Self::TimeOut => "timeout",
            Self::BuildFailed => "build-failed",
        }
    }
}

/// Why a program does not pass.
#[derive(Default)]
pub struct Failure {
    pub kind: FailureKind,
    /// The reason, in one line.
    pub cause: String,
    /// What the compiler or engine printed about a failed build. Otherwise it is empty.
    pub tool_output: String,
    /// What is wrong with the program's answer, if it gave one.
    pub fault: Option<Fault>,
    /// The run with the smallest input that shows the failure.
    pub run: Option<Arc<RunOutput>>,
    /// The board size, if the run had one.
    pub size: Option<usize>,
    pub expected: Option<String>,
    pub drawing: String,
    pub hint: Option<String>,
}

impl From<Failure> for Ruling {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl Failure {
    pub fn new(kind: FailureKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), ..Self::default() }
    }

    pub fn wrong(cause: impl Into<String>) -> Self {
        Self::new(FailureKind::Wrong, cause)
    }

    pub fn unreadable(cause: impl Into<String>) -> Self {
        Self::new(FailureKind::Unreadable, cause)
    }

    pub fn build_failed(cause: impl Into<String>, tool_output: String) -> Self {
        Self { tool_output, ..Self::new(FailureKind::BuildFailed, cause) }
    }

    /// A wrong answer to `problem`.
    pub fn from_fault(fault: Fault, problem: &Problem) -> Self {
        let failure = Self::wrong(fault.describe(0));
        // A wrong count has no solution to show.
        let is_a_count = matches!(fault, Fault::Count { .. });
        let drawing = if is_a_count { String::new() } else { fault.draw(problem, 0) };
        Self { drawing, fault: Some(fault), ..failure }
    }

    /// The failure of a run that crashed or was stopped.
    pub fn from_ending(run: &RunOutput) -> Self {
        let (ending, seconds) = (run.finished.ending, run.timeout.as_secs_f64());
        let (kind, cause) = match (ending, run.exception()) {
            (Ending::TimedOut, _) => {
                (FailureKind::TimeOut, format!("did not end within {seconds} s"))
            }
            (Ending::Flooded, _) => (FailureKind::Unreadable, ending.to_string()),
            (_, Some(exception)) => (FailureKind::Crash, format!("{ending}: {exception}")),
            (_, None) => (FailureKind::Crash, ending.to_string()),
        };
        Self::new(kind, format!("the program {cause}"))
    }

    /// Downgrades this failure to "unreadable", and adds `doubt` to its cause. The `doubt` says why what was
    /// observed does not prove that the program is wrong.
    pub fn with_doubt(self, doubt: &str) -> Self {
        Self { kind: FailureKind::Unreadable, cause: format!("{}; {doubt}", self.cause), ..self }
    }

    /// Records the `run` that shows this failure, and the `size` of its board if that is known.
    pub fn in_run(self, run: &Arc<RunOutput>, size: impl Into<Option<usize>>) -> Self {
        Self { run: Some(Arc::clone(run)), size: size.into(), ..self }
    }
}
