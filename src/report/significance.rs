//! Tests of whether a difference between times is more than noise.
//!
//! Timing noise is proportional to the time, so the tests work on logarithms. They are Student's t-tests,
//! since a rank test can show nothing with five samples or fewer.

use special::Beta;

/// The fewest samples that a test needs. With fewer, their variance cannot be estimated well enough.
const LEAST_SAMPLES: usize = 3;
/// A ratio of times must exceed this factor to be reported as a difference, however steady the times are.
const LEAST_FACTOR: f64 = 1.05;

/// How one set of times differs from another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difference {
    /// The ratio of their geometric means.
    pub ratio: f64,
    /// The chance that noise alone makes a ratio so far from 1, in either direction.
    pub p_value: f64,
}

impl Difference {
    /// Welch's t-test, for two independent sets of times. `None` if either has too few samples.
    pub fn between(times: &[f64], others: &[f64]) -> Option<Self> {
        let one = Mean::from_values(times.iter().map(|time| time.ln()).collect())?;
        let other = Mean::from_values(others.iter().map(|time| time.ln()).collect())?;
        let variance = one.variance + other.variance;
        let freedom = variance.powi(2)
            / (one.variance.powi(2) / one.freedom + other.variance.powi(2) / other.freedom);
        Some(Self::from_mean(Mean { value: one.value - other.value, variance, freedom }))
    }

    /// The paired t-test, for two times on each board. Pairing cancels out the differences between the
    /// boards. `None` if there are too few pairs.
    pub fn within(pairs: &[(f64, f64)]) -> Option<Self> {
        let logarithms = pairs.iter().map(|(one, other)| (one / other).ln());
        Mean::from_values(logarithms.collect()).map(Self::from_mean)
    }

    fn from_mean(mean: Mean) -> Self {
        let p_value = chance_beyond(mean.value / mean.variance.sqrt(), mean.freedom);
        Self { ratio: mean.value.exp(), p_value }
    }

    /// Whether the difference is large enough to matter, and its p-value is at most `level`.
    pub fn is_real(self, level: f64) -> bool {
        self.p_value <= level && matters(self.ratio)
    }
}

/// Whether `ratio` is far enough from 1, in either direction, to be worth reporting.
pub(super) fn matters(ratio: f64) -> bool {
    ratio.ln().abs() > LEAST_FACTOR.ln()
}

/// A mean, with the variance of that mean and its degrees of freedom.
struct Mean {
    value: f64,
    variance: f64,
    freedom: f64,
}

impl Mean {
    fn from_values(values: Vec<f64>) -> Option<Self> {
        /// A floor for the variance. Times that are all equal have been rounded, and their true variance is
        /// not 0.
        const LEAST_VARIANCE: f64 = 1e-12;
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|one| (one - value).powi(2)).sum();
        let variance = (squares / (count - 1.0) / count).max(LEAST_VARIANCE);
        (values.len() >= LEAST_SAMPLES).then_some(Self { value, variance, freedom: count - 1.0 })
    }
}

/// The two-sided p-value of `t`: the chance that Student's t with `freedom` degrees of freedom is further
/// from 0.
pub(super) fn chance_beyond(t: f64, freedom: f64) -> f64 {
    let share = freedom / (freedom + t * t);
    if share.is_nan() {
        return 1.0;
    }
    share.inc_beta(freedom / 2.0, 0.5, (freedom / 2.0).ln_beta(0.5))
}

/// The largest p-value that counts as significant among many tests, by the Benjamini-Hochberg procedure. If
/// there is no real difference, the chance that any of `p_values` counts is at most `level`.
pub(super) fn level_among(mut p_values: Vec<f64>, level: f64) -> f64 {
    p_values.sort_unstable_by(f64::total_cmp);
    let step = level / p_values.len().max(1) as f64;
    let passing = p_values.iter().zip(1..).filter(|&(&p, rank)| p <= step * f64::from(rank));
    step * f64::from(passing.last().map_or(1, |(_, rank)| rank))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: f64, expected: f64) {
        assert!((found / expected - 1.0).abs() < 1e-3, "{found} is not {expected}");
    }

    /// The expected values are those of SciPy's `ttest_ind` and `ttest_rel` on the logarithms.
    #[test]
    fn the_p_values_are_those_of_another_program() {
        let slow = [21.0, 19.0, 25.0, 18.0, 30.0];
        let fast = [10.0, 12.0, 11.0, 9.5, 13.0];
        assert_near(Difference::between(&slow, &fast[..4]).unwrap().p_value, 0.000435);
        let paired = Difference::within(&slow.into_iter().zip(fast).collect::<Vec<_>>()).unwrap();
        assert_near(paired.p_value, 0.000547);
        assert_near(paired.ratio, 2.0129);
        assert!(Difference::between(&slow, &fast[..2]).is_none());
    }

    #[test]
    fn many_small_p_values_support_each_other() {
        assert_near(level_among(vec![0.5, 0.004, 0.9, 0.7], 0.01), 0.0025);
        assert_near(level_among(vec![0.5, 0.004, 0.007, 0.006], 0.01), 0.0075);
    }
}
