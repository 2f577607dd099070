//! What one run of a program comes to for one size.

use std::sync::Arc;

use super::{Examiner, LEAST, MUST_BE_TAKEN};
use crate::board::Problem;
use crate::board::published::published_solvable;
use crate::check::Fault;
use crate::check::output::Ruling;
use crate::error::{Error, Result};
use crate::programs::output::{Sampled, is_refusal, prompts_in};
use crate::programs::{Feed, Ran};
use crate::sys::process::Ending;
use crate::verify::{Failure, Mishap};

pub(super) enum Trial {
    Passed,
    Failed(Failure),
    LeftOut(Reason),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    Refused,
    GaveUp,
    NeverEnds,
    TooLong,
    TooMuchOutput,
    /// It goes through sizes of its own, and the time ran out after this one.
    CutShort,
}

impl Examiner<'_> {
    pub(super) fn judge(&mut self, ran: &Arc<Ran>, sample: Sampled<'_>) -> Result<Trial> {
        let size = sample.size;
        if self.may_refuse(size) && self.asks_again(ran)? {
            return Ok(Trial::LeftOut(Reason::Refused));
        }
        if !ran.is_orderly() {
            return Ok(self.judge_ending(ran, size));
        }
        self.judge_output(ran, sample)
    }

    /// The trial of `sample`, which is a whole answer in `ran`.
    pub(super) fn judge_output(&mut self, ran: &Arc<Ran>, sample: Sampled<'_>) -> Result<Trial> {
        let size = sample.size;
        let problem = Problem::open(size);
        let ruling = self.admissions.judge(&problem, ran, sample.text, self.grounds)?;
        let has_failed_quietly =
            ran.finished.ending != Ending::Exited(0) && !self.exits_arbitrarily();
        let finds_nothing = self.understood.reading.finds_nothing();
        let is_silent = sample.text.trim().is_empty();
        let unreadable =
            |cause: &str| Trial::Failed(Failure::new(Mishap::Unreadable, cause.into()));
        Ok(match ruling {
            Ruling::Silent(_) if has_failed_quietly => {
                Trial::Failed(Failure::of_ending(&ran.finished, self.settings.timeout))
            }
            Ruling::Refused if self.may_refuse(size) => Trial::LeftOut(Reason::Refused),
            Ruling::GaveUp if published_solvable(&problem) == Some(false) => Trial::Passed,
            Ruling::GaveUp => Trial::LeftOut(Reason::GaveUp),
            Ruling::Silent(_) if finds_nothing && !self.looks_like_no_solution(ran)? => {
                unreadable(if is_silent { PRINTS_NOTHING } else { FOUND_NOTHING })
            }
            Ruling::Right if finds_nothing && is_silent => unreadable(PRINTS_NOTHING),
            ruling => failure_in(ruling, &problem).map_or(Trial::Passed, Trial::Failed),
        })
    }

    /// Whether the sizes are ours to choose, so that one may be left out.
    fn has_optional_sizes(&self) -> bool {
        self.settings.sizes.is_none() && !self.result.has_fixed_size
    }

    fn may_refuse(&self, size: usize) -> bool {
        size < *MUST_BE_TAKEN.start() || size > *MUST_BE_TAKEN.end() && self.has_optional_sizes()
    }

    /// A program that does not like its input may ask for another until the input runs out, or for ever.
    fn asks_again(&mut self, ran: &Ran) -> Result<bool> {
        if !self.understood.follows_size || !ran.was_stopped() && !ran.ran_out_of_input() {
            return Ok(false);
        }
        let usual = self.runner.run(self.understood.feed, &[LEAST])?;
        let said = self.grounds.reading.read(usual.sampled(LEAST), &mut |_, _| {});
        let usual_prompts = prompts_in(usual.text.content());
        Ok(said.has_answer() && usual_prompts > 0 && prompts_in(ran.text.content()) > usual_prompts)
    }

    /// The trial of a run that did not end in an orderly way.
    fn judge_ending(&self, ran: &Ran, size: usize) -> Trial {
        let may_be_left_out = self.has_optional_sizes() && size > LEAST;
        let is_a_search_in_vain = self.understood.reading.is_random()
            && published_solvable(&Problem::open(size)) == Some(false);
        match ran.finished.ending {
            Ending::TimedOut if may_be_left_out => Trial::LeftOut(Reason::TooLong),
            Ending::Flooded if may_be_left_out => Trial::LeftOut(Reason::TooMuchOutput),
            Ending::TimedOut | Ending::Flooded if is_a_search_in_vain => {
                Trial::LeftOut(Reason::NeverEnds)
            }
            Ending::Exited(_) if self.may_refuse(size) && is_refusal(&ran.finished.stderr) => {
                Trial::LeftOut(Reason::Refused)
            }
            _ => Trial::Failed(Failure::of_ending(&ran.finished, self.settings.timeout)),
        }
    }

    /// Whether `ran` printed just what the program prints for an unsolvable board, and not for every board.
    fn looks_like_no_solution(&mut self, ran: &Ran) -> Result<bool> {
        let feed = self.understood.feed;
        let mut is_like = |size| {
            let other = self.runner.run(feed, &[size])?;
            Ok::<_, Error>(other.sampled(size).text == ran.sampled(size).text)
        };
        Ok(feed != Feed::Nothing && is_like(3)? && !is_like(1)?)
    }
}

pub(super) const PRINTS_NOTHING: &str = "it prints nothing";
const FOUND_NOTHING: &str = "found no count and no placement; --answer REGEX finds a count";

pub(super) fn failure_in(ruling: Ruling, problem: &Problem) -> Option<Failure> {
    let wrong = |cause: &str, fault: &Fault| Failure::of_fault(cause.into(), fault, problem);
    Some(match ruling {
        Ruling::Right => return None,
        Ruling::Wrong(fault) | Ruling::NotFound(fault) => wrong(&fault.describe(0), &fault),
        Ruling::Silent(fault) => wrong("it prints no answer, but there is a solution", &fault),
        Ruling::Unreadable(cause) => Failure::new(Mishap::Unreadable, cause),
        Ruling::Refused => Failure::new(Mishap::Wrong, "it refuses this size".into()),
        Ruling::GaveUp => Failure::new(Mishap::Wrong, "it gives up".into()),
    })
}
