//! Which plots an experiment has, and their points.

use super::plot::{Curve, Plot, Point, Quantity};
use super::summary::{Board, Cell, Experiment};
use crate::measure::row::Verdict;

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
pub(super) fn of(experiment: &Experiment, kind: Option<PlotKind>) -> Vec<Plot> {
    let plot = |what: &str, x_label, y_label, quantity, points: &dyn Fn(usize) -> Vec<Point>| {
        let curves = experiment.series.iter().enumerate().map(|(style, series)| Curve {
            label: series.label.clone(),
            style,
            points: points(style),
            wrong: series.wrong,
        });
        Plot {
            title: format!("{}: {what}", experiment.title()),
            x_label,
            y_label,
            quantity,
            curves: curves.filter(|curve| !curve.points.is_empty()).collect(),
        }
    };
    let cells = |index: usize, open: bool| {
        let boards = experiment.boards.iter().filter(move |board| board.is_open() == open);
        boards.filter_map(move |board| Some((board, board.cells[index].as_ref()?)))
    };
    let by_size = |what, y_label, value: fn(&Cell) -> Option<f64>| {
        let point = |(board, cell): (&Board, &Cell)| {
            value(cell).filter(|value| *value > 0.0).map(|value| Point::at(board.n as f64, value))
        };
        plot(what, "n", y_label, Quantity::Number, &|index| {
            cells(index, true).filter_map(point).collect()
        })
    };
    let time = |(board, cell): (&Board, &Cell)| match (cell.times, cell.limit_ns) {
        (Some(times), limit) => Some(Point {
            range: Some((times.min, limit.unwrap_or(times.max))),
            ..Point::at(board.n as f64, times.median)
        }),
        (None, limit) => {
            limit.map(|limit| Point { timed_out: true, ..Point::at(board.n as f64, limit) })
        }
    };
    let cactus = |index| {
        let solved =
            cells(index, false).filter(|(_, cell)| cell.verdict() != Some(Verdict::Disputed));
        let mut medians: Vec<_> = solved.filter_map(|(_, cell)| Some(cell.times?.median)).collect();
        medians.sort_by(f64::total_cmp);
        medians
            .into_iter()
            .zip(1..)
            .map(|(median, solved)| Point::at(f64::from(solved), median))
            .collect()
    };
    let files = experiment.boards.iter().filter(|board| !board.is_open()).count();
    let all = [
        (
            PlotKind::Time,
            plot("time", "n", "median time", Quantity::Time, &|index| {
                cells(index, true).filter_map(time).collect()
            }),
        ),
        (
            PlotKind::Cactus,
            plot(
                &format!("boards solved, of {files}"),
                "boards solved",
                "time allowed per board",
                Quantity::Time,
                &cactus,
            ),
        ),
        (PlotKind::Nodes, by_size("search nodes", "nodes", |cell| cell.nodes)),
        (PlotKind::Formula, by_size("clauses in the formula", "clauses", |cell| cell.clauses)),
        (
            PlotKind::Formula,
            by_size("variables in the formula", "variables", |cell| cell.variables),
        ),
    ];
    let is_wanted = |(own, plot): &(PlotKind, Plot)| {
        kind.is_none_or(|kind| kind == *own) && !plot.curves.is_empty()
    };
    all.into_iter().filter(is_wanted).map(|(_, plot)| plot).collect()
}
