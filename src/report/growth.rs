//! How time and work grow with n, on the open boards.

use std::ops::RangeInclusive;

use super::cell::Cell;
use super::measure::Measure;
use super::significance::chance_beyond;
use super::statistics::{Estimate, Fit};
use super::summary::{BoardResults, Experiment};
use super::table::{Align, Table};
use super::units;
use crate::measurements::Clock;

/// The number of sizes that growth is fitted to. The largest sizes are used, since fixed costs flatten the
/// curve at the small ones.
const FITTED_SIZES: usize = 5;
/// The significance level: growth is clear if noise alone would produce such a slope with a chance below
/// this.
const LEVEL: f64 = 0.05;
/// The start-up time of an outside program is estimated by trying values from 0 to `HIGHEST_START_UP` times
/// its shortest time, in this many equal steps.
const START_UPS_TRIED: u32 = 250;
const HIGHEST_START_UP: f64 = 1.25;

pub(super) struct Growth {
    /// The factor by which the value grows when n rises by 1. For a power law, such as the size of a formula,
    /// it is the exponent of n instead.
    pub rate: Estimate,
    pub sizes: RangeInclusive<usize>,
    /// The estimated start-up time of an outside program, which was subtracted from each time before the fit.
    pub start_up_ns: Option<f64>,
    /// Whether the points rise so steadily that noise is unlikely to be the cause.
    pub is_clear: bool,
}

/// The points (n, `value`) of series number `index` on the open boards. A solver that gave a wrong answer has
/// none.
fn points(
    experiment: &Experiment,
    index: usize,
    value: impl Fn(&Cell) -> Option<f64>,
) -> Vec<(f64, f64)> {
    if experiment.series[index].wrong {
        return Vec::new();
    }
    let point = |board: &BoardResults| Some((board.n as f64, value(board.cells[index].as_ref()?)?));
    experiment.open_boards().iter().filter_map(point).filter(|&(_, value)| value > 0.0).collect()
}

fn largest(points: &[(f64, f64)]) -> &[(f64, f64)] {
    &points[points.len().saturating_sub(FITTED_SIZES)..]
}

/// Fits exponential growth to `points`. The rate is the factor per unit of n.
fn factor(points: &[(f64, f64)]) -> Option<Growth> {
    let fit = Fit::exponential(points)?;
    growth(fit.factor(), &fit, points)
}

fn growth(rate: Estimate, fit: &Fit, fitted: &[(f64, f64)]) -> Option<Growth> {
    let Estimate { value: slope, error } = fit.slope;
    let chance = chance_beyond(slope / error?, fitted.len() as f64 - 2.0);
    Some(Growth {
        rate,
        sizes: fitted.first()?.0 as usize..=fitted.last()?.0 as usize,
        start_up_ns: None,
        is_clear: slope > 0.0 && chance < LEVEL,
    })
}

pub(super) fn time_factor(experiment: &Experiment, index: usize) -> Option<Growth> {
    let points = points(experiment, index, Cell::sound_time);
    match experiment.series[index].conditions.clock {
        Clock::Solver => factor(largest(&points)),
        Clock::Process => beyond_start_up(&points),
    }
}

/// Fits `time = start-up + a × factor^n`, with the start-up that explains all the times best.
/// The factor rests on the sizes at which the solve takes at least as long as the start-up.
fn beyond_start_up(points: &[(f64, f64)]) -> Option<Growth> {
    let shortest = points.iter().map(|&(_, time)| time).reduce(f64::min)?;
    let solves_after = |start_up: f64| points.iter().map(move |&(n, time)| (n, time - start_up));
    let long_solves_after = |start_up: f64| -> Vec<_> {
        solves_after(start_up).filter(|&(_, solve)| solve >= start_up).collect()
    };
    let misfit = |start_up: f64| {
        // A solve is long if it takes at least as long as the start-up. Two such sizes are too few for a
        // fit, but still show where the start-up ends, so the three largest sizes are fitted instead.
        let solves: Vec<_> = solves_after(start_up).collect();
        let fit = Fit::exponential(largest(&long_solves_after(start_up)))
            .or(Fit::exponential(&solves[solves.len().saturating_sub(3)..]))?;
        let errors = points.iter().map(|&(n, time)| ((start_up + fit.at(n)) / time).ln().powi(2));
        Some(errors.sum::<f64>())
    };
    let tried = (0..=START_UPS_TRIED)
        .map(|step| shortest * HIGHEST_START_UP * f64::from(step) / f64::from(START_UPS_TRIED));
    let (start_up, _) = tried
        .filter_map(|start_up| Some((start_up, misfit(start_up)?)))
        .min_by(|a, b| a.1.total_cmp(&b.1))?;

    // If the time at the largest size is under twice the shortest, the times are mostly start-up and show no
    // growth, however well a flat line fits them.
    if points.last()?.1 < 2.0 * shortest {
        return None;
    }
    let growth = factor(largest(&long_solves_after(start_up)))?;
    Some(Growth { start_up_ns: Some(start_up), ..growth })
}

pub(super) fn work_growth(
    experiment: &Experiment,
    index: usize,
    measure: Measure,
) -> Option<Growth> {
    let points = points(experiment, index, |cell| {
        let is_known = measure.is_formula_size() || cell.sound_time().is_some();
        if is_known { cell.work(measure) } else { None }
    });
    let fitted = largest(&points);
    if measure.is_formula_size() { power(fitted) } else { factor(fitted) }
}

/// The exponent k in a fit of the time to n^k. `None` for an outside program, whose times include its
/// start-up.
pub(super) fn time_power(experiment: &Experiment, index: usize) -> Option<Growth> {
    match experiment.series[index].conditions.clock {
        Clock::Solver => power(largest(&points(experiment, index, Cell::sound_time))),
        Clock::Process => None,
    }
}

fn power(fitted: &[(f64, f64)]) -> Option<Growth> {
    let logarithmic: Vec<_> = fitted.iter().map(|&(n, value)| (n.ln(), value)).collect();
    let fit = Fit::exponential(&logarithmic)?;
    growth(fit.slope, &fit, fitted)
}

fn sizes_text(growth: &Growth) -> String {
    format!("{} to {}", growth.sizes.start(), growth.sizes.end())
}

pub(super) fn time_table(experiment: &Experiment) -> Option<Table> {
    let mut table = Table::new(
        format!("{}: growth of the time per unit of n", experiment.title()),
        &[("solver", Align::Left), ("factor", Align::Right), ("fitted to n", Align::Right)],
        Vec::new(),
        "A least-squares line through the logarithms of the medians on the largest open boards, with its standard error.",
    );
    for (index, series) in experiment.series.iter().enumerate() {
        let label = &series.label;
        if let Some(growth) = time_factor(experiment, index) {
            table.rows.push(vec![label.clone(), units::estimate(growth.rate), sizes_text(&growth)]);
            if let Some(start_up) = growth.start_up_ns.filter(|&start_up| start_up > 0.0) {
                let time = units::time(start_up);
                let note = format!("{label} is fitted without its start-up of about {time}.");
                table.notes.push(note);
            }
        } else if points(experiment, index, Cell::sound_time).len() >= Fit::LEAST_POINTS {
            table.rows.push(vec![label.clone(), "?".into(), String::new()]);
            table.notes.push(format!(
                "Too few times of {label} rise well above its shortest to show a growth; add larger sizes, or a longer --timeout if they time out."
            ));
        }
    }
    table.unless_empty()
}

pub(super) fn work_table(experiment: &Experiment) -> Option<Table> {
    let mut rows = Vec::new();
    for measure in Measure::ALL {
        for (index, series) in experiment.series.iter().enumerate() {
            let Some(growth) = work_growth(experiment, index, measure) else { continue };
            let rate = units::estimate(growth.rate);
            let (factor, power) = if measure.is_formula_size() {
                (String::new(), rate)
            } else {
                (rate, String::new())
            };
            let solver = series.label.clone();
            rows.push(vec![solver, measure.name().into(), factor, power, sizes_text(&growth)]);
        }
    }
    let columns = [
        ("solver", Align::Left),
        ("of", Align::Left),
        ("factor", Align::Right),
        ("power", Align::Right),
        ("fitted to n", Align::Right),
    ];
    let note = "A search grows by a factor per unit of n, and a formula as a power of n.";
    let title = format!("{}: growth of the work", experiment.title());
    Table::new(title, &columns, rows, note).unless_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factor(sizes: RangeInclusive<i32>) -> Option<f64> {
        // The program takes 20 ms to start. Its solve takes another 20 ms at n = 10, and grows by a factor of
        // 5.
        let noise = [1.0, 1.03, 0.98];
        let time = |n: i32| 20e6 * (1.0 + 5f64.powi(n - 10)) * noise[n as usize % 3];
        beyond_start_up(&sizes.map(|n| (f64::from(n), time(n))).collect::<Vec<_>>())
            .map(|growth| growth.rate.value)
    }

    #[test]
    fn a_program_s_growth_is_found_behind_its_start_up() {
        for sizes in [4..=13, 9..=13, 11..=14] {
            assert!((factor(sizes.clone()).unwrap() - 5.0).abs() < 0.3, "{sizes:?}");
        }
        assert_eq!([factor(4..=8), factor(4..=11)], [None, None]);
    }
}
