//! Whether one solver is really faster than another, from their times on the same boards.

use super::groups::Group;
use super::highlights::shows_work;
use super::scores::{Scoring, Times};
use super::significance::Difference;

/// The significance level: the chance of claiming a difference between equal solvers. It is divided among all
/// pairs of solvers that could have been tested (the Bonferroni correction).
const LEVEL: f64 = 0.005;
/// With at least this many boards, the test has one pair of times for each board. With fewer, it has one for
/// each round.
const LEAST_BOARDS: usize = 5;

/// A paired t-test of the series numbered `one` against the series numbered `other`.
#[derive(Clone, Copy)]
pub(super) struct PairedTest {
    pub one: usize,
    pub other: usize,
    pub pairs: usize,
    /// The ratio of the times of `one` to those of `other`, with its p-value. `None` if there are too few
    /// pairs.
    pub difference: Option<Difference>,
    pub is_real: bool,
    /// Whether the slower one is a program whose time may be mostly start-up.
    pub is_start_up: bool,
}

impl PairedTest {
    /// Runs the test. `choices` is the number of pairs of solvers from which this pair was picked. The level
    /// is divided by it, since the best and the worst of many equal solvers look further apart than two that
    /// were named beforehand.
    pub fn new(scoring: &Scoring<'_>, [one, other]: [usize; 2], choices: usize) -> Self {
        let mut boards = Vec::new();
        let mut rounds = Vec::new();
        for board in scoring.boards {
            let [ones, others] = [one, other].map(|index| scoring.times(board, index));
            // Two runs that are both unsolved say nothing about which is faster.
            if ones.iter().chain(&others).all(Option::is_none) {
                continue;
            }
            boards.extend(typical_time(scoring, &ones).zip(typical_time(scoring, &others)));
            for (one, other) in ones.iter().zip(&others) {
                if one.is_some() || other.is_some() {
                    rounds.extend(
                        one.or(scoring.least_unsolved_ns())
                            .zip(other.or(scoring.least_unsolved_ns())),
                    );
                }
            }
        }
        let pairs = if boards.len() >= LEAST_BOARDS { boards } else { rounds };
        let difference = Difference::within(&pairs);
        let is_real = difference.is_some_and(|found| found.is_real(LEVEL / choices as f64));
        let is_start_up = difference.is_some_and(|found| {
            let slower = if found.ratio > 1.0 { one } else { other };
            let typical = Group(scoring.boards).median_time(slower).or(scoring.limit_ns);
            typical.is_some_and(|time| !shows_work(scoring.experiment, slower, time))
        });
        Self { one, other, pairs: pairs.len(), difference, is_real, is_start_up }
    }

    /// What the test shows about `one`.
    pub fn conclusion(&self) -> &'static str {
        match self.difference {
            None => "too few pairs to tell",
            Some(_) if !self.is_real => "no difference shown",
            Some(_) if self.is_start_up => "start-up hides the difference",
            Some(difference) if difference.ratio > 1.0 => "slower",
            Some(_) => "faster",
        }
    }
}

/// The geometric mean of `times`. An unsolved run counts as the time limit, which understates its true time.
pub(super) fn typical_time(scoring: &Scoring<'_>, times: &Times) -> Option<f64> {
    let logarithms = times.iter().map(|time| time.or(scoring.least_unsolved_ns()).map(f64::ln));
    let sum: f64 = logarithms.sum::<Option<f64>>()?;
    (!times.is_empty()).then(|| (sum / times.len() as f64).exp())
}
