//! What changed since an earlier run, beyond noise.

use std::collections::HashMap;

use super::overview::cell_text;
use super::statistics::Estimate;
use super::summary::{Board, Cell, Experiment, Series, Summary};
use super::table::{Align, Table};
use super::units;
use crate::measure::row::{Status, Verdict};

/// A change must exceed this many standard errors, and this factor, to count.
const STANDARD_ERRORS: f64 = 3.0;
const LEAST_FACTOR: f64 = 1.05;

const SAME: &str = "within noise";

/// The earlier run's boards for one experiment, by content.
pub(super) struct Baseline<'a>(HashMap<&'a str, (&'a Experiment, &'a Board)>);

pub(super) struct Change<'a> {
    pub before: &'a Cell,
    /// Now over before.
    pub ratio: Option<Estimate>,
    pub kind: &'static str,
}

impl<'a> Baseline<'a> {
    pub fn new(experiment: &Experiment, earlier: &'a Summary) -> Self {
        let same_kind = earlier
            .experiments
            .iter()
            .filter(|other| (other.task, other.colors) == (experiment.task, experiment.colors));
        Self(
            same_kind
                .flat_map(|other| {
                    other.boards.iter().map(move |board| (board.id.as_str(), (other, board)))
                })
                .collect(),
        )
    }

    /// `None` if the earlier run has no such solver on this board.
    pub fn change(&self, board: &Board, series: &Series, now: &Cell) -> Option<Change<'a>> {
        let &(experiment, old_board) = self.0.get(board.id.as_str())?;
        let (own, rivals) = (
            &series.setup,
            experiment.cells(old_board).filter(|(old, _)| old.setup.solver == series.setup.solver),
        );
        let (_, before) = rivals.max_by_key(|(old, _)| {
            (
                old.setup.threads == own.threads,
                old.setup.clock == own.clock,
                old.setup.cpu == own.cpu,
            )
        })?;
        let is_faulty =
            |cell: &Cell| cell.verdict() >= Some(Verdict::Disputed) || cell.failure().is_some();
        let ratio = now
            .times
            .zip(before.times)
            .filter(|_| !is_faulty(now) && !is_faulty(before))
            .map(|(now, before)| now.ratio_to(&before));
        let kind = match ratio {
            _ if is_faulty(now) != is_faulty(before) => {
                if is_faulty(now) {
                    "now fails"
                } else {
                    "no longer fails"
                }
            }
            _ if now
                .answers
                .first()
                .zip(before.answers.first())
                .is_some_and(|(now, before)| now.1 != before.1) =>
            {
                "another answer"
            }
            Some(Estimate { error: None, .. }) => "too few samples to tell",
            Some(Estimate { value, error: Some(error) })
                if value.ln().abs() > LEAST_FACTOR.ln().max(STANDARD_ERRORS * error / value) =>
            {
                if value > 1.0 {
                    "slower"
                } else {
                    "faster"
                }
            }
            None if now.times.is_some() && before.times.is_none() => "now finishes",
            None if now.times.is_none() && before.times.is_some() => {
                if now.count(Status::Timeout) > 0 { "now times out" } else { "no longer runs" }
            }
            _ => SAME,
        };
        Some(Change { before, ratio, kind })
    }
}

pub(super) fn table(experiment: &Experiment, earlier: &Summary) -> Table {
    let (baseline, mut rows, mut same, mut new) =
        (Baseline::new(experiment, earlier), Vec::new(), 0, 0);
    for board in &experiment.boards {
        for (series, cell) in experiment.cells(board) {
            match baseline.change(board, series, cell) {
                None => new += 1,
                Some(Change { kind: SAME, .. }) => same += 1,
                Some(Change { before, ratio, kind }) => {
                    rows.push(vec![
                        board.label(),
                        series.label.clone(),
                        cell_text(before),
                        cell_text(cell),
                        ratio.map(units::estimate).unwrap_or_default(),
                        kind.into(),
                    ]);
                }
            }
        }
    }
    let columns = [
        ("problem", Align::Left),
        ("solver", Align::Left),
        ("before", Align::Right),
        ("now", Align::Right),
        ("ratio", Align::Right),
        ("change", Align::Left),
    ];
    let note =
        format!("Within noise (three standard errors, or 5%): {same}. Not in the baseline: {new}.");
    Table::new(format!("{}: changes since the baseline", experiment.title()), &columns, rows, &note)
}
