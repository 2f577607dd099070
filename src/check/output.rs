//! Judging what a program printed for one board, under a reading that is already settled.

use std::collections::BTreeMap;

use super::Fault;
use super::listing::Listing;
use super::reference::{self, Answers};
use crate::board::Problem;
use crate::board::published::published_count;
use crate::contract::Context;
use crate::error::Result;
use crate::formats::placements::Placement;
use crate::programs::output::{Amount, Denial, Form, Oddity, Reading, Said, Sampled, Stated};
use crate::sys::wording::excerpt;

pub(crate) enum Ruling {
    Right,
    Wrong(Fault),
    /// It prints no solution and no word about that, but there is one.
    Silent(Fault),
    Unreadable(String),
    /// It says that it does not take this board.
    Refused,
    /// It says that it found no solution, as a random search may, but there is one.
    NotFound(Fault),
    /// It says that it stopped looking.
    GaveUp,
}

/// Takes the placements of one output as they come, and then the rest of what it said.
pub(crate) struct OutputJudge<'a> {
    problem: &'a Problem,
    /// A program may show each solution in two forms, so each form is a list of its own.
    listings: BTreeMap<Form, Listing<'a>>,
    fault: Option<Fault>,
    allows_repeats: bool,
}

/// What a ruling rests on, besides the output.
#[derive(Clone, Copy)]
pub(crate) struct Grounds<'a> {
    pub reading: &'a Reading,
    pub answers: &'a Answers,
    pub context: &'a Context,
}

/// The ruling on the whole of `text`.
pub(crate) fn judge(problem: &Problem, text: &str, grounds: Grounds<'_>) -> Result<Ruling> {
    let (judge, said) = OutputJudge::of(problem, text, grounds.reading);
    judge.finish(&said, grounds)
}

impl<'a> OutputJudge<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, listings: BTreeMap::new(), fault: None, allows_repeats: false }
    }

    /// The judge that has seen all the placements in `text`, and what else that says.
    pub fn of(problem: &'a Problem, text: &str, reading: &Reading) -> (Self, Said) {
        let mut judge = Self::new(problem);
        judge.allows_repeats = reading.allows_repeats();
        let sample = Sampled { size: problem.size(), text };
        let said = reading.read(sample, &mut |form, placement| judge.add(form, &placement));
        (judge, said)
    }

    /// What is wrong with the placements so far.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    pub fn add(&mut self, form: Form, placement: &Placement) {
        if self.fault.is_none() {
            let listing = self.listings.entry(form).or_insert_with(|| Listing::new(self.problem));
            self.fault = match listing.add(listing.len() + 1, placement) {
                Err(Fault::Repeated { .. }) if self.allows_repeats => None,
                added => added.err(),
            };
        }
    }

    pub fn finish(mut self, said: &Said, grounds: Grounds<'_>) -> Result<Ruling> {
        let Grounds { reading, context, .. } = grounds;
        let has_solution = self.fault.is_none() && !self.listings.is_empty();
        // A search that admits its failure may show how far it came.
        if let Some(fault) = self.fault.take_if(|_| said.admission.is_none()) {
            return Ok(Ruling::Wrong(fault));
        }
        if said.has_given_up && !has_solution {
            return Ok(Ruling::GaveUp);
        }
        if let Some(Oddity { line, cause }) = &said.oddity {
            return Ok(Ruling::Unreadable(format!("line {line}: {cause}")));
        }
        if !has_solution
            && said.denial == Some(Denial::Refused)
            && said.counts.iter().all(|count| count.value == 0)
        {
            return Ok(Ruling::Refused);
        }
        if let Some(objection) = self.objection_to_counts(said, grounds)? {
            return Ok(objection);
        }
        let lacks_placements = reading.amount().is_some() && !has_solution;
        if (lacks_placements || !said.has_answer() || said.denies_flatly)
            && let Some(fault) = reference::fault_in_denial(self.problem, context)?
        {
            let looks_for_one = !reading.has_count() && reading.amount() < Some(Amount::All);
            let has_failed = said.denial == Some(Denial::NotFound) && !has_solution;
            return Ok(if looks_for_one && has_failed {
                Ruling::NotFound(fault)
            } else if said.denial.is_some() || said.denies_flatly {
                Ruling::Wrong(fault)
            } else {
                Ruling::Silent(fault)
            });
        }
        if reading.has_count() && said.counts.is_empty() && has_solution && self.problem.size() > 1
        {
            return Ok(Ruling::Unreadable(
                "the count is not where it is for other sizes; --answer REGEX finds it".into(),
            ));
        }
        self.rule_on_completeness(said, grounds)
    }

    fn objection_to_counts(&self, said: &Said, grounds: Grounds<'_>) -> Result<Option<Ruling>> {
        if said.counts.is_empty() {
            return Ok(None);
        }
        let expected = grounds.answers.count(self.problem, grounds.context)?;
        let fault_in = |count: &Stated| Fault::in_count(count.value, expected);
        let right = said.counts.iter().find(|count| fault_in(count).is_none());
        Ok(match (said.counts.iter().find(|count| fault_in(count).is_some()), right) {
            (Some(wrong), Some(right)) => Some(Ruling::Unreadable(format!(
                "the count could be {} (in {}), which is right, or {} (in {}), which is wrong; --answer REGEX decides",
                right.value,
                excerpt(&right.line),
                wrong.value,
                excerpt(&wrong.line)
            ))),
            (wrong, _) => wrong.and_then(fault_in).map(Ruling::Wrong),
        })
    }

    fn rule_on_completeness(&self, said: &Said, grounds: Grounds<'_>) -> Result<Ruling> {
        let nothing = Listing::new(self.problem);
        for (form, _) in
            grounds.reading.amounts.iter().filter(|(_, amount)| **amount == Amount::All)
        {
            let listing = self.listings.get(form).unwrap_or(&nothing);
            // Valid, distinct and as many as there are: that is all of them.
            if published_count(self.problem) == Some(listing.len() as u128) {
                continue;
            }
            let Some(missing) = listing.missing(grounds.context)? else { continue };
            return Ok(if grounds.reading.is_from_one_size() && !said.counts.is_empty() {
                Ruling::Unreadable(format!(
                    "it gives the right count and lists {}: right if those are examples, and wrong if it should list all; --prints some,count or --prints all,count decides",
                    listing.len()
                ))
            } else {
                Ruling::Wrong(missing)
            });
        }
        Ok(Ruling::Right)
    }
}
