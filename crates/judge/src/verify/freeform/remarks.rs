//! Collects what the runs show besides their answers, and words the verdict on a program that passes.

use std::collections::BTreeMap;

use queenlab_core::board::Problem;
use queenlab_core::solvers::known::known_count;
use queenlab_core::sys::wording::{counted, ranges};
use queenlab_reader::Amount;

use crate::check::output::{Remark, Topic};
use crate::check::{LARGEST_USUAL, Ruling};
use crate::programs::{InputMode, Program, ProgramProfile};
use crate::verify::Examination;
use crate::verify::test_loop::Trial;

/// The most pieces of unjudged output that are quoted. Of any further ones, only the number is given.
const MOST_QUOTED: usize = 5;
/// The smallest size that says much about a program. Output for a smaller board also makes a poor example to
/// quote.
pub(super) const SIGNIFICANT_SIZE: usize = 5;
/// If a local search fails this many times on a small board, that is more than bad luck and earns a warning.
const MANY_TRIES: usize = 40;

const ARBITRARY_EXIT: &str =
    "it does not exit with code 0, as happens with `void main`; an online judge would reject that";
const ASKS_MORE: &str = "what it prints after its next question; --stdin LINES can answer that, as in `--stdin '{n},y'`";
const UNUSED_INPUT: &str = "what it does with its input, which never changed its answer; if that is a board, --format NAME tests it";
const ONLY_CLASSES: &str = "it leaves out rotations and reflections; `--prints count` or `--prints all` holds it to all solutions";

/// What the runs have shown besides their answers.
#[derive(Default)]
pub(super) struct Remarks {
    pub warnings: Vec<String>,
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

impl Remarks {
    pub fn add(&mut self, size: usize, trial: &Trial) {
        let Trial { run: Some(run), tries, .. } = trial else { return };
        match trial.ruling {
            Ruling::Right => {
                self.exits_arbitrarily |= run.has_failed_quietly()
                    && known_count(&Problem::open_with(size, run.rules)) != Some(0);
                self.stopped_after = run.was_stopped().then_some(size);
                self.longest_list = self.longest_list.max(trial.listed);
                self.asks_more |= run.ran_out_of_input();
                for remark in &trial.remarks {
                    self.take_remark(size, trial.listed, remark);
                }
            }
            Ruling::Refused => {
                let is_a_refusal =
                    |it: &&Remark| matches!(it, Remark::NotJudged { topic: Topic::Refusal, .. });
                trial
                    .remarks
                    .iter()
                    .filter(is_a_refusal)
                    .for_each(|it| self.take_remark(size, 0, it));
            }
            Ruling::GaveUp if size <= LARGEST_USUAL && *tries >= MANY_TRIES => {
                self.warnings.push(format!("it did not solve n = {size} in {tries} tries"));
            }
            _ => {}
        }
    }

    fn take_remark(&mut self, size: usize, listed: usize, remark: &Remark) {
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
                self.warnings.push(format!("for n = {size}, {warning}"));
            }
            Remark::Shortened => {
                self.shortened.insert(size, listed);
            }
        }
    }

    /// Says what was tested of a program that passes. `in_copies` is what was right in copies with other sizes.
    pub fn coverage(&self, examination: &Examination, in_copies: Option<String>) -> String {
        let sizes = examination.sizes();
        let has_shown_all = examination.left_out.is_empty() && self.stopped_after.is_none();
        let only = match sizes.len() {
            _ if !examination.has_fixed_size || !has_shown_all => "",
            1 => ", the only size that it solves",
            _ => ", the only sizes that it solves",
        };
        let mut phrases = examination.omissions();
        if !sizes.is_empty() {
            phrases.insert(0, format!("right for n = {}{only}", ranges(&sizes)));
        }
        if let Some(size) = self.stopped_after {
            phrases.push(format!("its sizes after n = {size} took too long"));
        }
        let shortened: Vec<_> = self.shortened.keys().copied().collect();
        if !shortened.is_empty() {
            phrases.push(format!("its list is shortened for n = {}", ranges(&shortened)));
        }
        phrases.extend(in_copies);
        phrases.join("; ")
    }

    /// Adds the remarks to the `examination` of a program that passes.
    pub fn add_to(
        mut self,
        examination: &mut Examination,
        profile: &ProgramProfile,
        program: &Program,
    ) {
        let reading = &profile.reading;
        let reads_input = program.built.is_some() && !program.facts().ignores_standard_input;
        if examination.has_fixed_size && reads_input && reading.amount == Amount::None {
            examination.not_judged.push(UNUSED_INPUT.into());
        }
        examination.warnings.append(&mut self.warnings);
        let mut quoted: Vec<_> = self.not_judged.values().collect();
        quoted.sort();
        let more = quoted.len().saturating_sub(MOST_QUOTED);
        for (size, what) in quoted.iter().take(MOST_QUOTED) {
            examination.not_judged.push(format!("for n = {size}, {what}"));
        }
        if more > 0 {
            examination.not_judged.push(counted(more, "more such line"));
        }
        if (self.asks_more || profile.mode == InputMode::UntilZero) && !profile.takes_several {
            examination.not_judged.push(ASKS_MORE.into());
        }

        // A list that is shortened on purpose has the same length at every size, or omits most solutions. A
        // list that lacks only a few of them suggests a bug.
        let lacks_a_few = |&(&size, &listed): &(&usize, &usize)| {
            let is_most = known_count(&program.open_board(size))
                .is_some_and(|count| 2 * listed as u128 >= count);
            is_most && (listed < self.longest_list || reading.sizes_seen == 1)
        };
        if let Some((size, listed)) = self.shortened.iter().find(lacks_a_few) {
            examination
                .warnings
                .push(format!("for n = {size}, its list has only {listed} of the solutions"));
        }
        if self.exits_arbitrarily {
            examination.notes.push(ARBITRARY_EXIT.into());
        }
        if reading.counts_only_classes() {
            examination.notes.push(ONLY_CLASSES.into());
        }
    }
}
