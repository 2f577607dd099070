//! How often a random search must succeed at one size to earn its points.
//!
//! One run would make the mark a matter of luck. By these rules, a search that solves one run in seven, as
//! hill climbing does at n = 8, passes more than 99 times in 100. One that solves a run in fifty, or that
//! hangs in six runs of seven, fails as surely.

use std::time::Duration;

/// A search passes with `SOLUTIONS` solutions in `RUNS` runs.
const RUNS: usize = 160;
const SOLUTIONS: usize = 10;
/// It passes sooner if its solutions lead its failures by this many runs. It fails if the runs that were
/// stopped lead the others by as many.
const LEAD: usize = 4;
/// Even a search that always succeeds gets this many runs, since any of them may print an invalid placement.
/// They end early after one time limit.
const LEAST_RUNS: usize = 40;
/// All runs together get this many time limits. The rate of those that fit then decides.
const TIME_LIMITS: u32 = 20;

/// The runs of a search at one size so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub solved: usize,
    pub gave_up: usize,
    pub stopped: usize,
    pub time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Passes,
    SeldomSolves,
    SeldomEnds,
}

impl Tally {
    pub fn runs(&self) -> usize {
        self.solved + self.gave_up + self.stopped
    }

    /// What the runs show, or `None` if more are needed. `timeout` is the limit of one run.
    pub fn decision(&self, timeout: Duration) -> Option<Decision> {
        let Self { solved, gave_up, stopped, time } = *self;
        let is_good = solved >= SOLUTIONS || solved >= gave_up + stopped + LEAD;
        if stopped >= solved + gave_up + LEAD {
            Some(Decision::SeldomEnds)
        } else if is_good && (self.runs() >= LEAST_RUNS || time >= timeout) {
            Some(Decision::Passes)
        } else if self.runs() < RUNS && time < timeout.saturating_mul(TIME_LIMITS) {
            None
        } else if solved * RUNS >= SOLUTIONS * self.runs() {
            Some(Decision::Passes)
        } else {
            Some(Decision::SeldomSolves)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 2000 quick searches pass, if a run has this chance of `success`. The other runs give up,
    /// unless the search `hangs`.
    fn passes(success: f64, hangs: bool) -> usize {
        let mut random = fastrand::Rng::with_seed(1);
        let timeout = Duration::from_secs(5);
        let mut has_passed = || {
            let mut tally = Tally::default();
            while tally.decision(timeout).is_none() {
                if random.f64() < success {
                    tally.solved += 1;
                } else if hangs {
                    tally.stopped += 1;
                    tally.time += timeout;
                } else {
                    tally.gave_up += 1;
                }
            }
            tally.decision(timeout) == Some(Decision::Passes)
        };
        (0..2000).filter(|_| has_passed()).count()
    }

    #[test]
    fn a_good_search_passes_and_a_broken_one_fails_nearly_always() {
        for (success, hangs) in [(1.0, false), (0.5, false), (1.0 / 7.0, false), (6.0 / 7.0, true)]
        {
            assert!(passes(success, hangs) > 1980, "{success}");
        }
        for (success, hangs) in [(0.0, false), (0.02, false), (0.0, true), (1.0 / 7.0, true)] {
            assert!(passes(success, hangs) < 20, "{success}");
        }
    }
}
