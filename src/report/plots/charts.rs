//! Which plots an experiment has, and their points.

use super::svg::{Curve, Plot, Point, Quantity};
use crate::formats::measurements::Verdict;
use crate::report::summary::{Cell, Experiment};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum PlotKind {
    /// Time against n on open boards
    Time,
    /// The board files solved within each time
    Cactus,
    /// Search nodes against n
    Nodes,
    /// Clauses and variables against n
    Formula,
}

/// The plots of `kind`, or all, that the experiment has data for.
pub(in crate::report) fn of(experiment: &Experiment, kind: Option<PlotKind>) -> Vec<Plot> {
    let all = [
        (PlotKind::Time, time(experiment)),
        (PlotKind::Cactus, cactus(experiment)),
        (PlotKind::Nodes, by_size(experiment, "search nodes", "nodes", |cell| cell.nodes)),
        (
            PlotKind::Formula,
            by_size(experiment, "clauses in the formula", "clauses", |cell| cell.clauses),
        ),
        (
            PlotKind::Formula,
            by_size(experiment, "variables in the formula", "variables", |cell| cell.variables),
        ),
    ];
    let wanted = all.into_iter().filter(|(own, _)| kind.is_none_or(|kind| kind == *own));
    wanted.map(|(_, plot)| plot).filter(|plot| !plot.curves.is_empty()).collect()
}

/// A curve for each series that has `points`, which gets the index of the series.
fn curves(experiment: &Experiment, points: impl Fn(usize) -> Vec<Point>) -> Vec<Curve> {
    let mut curves = Vec::new();
    for (index, series) in experiment.series.iter().enumerate() {
        let points = points(index);
        if !points.is_empty() {
            curves.push(Curve {
                label: series.label.clone(),
                style: index,
                points,
                wrong: series.wrong,
            });
        }
    }
    curves
}

/// The curves over the open boards, where `point` gets a size and its cell.
fn curves_by_size(
    experiment: &Experiment,
    point: impl Fn(f64, &Cell) -> Option<Point>,
) -> Vec<Curve> {
    curves(experiment, |index| {
        let open = experiment.boards.iter().filter(|board| board.is_open());
        open.filter_map(|board| point(board.n as f64, board.cells[index].as_ref()?)).collect()
    })
}

fn time(experiment: &Experiment) -> Plot {
    let point = |size, cell: &Cell| match cell.times {
        Some(times) => {
            let range = Some((times.min, cell.limit_ns.unwrap_or(times.max)));
            Some(Point { range, ..Point::at(size, times.median) })
        }
        None => Some(Point { timed_out: true, ..Point::at(size, cell.limit_ns?) }),
    };
    Plot {
        title: format!("{}: time", experiment.title()),
        x_label: "n",
        y_label: "median time",
        quantity: Quantity::Time,
        curves: curves_by_size(experiment, point),
    }
}

fn by_size(
    experiment: &Experiment,
    what: &str,
    y_label: &'static str,
    value: fn(&Cell) -> Option<f64>,
) -> Plot {
    let point =
        |size, cell: &Cell| Some(Point::at(size, value(cell).filter(|value| *value > 0.0)?));
    Plot {
        title: format!("{}: {what}", experiment.title()),
        x_label: "n",
        y_label,
        quantity: Quantity::Number,
        curves: curves_by_size(experiment, point),
    }
}

fn cactus(experiment: &Experiment) -> Plot {
    let files: Vec<_> = experiment.boards.iter().filter(|board| !board.is_open()).collect();
    let points = |index: usize| {
        let cells = files.iter().filter_map(|board| board.cells[index].as_ref());
        let undisputed = cells.filter(|cell| cell.verdict() != Some(Verdict::Disputed));
        let mut medians: Vec<_> = undisputed.filter_map(|cell| Some(cell.times?.median)).collect();
        medians.sort_by(f64::total_cmp);
        (1..).zip(medians).map(|(solved, median)| Point::at(f64::from(solved), median)).collect()
    };
    Plot {
        title: format!("{}: boards solved, of {}", experiment.title(), files.len()),
        x_label: "boards solved",
        y_label: "time allowed per board",
        quantity: Quantity::Time,
        curves: curves(experiment, points),
    }
}
