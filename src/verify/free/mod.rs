//! Verifying a program as it was written, whatever it takes and prints.

mod conclusion;
mod several;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::{Examination, Failure, Mishap, Settings};
use crate::board::Problem;
use crate::board::published::{published_count, published_solvable};
use crate::check::Fault;
use crate::check::output::{self, Grounds, Ruling};
use crate::error::{Error, Result};
use crate::formats::dimacs::header_in;
use crate::programs::output::{Amount, Sampled, Stated, is_refusal};
use crate::programs::{Feed, Program, Ran, Runner, Understanding};
use crate::sys::process::Ending;
use crate::sys::wording::ranges;

/// The default sizes go up to here. A list of all solutions grows too long to go as far.
const LARGEST: usize = 14;
const LARGEST_LISTED: usize = 10;
/// Every program must manage boards up to this size within the time limit.
const LEAST: usize = 6;
/// Assignments may say that n is at least 4, or at most 8 or more.
const MUST_BE_TAKEN: RangeInclusive<usize> = 4..=8;
/// How often a random search may give up on one size before that size is left out.
const TRIES: usize = 5;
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
    let grounds = Grounds {
        reading: &understood.reading,
        is_random: understood.is_random,
        answers: settings.answers,
        context: &context,
    };
    let mut examiner = Examiner {
        settings,
        runner,
        understood: &understood,
        grounds,
        result,
        left_out: BTreeMap::new(),
    };
    if understood.feed == Feed::Nothing {
        examiner.examine_fixed()?;
    } else {
        examiner.examine_sizes()?;
        examiner.examine_several()?;
    }
    examiner.conclude()
}

/// What came of one size.
enum Trial {
    Passed,
    Failed(Failure),
    LeftOut(Reason),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Refused,
    GaveUp,
    NeverEnds,
    TooLong,
    TooMuchOutput,
}

struct Examiner<'a> {
    settings: &'a Settings<'a>,
    runner: Runner<'a>,
    understood: &'a Understanding,
    grounds: Grounds<'a>,
    result: Examination,
    left_out: BTreeMap<Reason, Vec<usize>>,
}

impl Examiner<'_> {
    fn has_read_nothing(&self) -> bool {
        !self.understood.reading.has_count() && self.understood.reading.amount().is_none()
    }

    fn examine_sizes(&mut self) -> Result<()> {
        if let Some(failure) = self.unknown_fixed_size()? {
            self.result.failure = Some(failure);
            return Ok(());
        }
        let largest = if self.understood.reading.amount() == Some(Amount::All) {
            LARGEST_LISTED
        } else {
            LARGEST
        };
        // Without a reading, the output for a tiny board cannot be judged.
        let smallest = if self.has_read_nothing() { *MUST_BE_TAKEN.start() + 1 } else { 1 };
        let sizes = self.settings.sizes.clone().unwrap_or_else(|| (smallest..=largest).collect());
        for (index, &size) in sizes.iter().enumerate() {
            (self.settings.tried)(sizes.len());
            let mut ran = self.runner.run(self.understood.feed, &[size])?;
            let mut trial = self.judge(&ran, ran.sampled(size))?;
            for _ in
                (1..TRIES).filter(|_| self.understood.is_random && size >= *MUST_BE_TAKEN.start())
            {
                if matches!(trial, Trial::LeftOut(Reason::GaveUp)) {
                    ran = self.runner.run_again(self.understood.feed, &[size])?;
                    trial = self.judge(&ran, ran.sampled(size))?;
                }
            }
            let is_the_limit =
                matches!(trial, Trial::LeftOut(Reason::TooLong | Reason::TooMuchOutput))
                    || matches!(trial, Trial::LeftOut(Reason::Refused))
                        && size > *MUST_BE_TAKEN.end();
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

    /// A program that prints one published count for every input may be right for a size of its own.
    /// Picking that size would be picking the reading that makes it right.
    fn unknown_fixed_size(&mut self) -> Result<Option<Failure>> {
        if self.understood.follows_size || self.settings.sizes.is_some() {
            return Ok(None);
        }
        let size = LEAST;
        let ran = self.runner.run(self.understood.feed, &[size])?;
        let said = self.understood.reading.read(ran.sampled(size), &mut |_, _| {});
        let is_published = |count: &&Stated| {
            count.value > 1
                && (1..)
                    .map_while(|size| published_count(&Problem::open(size)))
                    .any(|published| published as i128 == count.value)
        };
        Ok(said.counts.iter().find(is_published).map(|count| {
            let cause = format!("it prints the count {} whatever its input, and does not say for which n; --sizes N decides", count.value);
            Failure { ran: Some(Rc::clone(&ran)), ..Failure::new(Mishap::Unreadable, cause) }
        }))
    }

    fn examine_fixed(&mut self) -> Result<()> {
        let only_size = self.settings.overrides.only_size;
        let mut ran = Understanding::fixed_run(&mut self.runner, only_size)?;
        let solved = &self.understood.fixed_sizes;
        let wanted = self.settings.sizes.clone().unwrap_or(solved.clone());
        if wanted.is_empty() {
            let failure = match ran.is_orderly() {
                true => Failure::new(
                    Mishap::Unreadable,
                    "its output does not show which n it solves; --sizes N decides".into(),
                ),
                false => Failure::of_ending(&ran.finished, self.settings.timeout),
            };
            self.result.failure = Some(Failure { ran: Some(ran), ..failure });
            return Ok(());
        }
        for size in wanted.into_iter().collect::<BTreeSet<_>>() {
            let mut trials = self.judge_sections(&ran, size)?;
            for _ in (1..TRIES).filter(|_| self.understood.is_random) {
                if matches!(trials[..], [Trial::LeftOut(Reason::GaveUp)]) {
                    ran = self.runner.run_again(Feed::Nothing, &[size])?;
                    trials = self.judge_sections(&ran, size)?;
                }
            }
            if trials.is_empty() {
                trials.push(Trial::Failed(Failure::new(
                    Mishap::Wrong,
                    format!("it takes no n, and solves only n = {}", ranges(solved)),
                )));
            }
            for trial in trials {
                self.record(trial, &ran, size);
            }
        }
        Ok(())
    }

    fn judge_sections(&mut self, ran: &Ran, size: usize) -> Result<Vec<Trial>> {
        let mut sections =
            Understanding::sections(self.runner.program, ran, self.settings.overrides.only_size);
        // A random search that gives up may not show its size.
        if sections.is_empty() && self.understood.fixed_sizes == [size] {
            sections.push(ran.sampled(size));
        }
        sections
            .into_iter()
            .filter(|section| section.size == size)
            .map(|section| self.judge(ran, section))
            .collect()
    }

    fn judge(&mut self, ran: &Ran, Sampled { size, text }: Sampled<'_>) -> Result<Trial> {
        let is_optional = self.settings.sizes.is_none() && !self.result.has_fixed_size;
        let may_be_refused =
            size < *MUST_BE_TAKEN.start() || size > *MUST_BE_TAKEN.end() && is_optional;
        let problem = Problem::open(size);
        if !ran.is_orderly() {
            return Ok(match ran.finished.ending {
                Ending::TimedOut if is_optional && size > LEAST => Trial::LeftOut(Reason::TooLong),
                Ending::TimedOut
                    if self.understood.is_random && published_solvable(&problem) == Some(false) =>
                {
                    Trial::LeftOut(Reason::NeverEnds)
                }
                Ending::Flooded if is_optional && size > LEAST => {
                    Trial::LeftOut(Reason::TooMuchOutput)
                }
                Ending::Exited(_) if may_be_refused && is_refusal(&ran.finished.stderr) => {
                    Trial::LeftOut(Reason::Refused)
                }
                _ => Trial::Failed(Failure::of_ending(&ran.finished, self.settings.timeout)),
            });
        }
        let ruling = output::judge(&problem, text, self.grounds)?;
        let has_failed_quietly =
            ran.finished.ending != Ending::Exited(0) && matches!(ruling, Ruling::Silent(_));
        Ok(match ruling {
            _ if has_failed_quietly && !self.exits_arbitrarily() => {
                Trial::Failed(Failure::of_ending(&ran.finished, self.settings.timeout))
            }
            Ruling::Refused if may_be_refused => Trial::LeftOut(Reason::Refused),
            Ruling::GaveUp if published_solvable(&problem) == Some(false) => Trial::Passed,
            Ruling::GaveUp => Trial::LeftOut(Reason::GaveUp),
            Ruling::Silent(_)
                if self.has_read_nothing() && !self.looks_like_no_solution(ran)? =>
            {
                let cause = if text.trim().is_empty() {
                    "it prints nothing"
                } else {
                    "found no count and no placement; --answer REGEX finds a count"
                };
                Trial::Failed(Failure::new(Mishap::Unreadable, cause.into()))
            }
            Ruling::Right if self.has_read_nothing() && text.trim().is_empty() => {
                Trial::Failed(Failure::new(Mishap::Unreadable, "it prints nothing".into()))
            }
            ruling => failure_in(ruling, &problem).map_or(Trial::Passed, Trial::Failed),
        })
    }

    /// Whether a right answer has come with an exit code other than 0.
    fn exits_arbitrarily(&self) -> bool {
        self.result.notes.iter().any(|note| note == ARBITRARY_EXIT)
    }

    /// Whether `ran` printed just what the program prints for an unsolvable board, and not for every board.
    fn looks_like_no_solution(&mut self, ran: &Ran) -> Result<bool> {
        let feed = self.understood.feed;
        let mut is_like = |size| {
            Ok::<_, Error>(
                self.runner.run(feed, &[size])?.sampled(size).text == ran.sampled(size).text,
            )
        };
        Ok(feed != Feed::Nothing && is_like(3)? && !is_like(1)?)
    }

    fn record(&mut self, trial: Trial, ran: &Rc<Ran>, size: usize) {
        match trial {
            Trial::Passed => {
                self.result.cases += 1;
                self.result.cases_passed += 1;
                self.result.right_at.insert(size, ran.call.clone());
                if ran.finished.ending != Ending::Exited(0)
                    && !ran.ran_out_of_input()
                    && !self.exits_arbitrarily()
                {
                    self.result.notes.push(ARBITRARY_EXIT.into());
                }
            }
            Trial::Failed(failure) => {
                self.result.cases += 1;
                self.result.right_at.remove(&size);
                self.result.failure.get_or_insert(Failure {
                    ran: Some(Rc::clone(ran)),
                    size: Some(size),
                    ..failure
                });
            }
            Trial::LeftOut(reason) => self.left_out.entry(reason).or_default().push(size),
        }
    }
}

fn failure_in(ruling: Ruling, problem: &Problem) -> Option<Failure> {
    let wrong = |cause, fault: &Fault| Failure {
        drawing: fault.draw_solution(problem),
        ..Failure::new(Mishap::Wrong, cause)
    };
    Some(match ruling {
        Ruling::Right => return None,
        Ruling::Wrong(fault) => wrong(fault.describe(0), &fault),
        Ruling::Silent(fault) => {
            wrong("it prints no answer, but there is a solution".into(), &fault)
        }
        Ruling::Unreadable(cause) => Failure::new(Mishap::Unreadable, cause),
        Ruling::Refused => Failure::new(Mishap::Wrong, "it refuses this size".into()),
        Ruling::GaveUp => Failure::new(Mishap::Wrong, "it gives up".into()),
    })
}
