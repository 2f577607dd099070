//! Robust statistics, on which a few slow samples have little effect.

/// The factor that turns the median absolute deviation of normal data into an estimate of its standard
/// deviation.
const MAD_TO_SIGMA: f64 = 1.4826;
/// The standard error of a median, over that of a mean: the square root of π/2.
const MEDIAN_PENALTY: f64 = 1.2533;
/// Iglewicz and Hoaglin's bound for an outlier, in estimated standard deviations.
const OUTLIER_SIGMAS: f64 = 3.5;
/// An outlier must also differ from the median by more than this share of it. Otherwise very steady samples
/// would make outliers of differences that do not matter.
const OUTLIER_SHARE: f64 = 0.1;

/// The times of one solver on one problem, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Times {
    /// The number of samples, with or without an answer.
    pub samples: usize,
    pub median: f64,
    /// The median absolute deviation from the median.
    pub spread: f64,
    pub min: f64,
    /// The longest time among the samples that answered.
    pub max: f64,
    pub outliers: usize,
}

impl Times {
    /// The statistics of the `answered` times and of `unanswered` further samples, which count as slower than
    /// any answer. `None` if that leaves the median unknown.
    pub fn new(answered: &[f64], unanswered: usize) -> Option<Self> {
        let all = answered.iter().copied().chain(std::iter::repeat_n(f64::INFINITY, unanswered));
        let center = median(all.clone()).filter(|center| center.is_finite())?;
        let spread = median(all.map(|time| (time - center).abs()))?;
        let bound = (OUTLIER_SIGMAS * MAD_TO_SIGMA * spread).max(OUTLIER_SHARE * center);
        Some(Self {
            samples: answered.len() + unanswered,
            median: center,
            spread,
            min: answered.iter().copied().reduce(f64::min)?,
            max: answered.iter().copied().reduce(f64::max)?,
            outliers: answered.iter().filter(|time| (*time - center).abs() > bound).count(),
        })
    }

    /// The standard error of the median as a share of it. Fewer than three samples give none.
    fn relative_error(&self) -> Option<f64> {
        (self.samples >= 3).then(|| {
            MEDIAN_PENALTY * MAD_TO_SIGMA * self.spread / (self.samples as f64).sqrt() / self.median
        })
    }

    /// This median divided by that of `other`, with the standard error of the ratio.
    pub fn ratio_to(&self, other: &Self) -> Estimate {
        let value = self.median / other.median;
        let errors = self.relative_error().zip(other.relative_error());
        Estimate { value, error: errors.map(|(one, other)| value * one.hypot(other)) }
    }
}

/// A value with its standard error, if the data allow one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub value: f64,
    pub error: Option<f64>,
}

/// The median of `values`, or `None` if there are none.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    Some((values.get(values.len().checked_sub(1)? / 2)? + values[values.len() / 2]) / 2.0)
}

/// A least-squares line through (x, ln y).
pub(super) struct Fit {
    pub slope: Estimate,
    mean_x: f64,
    mean_log: f64,
}

impl Fit {
    /// The fewest points for a fit. A line passes exactly through two, which leaves nothing to estimate the
    /// error from.
    pub const LEAST_POINTS: usize = 3;

    pub fn exponential(points: &[(f64, f64)]) -> Option<Self> {
        let count = points.len() as f64;
        let mean_x = points.iter().map(|(x, _)| x).sum::<f64>() / count;
        let mean_log = points.iter().map(|(_, y)| y.ln()).sum::<f64>() / count;
        let centered = || points.iter().map(|(x, y)| (x - mean_x, y.ln() - mean_log));
        let variation: f64 = centered().map(|(x, _)| x * x).sum();
        let slope = centered().map(|(x, log)| x * log).sum::<f64>() / variation;
        let residual: f64 = centered().map(|(x, log)| (log - slope * x).powi(2)).sum();
        let error = Some((residual / (count - 2.0) / variation).sqrt());
        let fit = Self { slope: Estimate { value: slope, error }, mean_x, mean_log };
        (points.len() >= Self::LEAST_POINTS && slope.is_finite()).then_some(fit)
    }

    /// The factor by which y grows per unit of x.
    pub fn factor(&self) -> Estimate {
        let value = self.slope.value.exp();
        Estimate { value, error: self.slope.error.map(|error| value * error) }
    }

    pub fn at(&self, x: f64) -> f64 {
        (self.mean_log + self.slope.value * (x - self.mean_x)).exp()
    }
}

/// A share of successes, with Wilson's 95% interval, which is sound also near 0 and 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rate {
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    /// The rate of `successes` in `trials`. `None` if there are no trials.
    pub fn new(successes: usize, trials: usize) -> Option<Self> {
        /// 95% of normally distributed data are within this many standard deviations of the mean.
        const Z: f64 = 1.96;
        let count = trials as f64;
        let share = successes as f64 / count;
        let center = (successes as f64 + Z * Z / 2.0) / (count + Z * Z);
        let radius = Z * (count * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (count + Z * Z);
        (trials > 0).then_some(Self {
            share,
            low: if successes == 0 { 0.0 } else { center - radius },
            high: if successes == trials { 1.0 } else { center + radius },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 1e-4 * expected.max(1.0), "{found} is not {expected}");
    }

    #[test]
    fn an_outlier_is_counted_and_moves_little() {
        let times = Times::new(&[104.0, 100.0, 900.0, 98.0, 102.0], 0).unwrap();
        assert_eq!(
            times,
            Times { samples: 5, median: 102.0, spread: 2.0, min: 98.0, max: 900.0, outliers: 1 }
        );
        assert_eq!(Times::new(&[10.0, 20.0, 40.0, 30.0], 0).unwrap().median, 25.0);
    }

    #[test]
    fn time_outs_raise_the_median_and_half_of_them_hide_it() {
        assert_eq!(Times::new(&[1.0, 2.0, 3.0], 2).unwrap().median, 3.0);
        assert_eq!(Times::new(&[1.0, 2.0], 2), None);
        assert_eq!(Times::new(&[], 0), None);
    }

    #[test]
    fn the_errors_of_a_ratio_add_in_quadrature() {
        // Relative spreads of 3% and 4% in four samples: 4 * 0.05 * 1.2533 * 1.4826 / 2.
        let slow = Times::new(&[388.0, 388.0, 412.0, 412.0], 0).unwrap();
        let fast = Times::new(&[96.0, 96.0, 104.0, 104.0], 0).unwrap();
        assert_near(slow.ratio_to(&fast).value, 4.0);
        assert_near(slow.ratio_to(&fast).error.unwrap(), 0.185_814);
        assert_eq!(Times::new(&[5.0], 0).unwrap().ratio_to(&fast).error, None);
    }

    #[test]
    fn wilson_s_interval_stays_within_0_and_1() {
        for (successes, trials, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let rate = Rate::new(successes, trials).unwrap();
            assert_near(rate.low, low);
            assert_near(rate.high, high);
        }
    }

    #[test]
    fn growth_is_per_unit_of_n() {
        let growth_factor =
            |points: &[(f64, f64)]| Fit::exponential(points).map(|fit| fit.factor());
        let exact = growth_factor(&[(4.0, 1.0), (6.0, 25.0), (10.0, 15_625.0)]).unwrap();
        assert_near(exact.value, 5.0);
        assert_near(exact.error.unwrap(), 0.0);
        // Logarithms 0, 2, 2: slope 1, with a standard error of the square root of 1/3.
        let e = std::f64::consts::E;
        let rough = growth_factor(&[(1.0, 1.0), (2.0, e * e), (3.0, e * e)]).unwrap();
        assert_near(rough.value, e);
        assert_near(rough.error.unwrap(), e / 3f64.sqrt());
        assert_eq!(growth_factor(&[(4.0, 1.0), (5.0, 2.0)]), None);
    }
}
