//! Where a value is drawn, and which values get a tick.

use super::plot::{Plot, Quantity};

/// The share of the x range that stays empty on each side.
const X_MARGIN: f64 = 0.03;
/// The width of a digit and the space between two labels, in pixels.
const DIGIT: f64 = 7.5;
const LABEL_GAP: f64 = 18.0;
/// The number of characters in the longest tick label, such as "100 ms".
const LONGEST_LABEL: f64 = 6.0;
const MAX_Y_TICKS: usize = 12;
/// A logarithmic axis that spans at most this many powers of ten also has ticks at 2 and 5 times each power.
const FEW_DECADES: f64 = 2.0;

/// The rectangle that holds the curves, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

pub(super) struct Axes {
    pub area: Area,
    quantity: Quantity,
    first_x: f64,
    last_x: f64,
    has_whole_x: bool,
    /// Whether the x axis has the scale and the ticks of the y axis.
    is_square: bool,
    /// The values of the y ticks, in ascending order. The first and the last are the ends of the axis.
    y_ticks: Vec<f64>,
}

impl Axes {
    pub fn around(plot: &Plot, area: Area) -> Self {
        let points = || plot.curves.iter().flat_map(|curve| &curve.points);
        let (first, last) = bounds(points().map(|point| point.x));
        let margin = if first == last { 1.0 } else { X_MARGIN * (last - first) };
        let (lowest, highest) = bounds(points().flat_map(|point| match point.range {
            _ if plot.is_scatter => [point.x, point.y],
            Some((low, high)) => [low, high],
            None => [point.y; 2],
        }));
        let y_ticks = match plot.quantity {
            Quantity::Share => vec![0.0, 0.25, 0.5, 0.75, 1.0],
            _ => logarithmic_ticks(lowest, highest),
        };
        Self {
            area,
            quantity: plot.quantity,
            first_x: first - margin,
            last_x: last + margin,
            has_whole_x: points().all(|point| point.x.fract() == 0.0),
            is_square: plot.is_scatter,
            y_ticks,
        }
    }

    pub fn x(&self, value: f64) -> f64 {
        let Area { left, right, .. } = self.area;
        let linear = (value - self.first_x) / (self.last_x - self.first_x);
        tenths(left + (right - left) * if self.is_square { self.share_of_y(value) } else { linear })
    }

    pub fn y(&self, value: f64) -> f64 {
        let Area { top, bottom, .. } = self.area;
        tenths(bottom - (bottom - top) * self.share_of_y(value))
    }

    /// How far along the y axis `value` lies, from 0 to 1.
    fn share_of_y(&self, value: f64) -> f64 {
        let scaled =
            |value: f64| if self.quantity == Quantity::Share { value } else { value.log10() };
        let lowest = scaled(self.y_ticks[0]);
        let highest = scaled(self.y_ticks[self.y_ticks.len() - 1]);
        (scaled(value) - lowest) / (highest - lowest)
    }

    /// The ticks of the x axis, each with its label. There are as many as fit without the labels overlapping.
    pub fn x_ticks(&self) -> Vec<(f64, String)> {
        if self.is_square {
            let room = (self.area.right - self.area.left) / (LABEL_GAP + DIGIT * LONGEST_LABEL);
            return self.thinned_y_ticks(room as usize).collect();
        }
        self.round_x_ticks().into_iter().map(|tick| (tick, tick.to_string())).collect()
    }

    fn round_x_ticks(&self) -> Vec<f64> {
        let span = self.last_x - self.first_x;
        let least_power = if self.has_whole_x { 0 } else { span.log10().floor() as i32 - 1 };
        for step in round_numbers(least_power) {
            let last_tick = step * (self.last_x / step).floor();
            let digits = rounded(last_tick).to_string().len().max(rounded(step).to_string().len());
            let pixels_per_step = (self.area.right - self.area.left) * step / span;
            if pixels_per_step >= LABEL_GAP + DIGIT * digits as f64 {
                let ticks =
                    (self.first_x / step).ceil().max(0.0) as u64..=(self.last_x / step) as u64;
                return ticks.map(|tick| rounded(tick as f64 * step)).collect();
            }
        }
        Vec::new()
    }

    /// The ticks of the y axis, each with its label.
    pub fn y_ticks(&self) -> impl Iterator<Item = (f64, String)> {
        self.thinned_y_ticks(MAX_Y_TICKS)
    }

    fn thinned_y_ticks(&self, most: usize) -> impl Iterator<Item = (f64, String)> {
        let stride = self.y_ticks.len().div_ceil(most);
        self.y_ticks.iter().step_by(stride).map(|&tick| (tick, self.label(tick)))
    }

    fn label(&self, tick: f64) -> String {
        let units: &[&str] = match self.quantity {
            Quantity::Time => &[" ns", " µs", " ms", " s"],
            Quantity::Number => &["", " k", " M", " G", " T"],
            Quantity::Share => return format!("{}%", 100.0 * tick),
        };
        let unit = ((rounded(tick.log10()) / 3.0).max(0.0) as usize).min(units.len() - 1);
        format!("{}{}", rounded(tick / 1000f64.powi(unit as i32)), units[unit])
    }
}

/// The least and the greatest of `values`.
fn bounds(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// The sequence 1, 2, 5, 10, 20 and so on, scaled to start at 10 to the power `least_power`.
fn round_numbers(least_power: i32) -> impl Iterator<Item = f64> {
    (least_power..f64::MAX_10_EXP)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)))
}

/// The ticks of a logarithmic axis: at least two round numbers, from the last one at or below `lowest` to the
/// first one at or above `highest`.
fn logarithmic_ticks(lowest: f64, highest: f64) -> Vec<f64> {
    let stride = if (highest / lowest).log10() <= FEW_DECADES { 1 } else { 3 };
    let mut ticks = Vec::new();
    for tick in round_numbers(lowest.log10().floor() as i32).step_by(stride) {
        if tick <= lowest {
            ticks.clear();
        }
        ticks.push(tick);
        if tick >= highest && ticks.len() > 1 {
            break;
        }
    }
    ticks
}

/// `value` rounded to nine decimals, which removes floating-point error from labels.
fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
