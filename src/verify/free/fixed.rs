//! Verifying a program that takes no size, and solves one or more of its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::trial::{PRINTS_NOTHING, Reason, Trial};
use super::{Examiner, LEAST};
use crate::error::Result;
use crate::programs::output::Sampled;
use crate::programs::{Feed, Ran, own_sections};
use crate::sys::process::Ending;
use crate::sys::wording::ranges;
use crate::verify::{Failure, Mishap};

impl Examiner<'_> {
    pub(super) fn examine_fixed(&mut self) -> Result<()> {
        let understood = self.understood;
        let ran = self.runner.run(Feed::Nothing, &[understood.idle_input])?;
        let solved = &understood.fixed_sizes;
        if ran.finished.ending == Ending::TimedOut && self.settings.sizes.is_none() {
            let finished = self.finished_sections(&ran);
            if let [_, .., last] = finished[..]
                && last.size >= LEAST
            {
                for section in finished {
                    let trial = self.judge_output(&ran, section)?;
                    self.record(trial, &ran, section.size);
                }
                self.record(Trial::LeftOut(Reason::CutShort), &ran, last.size);
                return Ok(());
            }
        }
        // A run that went wrong is pinned to a size only if no other could be meant.
        let is_about_one =
            solved.len() == 1 && self.settings.sizes.iter().all(|sizes| sizes == solved);
        if solved.is_empty() || !ran.is_orderly() && !is_about_one {
            self.result.failure = Some(self.failure_without_size(ran));
            return Ok(());
        }
        let sections = self.sections(&ran);
        // A random search need not get through the same sizes in every run.
        let shown = Vec::from_iter(sections.iter().map(|section| section.size));
        let wanted = self.settings.sizes.clone().unwrap_or([&solved[..], &shown].concat());
        for size in BTreeSet::from_iter(wanted) {
            if *solved == [size] && shown.len() <= 1 && !self.result.searches_everything {
                let (ran, trial) = self.try_size(understood.idle_input, size)?;
                self.record(trial, &ran, size);
            } else {
                self.examine_sections(&ran, &sections, size)?;
            }
        }
        Ok(())
    }

    /// The parts of `ran`, one for each size that it solves by itself.
    pub(super) fn sections<'r>(&self, ran: &'r Ran) -> Vec<Sampled<'r>> {
        own_sections(self.runner.program, ran, self.settings.overrides.only_size)
    }

    /// The whole answers of a program that was stopped on its way through several sizes.
    fn finished_sections<'r>(&self, ran: &'r Ran) -> Vec<Sampled<'r>> {
        let mut sections = self.sections(ran);
        let ends_with_a_count =
            self.understood.reading.amount().is_none() && ran.text.content().ends_with('\n');
        if !ends_with_a_count {
            sections.pop();
        }
        sections
    }

    fn failure_without_size(&self, ran: Arc<Ran>) -> Failure {
        let failure = if !ran.is_orderly() {
            Failure::of_ending(&ran.finished, self.settings.timeout)
        } else if ran.text.content().trim().is_empty() {
            Failure::new(Mishap::Unreadable, PRINTS_NOTHING.into())
        } else {
            let cause = "its output does not show which n it solves; --sizes N decides";
            Failure::new(Mishap::Unreadable, cause.into())
        };
        Failure { ran: Some(ran), ..failure }
    }

    /// Judges each part of `ran` that is about `size`. `all` holds its parts of every size.
    fn examine_sections(&mut self, ran: &Arc<Ran>, all: &[Sampled<'_>], size: usize) -> Result<()> {
        let sections = Vec::from_iter(all.iter().copied().filter(|section| section.size == size));
        let understood = self.understood;
        if sections.is_empty()
            && understood.reading.is_random()
            && understood.fixed_sizes.contains(&size)
        {
            self.record(Trial::LeftOut(Reason::GaveUp), ran, size);
        } else if sections.is_empty() {
            let solved = ranges(&self.understood.fixed_sizes);
            let cause = format!("it takes no n, and solves only n = {solved}");
            self.record(Trial::Failed(Failure::new(Mishap::Wrong, cause)), ran, size);
        }
        for section in sections {
            let trial = self.judge(ran, section)?;
            self.record(trial, ran, size);
        }
        Ok(())
    }
}
