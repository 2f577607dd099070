//! What changed since an earlier run, beyond noise.

use std::collections::HashMap;
use std::fmt;

use super::cell::Cell;
use super::overview::cell_text;
use super::statistics::Estimate;
use super::summary::{BoardResults, Experiment, Series, Summary};
use super::table::{Align, Table};
use super::units;
use crate::formats::measurements::Status;

/// A change must exceed this many standard errors, and this factor, to count.
const STANDARD_ERRORS: f64 = 3.0;
const LEAST_FACTOR: f64 = 1.05;

/// How a cell differs from the earlier run's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    NowFails,
    NoLongerFails,
    AnotherAnswer,
    TooFewSamples,
    Slower,
    Faster,
    NowFinishes,
    NowTimesOut,
    NowGivesUp,
    NoLongerRuns,
    WithinNoise,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NowFails => "now fails",
            Self::NoLongerFails => "no longer fails",
            Self::AnotherAnswer => "another answer",
            Self::TooFewSamples => "too few samples to tell",
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::NowFinishes => "now finishes",
            Self::NowTimesOut => "now times out",
            Self::NowGivesUp => "now gives up",
            Self::NoLongerRuns => "no longer runs",
            Self::WithinNoise => "within noise",
        })
    }
}

/// The earlier run's boards for one experiment, by content.
pub(super) struct Baseline<'a>(HashMap<&'a str, (&'a Experiment, &'a BoardResults)>);

pub(super) struct Change<'a> {
    pub before: &'a Cell,
    /// Now over before.
    pub ratio: Option<Estimate>,
    pub kind: Kind,
}

impl<'a> Baseline<'a> {
    pub fn new(experiment: &Experiment, earlier: &'a Summary) -> Self {
        let mut boards = HashMap::new();
        for other in &earlier.experiments {
            if other.task == experiment.task && other.colors == experiment.colors {
                boards.extend(other.boards.iter().map(|board| (board.id.as_str(), (other, board))));
            }
        }
        Self(boards)
    }

    /// `None` if the earlier run has no such solver on this board.
    pub fn change(&self, board: &BoardResults, series: &Series, now: &Cell) -> Option<Change<'a>> {
        let &(experiment, old_board) = self.0.get(board.id.as_str())?;
        let own = &series.conditions;
        let namesakes =
            experiment.cells(old_board).filter(|(old, _)| old.conditions.solver == own.solver);
        // Of several, the one under the most similar conditions.
        let (_, before) = namesakes.max_by_key(|(Series { conditions: old, .. }, _)| {
            [
                old.setup == own.setup,
                old.threads == own.threads,
                old.clock == own.clock,
                old.cpu == own.cpu,
            ]
        })?;
        let ratio = match (now.times, before.times) {
            (Some(new), Some(old)) if now.is_sound() && before.is_sound() => {
                Some(new.ratio_to(&old))
            }
            _ => None,
        };
        Some(Change { before, ratio, kind: kind_of_change(before, now, ratio) })
    }
}

fn kind_of_change(before: &Cell, now: &Cell, ratio: Option<Estimate>) -> Kind {
    if now.is_sound() != before.is_sound() {
        return if now.is_sound() { Kind::NoLongerFails } else { Kind::NowFails };
    }
    if let (Some((_, old)), Some((_, new))) = (before.answers.first(), now.answers.first())
        && old != new
    {
        return Kind::AnotherAnswer;
    }
    if let Some(Estimate { value, error }) = ratio {
        let Some(error) = error else { return Kind::TooFewSamples };
        // In logarithms, so that twice as fast and twice as slow are equally far from no change.
        let noise = LEAST_FACTOR.ln().max(STANDARD_ERRORS * error / value);
        return match value.ln() {
            change if change > noise => Kind::Slower,
            change if change < -noise => Kind::Faster,
            _ => Kind::WithinNoise,
        };
    }
    match (before.times, now.times) {
        (None, Some(_)) => Kind::NowFinishes,
        (Some(_), None) if now.count(Status::Timeout) > 0 => Kind::NowTimesOut,
        (Some(_), None) if now.count(Status::GaveUp) > 0 => Kind::NowGivesUp,
        (Some(_), None) => Kind::NoLongerRuns,
        _ => Kind::WithinNoise,
    }
}

pub(super) fn table(experiment: &Experiment, earlier: &Summary) -> Table {
    let baseline = Baseline::new(experiment, earlier);
    let mut rows = Vec::new();
    let mut same = 0;
    let mut new = 0;
    for board in &experiment.boards {
        for (series, cell) in experiment.cells(board) {
            match baseline.change(board, series, cell) {
                None => new += 1,
                Some(Change { kind: Kind::WithinNoise, .. }) => same += 1,
                Some(Change { before, ratio, kind }) => {
                    rows.push(vec![
                        board.label(),
                        series.label.clone(),
                        cell_text(before),
                        cell_text(cell),
                        ratio.map(units::estimate).unwrap_or_default(),
                        kind.to_string(),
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
