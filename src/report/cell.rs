//! The samples of one solver on one board, and their statistics.

use std::collections::HashMap;

use queenlab_core::contract::Task;

use super::measure::Measure;
use super::statistics::{Times, median};
use crate::measurements::{Claim, Clock, Evidence, Row, Status, Verdict};

/// Which time of a sample a report shows.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TimeKind {
    /// Wall-clock time
    #[default]
    Wall,
    /// CPU time, summed over all threads, which is less affected by a busy machine
    Cpu,
    /// The time that an engine reports itself, which leaves out its start-up
    Reported,
}

/// Engines round their times, so what one reports as 0 is taken for this.
const LEAST_REPORTED_NS: u64 = 1_000_000;

impl TimeKind {
    /// The time of this kind in `row`. A time-out has only a wall time, since that is what the limit applies to.
    pub fn in_row(self, row: &Row) -> Option<u64> {
        match self {
            Self::Wall => row.time_ns,
            // A built-in solver is timed inside its process anyway.
            Self::Reported if row.clock == Clock::Solver => row.time_ns,
            _ if row.status == Status::Timeout => None,
            Self::Cpu => row.time_ns.and(row.cpu_ns).map(|cpu| cpu.max(1)),
            Self::Reported => row
                .time_ns
                .and(row.reported_ns)
                .map(|time| if time == 0 { LEAST_REPORTED_NS } else { time }),
        }
    }
}

/// The numeric fields of a row. Keeping only these takes a fraction of the memory of the whole row.
struct Sample {
    status: Status,
    time_ns: Option<u64>,
    wall_ns: Option<u64>,
    timeout_ns: Option<u64>,
    round: u32,
    /// Identifies the random choices of the solve: the seed, or else the round, and always 0 for a count. Of
    /// two samples with the same value, one is a repeat of the other.
    randomness: u64,
    peak_rss_bytes: Option<u64>,
    encoder_ns: Option<u64>,
    work: [Option<u64>; Measure::ALL.len()],
}

/// Collects the samples of one cell while the rows are read. `into_cell` then computes the statistics.
#[derive(Default)]
pub(super) struct Samples {
    samples: Vec<Sample>,
    /// Each distinct answer, with the verdict that its row has.
    claims: Vec<Claim>,
    /// The latest message for each combination of status and wrongness.
    messages: Vec<(Severity, String)>,
    has_outside_evidence: bool,
}

/// How badly a sample went. The derived order decides which sample's message a cell shows.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Severity {
    is_wrong: bool,
    has_failed: bool,
    status: Status,
}

/// How one sample ended, and how long it took.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub status: Status,
    pub time_ns: Option<f64>,
    /// The time that the limit applied to, also if the report shows CPU time.
    pub wall_ns: Option<f64>,
}

/// The results of one series (a solver under one set of conditions) on one board.
pub(super) struct Cell {
    /// The median and the spread of the times. `None` unless more than half of the samples that ran gave an
    /// answer.
    pub times: Option<Times>,
    /// The status and the time of each sample, in the order of their rounds.
    pub runs: Vec<Run>,
    /// The least time that a sample which timed out is known to need. A limit on the wall time says nothing
    /// about CPU time, so it is `None` in a report of CPU times.
    pub limit_ns: Option<f64>,
    /// The lowest limit on the wall time that a sample exceeded.
    pub wall_limit_ns: Option<f64>,
    /// The longest time limit that a sample is known to have had.
    pub longest_limit_ns: Option<f64>,
    /// The sum of the times of all samples, with or without an answer.
    pub total_ns: f64,
    /// Each distinct answer with its verdict, from the best verdict to the worst.
    pub answers: Vec<(Verdict, u128)>,
    /// The message of the sample that went worst, among those that have a message.
    pub message: String,
    /// Whether a file of answers or a proof has confirmed an answer.
    pub has_outside_evidence: bool,
    /// The median of each measure of work, over the samples that answered. The size of a formula is taken
    /// from all samples, since it is known without an answer.
    work: [Option<f64>; Measure::ALL.len()],
    pub peak_rss_bytes: Option<f64>,
    /// The median time that a user's program took to write the formula.
    pub encoder_ns: Option<f64>,
    /// The sums of the steps in the samples that answered, and in those that gave up.
    pub steps_solving: f64,
    pub steps_giving_up: f64,
    pub counts_steps: bool,
}

impl Samples {
    pub fn add(&mut self, row: &Row, time: TimeKind) {
        // Most cells of a large file have one sample, and a vector would start with room for four.
        if self.samples.is_empty() {
            self.samples.reserve_exact(1);
        }
        let seed = row.seed.unwrap_or(row.round.into());
        self.samples.push(Sample {
            status: row.status,
            time_ns: time.in_row(row),
            wall_ns: row.time_ns,
            timeout_ns: row.timeout_ns,
            round: row.round,
            randomness: if row.task == Task::Count { 0 } else { seed },
            peak_rss_bytes: row.peak_rss_bytes,
            encoder_ns: row.encoder_ns,
            work: Measure::ALL.map(|measure| measure.value_in(row)),
        });
        if let Some(claim) = row.claim()
            && self.claims.last() != Some(&claim)
        {
            self.claims.push(claim);
        }
        let severity = Severity {
            is_wrong: row.verdict == Verdict::Wrong,
            has_failed: matches!(row.status, Status::Crash | Status::BadOutput),
            status: row.status,
        };
        // A correct answer has a message only to say what has confirmed it.
        self.has_outside_evidence |= row.verdict == Verdict::Correct && !row.message.is_empty();
        if !row.message.is_empty() {
            self.messages.retain(|(other, _)| *other != severity);
            self.messages.push((severity, row.message.clone()));
        }
    }

    pub fn join(&mut self, other: Self) {
        self.samples.extend(other.samples);
        self.claims.extend(other.claims);
        self.messages.extend(other.messages);
        self.has_outside_evidence |= other.has_outside_evidence;
    }

    /// Drops each time-out that was run again with a longer limit, and drops the skips if any sample was
    /// taken after all.
    fn drop_outdated(&mut self) {
        let has_run = |sample: &Sample| sample.status != Status::Skipped;
        let mut longest = HashMap::new();
        for sample in self.samples.iter().filter(|sample| has_run(sample)) {
            // A row of an early schema does not state its time limit, but the limit was at least the row's
            // time.
            let known = longest.entry(sample.randomness).or_default();
            *known = sample.timeout_ns.or(sample.wall_ns).max(*known);
        }
        self.samples.retain(|sample| match sample.status {
            Status::Timeout => sample.timeout_ns >= longest[&sample.randomness],
            Status::Skipped => longest.is_empty(),
            _ => true,
        });
        let remains = |status| self.samples.iter().any(|sample| sample.status == status);
        self.messages.retain(|(severity, _)| remains(severity.status));
    }

    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    /// The known results of `value` for the samples with `status`.
    fn values(&self, status: Status, value: impl Fn(&Sample) -> Option<u64>) -> Vec<f64> {
        let with_status = self.samples.iter().filter(|sample| sample.status == status);
        with_status.filter_map(value).map(|value| value as f64).collect()
    }

    /// Computes the statistics of the cell. Its answers are judged again, against all the `evidence` about
    /// the board.
    pub fn into_cell(mut self, evidence: &Evidence) -> Cell {
        self.drop_outdated();
        self.samples.sort_by_key(|sample| sample.round);
        let mut answers = Vec::new();
        for &claim in &self.claims {
            let verdict = evidence.judge(claim);
            if verdict != claim.verdict {
                // The message gave the reason for the verdict that is now overruled.
                self.messages.retain(|(severity, _)| severity.status != Status::Ok);
            }
            answers.push((verdict, claim.answer));
        }
        answers.sort_unstable();
        answers.dedup();
        let run = |sample: &Sample| Run {
            status: sample.status,
            time_ns: sample.time_ns.map(|time| time as f64),
            wall_ns: sample.wall_ns.map(|time| time as f64),
        };
        let runs: Vec<_> = self.samples.iter().map(run).collect();
        let unanswered = runs.iter().filter(|run| {
            matches!(run.status, Status::Timeout | Status::GaveUp | Status::OutOfMemory)
        });
        let work = |measure: Measure| {
            let counts =
                |sample: &&Sample| sample.status == Status::Ok || measure.is_formula_size();
            let samples = self.samples.iter().filter(counts);
            median(samples.filter_map(|sample| Some(sample.work[measure as usize]? as f64)))
        };
        let limits = self.samples.iter().filter_map(|sample| sample.timeout_ns);
        let steps = |sample: &Sample| sample.work[Measure::Steps as usize];
        let times_of = |status| self.values(status, |sample| sample.time_ns);
        Cell {
            times: Times::new(&times_of(Status::Ok), unanswered.count()),
            limit_ns: times_of(Status::Timeout).into_iter().reduce(f64::min),
            wall_limit_ns: self
                .values(Status::Timeout, |sample| sample.wall_ns)
                .into_iter()
                .reduce(f64::min),
            longest_limit_ns: limits.max().map(|limit| limit as f64),
            total_ns: runs.iter().filter_map(|run| run.time_ns).sum(),
            work: Measure::ALL.map(work),
            peak_rss_bytes: median(self.values(Status::Ok, |sample| sample.peak_rss_bytes)),
            encoder_ns: median(
                self.samples.iter().filter_map(|sample| Some(sample.encoder_ns? as f64)),
            ),
            steps_solving: self.values(Status::Ok, steps).iter().sum(),
            steps_giving_up: self.values(Status::GaveUp, steps).iter().sum(),
            counts_steps: self.samples.iter().any(|sample| steps(sample).is_some()),
            has_outside_evidence: self.has_outside_evidence,
            message: self.messages.into_iter().max().map(|worst| worst.1).unwrap_or_default(),
            answers,
            runs,
        }
    }
}

impl Cell {
    /// The worst verdict on any of its answers.
    pub fn verdict(&self) -> Option<Verdict> {
        self.answers.last().map(|(verdict, _)| *verdict)
    }

    pub fn count(&self, status: Status) -> usize {
        self.runs.iter().filter(|run| run.status == status).count()
    }

    /// The number of samples that ran, that is, were neither declined nor skipped.
    pub fn samples(&self) -> usize {
        self.runs.len() - self.count(Status::Unsupported) - self.count(Status::Skipped)
    }

    /// The status `Crash` or `BadOutput`, if any sample ended with one of them.
    pub fn failure(&self) -> Option<Status> {
        [Status::Crash, Status::BadOutput].into_iter().find(|&status| self.count(status) > 0)
    }

    /// Whether no sample failed, and no answer is wrong or disputed.
    pub fn is_sound(&self) -> bool {
        self.verdict() < Some(Verdict::Disputed) && self.failure().is_none()
    }

    pub fn sound_times(&self) -> Option<Times> {
        if self.is_sound() { self.times } else { None }
    }

    /// The median time, if the cell is sound and has one.
    pub fn sound_time(&self) -> Option<f64> {
        self.sound_times().map(|times| times.median)
    }

    /// The times of the samples that answered or timed out. The time of a time-out is its time limit.
    pub fn timed_runs(&self) -> Vec<f64> {
        let timed =
            self.runs.iter().filter(|run| matches!(run.status, Status::Ok | Status::Timeout));
        timed.filter_map(|run| run.time_ns).collect()
    }

    pub fn has_a_formula(&self) -> bool {
        self.work(Measure::Clauses).is_some()
    }

    pub fn work(&self, measure: Measure) -> Option<f64> {
        self.work[measure as usize]
    }
}
