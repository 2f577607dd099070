//! The summary as a CSV for other programs: one row per solver and problem, in plain numbers.

use super::baseline::Baseline;
use super::details::{growth, ranked};
use super::statistics::Estimate;
use super::summary::Summary;
use crate::measure::row::{self, Status, defuse, or_empty};

const COLUMNS: [&str; 32] = [
    "task",
    "colors",
    "problem",
    "problem_id",
    "n",
    "solver",
    "threads",
    "clock",
    "cpu",
    "version",
    "samples",
    "timeouts",
    "failures",
    "outliers",
    "answer",
    "verdict",
    "median_ns",
    "spread_ns",
    "min_ns",
    "max_ns",
    "ratio",
    "ratio_error",
    "growth",
    "growth_error",
    "nodes",
    "variables",
    "clauses",
    "peak_rss_bytes",
    "baseline_ratio",
    "baseline_ratio_error",
    "change",
    "message",
];

pub(super) fn to_csv(summary: &Summary, earlier: Option<&Summary>) -> String {
    let mut records = vec![COLUMNS.map(String::from)];
    for experiment in &summary.experiments {
        let baseline = earlier.map(|earlier| Baseline::new(experiment, earlier));
        let growths: Vec<_> = (0..experiment.series.len())
            .map(|index| growth(experiment, index).map(|(factor, _)| factor))
            .collect();
        for board in &experiment.boards {
            let growths = growths
                .iter()
                .zip(&board.cells)
                .filter(|(_, cell)| cell.is_some())
                .map(|(growth, _)| growth.filter(|_| board.is_open()));
            for ((series, cell, ratio), growth) in ranked(experiment, board).zip(growths) {
                let (setup, times, change) = (
                    &series.setup,
                    cell.times,
                    baseline.as_ref().and_then(|baseline| baseline.change(board, series, cell)),
                );
                let [value, error]: [fn(Option<Estimate>) -> String; 2] = [
                    |of| decimals(of.map(|of| of.value)),
                    |of| decimals(of.and_then(|of| of.error)),
                ];
                let baseline_ratio = change.as_ref().and_then(|change| change.ratio);
                records.push([
                    experiment.task.to_string(),
                    experiment.colors.to_string(),
                    defuse(&board.name),
                    defuse(&board.id),
                    board.n.to_string(),
                    defuse(&setup.solver),
                    setup.threads.to_string(),
                    setup.clock.to_string(),
                    defuse(&setup.cpu),
                    defuse(&setup.version),
                    cell.samples().to_string(),
                    cell.count(Status::Timeout).to_string(),
                    (cell.count(Status::Crash) + cell.count(Status::BadOutput)).to_string(),
                    or_empty(times.map(|times| times.outliers)),
                    or_empty(cell.answers.last().map(|(_, answer)| answer)),
                    or_empty(cell.verdict()),
                    or_empty(times.map(|times| times.median)),
                    or_empty(times.map(|times| times.spread)),
                    or_empty(times.map(|times| times.min)),
                    or_empty(times.map(|times| times.max)),
                    value(ratio),
                    error(ratio),
                    value(growth),
                    error(growth),
                    or_empty(cell.nodes),
                    or_empty(cell.variables),
                    or_empty(cell.clauses),
                    or_empty(cell.peak_rss_bytes),
                    value(baseline_ratio),
                    error(baseline_ratio),
                    or_empty(change.map(|change| change.kind)),
                    defuse(&cell.message),
                ]);
            }
        }
    }
    String::from_utf8_lossy(&row::to_csv(records)).into_owned()
}

fn decimals(value: Option<f64>) -> String {
    or_empty(value.map(|value| format!("{value:.4}")))
}
