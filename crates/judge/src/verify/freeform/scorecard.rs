//! Combines the results for the single board sizes into one `Examination`.

use std::collections::BTreeMap;
use std::sync::Arc;

use queenlab_core::board::Problem;
use queenlab_core::board::published::published_count;
use queenlab_core::sys::wording::{counted, ranges};
use queenlab_reader::Amount;

use super::tester::{LARGEST_USUAL, LeftOut, SizeResult};
use crate::check::output::{Remark, Topic};
use crate::check::{Failure, FailureKind, Ruling};
use crate::process::Ending;
use crate::programs::{InputMode, Program, ProgramProfile};
use crate::verify::Examination;
use crate::verify::score::CaseResult;

/// The most pieces of unjudged output that are quoted. Of any further ones, only the number is given.
const MOST_QUOTED: usize = 5;
/// The smallest size that says much about a program. Output for a smaller board also makes a poor example to
/// quote.
const SIGNIFICANT_SIZE: usize = 5;
/// If a local search fails this many times on a small board, that is more than bad luck and earns a warning.
const MANY_TRIES: usize = 40;

const ARBITRARY_EXIT: &str =
    "it does not exit with code 0, as happens with `void main`; an online judge would reject that";
const ASKS_MORE: &str = "what it prints after its next question; --stdin LINES can answer that, as in `--stdin '{n},y'`";
const ONE_PLACEMENT: &str =
    "one placement can be valid by luck; a program that reads n is tried on every size";
const ONLY_CLASSES: &str = "it leaves out rotations and reflections; `--prints count` or `--prints all` holds it to all solutions";

#[derive(Default)]
pub(super) struct Scorecard {
    pub examination: Examination,
    /// What else was covered, such as copies with other sizes.
    pub extras: Vec<String>,
    left_out: BTreeMap<LeftOut, Vec<usize>>,
    /// For each topic that is not judged, one example and the board size that it comes from.
    not_judged: BTreeMap<Topic, (usize, String)>,
    /// For each size at which the program lists only some solutions, the number that it lists.
    shortened: BTreeMap<usize, usize>,
    /// The most solutions that the program listed at any size where it was right.
    longest_list: usize,
    has_warned_about_output: bool,
    exits_arbitrarily: bool,
    /// Whether the program asks a question after its answer, which may lead to more answers.
    asks_more: bool,
    /// For a program that loops over sizes of its own and had to be stopped, the last size that it answered
    /// correctly.
    stopped_after: Option<usize>,
}

impl Scorecard {
    pub fn new(profile: &ProgramProfile, program: &Program) -> Self {
        let reading = &profile.reading;
        Self {
            examination: Examination {
                understood: Some(profile.describe(program)),
                searches_everything: reading.has_count() || reading.amount >= Amount::Classes,
                has_fixed_size: profile.mode == InputMode::Nothing,
                ..Examination::default()
            },
            asks_more: profile.mode == InputMode::UntilZero && !profile.takes_several,
            ..Self::default()
        }
    }

    pub fn leave_out(&mut self, reason: LeftOut, result: &SizeResult) {
        let size = result.size;
        self.left_out.entry(reason).or_default().push(size);
        if reason == LeftOut::GaveUp && size <= LARGEST_USUAL && result.tries >= MANY_TRIES {
            let warning = format!("it did not solve n = {size} in {} tries", result.tries);
            self.examination.warnings.push(warning);
        }
        if reason == LeftOut::Refused {
            for remark in result.remarks.iter().filter(|remark| remark.is_about(&Topic::Refusal)) {
                self.take_remark(result, remark);
            }
        }
    }

    /// Counts `result` as a case, and says whether it passed.
    pub fn record(&mut self, result: SizeResult) -> bool {
        let (size, run, tries) = (result.size, &Arc::clone(&result.run), result.tries);
        let failure = match result.ruling {
            Ruling::Right => {
                self.examination.add_sizes(&[size], CaseResult::Passed);
                self.examination.right_at.insert(size, run.call.clone());
                self.exits_arbitrarily |=
                    run.has_failed_quietly() && published_count(&Problem::open(size)) != Some(0);
                self.stopped_after = run.was_stopped().then_some(size);
                self.longest_list = self.longest_list.max(result.listed);
                self.asks_more |= run.ran_out_of_input();
                for remark in &result.remarks {
                    self.take_remark(&result, remark);
                }
                return true;
            }
            Ruling::Failed(failure) => *failure,
            Ruling::Refused if self.examination.has_fixed_size => {
                Failure::unreadable("it takes no n, and yet seems to refuse one")
            }
            Ruling::Refused => Failure::wrong("it refuses this size"),
            Ruling::GaveUp if run.finished.ending == Ending::TimedOut => {
                Failure::new(FailureKind::TimeOut, "its search did not end in time")
            }
            Ruling::GaveUp => Failure::wrong(format!("it gave up in each of {tries} tries")),
        };
        self.examination.add_sizes(&[size], CaseResult::Failed(failure.kind));
        self.examination.failure.get_or_insert(failure.in_run(run, size));
        false
    }

    fn take_remark(&mut self, result: &SizeResult, remark: &Remark) {
        let size = result.size;
        match remark {
            Remark::NotJudged { topic, what } => {
                let earlier_size = self.not_judged.get(topic).map_or(0, |(size, _)| *size);
                if earlier_size < SIGNIFICANT_SIZE {
                    self.not_judged.insert(topic.clone(), (size, what.clone()));
                }
            }
            Remark::Warning(_) if self.has_warned_about_output => {}
            Remark::Warning(warning) => {
                self.has_warned_about_output = true;
                self.examination.warnings.push(format!("for n = {size}, {warning}"));
            }
            Remark::Shortened => {
                self.shortened.insert(size, result.listed);
            }
        }
    }

    pub fn conclude(mut self, profile: &ProgramProfile) -> Examination {
        let sizes = self.examination.sizes();
        let mut covered = self.omissions();
        if self.examination.failure.is_none() {
            self.examination.failure = self.failure_of_the_whole(&sizes, &covered);
        }
        let has_shown_all_its_sizes = self.examination.has_fixed_size && covered.is_empty();
        let only = match (has_shown_all_its_sizes, sizes.len()) {
            (false, _) => "",
            (true, 1) => ", the only size that it solves",
            (true, _) => ", the only sizes that it solves",
        };
        if !self.shortened.is_empty() {
            let shortened: Vec<_> = self.shortened.keys().copied().collect();
            covered.push(format!("its list is shortened for n = {}", ranges(&shortened)));
        }
        if !sizes.is_empty() {
            covered.insert(0, format!("right for n = {}{only}", ranges(&sizes)));
        }
        covered.append(&mut self.extras);
        self.examination.coverage = covered.join("; ");
        if self.examination.failure.is_none() {
            self.add_remarks(profile);
        }
        self.examination
    }

    /// Phrases that say which sizes were left out, and why.
    fn omissions(&self) -> Vec<String> {
        let omission = |(reason, sizes): (&LeftOut, &Vec<usize>)| {
            let sizes = ranges(sizes);
            match reason {
                LeftOut::Refused => format!("it refuses n = {sizes}"),
                LeftOut::GaveUp => format!("it gave up on n = {sizes}"),
                LeftOut::NeverEnds => {
                    format!("it does not end for n = {sizes}, where there is no solution")
                }
                LeftOut::TooLong => format!("n = {sizes} took too long"),
                LeftOut::TooMuchOutput => format!("n = {sizes} printed too much"),
            }
        };
        let stopped =
            self.stopped_after.map(|size| format!("its sizes after n = {size} took too long"));
        self.left_out.iter().map(omission).chain(stopped).collect()
    }

    /// A failure that shows only in the results as a whole, although each size was either right or left out.
    fn failure_of_the_whole(&self, sizes: &[usize], omissions: &[String]) -> Option<Failure> {
        let least = if self.examination.has_fixed_size { 1 } else { SIGNIFICANT_SIZE };
        let has_solved_one = sizes.last() >= Some(&least) || !self.extras.is_empty();
        if !has_solved_one && self.left_out.values().flatten().any(|&size| size >= least) {
            let omissions = omissions.join("; ");
            return Some(Failure::unreadable(format!(
                "it solved no board that could show whether it is right: {omissions}"
            )));
        }
        // A program may refuse sizes that are too small or too large, but not one between two sizes that it
        // solves.
        let is_inside = |size: &&usize| {
            sizes.iter().any(|smaller| (4..**size).contains(smaller)) && sizes.last() > Some(size)
        };
        let refused = self.left_out.get(&LeftOut::Refused)?.iter().find(is_inside)?;
        let failure = Failure::wrong("it refuses this size, and takes smaller and larger ones");
        Some(Failure { size: Some(*refused), ..failure })
    }

    fn add_remarks(&mut self, profile: &ProgramProfile) {
        let (examination, reading) = (&mut self.examination, &profile.reading);
        let mut quoted: Vec<_> = self.not_judged.values().collect();
        quoted.sort();
        let more = quoted.len().saturating_sub(MOST_QUOTED);
        for (size, what) in quoted.iter().take(MOST_QUOTED) {
            examination.not_judged.push(format!("for n = {size}, {what}"));
        }
        if more > 0 {
            examination.not_judged.push(counted(more, "more such line"));
        }
        if self.asks_more && !profile.takes_several {
            examination.not_judged.push(ASKS_MORE.into());
        }

        // A list that is shortened on purpose has the same length at every size, or omits most solutions. A
        // list that lacks only a few of them suggests a bug.
        let lacks_a_few = |&(&size, &listed): &(&usize, &usize)| {
            let is_most = published_count(&Problem::open(size))
                .is_some_and(|count| 2 * listed as u128 >= count);
            is_most && (listed < self.longest_list || reading.sizes_seen == 1)
        };
        if let Some((size, listed)) = self.shortened.iter().find(lacks_a_few) {
            examination.warnings.push(format!(
                "for n = {size}, its list has only {listed} of the solutions that it counts"
            ));
        }
        let shows_one_placement = examination.has_fixed_size
            && examination.cases.len() == 1
            && reading.sizes_seen == 1
            && !reading.is_random
            && !examination.searches_everything
            && reading.amount == Amount::One;
        if self.exits_arbitrarily {
            examination.notes.push(ARBITRARY_EXIT.into());
        }
        if shows_one_placement {
            examination.notes.push(ONE_PLACEMENT.into());
        }
        if reading.counts_only_classes() {
            examination.notes.push(ONLY_CLASSES.into());
        }
    }
}
