//! How often a random search must succeed at one size to earn its points.
//!
//! One run would make the mark a matter of luck. So the search is run until its rate is clearly on one side
//! of a threshold. If it stays close, a person decides, since no number of runs would give the same mark twice.

use std::time::Duration;

/// The share of the runs that must find a solution. Hill climbing solves one run in seven at n = 8.
const SOLVED_SHARE: f64 = 1.0 / 16.0;
/// The share of the runs that must end within the time limit.
const ENDED_SHARE: f64 = 0.5;
/// How many standard deviations make a difference clear. Each run that does not end costs a whole time limit,
/// so fewer must do there.
const SOLVED_DEVIATIONS: f64 = 3.0;
const ENDED_DEVIATIONS: f64 = 2.0;
/// Even a search that always succeeds gets this many runs, since any of them may print an invalid placement.
/// They end early after one time limit.
const LEAST_RUNS: usize = 40;
const MOST_RUNS: usize = 1000;
/// All runs together get this many time limits.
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
    TooClose,
}

impl Tally {
    pub fn runs(&self) -> usize {
        self.solved + self.gave_up + self.stopped
    }

    /// What the runs show, or `None` if more are needed. `timeout` is the limit of one run.
    pub fn decision(&self, timeout: Duration) -> Option<Decision> {
        let runs = self.runs();
        let solving = deviations(self.solved, runs, SOLVED_SHARE);
        let ending = deviations(runs - self.stopped, runs, ENDED_SHARE);
        let has_run_enough = runs >= LEAST_RUNS || self.time >= timeout;
        let is_over = runs >= MOST_RUNS || self.time >= timeout.saturating_mul(TIME_LIMITS);
        if ending <= -ENDED_DEVIATIONS {
            Some(Decision::SeldomEnds)
        } else if solving <= -SOLVED_DEVIATIONS || (is_over && self.solved == 0) {
            Some(Decision::SeldomSolves)
        } else if solving >= SOLVED_DEVIATIONS && ending >= ENDED_DEVIATIONS && has_run_enough {
            Some(Decision::Passes)
        } else {
            is_over.then_some(Decision::TooClose)
        }
    }
}

/// By how many standard deviations `hits` in `runs` exceed what a chance of `share` would give.
fn deviations(hits: usize, runs: usize, share: f64) -> f64 {
    let expected = runs as f64 * share;
    if runs == 0 { 0.0 } else { (hits as f64 - expected) / (expected * (1.0 - share)).sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 1000 quick searches pass and how many fail, if a run has this chance of `success`. The
    /// other runs give up, unless the search `hangs`.
    fn passes_and_failures(success: f64, hangs: bool) -> (usize, usize) {
        let mut random = fastrand::Rng::with_seed(1);
        let timeout = Duration::from_secs(5);
        let (mut passes, mut failures) = (0, 0);
        for _ in 0..1000 {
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
            match tally.decision(timeout) {
                Some(Decision::Passes) => passes += 1,
                Some(Decision::TooClose) => {}
                _ => failures += 1,
            }
        }
        (passes, failures)
    }

    #[test]
    fn a_good_search_passes_and_a_broken_one_fails_nearly_always() {
        for (success, hangs) in [(1.0, false), (0.5, false), (1.0 / 8.0, false), (0.9, true)] {
            assert!(passes_and_failures(success, hangs).0 > 990, "{success}");
        }
        for (success, hangs) in [(0.0, false), (0.025, false), (0.0, true), (0.1, true)] {
            assert!(passes_and_failures(success, hangs).1 > 990, "{success}");
        }
    }

    #[test]
    fn no_search_that_gives_up_is_likely_both_to_pass_and_to_fail() {
        for percent in 3..12 {
            let (passes, failures) = passes_and_failures(f64::from(percent) / 100.0, false);
            assert!(passes.min(failures) < 25, "{percent}: {passes}, {failures}");
        }
    }
}
