//! Formatting times, ratios and percentages for people to read.

use super::statistics::{Estimate, Rate};

/// `value` with three significant digits and no exponent. It has at most three decimals, and keeps all digits
/// before the point.
pub(super) fn significant(value: f64) -> String {
    format!("{value:.*}", decimals(value))
}

fn decimals(value: f64) -> usize {
    [99.95, 9.995, 0.9995].iter().take_while(|&&bound| value < bound).count()
}

/// A time with the unit that suits it.
pub(super) fn time(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| nanoseconds >= 0.9995 * scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", significant(nanoseconds / scale))
}

pub(super) fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes as f64 / 1e6)
}

/// Formats an estimate as in "4.20 ± 0.13", with the error to as many decimals as the value. A smaller
/// error is shown as one in the last place, so that it never reads as none.
pub(super) fn estimate(Estimate { value, error }: Estimate) -> String {
    let decimals = decimals(value);
    let step = 0.1f64.powi(decimals as i32);
    error.map_or(significant(value), |error| {
        format!("{value:.decimals$} ± {:.decimals$}", error.max(step))
    })
}

pub(super) fn p_value(chance: f64) -> String {
    if chance < 0.0001 { "< 0.0001".into() } else { format!("{chance:.4}") }
}

/// `share` in whole percent. A share within 1% of either end gets decimals, so that it is never rounded to
/// "0%" or "100%".
pub(super) fn percent(share: f64) -> String {
    let distance = share.min(1.0 - share);
    let decimals = if distance > 0.0 && distance < 0.01 {
        (-(100.0 * distance).log10()).ceil() as usize
    } else {
        0
    };
    format!("{:.decimals$}%", 100.0 * share)
}

pub(super) fn interval(rate: Rate) -> String {
    format!("{} to {}", percent(rate.low), percent(rate.high))
}

#[cfg(test)]
mod tests {
    #[test]
    fn times_keep_three_digits_across_units() {
        let shown = [7.0, 999.4, 999.6, 12_345.0, 9_996_000.0, 1.5e9, 4e12].map(super::time);
        assert_eq!(
            shown,
            ["7.00 ns", "999 ns", "1.00 µs", "12.3 µs", "10.0 ms", "1.50 s", "4000 s"]
        );
    }
}
