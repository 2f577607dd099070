//! How a program is examined, and what comes of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::board::Problem;
use crate::check::Fault;
use crate::check::reference::Answers;
use crate::contract::Context;
use crate::formats::contests::{Case, Contest};
use crate::formats::dimacs::Numbering;
use crate::programs::{Call, Overrides, Program, Ran};
use crate::sys::process::{Bounds, CommandLine, Ending, Finished};

/// What a program may print in one run.
const OUTPUT_BYTES: usize = 64 << 20;

pub(crate) struct Settings<'a> {
    /// The judge whose input and output the program must keep to. Without one, it is read freely.
    pub contest: Option<&'static Contest>,
    /// In rising order. The program must answer all of them. Without them it goes as far as time allows.
    pub sizes: Option<Vec<usize>>,
    /// With a judge's format, the only input to try.
    pub input: Option<Vec<Case>>,
    pub overrides: Overrides,
    /// The lines of its standard input, for a program that asks for more than the size.
    pub typed: Vec<String>,
    /// For a program that prints a formula.
    pub numbering: Option<Numbering>,
    pub timeout: Duration,
    pub memory_bytes: Option<u64>,
    pub wrapper: Option<CommandLine>,
    pub seed: u64,
    /// Whether to go on after a wrong answer, for a score.
    pub is_scored: bool,
    pub answers: &'a Answers,
    pub cancel: Arc<AtomicBool>,
    /// Is told of each input, with the number of all.
    pub tried: &'a (dyn Fn(usize) + Sync),
}

impl Settings<'_> {
    pub fn bounds(&self) -> Bounds<'_> {
        Bounds {
            timeout: self.timeout,
            output_bytes: OUTPUT_BYTES,
            memory_bytes: self.memory_bytes,
            cancel: &self.cancel,
        }
    }

    /// For computing reference answers.
    pub(super) fn context(&self) -> Context {
        Context::new().with_cancel_flag(Arc::clone(&self.cancel))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mishap {
    Wrong,
    Unreadable,
    Crash,
    TimeOut,
    BuildFailed,
}

/// Why a program does not pass.
pub(crate) struct Failure {
    pub mishap: Mishap,
    pub cause: String,
    /// The smallest run that shows it.
    pub ran: Option<Arc<Ran>>,
    /// The size, if the run had one.
    pub size: Option<usize>,
    pub expected: Option<String>,
    pub drawing: String,
    pub hint: Option<String>,
}

impl Failure {
    pub fn new(mishap: Mishap, cause: String) -> Self {
        Self {
            mishap,
            cause,
            ran: None,
            size: None,
            expected: None,
            drawing: String::new(),
            hint: None,
        }
    }

    /// A wrong answer to `problem`.
    pub(super) fn of_fault(cause: String, fault: &Fault, problem: &Problem) -> Self {
        Self { drawing: fault.draw_solution(problem), ..Self::new(Mishap::Wrong, cause) }
    }

    /// Says that `ran` shows it, for a board of `size`.
    pub(super) fn in_run(self, ran: &Arc<Ran>, size: usize) -> Self {
        Self { ran: Some(Arc::clone(ran)), size: Some(size), ..self }
    }

    /// The failure of a run that did not end in an orderly way.
    pub(super) fn of_ending(finished: &Finished, timeout: Duration) -> Self {
        let ending = finished.ending;
        // Java names the exception on the first line, and Python on the last.
        let is_exception = |line: &&str| {
            line.starts_with("Exception in")
                || line
                    .split(':')
                    .next()
                    .is_some_and(|name| name.ends_with("Error") && !name.contains(' '))
        };
        match (ending, finished.stderr.lines().rfind(is_exception)) {
            (Ending::TimedOut, _) => Self::new(
                Mishap::TimeOut,
                format!("the program did not end within {} s", timeout.as_secs_f64()),
            ),
            (Ending::Flooded, _) => Self::new(Mishap::Unreadable, format!("the program {ending}")),
            (_, Some(exception)) => {
                Self::new(Mishap::Crash, format!("the program {ending}: {exception}"))
            }
            (_, None) => Self::new(Mishap::Crash, format!("the program {ending}")),
        }
    }
}

#[derive(Default)]
pub(crate) struct Examination {
    pub program: Option<Program>,
    /// How the program was taken to work, if that was found out.
    pub understood: Option<String>,
    pub failure: Option<Failure>,
    /// For a program that passes: continues "OK: ".
    pub coverage: String,
    pub notes: Vec<String>,
    pub cases_passed: usize,
    /// The cases that count towards a score.
    pub cases: usize,
    /// The sizes at which every answer was right, each with a call to time it by.
    pub right_at: BTreeMap<usize, Call>,
    /// Whether it counts or lists all solutions, which is work that must grow with n.
    pub searches_everything: bool,
    pub has_fixed_size: bool,
}

impl Examination {
    pub fn failed(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }

    pub fn mishap(&self) -> Option<Mishap> {
        self.failure.as_ref().map(|failure| failure.mishap)
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.right_at.keys().copied().collect()
    }
}
