//! What a plot shows, before it is drawn.

use queenlab_core::sys::wording::{joined, printable};

use crate::report::units;

/// Two values that differ by no more than this share of the larger one look the same in a plot.
const INDISTINCT: f64 = 0.02;
const MAX_COMPARED_CURVES: usize = 40;
/// A curve with this many points or more gets a marker on only some of them. `MAX_BOARDS` is the same limit
/// for a scatter plot.
const MAX_MARKERS: usize = 48;
const MAX_BOARDS: usize = 2000;
/// The longest legend label, in characters, that a stand-alone picture shows in full.
const MAX_LABEL: usize = 60;

/// What the y axis measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::report) enum Quantity {
    /// A time in nanoseconds, on a logarithmic axis.
    Time,
    /// A count, such as of search nodes, on a logarithmic axis.
    Number,
    /// A share from 0 to 1, on a linear axis.
    Share,
}

/// How far the value of a point can be trusted, which decides how the point is marked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::report) enum Trust {
    Sound,
    /// The point is drawn at the time limit, and the true value is somewhere above it.
    TimedOut,
    /// Solvers differ on the answer, or some runs failed.
    Disputed,
}

pub(in crate::report) struct Point {
    pub x: f64,
    /// The value, which must be above 0 if the axis is logarithmic.
    pub y: f64,
    /// The ends of the error bar: the fastest and the slowest sample, or the confidence interval of a share.
    pub range: Option<(f64, f64)>,
    pub trust: Trust,
    /// In a scatter plot, the name of the board that the point stands for.
    pub name: Option<String>,
    /// In a scatter plot, whether x and y each rest on an unsolved run, so that the true time is higher.
    pub is_a_bound: [bool; 2],
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, range: None, trust: Trust::Sound, name: None, is_a_bound: [false; 2] }
    }
}

pub(in crate::report) struct Curve {
    pub label: String,
    pub style: usize,
    /// The points from left to right. There is at least one.
    pub points: Vec<Point>,
    /// Whether the solver gave a wrong answer. If so, it is named in the legend, but its curve is not drawn.
    pub wrong: bool,
}

pub(in crate::report) struct Plot {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub quantity: Quantity,
    /// Whether both axes show the quantity, and the points are boards with no line between them.
    pub is_scatter: bool,
    pub curves: Vec<Curve>,
}

impl Curve {
    /// `None` if there are no points.
    pub fn new(label: &str, style: usize, points: Vec<Point>, wrong: bool) -> Option<Self> {
        (!points.is_empty()).then(|| Self { label: label.into(), style, points, wrong })
    }

    pub fn legend(&self) -> String {
        printable(&self.label) + if self.wrong { ": wrong, not drawn" } else { "" }
    }

    /// The legend text, shortened if it is long. The middle is cut out, since the labels of one solver's
    /// series differ at the end.
    pub fn short_legend(&self) -> String {
        let characters: Vec<_> = self.legend().chars().collect();
        if characters.len() <= MAX_LABEL {
            return self.legend();
        }
        let half = MAX_LABEL / 2;
        let (start, end) = (&characters[..half], &characters[characters.len() - half..]);
        start.iter().chain(&['…']).chain(end).collect()
    }

    /// The number k such that every k-th point gets a marker.
    pub fn marker_stride(&self) -> usize {
        let are_boards = self.points[0].name.is_some();
        self.points.len() / if are_boards { MAX_BOARDS } else { MAX_MARKERS } + 1
    }

    /// Whether the two curves share more than one x value, and lie on top of each other at all of those.
    fn coincides_with(&self, other: &Self) -> bool {
        let mut shared = 0;
        for point in self.points.iter().filter(|point| point.trust != Trust::TimedOut) {
            let found = other.points.binary_search_by(|other| other.x.total_cmp(&point.x));
            let Ok(other_point) = found.map(|index| &other.points[index]) else { continue };
            if (point.y - other_point.y).abs() > INDISTINCT * point.y.max(other_point.y) {
                return false;
            }
            shared += 1;
        }
        shared > 1
    }
}

impl Plot {
    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.curves.iter().filter(|curve| !curve.wrong).flat_map(|curve| &curve.points)
    }

    /// The indices of the curves in the order of the legend, which follows their last points: from left to
    /// right, and then from top to bottom. Wrong solvers come last.
    pub fn legend_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.curves.len()).collect();
        order.sort_by(|&a, &b| {
            let [a, b] = [a, b].map(|index| &self.curves[index]);
            let [end_a, end_b] = [a, b].map(|curve| &curve.points[curve.points.len() - 1]);
            let by_last_point = end_a.x.total_cmp(&end_b.x).then(end_b.y.total_cmp(&end_a.y));
            a.wrong.cmp(&b.wrong).then(by_last_point)
        });
        order
    }

    /// What the marks mean, and which curves hide each other.
    pub fn notes(&self) -> Vec<String> {
        if self.is_scatter {
            let faster = printable(&self.x_label);
            let mut notes = vec![format!(
                "Above the line, {faster} is faster. An unsolved run is at the time limit."
            )];
            if self.curves.iter().any(|curve| curve.marker_stride() > 1) {
                notes.push("Only some of the boards are drawn.".into());
            }
            return notes;
        }
        let has = |trust| self.points().any(|point| point.trust == trust);
        let has_bars = self.points().any(|point| point.range.is_some_and(|(low, high)| low < high));
        let bars = if self.quantity == Quantity::Share {
            "Bars are 95% intervals."
        } else {
            "Bars span the samples."
        };
        let marks = [
            has_bars.then_some(bars),
            has(Trust::TimedOut).then_some("An arrow: timed out."),
            has(Trust::Disputed).then_some("A question mark: disputed or failed."),
        ];
        let mut notes = vec![joined(marks.into_iter().flatten(), " ")];
        notes.retain(|note| !note.is_empty());

        // Comparing all pairs of curves takes long, and in such a crowd it is no news that some hide others.
        if self.curves.len() > MAX_COMPARED_CURVES {
            return notes;
        }
        let mut overlaps: Vec<Vec<&Curve>> = Vec::new();
        for curve in self.curves.iter().filter(|curve| !curve.wrong) {
            let coincides = |other: &&Curve| other.coincides_with(curve);
            match overlaps.iter_mut().find(|overlap| overlap.iter().all(coincides)) {
                Some(overlap) => overlap.push(curve),
                None => overlaps.push(vec![curve]),
            }
        }
        for overlap in overlaps.iter().filter(|overlap| overlap.len() > 1) {
            let legends = joined(overlap.iter().map(|curve| curve.legend()), ", ");
            notes.push(format!("These curves coincide: {legends}."));
        }
        notes
    }

    /// A point of `curve` in words.
    pub fn describe(&self, curve: &Curve, point: &Point) -> String {
        let shown = |value: f64| match self.quantity {
            Quantity::Time => units::time(value),
            Quantity::Number => format!("{value:.0}"),
            Quantity::Share => units::percent(value),
        };
        if let Some(name) = &point.name {
            let [x, y] = [(point.x, point.is_a_bound[0]), (point.y, point.is_a_bound[1])].map(
                |(time, is_a_bound)| {
                    if is_a_bound { format!("unsolved, over {}", shown(time)) } else { shown(time) }
                },
            );
            return printable(&format!("{name}: {} {x}, {} {y}", self.x_label, self.y_label));
        }
        let value = match (point.trust, point.range) {
            (Trust::TimedOut, _) => format!("over {}", shown(point.y)),
            (Trust::Disputed, _) => format!("{}, disputed or failed", shown(point.y)),
            (_, Some((low, high))) if low < high => {
                format!("{} ({} to {})", shown(point.y), shown(low), shown(high))
            }
            _ => shown(point.y),
        };
        format!("{}, {} = {}: {value}", curve.legend(), printable(&self.x_label), point.x)
    }
}
