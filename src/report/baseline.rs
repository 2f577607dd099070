//! Comparing a run with an earlier one, the baseline, to find the changes that are more than noise.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use queenlab_core::formats::cells::or_empty;
use queenlab_core::sys::wording::printable;

use super::cell::Cell;
use super::overview::cell_text;
use super::significance::{Difference, level_among, matters};
use super::statistics::Estimate;
use super::summary::{BoardResults, Experiment, Series, Summary};
use super::table::{Align, Table};
use super::units;
use crate::measurements::Status;

/// The significance level: the chance that normally distributed noise exceeds three standard errors. With few
/// samples, the t-test asks for a wider margin than three.
const LEVEL: f64 = 0.0027;
/// If all earlier runs of a solver took less than this share of the time limit, a time-out now is not put
/// down to chance.
const SAFE_SHARE_OF_LIMIT: f64 = 0.5;

/// How a cell differs from the earlier run's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChangeKind {
    NowFails,
    NoLongerFails,
    AnotherAnswer,
    TooFewSamples,
    Slower,
    Faster,
    NowFinishes,
    NowTimesOut,
    NowGivesUp,
    NowOutOfMemory,
    LimitTooShort,
    NowSkipped,
    NoLongerRuns,
    WithinNoise,
}

impl fmt::Display for ChangeKind {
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
            Self::NowOutOfMemory => "now runs out of memory",
            Self::LimitTooShort => "the limit is too short to tell",
            Self::NowSkipped | Self::NoLongerRuns => "no longer runs",
            Self::WithinNoise => "within noise",
        })
    }
}

impl ChangeKind {
    /// Whether this is a change for the worse. A skipped board is not one by itself: the time-out that caused
    /// the skip is judged on the board where it happened.
    fn is_a_regression(self) -> bool {
        let has_stopped_answering = matches!(
            self,
            Self::NowTimesOut | Self::NowGivesUp | Self::NowOutOfMemory | Self::NoLongerRuns
        );
        has_stopped_answering || matches!(self, Self::NowFails | Self::AnotherAnswer | Self::Slower)
    }
}

/// The earlier run's boards for one experiment.
pub(super) struct Baseline<'a> {
    /// The earlier boards, by the digest of their content, so that a renamed board still matches.
    boards: HashMap<&'a str, (&'a Experiment, &'a BoardResults)>,
    /// The largest p-value that counts as significant. It is corrected for the number of cells, since among
    /// many cells some would pass a fixed level by chance.
    level: f64,
}

pub(super) struct Change<'a> {
    pub before: &'a Cell,
    /// The current median time divided by the earlier one.
    pub ratio: Option<Estimate>,
    pub kind: ChangeKind,
}

impl<'a> Baseline<'a> {
    pub fn new(experiment: &Experiment, earlier: &'a Summary) -> Self {
        let mut boards = HashMap::new();
        for other in &earlier.experiments {
            if other.task == experiment.task && other.variant == experiment.variant {
                boards.extend(other.boards.iter().map(|board| (board.id.as_str(), (other, board))));
            }
        }
        let baseline = Self { boards, level: LEVEL };
        let mut p_values = Vec::new();
        for board in &experiment.boards {
            p_values.extend(experiment.cells(board).filter_map(|(series, now)| {
                Some(difference(baseline.before(board, series)?, now)?.p_value)
            }));
        }
        let level = level_among(p_values, LEVEL);
        Self { level, ..baseline }
    }

    /// How the cell `now` differs from the baseline. `None` if the earlier run has no such solver on this
    /// board.
    pub fn change(&self, board: &BoardResults, series: &Series, now: &Cell) -> Option<Change<'a>> {
        let before = self.before(board, series)?;
        let ratio =
            now.sound_times().zip(before.sound_times()).map(|(new, old)| new.ratio_to(&old));
        Some(Change { before, ratio, kind: self.kind_of_change(before, now, ratio) })
    }

    fn before(&self, board: &BoardResults, series: &Series) -> Option<&'a Cell> {
        let &(experiment, old_board) = self.boards.get(board.id.as_str())?;
        let current = &series.conditions;
        let namesakes =
            experiment.cells(old_board).filter(|(old, _)| old.conditions.solver == current.solver);
        // If the earlier run has several series of this solver, take the one with the most similar
        // conditions.
        let (_, before) = namesakes.max_by_key(|(Series { conditions: old, .. }, _)| {
            [
                old.setup == current.setup,
                old.build == current.build,
                old.threads == current.threads,
                old.clock == current.clock,
                old.cpu == current.cpu,
            ]
        })?;
        Some(before)
    }

    fn kind_of_change(&self, before: &Cell, now: &Cell, ratio: Option<Estimate>) -> ChangeKind {
        if now.is_sound() != before.is_sound() {
            return if now.is_sound() { ChangeKind::NoLongerFails } else { ChangeKind::NowFails };
        }
        if let (Some((_, old)), Some((_, new))) = (before.answers.first(), now.answers.first())
            && old != new
        {
            return ChangeKind::AnotherAnswer;
        }
        let Some(old) = before.times else {
            return if now.times.is_some() {
                ChangeKind::NowFinishes
            } else {
                ChangeKind::WithinNoise
            };
        };
        let was_safe =
            |limit: f64| before.limit_ns.is_none() && old.max < SAFE_SHARE_OF_LIMIT * limit;
        match (ratio, now.limit_ns) {
            (_, Some(limit)) if was_safe(limit) => ChangeKind::NowTimesOut,
            (Some(ratio), _) => match difference(before, now) {
                None => ChangeKind::TooFewSamples,
                // The test uses geometric means, but the table shows medians. A change is reported only if
                // both show it.
                Some(found) if !found.is_real(self.level) || !matters(ratio.value) => {
                    ChangeKind::WithinNoise
                }
                Some(found) if found.ratio > 1.0 && ratio.value > 1.0 => ChangeKind::Slower,
                Some(found) if found.ratio < 1.0 && ratio.value < 1.0 => ChangeKind::Faster,
                Some(_) => ChangeKind::WithinNoise,
            },
            _ if now.times.is_some() => ChangeKind::WithinNoise,
            (None, Some(limit)) if limit < old.median => ChangeKind::LimitTooShort,
            (None, Some(_)) => ChangeKind::NowTimesOut,
            _ if now.count(Status::Timeout) > 0 => ChangeKind::NowTimesOut,
            _ if now.count(Status::GaveUp) > 0 => ChangeKind::NowGivesUp,
            _ if now.count(Status::OutOfMemory) > 0 => ChangeKind::NowOutOfMemory,
            _ if now.count(Status::Skipped) > 0 => ChangeKind::NowSkipped,
            _ => ChangeKind::NoLongerRuns,
        }
    }
}

fn difference(before: &Cell, now: &Cell) -> Option<Difference> {
    Difference::between(&now.timed_runs(), &before.timed_runs())
}

/// What the `earlier` run has timed and the run `now` should have: each solver, and each solver on each board
/// that both runs have. A solver that is not run must not pass for one that has become no slower.
pub(super) fn missing_since(earlier: &Summary, now: &Summary) -> Vec<String> {
    let mut missing = BTreeSet::new();
    for old in &earlier.experiments {
        let is_the_same = |new: &&Experiment| new.task == old.task && new.variant == old.variant;
        let new = now.experiments.iter().find(is_the_same);
        let boards: HashMap<_, _> =
            new.iter().flat_map(|new| &new.boards).map(|board| (&board.id, board)).collect();
        for board in &old.boards {
            for (series, _) in old.cells(board).filter(|(_, cell)| cell.times.is_some()) {
                let solver = &series.conditions.solver;
                let is_it = |other: &Series| other.conditions.solver == *solver;
                if !now.series().any(is_it) {
                    missing.insert(format!("{} is missing from the new run", printable(solver)));
                } else if let Some((new, board)) = new.zip(boards.get(&board.id))
                    && !new.cells(board).any(|(other, _)| is_it(other))
                {
                    missing.insert(printable(&format!(
                        "{solver} on {}: no longer runs",
                        board.description()
                    )));
                }
            }
        }
    }
    missing.into_iter().collect()
}

/// All that has changed in one experiment.
pub(super) struct Changes {
    pub table: Table,
    /// The number of cells (pairs of a solver and a board) that both runs have.
    pub compared: usize,
    /// Each change for the worse, in words.
    pub regressions: Vec<String>,
}

impl Changes {
    pub fn since(earlier: &Summary, experiment: &Experiment) -> Self {
        let baseline = Baseline::new(experiment, earlier);
        let mut rows = Vec::new();
        let mut regressions = Vec::new();
        let mut add_if_regression = |series: &Series, place: &str, kind: ChangeKind| {
            if kind.is_a_regression() {
                regressions.push(format!("{} on {place}: {kind}", series.label));
            }
        };
        let (mut same, mut new, mut compared) = (0, 0, 0);
        // In a family of random boards each board has one sample, too few for a test. So such times are
        // collected for each series, and tested in pairs over all boards.
        let mut single_samples = vec![Vec::new(); experiment.series.len()];
        for board in &experiment.boards {
            for (index, series) in experiment.series.iter().enumerate() {
                let Some(cell) = &board.cells[index] else { continue };
                let Some(Change { before, ratio, kind }) = baseline.change(board, series, cell)
                else {
                    new += 1;
                    continue;
                };
                compared += 1;
                if kind == ChangeKind::TooFewSamples {
                    single_samples[index].extend(cell.sound_time().zip(before.sound_time()));
                }
                if kind == ChangeKind::WithinNoise {
                    same += 1;
                } else {
                    add_if_regression(series, &board.description(), kind);
                    let (before, now) = (cell_text(before), cell_text(cell));
                    let (solver, ratio) =
                        (series.label.clone(), or_empty(ratio.map(units::estimate)));
                    rows.push(vec![board.label(), solver, before, now, ratio, kind.to_string()]);
                }
            }
        }
        for (series, pairs) in experiment.series.iter().zip(&single_samples) {
            let Some(found) = Difference::within(pairs) else { continue };
            let is_real = found.is_real(LEVEL / experiment.series.len() as f64);
            let direction = if found.ratio > 1.0 { ChangeKind::Slower } else { ChangeKind::Faster };
            let kind = if is_real { direction } else { ChangeKind::WithinNoise };
            let place = format!("{} boards together", pairs.len());
            add_if_regression(series, &place, kind);
            let (solver, ratio) = (series.label.clone(), units::significant(found.ratio));
            rows.push(vec![place, solver, String::new(), String::new(), ratio, kind.to_string()]);
        }

        let columns = [
            ("problem", Align::Left),
            ("solver", Align::Left),
            ("before", Align::Right),
            ("now", Align::Right),
            ("ratio", Align::Right),
            ("change", Align::Left),
        ];
        let title = format!("{}: changes since the baseline", experiment.title());
        let note = format!(
            "Within noise (three standard errors, or 5%): {same}. Not in the baseline: {new}."
        );
        Self { table: Table::new(title, &columns, rows, &note), compared, regressions }
    }
}
