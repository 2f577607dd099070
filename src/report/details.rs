//! Each solver on each problem: median, spread, and ratio to the fastest.

use queenlab_core::formats::cells::or_empty;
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
    if series.wrong || !cell.is_sound() { None } else { cell.times.as_ref() }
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
            let is_wrong = cell.verdict() == Some(Verdict::Wrong);
            let times = cell.times.filter(|times| times.samples > 1 && !is_wrong);
            let spread = times.map(|times| 100.0 * times.spread / times.median);
            vec![
                board.label(),
                series.label.clone(),
                cell.samples().to_string(),
                cell_text(cell),
                or_empty(spread.map(|percent| format!("± {percent:.1}%"))),
                or_empty(ratio.map(units::estimate)),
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
    Table::new(title, &columns, rows, note).unless_empty()
}

fn remarks(series: &Series, cell: &Cell) -> String {
    let mut remarks = Vec::new();
    if series.wrong {
        remarks.push("not ranked: this solver gave a wrong answer".into());
    }
    if cell.verdict() == Some(Verdict::Disputed) {
        remarks.push("not ranked: the answer is disputed".into());
    }
    for (count, noun, ending) in [
        (cell.count(Status::Timeout), "time-out", ""),
        (cell.count(Status::GaveUp), "run", " gave up"),
        (cell.count(Status::OutOfMemory), "run", " out of memory"),
        (cell.count(Status::Crash) + cell.count(Status::BadOutput), "failed run", ""),
    ] {
        if count > 0 {
            remarks.push(counted(count, noun) + ending);
        }
    }
    if let Some(times) = cell.times.filter(|times| times.outliers > 0) {
        let (min, max) = (units::time(times.min), units::time(times.max));
        remarks.push(format!("{} (range {min} to {max})", counted(times.outliers, "outlier")));
    }
    let was_not_run = cell.count(Status::Unsupported) + cell.count(Status::Skipped) > 0;
    if was_not_run && !cell.message.is_empty() {
        remarks.push(cell.message.clone());
    }
    remarks.join("; ")
}
