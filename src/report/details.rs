//! Each solver on each problem: median, spread, and ratio to the fastest.

use queenlab_core::sys::wording::counted;

use super::cell::Cell;
use super::groups::Detail;
use super::overview::cell_text;
use super::statistics::{Estimate, Times};
use super::summary::{BoardResults, Experiment, Series};
use super::table::{Align, Table};
use super::units;
use crate::measurements::{Status, Verdict};

/// The times of `cell`, if they may be ranked: the cell must be sound, and its solver must never have been
/// wrong.
fn rankable<'a>(series: &Series, cell: &'a Cell) -> Option<&'a Times> {
    cell.times.as_ref().filter(|_| !series.wrong && cell.is_sound())
}

/// Each cell of `board` with its series, and its ratio to the fastest if it is ranked.
pub(super) fn ranked<'a>(
    experiment: &'a Experiment,
    board: &'a BoardResults,
) -> impl Iterator<Item = (&'a Series, &'a Cell, Option<Estimate>)> {
    let fastest = experiment
        .cells(board)
        .filter_map(|(series, cell)| rankable(series, cell))
        .min_by(|a, b| a.median.total_cmp(&b.median));
    experiment.cells(board).map(move |(series, cell)| {
        let ratio = |(times, fastest): (&Times, &Times)| {
            if std::ptr::eq(times, fastest) {
                Estimate { value: 1.0, error: None }
            } else {
                times.ratio_to(fastest)
            }
        };
        (series, cell, rankable(series, cell).zip(fastest).map(ratio))
    })
}

/// The table with one row for each board and solver. `None` if no board is listed individually.
pub(super) fn table(experiment: &Experiment, detail: Detail) -> Option<Table> {
    let mut rows = Vec::new();
    for board in experiment.listed_boards(detail) {
        let mut cells: Vec<_> = ranked(experiment, board).collect();
        let rank = |ratio: &Option<Estimate>| ratio.map_or(f64::INFINITY, |ratio| ratio.value);
        cells.sort_by(|(.., a), (.., b)| rank(a).total_cmp(&rank(b)));
        rows.extend(cells.into_iter().map(|(series, cell, ratio)| {
            let spread = cell
                .times
                .filter(|times| times.samples > 1 && cell.verdict() != Some(Verdict::Wrong));
            vec![
                board.label(),
                series.label.clone(),
                cell.samples().to_string(),
                cell_text(cell),
                spread
                    .map(|times| format!("± {:.1}%", 100.0 * times.spread / times.median))
                    .unwrap_or_default(),
                ratio.map(units::estimate).unwrap_or_default(),
                remarks(series, cell),
            ]
        }));
    }
    let columns = [
        ("problem", Align::Left),
        ("solver", Align::Left),
        ("samples", Align::Right),
        ("median", Align::Right),
        ("spread", Align::Right),
        ("to fastest", Align::Right),
        ("remarks", Align::Left),
    ];
    let note = "The spread is the median absolute deviation. After a ratio comes its standard error, from three samples on.";
    let title = format!("{}: each solver against the fastest", experiment.title());
    (!rows.is_empty()).then(|| Table::new(title, &columns, rows, note))
}

fn remarks(series: &Series, cell: &Cell) -> String {
    let some = |count: usize, noun| (count > 0).then(|| counted(count, noun));
    let remarks = [
        series.wrong.then(|| "not ranked: this solver gave a wrong answer".into()),
        (cell.verdict() == Some(Verdict::Disputed))
            .then(|| "not ranked: the answer is disputed".into()),
        some(cell.count(Status::Timeout), "time-out"),
        some(cell.count(Status::GaveUp), "run").map(|runs| format!("{runs} gave up")),
        some(cell.count(Status::OutOfMemory), "run").map(|runs| format!("{runs} out of memory")),
        some(cell.count(Status::Crash) + cell.count(Status::BadOutput), "failed run"),
        cell.times.and_then(|times| {
            Some(format!(
                "{} (range {} to {})",
                some(times.outliers, "outlier")?,
                units::time(times.min),
                units::time(times.max)
            ))
        }),
        (cell.count(Status::Unsupported) + cell.count(Status::Skipped) > 0
            && !cell.message.is_empty())
        .then(|| cell.message.clone()),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
