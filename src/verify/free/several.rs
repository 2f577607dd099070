//! Several sizes in one run, which shows what is left over from one case to the next.

use std::collections::BTreeMap;

use super::Examiner;
use super::trial::failure_in;
use crate::board::Problem;
use crate::check::output::{self, OutputJudge, Ruling};
use crate::error::Result;
use crate::programs::Ran;
use crate::programs::output::Sampled;
use crate::sys::wording::joined;
use crate::verify::{Failure, hints};

/// Rising, falling and repeated, so that whatever is left from one case spoils the next.
const SEVERAL: [&[usize]; 4] = [&[5, 5], &[4, 5, 6], &[6, 5, 4], &[8, 4, 8]];

impl Examiner<'_> {
    /// Gives several sizes to one run, if each alone was right.
    pub(super) fn examine_several(&mut self) -> Result<()> {
        let is_caller = self.runner.program.called_function().is_some();
        // Placements of different sizes in one text cannot be told apart with certainty.
        let can_mix_sizes = is_caller || self.understood.reading.amount().is_none();
        if !self.understood.takes_several || self.understood.reading.is_random() {
            return Ok(());
        }
        for &sizes in if can_mix_sizes { &SEVERAL } else { &SEVERAL[..1] } {
            let were_right = sizes.iter().all(|size| self.result.right_at.contains_key(size));
            if self.result.failure.is_some() || !were_right {
                continue;
            }
            let ran = self.runner.run(self.understood.feed, sizes)?;
            self.result.cases += 1;
            match self.failure_in_several(&ran, sizes)? {
                None => self.result.cases_passed += 1,
                Some(failure) => {
                    let hint = Some(
                        if is_caller { hints::STATE_SURVIVES } else { hints::LEFT_OVER }.into(),
                    );
                    self.result.failure = Some(Failure { ran: Some(ran), hint, ..failure });
                }
            }
        }
        Ok(())
    }

    fn failure_in_several(&mut self, ran: &Ran, sizes: &[usize]) -> Result<Option<Failure>> {
        if !ran.is_orderly() {
            return Ok(Some(Failure::of_ending(&ran.finished, self.settings.timeout)));
        }
        let parts = ran.parts();
        for (index, &size) in sizes.iter().enumerate() {
            let problem = Problem::open(size);
            let ruling = match self.runner.program.called_function() {
                Some(_) => output::judge(&problem, parts.get(index).unwrap_or(&""), self.grounds)?,
                None => self.judge_case(&problem, parts[0], index, sizes.len())?,
            };
            if let Some(failure) = failure_in(ruling, &problem) {
                let cause = format!(
                    "given n = {} in one run, in case {}, {}",
                    joined(sizes, ", "),
                    index + 1,
                    failure.cause
                );
                return Ok(Some(Failure { cause, ..failure }));
            }
        }
        Ok(None)
    }

    /// Judges case number `index` of `cases` in `text`. Each case but the last has as many placements
    /// as it has alone, and the last has all the rest.
    fn judge_case(
        &mut self,
        problem: &Problem,
        text: &str,
        index: usize,
        cases: usize,
    ) -> Result<Ruling> {
        let reading = &self.understood.reading;
        let size = problem.size();
        let alone = reading
            .read(self.runner.run(self.understood.feed, &[size])?.sampled(size), &mut |_, _| {});
        let mut judge = OutputJudge::new(problem);
        let mut seen = BTreeMap::new();
        let mut said = reading.read(Sampled { size, text }, &mut |form, placement| {
            let earlier = seen.entry(form).or_insert(0);
            if (*earlier / alone.placements.get(&form).unwrap_or(&1)).min(cases - 1) == index {
                judge.add(form, &placement);
            }
            *earlier += 1;
        });
        said.counts.retain_mut(|count| {
            let own = count.all.get(index).copied().flatten();
            count.value = own.unwrap_or(count.value);
            own.is_some()
        });
        judge.finish(&said, self.grounds)
    }
}
