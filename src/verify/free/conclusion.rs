//! What the trials come to: the sizes that were covered, and a hint at the mistake.

use std::collections::BTreeSet;

use super::trial::{PRINTS_NOTHING, Reason};
use super::{Examiner, MUST_BE_TAKEN};
use crate::board::{Problem, validate};
use crate::error::Result;
use crate::programs::Ran;
use crate::programs::output::{Amount, Sampled, shows_menu};
use crate::sys::wording::ranges;
use crate::verify::hints::{self, Observation};
use crate::verify::{Examination, Failure, Mishap};

const ONE_PLACEMENT: &str =
    "one placement can be valid by luck; a program that reads n is tried on every size";
const NO_CALL: &str =
    "If it only defines functions, add the lines that read n, call them and print the result.";
const WANTS_MORE: &str =
    "It asks for more than n. Give the lines to type with --stdin, as in `--stdin '1,{n},3'`.";
const ALL_ALIKE: &str = "All its placements are the same. If it is meant to find one solution, `--prints one` says so. \
    If it is meant to list all, does it store one board many times, and not a copy of each?";

impl Examiner<'_> {
    pub(super) fn conclude(mut self) -> Result<Examination> {
        if let Some(failure) = self.admissions.take_unexcused() {
            self.record_failure(failure);
        }
        let mut remarks = Vec::new();
        for (reason, sizes) in &self.left_out {
            let sizes = ranges(sizes);
            remarks.push(match reason {
                Reason::Refused => format!("it refuses n = {sizes}"),
                Reason::GaveUp => format!("it gave up on n = {sizes}"),
                Reason::NeverEnds => {
                    format!("it does not end for n = {sizes}, where there is no solution")
                }
                Reason::CutShort => format!("its sizes after n = {sizes} took too long"),
                Reason::TooLong => format!("n = {sizes} took too long"),
                Reason::TooMuchOutput => format!("n = {sizes} printed too much"),
            });
        }
        let sizes = self.result.sizes();
        let has_solved_one =
            sizes.iter().any(|size| size >= MUST_BE_TAKEN.start()) || self.left_out.is_empty();
        if self.result.failure.is_none() && !has_solved_one {
            self.result.failure = Some(Failure::new(
                Mishap::Wrong,
                format!("it solved no board: {}", remarks.join("; ")),
            ));
        }
        let has_shown_all_its_sizes =
            self.result.has_fixed_size && !self.left_out.contains_key(&Reason::CutShort);
        let only = match (has_shown_all_its_sizes, sizes.len()) {
            (false, _) => "",
            (true, 1) => ", the only size that it solves",
            (true, _) => ", the only sizes that it solves",
        };
        remarks.insert(0, format!("right for n = {}{only}", ranges(&sizes)));
        self.result.coverage = remarks.join("; ");
        if let Some(mut failure) = self.result.failure.take() {
            if failure.hint.is_none() {
                failure.hint = self.hint(&failure)?;
            }
            self.result.failure = Some(failure);
        } else if self.result.has_fixed_size
            && self.result.cases == 1
            && !self.understood.reading.is_random()
            && !self.result.searches_everything
            && self.understood.reading.amount() != Some(Amount::Some)
        {
            self.result.notes.push(ONE_PLACEMENT.into());
        }
        Ok(self.result)
    }

    fn hint(&mut self, failure: &Failure) -> Result<Option<String>> {
        if failure.cause == PRINTS_NOTHING && self.runner.program.built.is_some() {
            return Ok(Some(NO_CALL.into()));
        }
        if failure.ran.as_ref().is_some_and(|ran| self.wants_more_input(ran)) {
            return Ok(Some(WANTS_MORE.into()));
        }
        let (Some(failing), Mishap::Wrong | Mishap::Crash) = (failure.size, failure.mishap) else {
            return Ok(None);
        };
        if failure.mishap == Mishap::Wrong
            && !self.result.has_fixed_size
            && let Some(ran) = &failure.ran
            && self.repeats_one_solution(ran.sampled(failing))
        {
            return Ok(Some(ALL_ALIKE.into()));
        }
        let small = if self.result.has_fixed_size {
            Vec::new()
        } else {
            (1..=*MUST_BE_TAKEN.end()).collect()
        };
        let mut observations = Vec::new();
        for size in small.into_iter().chain([failing]).collect::<BTreeSet<_>>() {
            let input = if self.result.has_fixed_size { self.understood.idle_input } else { size };
            let ran = self.runner.run(self.understood.feed, &[input])?;
            if !ran.is_orderly() {
                break;
            }
            observations
                .extend(Observation::of_output(&self.understood.reading, ran.sampled(size)));
        }
        let by_size =
            hints::for_size(failing).filter(|_| self.result.right_at.contains_key(&(failing - 1)));
        Ok(hints::explain(&observations)
            .filter(|_| failure.mishap == Mishap::Wrong)
            .map(String::from)
            .or(by_size))
    }

    /// Whether `ran` got stuck at a menu or another question, before it came to an answer.
    fn wants_more_input(&self, ran: &Ran) -> bool {
        let understood = self.understood;
        self.settings.typed.is_empty()
            && (!understood.follows_size || understood.reading.finds_nothing())
            && (ran.ran_out_of_input() || shows_menu(ran.text.content()))
    }

    /// Whether `sample` has one valid placement several times over, and no other.
    fn repeats_one_solution(&self, sample: Sampled<'_>) -> bool {
        let problem = Problem::open(sample.size);
        let mut first = None;
        let mut are_alike = true;
        let said = self.understood.reading.read(sample, &mut |_, placement| {
            let solution = placement.to_solution(sample.size).ok();
            are_alike &= *first.get_or_insert_with(|| solution.clone()) == solution;
        });
        are_alike
            && said.placements.values().any(|&printed| printed > 1)
            && first.flatten().is_some_and(|solution| validate(&problem, &solution).is_ok())
    }
}
