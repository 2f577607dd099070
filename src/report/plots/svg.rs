//! Line plots with a logarithmic y axis, as SVG.
//!
//! Curves differ in marker and dash as well as in color, so they stay apart in gray and for
//! color-blind readers. The legend is in the order in which the curves end.

use std::ops::RangeInclusive;

use maud::{Markup, html};

use crate::sys::wording::printable;

const HEIGHT: f64 = 440.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = 590.0;
const TOP: f64 = 52.0;
const BOTTOM: f64 = 388.0;
const LEGEND_LINE: f64 = 21.0;
/// A generous width of one character of the legend.
const CHARACTER: f64 = 7.6;
const MAX_LABEL: usize = 44;
const INK: &str = "#222";
/// The legend's own margin and sample line, and the fewest characters that it has room for.
const LEGEND_MARGIN: f64 = 62.0;
const MIN_LABEL: usize = 16;
/// The share of the x range that stays empty on each side.
const X_MARGIN: f64 = 0.03;
/// The most ticks on the x axis, and the most once their labels have five digits.
const MAX_TICKS: f64 = 14.0;
const MAX_WIDE_TICKS: f64 = 6.0;
/// A curve with more points than this gets a marker on only some.
const MAX_MARKERS: usize = 48;

/// From the palettes of Okabe and Ito, and of Paul Tol, without the pale colors.
const COLORS: [&str; 9] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9", "#882255",
    "#332288",
];
const DASHES: [&str; 4] = ["none", "7 3", "none", "10 3 2 3"];
/// The first five curves have these filled, and the next five hollow.
const MARKERS: [&str; 5] = [
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-3.6-3.6h7.2v7.2h-7.2z",
    "M0-5 4.6 3.4h-9.2z",
    "M0-5 5 0 0 5-5 0z",
    "M0 5 4.6-3.4h-9.2z",
];
const ARROW: &str = "M0-6v-11m-4 5 4-5 4 5";

#[derive(Clone, Copy)]
pub(in crate::report) enum Quantity {
    /// In nanoseconds.
    Time,
    Number,
}

pub(in crate::report) struct Point {
    pub x: f64,
    /// Above 0.
    pub y: f64,
    /// The fastest and the slowest sample.
    pub range: Option<(f64, f64)>,
    /// Whether the true value is somewhere above `y`.
    pub timed_out: bool,
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, range: None, timed_out: false }
    }
}

pub(in crate::report) struct Curve {
    pub label: String,
    pub style: usize,
    /// From left to right, and at least one.
    pub points: Vec<Point>,
    /// A wrong solver is in the legend, but is not drawn.
    pub wrong: bool,
}

pub(in crate::report) struct Plot {
    pub title: String,
    pub x_label: &'static str,
    pub y_label: &'static str,
    pub quantity: Quantity,
    pub curves: Vec<Curve>,
}

/// One picture with `plots` below each other.
pub(in crate::report) fn picture(plots: &[Plot]) -> Markup {
    let longest = plots
        .iter()
        .flat_map(|plot| &plot.curves)
        .map(|curve| curve.legend().chars().count())
        .max()
        .unwrap_or(0);
    let width = (RIGHT + LEGEND_MARGIN + CHARACTER * longest.max(MIN_LABEL) as f64).round();
    let mut tops = Vec::new();
    let mut height = 0.0;
    for plot in plots {
        tops.push(height);
        height += plot.height();
    }
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
            font-family="Helvetica, Arial, sans-serif" font-size="13" fill=(INK) {
            title { (plots.iter().map(|plot| plot.title.as_str()).collect::<Vec<_>>().join("; ")) }
            rect width="100%" height="100%" fill="#fff" {}
            @for (plot, top) in plots.iter().zip(tops) {
                g transform={ "translate(0 " (top) ")" } { (plot.draw()) }
            }
        }
    }
}

/// The ranges of a plot: x as it is, and y in powers of ten.
struct Axes {
    left: f64,
    right: f64,
    decades: RangeInclusive<i32>,
}

impl Axes {
    fn around<'a>(points: impl Iterator<Item = &'a Point> + Clone) -> Self {
        let xs = points.clone().map(|point| point.x);
        let first = xs.clone().fold(f64::MAX, f64::min);
        let last = xs.fold(f64::MIN, f64::max);
        let margin = if first == last { 1.0 } else { X_MARGIN * (last - first) };

        let ys =
            points.flat_map(|point| point.range.map_or([point.y; 2], |(low, high)| [low, high]));
        let lowest = ys.clone().fold(f64::MAX, f64::min).log10().floor() as i32;
        let highest = ys.fold(f64::MIN, f64::max).log10().ceil() as i32;
        Self {
            left: first - margin,
            right: last + margin,
            decades: lowest..=highest.max(lowest + 1),
        }
    }

    fn x(&self, value: f64) -> f64 {
        tenths(LEFT + (RIGHT - LEFT) * (value - self.left) / (self.right - self.left))
    }

    fn y(&self, value: f64) -> f64 {
        let lowest = f64::from(*self.decades.start());
        let highest = f64::from(*self.decades.end());
        tenths(BOTTOM - (BOTTOM - TOP) * (value.log10() - lowest) / (highest - lowest))
    }

    /// Whole numbers, a round step apart.
    fn x_ticks(&self) -> impl Iterator<Item = f64> {
        let room = if self.right < 1e4 { MAX_TICKS } else { MAX_WIDE_TICKS };
        let mut steps =
            (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
        let step = steps.find(|step| (self.right - self.left) / step <= room).unwrap_or(1.0);
        let ticks = (self.left / step).ceil().max(0.0) as u64..=(self.right / step) as u64;
        ticks.map(move |tick| tick as f64 * step)
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Quantity {
    fn power_of_ten(self, power: i32) -> String {
        let units: &[&str] = match self {
            Self::Time => &[" ns", " µs", " ms", " s"],
            Self::Number => &["", " k", " M", " G", " T"],
        };
        let unit = (power.max(0) as usize / 3).min(units.len() - 1);
        format!("{}{}", 10f64.powi(power - 3 * unit as i32), units[unit])
    }
}

impl Plot {
    fn height(&self) -> f64 {
        HEIGHT.max(TOP + LEGEND_LINE * (self.curves.len() + 4) as f64)
    }

    fn draw(&self) -> Markup {
        let points = || self.curves.iter().flat_map(|curve| &curve.points);
        let axes = Axes::around(points());
        let mut legend: Vec<_> = self.curves.iter().collect();
        let ending = |curve: &Curve| {
            curve
                .points
                .last()
                .map(|last| (curve.wrong, last.x as u64, std::cmp::Reverse(last.y as u64)))
        };
        legend.sort_by_key(|curve| ending(curve));
        let line = |index: usize| {
            format!("translate({} {})", RIGHT + 34.0, TOP + 6.0 + LEGEND_LINE * index as f64)
        };
        let keys =
            [
                points().any(|point| point.timed_out).then_some((ARROW, 11, "timed out")),
                points()
                    .any(|point| point.range.is_some_and(|(low, high)| low < high))
                    .then_some(("M0-7v14", 0, "range of samples")),
            ];
        html! {
            text x=(LEFT) y="24" font-size="16" font-weight="bold" { (self.title) }
            @for power in axes.decades.clone() {
                @let y = axes.y(10f64.powi(power));
                line x1=(LEFT) x2=(RIGHT) y1=(y) y2=(y) stroke="#ddd" {}
                text x=(LEFT - 7.0) y=(y) dy="4" text-anchor="end" { (self.quantity.power_of_ten(power)) }
            }
            @for tick in axes.x_ticks() {
                line x1=(axes.x(tick)) x2=(axes.x(tick)) y1=(BOTTOM) y2=(BOTTOM + 5.0) stroke=(INK) {}
                text x=(axes.x(tick)) y=(BOTTOM + 19.0) text-anchor="middle" { (tick) }
            }
            path d={ "M" (LEFT) " " (TOP) "V" (BOTTOM) "H" (RIGHT) } fill="none" stroke=(INK) {}
            text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 40.0) text-anchor="middle" { (self.x_label) }
            text transform={ "translate(15 " ((TOP + BOTTOM) / 2.0) ") rotate(-90)" } text-anchor="middle" { (self.y_label) " (log scale)" }
            @for curve in self.curves.iter().filter(|curve| !curve.wrong) { (curve.draw(&axes)) }
            @for (index, curve) in legend.iter().enumerate() {
                g transform=(line(index)) {
                    @if !curve.wrong { g stroke=(curve.color()) stroke-width="1.6" { (curve.stroke("M-16 0h32", false)) (curve.marker()) } }
                    text x="22" y="4" { (curve.legend()) }
                }
            }
            @for (index, (shape, shift, meaning)) in keys.into_iter().flatten().enumerate() {
                g transform=(line(legend.len() + 1 + index)) {
                    path d=(shape) transform={ "translate(0 " (shift) ")" } fill="none" stroke=(INK) {}
                    text x="22" y="4" { (meaning) }
                }
            }
        }
    }
}

impl Curve {
    fn color(&self) -> &str {
        COLORS[self.style % COLORS.len()]
    }

    fn legend(&self) -> String {
        let label = printable(&self.label);
        let shown: String = label.chars().take(MAX_LABEL).collect();
        format!(
            "{shown}{}{}",
            if shown.len() < label.len() { "…" } else { "" },
            if self.wrong { ": wrong, not drawn" } else { "" }
        )
    }

    fn marker(&self) -> Markup {
        let hollow = self.style / MARKERS.len() % 2 == 1;
        html! { path d=(MARKERS[self.style % MARKERS.len()]) fill=(if hollow { "#fff" } else { self.color() }) {} }
    }

    fn stroke(&self, path: &str, uncertain: bool) -> Markup {
        html! { path d=(path) fill="none" stroke-dasharray=(if uncertain { "1.5 4" } else { DASHES[self.style % DASHES.len()] }) {} }
    }

    fn draw(&self, axes: &Axes) -> Markup {
        let at = |point: &Point| format!("{} {}", axes.x(point.x), axes.y(point.y));
        let path =
            |points: &[Point]| format!("M{}", points.iter().map(at).collect::<Vec<_>>().join("L"));
        // On a crowded curve, only some points get a marker.
        let marked = self.points.iter().enumerate().filter(|(index, point)| {
            point.timed_out || index % (self.points.len() / MAX_MARKERS + 1) == 0
        });
        html! {
            g stroke=(self.color()) stroke-width="1.6" {
                @for run in self.points.split(|point| point.timed_out).filter(|run| run.len() > 1) { (self.stroke(&path(run), false)) }
                @for pair in self.points.windows(2).filter(|pair| pair[0].timed_out || pair[1].timed_out) { (self.stroke(&path(pair), true)) }
                @for (_, point) in marked {
                    @if let Some((low, high)) = point.range {
                        path d={ "M" (axes.x(point.x)) " " (axes.y(low)) "V" (axes.y(high)) } stroke-width="1" {}
                    }
                    g transform={ "translate(" (at(point)) ")" } {
                        (self.marker())
                        @if point.timed_out { path d=(ARROW) fill="none" {} }
                    }
                }
            }
        }
    }
}
