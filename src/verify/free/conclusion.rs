//! What the trials come to: the sizes that were covered, and a hint at the mistake.

use std::collections::BTreeSet;

use super::{Examiner, MUST_BE_TAKEN, Reason};
use crate::error::Result;
use crate::programs::{Feed, Understanding};
use crate::sys::wording::ranges;
use crate::verify::hints::{self, Observation};
use crate::verify::{Examination, Failure, Mishap};

impl Examiner<'_> {
    pub(super) fn conclude(mut self) -> Result<Examination> {
        let mut remarks = Vec::new();
        for (reason, sizes) in &self.left_out {
            let sizes = ranges(sizes);
            remarks.push(match reason {
                Reason::Refused => format!("it refuses n = {sizes}"),
                Reason::GaveUp => format!("it gave up on n = {sizes}"),
                Reason::NeverEnds => {
                    format!("it does not end for n = {sizes}, where there is no solution")
                }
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
        let only = match (self.result.has_fixed_size, sizes.len()) {
            (false, _) => "",
            (true, 1) => ", the only size that it solves",
            (true, _) => ", the only sizes that it solves",
        };
        remarks.insert(0, format!("right for n = {}{only}", ranges(&sizes)));
        self.result.coverage = remarks.join("; ");
        if let Some(Failure { size: Some(size), hint: None, mishap, .. }) = self.result.failure {
            let hint = self.hint(size, mishap)?;
            if let Some(failure) = &mut self.result.failure {
                failure.hint = hint;
            }
        }
        Ok(self.result)
    }

    fn hint(&mut self, failing: usize, mishap: Mishap) -> Result<Option<String>> {
        if !matches!(mishap, Mishap::Wrong | Mishap::Crash) {
            return Ok(None);
        }
        let small = if self.result.has_fixed_size {
            Vec::new()
        } else {
            (1..=*MUST_BE_TAKEN.end()).collect()
        };
        let mut observations = Vec::new();
        for size in small.into_iter().chain([failing]).collect::<BTreeSet<_>>() {
            let ran = match self.understood.feed {
                Feed::Nothing => {
                    Understanding::fixed_run(&mut self.runner, self.settings.overrides.only_size)?
                }
                feed => self.runner.run(feed, &[size])?,
            };
            if !ran.is_orderly() {
                break;
            }
            observations
                .extend(Observation::of_output(&self.understood.reading, ran.sampled(size)));
        }
        let by_size =
            hints::for_size(failing).filter(|_| self.result.right_at.contains_key(&(failing - 1)));
        Ok(hints::explain(&observations)
            .filter(|_| mishap == Mishap::Wrong)
            .map(String::from)
            .or(by_size))
    }
}
