//! The summary as a CSV for other programs: one row per solver and problem, in plain numbers.

use std::collections::HashMap;

use queenlab_core::formats::cells::{escape_formula, or_empty};
use queenlab_core::formats::records;

use super::baseline::{Baseline, Change};
use super::cell::Cell;
use super::details::ranked;
use super::growth;
use super::measure::Measure;
use super::statistics::{Estimate, Rate};
use super::success::Runs;
use super::summary::{BoardResults, Conditions, Experiment, Origin, Summary};
use crate::measurements::Status;

/// What is known about one solver on one problem.
struct Entry<'a> {
    experiment: &'a Experiment,
    board: &'a BoardResults,
    conditions: &'a Conditions,
    cell: &'a Cell,
    ratio: Option<Estimate>,
    growths: Growths,
    change: Option<Change<'a>>,
}

#[derive(Clone, Copy, Default)]
struct Growths {
    time: Option<Estimate>,
    work: [Option<Estimate>; Measure::ALL.len()],
}

impl Entry<'_> {
    fn work(&self, measure: Measure) -> String {
        or_empty(self.cell.work(measure))
    }

    fn growth_of(&self, measure: Measure) -> String {
        value(self.growths.work[measure as usize])
    }

    fn origin(&self) -> Option<&Origin> {
        self.board.origin.as_ref()
    }

    /// The runs for the success rate. `None` if the cell has a wrong or disputed answer or a failed run,
    /// since its answers then cannot be counted as successes.
    fn runs(&self) -> Option<Runs> {
        self.cell.is_sound().then(|| Runs::from_cells(std::iter::once(self.cell)))
    }

    fn success(&self, figure: fn(Rate) -> f64) -> String {
        decimals(self.runs().and_then(|runs| runs.rate()).map(figure))
    }

    fn baseline_ratio(&self) -> Option<Estimate> {
        self.change.as_ref()?.ratio
    }
}

type Column = (&'static str, fn(&Entry<'_>) -> String);

const COLUMNS: &[Column] = &[
    ("task", |entry| entry.experiment.task.to_string()),
    ("colors", |entry| entry.experiment.variant.colors.to_string()),
    ("problem", |entry| escape_formula(&entry.board.name)),
    ("problem_id", |entry| escape_formula(&entry.board.id)),
    ("n", |entry| entry.board.n.to_string()),
    ("solver", |entry| escape_formula(&entry.conditions.solver)),
    ("threads", |entry| entry.conditions.threads.to_string()),
    ("clock", |entry| entry.conditions.clock.to_string()),
    ("cpu", |entry| escape_formula(&entry.conditions.cpu)),
    ("version", |entry| escape_formula(&entry.conditions.version)),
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
    ("growth", |entry| value(entry.growths.time)),
    ("growth_error", |entry| error(entry.growths.time)),
    ("nodes", |entry| entry.work(Measure::Nodes)),
    ("variables", |entry| entry.work(Measure::Variables)),
    ("clauses", |entry| entry.work(Measure::Clauses)),
    ("peak_rss_bytes", |entry| or_empty(entry.cell.peak_rss_bytes)),
    ("baseline_ratio", |entry| value(entry.baseline_ratio())),
    ("baseline_ratio_error", |entry| error(entry.baseline_ratio())),
    ("change", |entry| or_empty(entry.change.as_ref().map(|change| change.kind))),
    ("message", |entry| escape_formula(&entry.cell.message)),
    ("setup", |entry| escape_formula(&entry.conditions.setup)),
    ("engine_version", |entry| escape_formula(&entry.conditions.engine_version)),
    ("family", |entry| or_empty(entry.origin().map(|origin| escape_formula(&origin.family)))),
    ("parameter", |entry| or_empty(entry.origin().map(Origin::parameter))),
    ("instance", |entry| or_empty(entry.origin().and_then(|origin| origin.instance))),
    ("checks", |entry| entry.work(Measure::Checks)),
    ("steps", |entry| entry.work(Measure::Steps)),
    ("conflicts", |entry| entry.work(Measure::Conflicts)),
    ("nodes_growth", |entry| entry.growth_of(Measure::Nodes)),
    ("checks_growth", |entry| entry.growth_of(Measure::Checks)),
    ("steps_growth", |entry| entry.growth_of(Measure::Steps)),
    ("conflicts_growth", |entry| entry.growth_of(Measure::Conflicts)),
    ("clauses_power", |entry| entry.growth_of(Measure::Clauses)),
    ("variables_power", |entry| entry.growth_of(Measure::Variables)),
    ("gave_up", |entry| entry.cell.count(Status::GaveUp).to_string()),
    ("success", |entry| entry.success(|rate| rate.share)),
    ("success_low", |entry| entry.success(|rate| rate.low)),
    ("success_high", |entry| entry.success(|rate| rate.high)),
    ("expected_ns", |entry| {
        or_empty(entry.runs().and_then(|runs| runs.expected_ns()).map(f64::round))
    }),
    ("build", |entry| escape_formula(&entry.conditions.build)),
    ("memory_limit_bytes", |entry| or_empty(entry.conditions.memory_limit_bytes)),
    ("out_of_memory", |entry| entry.cell.count(Status::OutOfMemory).to_string()),
    ("decisions", |entry| entry.work(Measure::Decisions)),
    ("propagations", |entry| entry.work(Measure::Propagations)),
    ("encoder_ns", |entry| or_empty(entry.cell.encoder_ns)),
    ("unique", |entry| u8::from(entry.experiment.variant.unique).to_string()),
    ("rules", |entry| escape_formula(entry.experiment.variant.rules())),
];

pub(super) fn to_csv(summary: &Summary, earlier: Option<&Summary>) -> String {
    let mut csv = records::to_csv([COLUMNS.iter().map(|(name, _)| name.to_string())]);
    for experiment in &summary.experiments {
        let baseline = earlier.map(|earlier| Baseline::new(experiment, earlier));
        let mut growths = HashMap::new();
        for (index, series) in experiment.series.iter().enumerate() {
            let time = growth::time_factor(experiment, index).map(|growth| growth.rate);
            let work = Measure::ALL.map(|measure| {
                growth::work_growth(experiment, index, measure).map(|growth| growth.rate)
            });
            growths.insert(&series.conditions, Growths { time, work });
        }
        for board in &experiment.boards {
            for (series, cell, ratio) in ranked(experiment, board) {
                let conditions = &series.conditions;
                let growths =
                    if board.is_open() { growths[conditions] } else { Growths::default() };
                let change =
                    baseline.as_ref().and_then(|baseline| baseline.change(board, series, cell));
                let entry = Entry { experiment, board, conditions, cell, ratio, growths, change };
                csv += &records::to_csv([COLUMNS.iter().map(|(_, cell)| cell(&entry))]);
            }
        }
    }
    csv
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
