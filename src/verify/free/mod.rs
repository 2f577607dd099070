//! Verifying a program as it was written, whatever it takes and prints.

mod admissions;
mod conclusion;
mod fixed;
mod several;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Examination, Failure, Mishap, Settings};
use crate::board::Problem;
use crate::board::published::{published_count, published_solvable};
use crate::check::output::{Grounds, Ruling};
use crate::error::Result;
use crate::formats::dimacs::header_in;
use crate::programs::output::{Amount, Sampled, Stated};
use crate::programs::{Feed, Probe, Program, Ran, Runner, Understanding};
use crate::sys::process::Ending;
use admissions::Admissions;
use trial::{Reason, Trial};

/// The default sizes go up to here. A list of all solutions grows too long to go as far.
const LARGEST: usize = 14;
const LARGEST_LISTED: usize = 10;
/// Every program must manage boards up to this size within the time limit.
const LEAST: usize = 6;
/// Assignments may say that n is at least 4, or at most 8 or more.
const MUST_BE_TAKEN: RangeInclusive<usize> = 4..=8;
const ARBITRARY_EXIT: &str =
    "it does not exit with code 0, as happens with `void main`; an online judge would reject that";

pub(super) fn examine(program: &Program, settings: &Settings<'_>) -> Result<Examination> {
    let mut runner = Runner::new(program, settings.bounds());
    let understood = Understanding::discover(&mut runner, &settings.overrides)?;
    if runner.has_printed(|text| header_in(text).is_some()) {
        return super::formula::examine(&mut runner, settings);
    }
    let result = Examination {
        understood: Some(understood.describe(program)),
        searches_everything: understood.reading.has_count()
            || understood.reading.amount() == Some(Amount::All),
        has_fixed_size: understood.feed == Feed::Nothing,
        ..Examination::default()
    };
    let context = settings.context();
    let mut examiner = Examiner {
        settings,
        runner,
        understood: &understood,
        grounds: Grounds {
            reading: &understood.reading,
            answers: settings.answers,
            context: &context,
        },
        result,
        left_out: BTreeMap::new(),
        admissions: Admissions::default(),
    };
    if let Some(failure) = examiner.missing_arguments()? {
        examiner.result.failure = Some(failure);
    } else if understood.feed == Feed::Nothing {
        examiner.examine_fixed()?;
    } else {
        examiner.examine_sizes()?;
        examiner.examine_several()?;
    }
    examiner.examine_reruns()?;
    examiner.conclude()
}

struct Examiner<'a> {
    settings: &'a Settings<'a>,
    runner: Runner<'a>,
    understood: &'a Understanding,
    grounds: Grounds<'a>,
    result: Examination,
    left_out: BTreeMap<Reason, Vec<usize>>,
    admissions: Admissions,
}

impl Examiner<'_> {
    fn examine_sizes(&mut self) -> Result<()> {
        if let Some(failure) = self.unknown_fixed_size()? {
            self.result.failure = Some(failure);
            return Ok(());
        }
        let sizes = self.settings.sizes.clone().unwrap_or_else(|| self.default_sizes().collect());
        for (index, &size) in sizes.iter().enumerate() {
            (self.settings.tried)(sizes.len());
            let (ran, trial) = self.try_size(size, size)?;
            let is_the_limit = match trial {
                Trial::LeftOut(Reason::TooLong | Reason::TooMuchOutput) => true,
                Trial::LeftOut(Reason::Refused) => size > *MUST_BE_TAKEN.end(),
                _ => false,
            };
            let has_failed = matches!(trial, Trial::Failed(_));
            self.record(trial, &ran, size);
            if has_failed && (ran.was_stopped() || !self.settings.is_scored) {
                self.result.cases += sizes.len() - index - 1;
                break;
            }
            if is_the_limit {
                break;
            }
        }
        Ok(())
    }

    /// A random search may be right in one run and wrong in the next.
    fn examine_reruns(&mut self) -> Result<()> {
        for Probe { size, ran } in &self.understood.reruns {
            for answer in self.answers_in(ran, *size) {
                // How long it takes is a matter of luck too.
                if self.result.right_at.contains_key(&answer.size)
                    && !ran.was_stopped()
                    && let Trial::Failed(failure) = self.judge(ran, answer)?
                {
                    self.record_failure(failure.in_run(ran, answer.size));
                }
            }
        }
        Ok(())
    }

    /// All of `ran` is the answer for `size`, unless the program has several sizes of its own.
    fn answers_in<'r>(&self, ran: &'r Ran, size: usize) -> Vec<Sampled<'r>> {
        let sections = if self.result.has_fixed_size { self.sections(ran) } else { Vec::new() };
        let has_several = sections.len() > 1 || self.understood.fixed_sizes.len() > 1;
        if has_several { sections } else { vec![ran.sampled(size)] }
    }

    fn default_sizes(&self) -> RangeInclusive<usize> {
        let reading = &self.understood.reading;
        // Without a reading, the output for a tiny board cannot be judged.
        let smallest = if reading.finds_nothing() { *MUST_BE_TAKEN.start() + 1 } else { 1 };
        smallest..=if reading.amount() == Some(Amount::All) { LARGEST_LISTED } else { LARGEST }
    }

    /// Gives the program `input`, and judges all its output as the answer for `size`. A search that
    /// says that it has failed gets more tries.
    fn try_size(&mut self, input: usize, size: usize) -> Result<(Arc<Ran>, Trial)> {
        let problem = Problem::open(size);
        // Tries take time, and cannot save a program that has failed already.
        let is_futile = self.result.failure.is_some()
            || self.result.searches_everything
            || published_solvable(&problem) == Some(false);
        let mut failures = BTreeSet::new();
        let ran = self.runner.run_until(self.understood.feed, input, |ran| {
            let sample = ran.sampled(size);
            let has_failed = !is_futile
                && ran.is_orderly()
                && matches!(
                    self.admissions.judge(&problem, ran, sample.text, self.grounds)?,
                    Ruling::GaveUp | Ruling::NotFound(_)
                );
            if has_failed {
                failures.insert(self.grounds.reading.layout.digest_of(sample));
            } else {
                failures.clear();
            }
            Ok(!has_failed)
        })?;
        // One that fails in a new way each time is a local search, which denies no solution by that.
        let trial = if failures.len() > 1 {
            Trial::LeftOut(Reason::GaveUp)
        } else {
            self.judge(&ran, ran.sampled(size))?
        };
        Ok((ran, trial))
    }

    /// A program that only tells how to call it has given no answer, whatever numbers its examples have.
    fn missing_arguments(&mut self) -> Result<Option<Failure>> {
        let understood = self.understood;
        if understood.follows_size {
            return Ok(None);
        }
        let ran = self.runner.run(understood.feed, &[understood.idle_input])?;
        // It may go on to solve a size of its own.
        let goes_on = understood.feed == Feed::Nothing && ran.finished.ending == Ending::Exited(0);
        if goes_on || !ran.shows_usage() {
            return Ok(None);
        }
        let cause = "it asks for other arguments than n; add them at the end, as in `queenlab verify FILE -- --size '{n}'`";
        Ok(Some(Failure { ran: Some(ran), ..Failure::new(Mishap::Unreadable, cause.into()) }))
    }

    /// A program that prints one published count for every input may be right for a size of its own.
    /// Picking that size would be picking the reading that makes it right.
    fn unknown_fixed_size(&mut self) -> Result<Option<Failure>> {
        if self.understood.follows_size || self.settings.sizes.is_some() {
            return Ok(None);
        }
        let ran = self.runner.run(self.understood.feed, &[LEAST])?;
        let said = self.understood.reading.read(ran.sampled(LEAST), &mut |_, _| {});
        let is_published = |count: &&Stated| {
            let mut published = (1..).map_while(|size| published_count(&Problem::open(size)));
            count.value > 1 && published.any(|published| published as i128 == count.value)
        };
        let Some(Stated { value, .. }) = said.counts.iter().find(is_published) else {
            return Ok(None);
        };
        let cause = format!(
            "it prints the count {value} whatever its input, and does not say for which n; --sizes N decides"
        );
        Ok(Some(Failure { ran: Some(ran), ..Failure::new(Mishap::Unreadable, cause) }))
    }

    /// Whether a right answer has come with an exit code other than 0.
    fn exits_arbitrarily(&self) -> bool {
        self.result.notes.iter().any(|note| note == ARBITRARY_EXIT)
    }

    fn record(&mut self, trial: Trial, ran: &Arc<Ran>, size: usize) {
        match trial {
            Trial::Passed => {
                self.result.cases += 1;
                self.result.cases_passed += 1;
                self.result.right_at.insert(size, ran.call.clone());
                if matches!(ran.finished.ending, Ending::Exited(code) if code != 0)
                    && !ran.ran_out_of_input()
                    && !self.exits_arbitrarily()
                {
                    self.result.notes.push(ARBITRARY_EXIT.into());
                }
            }
            Trial::Failed(failure) => self.record_failure(failure.in_run(ran, size)),
            Trial::LeftOut(reason) => self.left_out.entry(reason).or_default().push(size),
        }
    }

    fn record_failure(&mut self, failure: Failure) {
        self.result.cases += 1;
        self.result.right_at.retain(|&size, _| Some(size) != failure.size);
        self.result.failure.get_or_insert(failure);
    }
}
