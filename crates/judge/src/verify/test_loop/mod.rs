//! The one test loop, for free output, judges' formats, formulas, models and solvers.
//!
//! Each of those says which cases it has, how to ask for an answer, and how to rule on it. The loop decides
//! what follows from a limit, a refusal or giving up, and when to stop.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use queenlab_core::board::{Problem, Rules};
use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_count;

use super::Examination;
use super::examination::RightRun;
use super::score::{CaseResult, NO_SOLUTION, ScoredCase};
use crate::check::output::Remark;
use crate::check::{Failure, FailureKind, LARGEST_USUAL, Ruling, SMALLEST_USUAL};
use crate::process::Ending;
use crate::programs::{ProbeSizes, RunOutput};

/// Every program must manage boards up to this size within the time limit.
pub(super) const LARGEST_REQUIRED: usize = 6;
/// A scored test ends once this many cases had to be stopped, because each can cost a whole time limit.
const MOST_STOPPED_RUNS: usize = 2;
/// From one size to the next, a search for all solutions takes at least `LEAST_GROWTH` times as long. Not
/// even trying every arrangement of the queens takes `MOST_GROWTH` times as long.
const LEAST_GROWTH: u32 = 4;
const MOST_GROWTH: u32 = 100;
/// Work that takes less time than this is hidden by the jitter of starting a program.
const JITTER: Duration = Duration::from_millis(10);

/// What a program must do with a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    /// The user has named its size, so it must be answered. Only a size below 4 may be refused.
    Named,
    /// It may be refused or given up, but it may not take too long.
    Usual,
    /// It may also take too long. Only a case with a size can be optional.
    Optional,
}

impl Demand {
    pub fn at(size: usize, are_sizes_named: bool, largest_required: usize) -> Self {
        if are_sizes_named {
            Self::Named
        } else if size <= largest_required {
            Self::Usual
        } else {
            Self::Optional
        }
    }
}

pub(super) struct TestCase<Input> {
    pub input: Input,
    /// The size of its board, or `None` for an input with several boards.
    pub size: Option<usize>,
    pub demand: Demand,
    /// Cases with the same right answer have the same text here. Only a score needs it.
    pub answer: String,
}

/// The open board of each of `sizes`.
pub(super) fn open_boards(
    sizes: &[usize],
    are_sizes_named: bool,
    rules: Rules,
) -> Vec<TestCase<usize>> {
    // A program must show that it finds solutions, even if the rules allow none on small boards.
    let largest_required = LARGEST_REQUIRED.max(ProbeSizes::new(rules).first);
    let case = |&size: &usize| {
        let is_unsolvable = known_count(&Problem::open_with(size, rules)) == Some(0);
        let answer = if is_unsolvable { NO_SOLUTION.into() } else { format!("that of n = {size}") };
        let demand = Demand::at(size, are_sizes_named, largest_required);
        TestCase { input: size, size: Some(size), demand, answer }
    };
    sizes.iter().map(case).collect()
}

/// What came of asking for the answer to one case.
pub(super) struct Trial {
    pub ruling: Ruling,
    pub ending: Ending,
    pub time: Duration,
    /// How often a local search was run, and how often it found a solution.
    pub tries: usize,
    pub solved: usize,
    pub run: Option<Arc<RunOutput>>,
    /// Why the case says nothing about the program, whatever the ruling is. `{n}` stands for the sizes.
    pub excuse: Option<&'static str>,
    /// For free output: the remarks on it, and the number of different solutions in it.
    pub remarks: Vec<Remark>,
    pub listed: usize,
}

impl Trial {
    /// The trial of a solver or a model, which has no process of its own.
    pub fn new(ruling: impl Into<Ruling>, time: Duration) -> Self {
        let ruling = ruling.into();
        let is_late = ruling.failure_kind() == Some(FailureKind::TimeOut);
        let ending = if is_late { Ending::TimedOut } else { Ending::Exited(0) };
        Self {
            ruling,
            ending,
            time,
            tries: 1,
            solved: 0,
            run: None,
            excuse: None,
            remarks: Vec::new(),
            listed: 0,
        }
    }

    pub fn from_run(ruling: impl Into<Ruling>, run: &Arc<RunOutput>) -> Self {
        let trial = Self::new(ruling, run.finished.time);
        Self { ending: run.finished.ending, run: Some(Arc::clone(run)), ..trial }
    }

    pub fn excused(reason: &'static str) -> Self {
        Self { excuse: Some(reason), ..Self::new(Ruling::Refused, Duration::ZERO) }
    }

    pub fn has_hit_a_limit(&self) -> bool {
        matches!(self.ending, Ending::TimedOut | Ending::Flooded)
    }

    /// Why the case is left out, if it is neither right nor a failure.
    fn reason_to_leave_out(&self, size: usize, demand: Demand) -> Option<&'static str> {
        match (&self.ruling, self.ending, demand) {
            _ if self.excuse.is_some() => self.excuse,
            (Ruling::Right, ..) => None,
            (Ruling::Refused, ..) if demand != Demand::Named || size < SMALLEST_USUAL => {
                Some(REFUSED)
            }
            (_, Ending::TimedOut, Demand::Optional) => Some(TOO_LONG),
            (_, Ending::Flooded, Demand::Optional) => Some("n = {n} printed too much"),
            (Ruling::GaveUp, ..) if demand != Demand::Named => Some("it gave up on n = {n}"),
            _ => None,
        }
    }

    fn into_failure(self, size: Option<usize>) -> Option<Failure> {
        let failure = match self.ruling {
            Ruling::Right => return None,
            Ruling::Failed(failure) => return Some(*failure),
            Ruling::Refused => Failure::wrong("it refuses this size"),
            Ruling::GaveUp if self.ending == Ending::TimedOut => {
                let tries = if self.tries > 1 { " in most of its tries" } else { "" };
                Failure::new(FailureKind::TimeOut, format!("its search did not end in time{tries}"))
            }
            Ruling::GaveUp if self.solved > 0 => Failure::wrong(format!(
                "it found a solution in only {} of {} tries",
                self.solved, self.tries
            )),
            Ruling::GaveUp => Failure::wrong(format!("it gave up in each of {} tries", self.tries)),
        };
        Some(Failure { run: self.run, size, ..failure })
    }
}

const REFUSED: &str = "it refuses n = {n}";
const TOO_LONG: &str = "n = {n} took too long";

pub(super) struct TestLoop<'a> {
    pub timeout: Duration,
    /// Whether to keep testing after a failure, so that a score can be computed.
    pub is_scored: bool,
    /// A progress callback. It is called once for each case, with the number of all cases.
    pub tried: &'a (dyn Fn(usize) + Sync),
}

impl TestLoop<'_> {
    /// Puts `cases`, the smallest first, to `try_case`, and records the results in `examination`. `try_case`
    /// gives `None` for a case that does not apply. Returns the first case that fails.
    pub fn run<'c, Input>(
        &self,
        cases: &'c [TestCase<Input>],
        examination: &mut Examination,
        mut try_case: impl FnMut(&TestCase<Input>) -> Result<Option<Trial>>,
    ) -> Result<Option<&'c TestCase<Input>>> {
        let mut times = Times::default();
        let mut too_large_from = usize::MAX;
        let mut first_failed = None;
        let mut stopped_runs = 0;
        for case in cases {
            (self.tried)(cases.len());
            let size = case.size.unwrap_or(0);
            let scored =
                |result| ScoredCase { size: case.size, answer: case.answer.clone(), result };
            let is_optional = case.demand == Demand::Optional;
            if is_optional && size >= too_large_from {
                continue;
            }
            if first_failed.is_some() && (!self.is_scored || stopped_runs == MOST_STOPPED_RUNS) {
                examination.cases.push(scored(CaseResult::NotTried));
                continue;
            }
            let work_before = times.work_before(size);
            let is_hopeless = work_before.is_some_and(|work| work * LEAST_GROWTH > self.timeout);
            if is_optional && is_hopeless && examination.searches_everything {
                examination.leave_out("n = {n} would take too long", size);
                too_large_from = size;
                continue;
            }

            let Some(trial) = try_case(case)? else { continue };
            let was_stopped = trial.ending.was_stopped();
            if let Some(reason) = trial.reason_to_leave_out(size, case.demand) {
                examination.leave_out(reason, size);
                // How long a local search takes is a matter of luck.
                let is_sudden =
                    work_before.is_some_and(|work| (work + JITTER) * MOST_GROWTH < self.timeout);
                if reason == TOO_LONG && is_sudden && !matches!(trial.ruling, Ruling::GaveUp) {
                    examination.hangs_at = Some(size);
                    examination.warnings.push(format!(
                        "it answers n = {} at once, and n = {size} not within {} s, as if it were in an endless loop",
                        size - 1,
                        self.timeout.as_secs_f64()
                    ));
                }
                if size > LARGEST_USUAL || (is_optional && was_stopped) {
                    too_large_from = size;
                }
                continue;
            }

            let (time, call) = (trial.time, trial.run.as_ref().map(|run| run.call.clone()));
            let failure = trial.into_failure(case.size);
            examination.cases.push(scored(CaseResult::from_failure(failure.as_ref())));
            if let Some(failure) = failure {
                examination.failure.get_or_insert(failure);
                first_failed.get_or_insert(case);
                stopped_runs += usize::from(was_stopped);
            } else if let Some(size) = case.size {
                times.add(size, time);
                if let Some(call) = call {
                    examination.right_at.entry(size).or_insert(RightRun { call, time });
                }
            }
        }
        conclude(cases, examination);
        Ok(first_failed)
    }
}

/// Draws the conclusions that need all cases.
fn conclude<Input>(cases: &[TestCase<Input>], examination: &mut Examination) {
    let sizes_with = |is_wanted: fn(CaseResult) -> bool| {
        let cases = examination.cases.iter().filter(|case| is_wanted(case.result));
        cases.filter_map(|case| case.size).collect::<Vec<_>>()
    };
    let failed = sizes_with(|result| matches!(result, CaseResult::Failed(_)));
    let mut passed = sizes_with(|result| result == CaseResult::Passed);
    examination.right_at.retain(|size, _| !failed.contains(size));
    passed.retain(|&size| size >= SMALLEST_USUAL);
    examination.has_thin_evidence = passed.len() < 2;

    // A program may refuse sizes that are too small or too large, but not one between two sizes that it solves.
    let is_inside = |size: &mut usize| {
        passed.first().is_some_and(|first| first < size) && passed.last() > Some(size)
    };
    let Some(refused) = examination.left_out.get_mut(REFUSED) else { return };
    let gaps: Vec<_> = refused.extract_if(.., is_inside).map(Some).collect();
    examination.left_out.retain(|_, sizes| !sizes.is_empty());
    for TestCase { size, answer, .. } in cases.iter().filter(|case| gaps.contains(&case.size)) {
        let failure = Failure::wrong("it refuses this size, and takes smaller and larger ones");
        let result = CaseResult::Failed(failure.kind);
        examination.cases.push(ScoredCase { size: *size, answer: answer.clone(), result });
        examination.failure.get_or_insert(Failure { size: *size, ..failure });
    }
}

/// The longest time of a right answer at each size.
#[derive(Default)]
struct Times(BTreeMap<usize, Duration>);

impl Times {
    fn add(&mut self, size: usize, time: Duration) {
        let longest = self.0.entry(size).or_default();
        *longest = time.max(*longest);
    }

    /// The time at the size below `size`, without the start-up, for which the shortest time stands.
    fn work_before(&self, size: usize) -> Option<Duration> {
        let time = *self.0.get(&size.checked_sub(1)?)?;
        let others = self.0.iter().filter(|(other, _)| **other + 1 < size);
        Some(time.saturating_sub(others.map(|(_, time)| *time).min()?))
    }
}

#[cfg(test)]
mod tests;
