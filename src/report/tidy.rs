//! The summary as a CSV for other programs: one row per solver and problem, in plain numbers.

use std::collections::HashMap;

use super::baseline::{Baseline, Change};
use super::details::{growth, ranked};
use super::statistics::Estimate;
use super::summary::{BoardResults, Cell, Conditions, Experiment, Summary};
use crate::formats::measurements::Status;
use crate::formats::measurements::cells::{self, defuse, or_empty};

/// What is known about one solver on one problem.
struct Entry<'a> {
    experiment: &'a Experiment,
    board: &'a BoardResults,
    conditions: &'a Conditions<String>,
    cell: &'a Cell,
    ratio: Option<Estimate>,
    growth: Option<Estimate>,
    change: Option<Change<'a>>,
}

impl Entry<'_> {
    fn baseline_ratio(&self) -> Option<Estimate> {
        self.change.as_ref()?.ratio
    }
}

type Column = (&'static str, fn(&Entry<'_>) -> String);

const COLUMNS: &[Column] = &[
    ("task", |entry| entry.experiment.task.to_string()),
    ("colors", |entry| entry.experiment.colors.to_string()),
    ("problem", |entry| defuse(&entry.board.name)),
    ("problem_id", |entry| defuse(&entry.board.id)),
    ("n", |entry| entry.board.n.to_string()),
    ("solver", |entry| defuse(&entry.conditions.solver)),
    ("threads", |entry| entry.conditions.threads.to_string()),
    ("clock", |entry| entry.conditions.clock.to_string()),
    ("cpu", |entry| defuse(&entry.conditions.cpu)),
    ("version", |entry| defuse(&entry.conditions.version)),
    ("samples", |entry| entry.cell.samples().to_string()),
    ("timeouts", |entry| entry.cell.count(Status::Timeout).to_string()),
    ("failures", |entry| {
        (entry.cell.count(Status::Crash) + entry.cell.count(Status::BadOutput)).to_string()
    }),
    ("outliers", |entry| or_empty(entry.cell.times.map(|times| times.outliers))),
    ("answer", |entry| or_empty(entry.cell.answers.last().map(|(_, answer)| answer))),
    ("verdict", |entry| or_empty(entry.cell.verdict())),
    ("median_ns", |entry| or_empty(entry.cell.times.map(|times| times.median))),
    ("spread_ns", |entry| or_empty(entry.cell.times.map(|times| times.spread))),
    ("min_ns", |entry| or_empty(entry.cell.times.map(|times| times.min))),
    ("max_ns", |entry| or_empty(entry.cell.times.map(|times| times.max))),
    ("ratio", |entry| value(entry.ratio)),
    ("ratio_error", |entry| error(entry.ratio)),
    ("growth", |entry| value(entry.growth)),
    ("growth_error", |entry| error(entry.growth)),
    ("nodes", |entry| or_empty(entry.cell.nodes)),
    ("variables", |entry| or_empty(entry.cell.variables)),
    ("clauses", |entry| or_empty(entry.cell.clauses)),
    ("peak_rss_bytes", |entry| or_empty(entry.cell.peak_rss_bytes)),
    ("baseline_ratio", |entry| value(entry.baseline_ratio())),
    ("baseline_ratio_error", |entry| error(entry.baseline_ratio())),
    ("change", |entry| or_empty(entry.change.as_ref().map(|change| change.kind))),
    ("message", |entry| defuse(&entry.cell.message)),
    ("setup", |entry| defuse(&entry.conditions.setup)),
    ("engine_version", |entry| defuse(&entry.conditions.engine_version)),
];

pub(super) fn to_csv(summary: &Summary, earlier: Option<&Summary>) -> String {
    let mut records: Vec<Vec<_>> = vec![COLUMNS.iter().map(|(name, _)| name.to_string()).collect()];
    for experiment in &summary.experiments {
        let baseline = earlier.map(|earlier| Baseline::new(experiment, earlier));
        let mut growths = HashMap::new();
        for (index, series) in experiment.series.iter().enumerate() {
            growths.insert(&series.conditions, growth(experiment, index).map(|(factor, _)| factor));
        }
        for board in &experiment.boards {
            for (series, cell, ratio) in ranked(experiment, board) {
                let conditions = &series.conditions;
                let growth = growths[conditions].filter(|_| board.is_open());
                let change =
                    baseline.as_ref().and_then(|baseline| baseline.change(board, series, cell));
                let entry = Entry { experiment, board, conditions, cell, ratio, growth, change };
                records.push(COLUMNS.iter().map(|(_, cell)| cell(&entry)).collect());
            }
        }
    }
    cells::to_csv(records)
}

fn value(estimate: Option<Estimate>) -> String {
    decimals(estimate.map(|estimate| estimate.value))
}

fn error(estimate: Option<Estimate>) -> String {
    decimals(estimate.and_then(|estimate| estimate.error))
}

fn decimals(value: Option<f64>) -> String {
    or_empty(value.map(|value| format!("{value:.4}")))
}
