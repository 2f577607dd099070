//! Who is fastest on one board and by how much, in words that claim no more than the samples show.

use queenlab_core::sys::wording::joined;

use super::cell::Cell;
use super::measure::Measure;
use super::significance::{Difference, matters};
use super::summary::{BoardResults, Experiment, Series};
use super::units;
use crate::measurements::{Clock, Status};

/// The most solvers that a sentence names. The tables list all of them.
const MOST_NAMED: usize = 10;
const MOST_BOUNDS: usize = 2;
/// The significance level: the chance of claiming a lead for one of two equally fast solvers.
const LEVEL: f64 = 0.01;
/// If there are too few samples for a test, a solver must be this many times as fast to be called faster.
const UNTESTED_LEAD: f64 = 2.0;
/// An outside program's time counts as mostly solving, not start-up, if it is at least this many times its
/// shortest time, or at least `LONGEST_START_UP_NS`.
const WORK_OVER_START_UP: f64 = 10.0;
const LONGEST_START_UP_NS: f64 = 2e9;

pub(super) fn listed(mut items: Vec<String>) -> String {
    let others = items.len().saturating_sub(MOST_NAMED);
    items.truncate(MOST_NAMED);
    items.extend((others > 0).then(|| format!("and {others} more")));
    joined(items, ", ")
}

/// Whether `time` says how fast series number `index` solves, and not only how fast it starts.
pub(super) fn shows_work(experiment: &Experiment, index: usize, time: f64) -> bool {
    let mut times = experiment.cells_of(index).filter_map(Cell::sound_time);
    experiment.series[index].conditions.clock == Clock::Solver
        || time >= LONGEST_START_UP_NS
        || times.any(|shorter| time >= WORK_OVER_START_UP * shorter)
}

/// A solver that has a time on some board.
#[derive(Clone, Copy)]
struct Finisher<'a> {
    series: &'a Series,
    cell: &'a Cell,
    time: f64,
    shows_work: bool,
}

impl<'a> Finisher<'a> {
    /// The solvers that have a sound time on `board` and were never wrong, the fastest first.
    fn all_on(experiment: &'a Experiment, board: &'a BoardResults) -> Vec<Self> {
        let finisher = |(index, series): (usize, &'a Series)| {
            let cell = board.cells[index].as_ref().filter(|_| !series.wrong)?;
            let time = cell.sound_time()?;
            Some(Self { series, cell, time, shows_work: shows_work(experiment, index, time) })
        };
        let mut all: Vec<_> = experiment.series.iter().enumerate().filter_map(finisher).collect();
        all.sort_by(|a, b| a.time.total_cmp(&b.time));
        all
    }

    /// A phrase that says how many times as fast as `other` this solver is. `None` if the lead may be noise.
    fn lead_over(&self, other: &Self) -> Option<String> {
        let ratio = other.time / self.time;
        let is_real = match Difference::between(&other.cell.timed_runs(), &self.cell.timed_runs()) {
            Some(found) => found.is_real(LEVEL) && found.ratio > 1.0 && matters(ratio),
            None => ratio >= UNTESTED_LEAD,
        };
        is_real.then(|| {
            format!("{} times as fast as {}", units::significant(ratio), other.series.label)
        })
    }

    fn is_a_sat_solver(&self) -> bool {
        self.cell.work(Measure::Clauses).is_some()
    }
}

pub(super) fn place(board: &BoardResults) -> String {
    if board.is_open() { format!("At n = {}", board.n) } else { format!("On {}", board.name) }
}

/// Sentences that say which solver is fastest on `board`, and by how much. `None` if no solver has a time
/// there.
pub(super) fn on(experiment: &Experiment, board: &BoardResults) -> Option<String> {
    let finishers = Finisher::all_on(experiment, board);
    let (winner, others) = finishers.split_first()?;
    let (mut level, mut behind, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
    for other in others {
        match winner.lead_over(other) {
            _ if !other.shows_work => hidden.push(other.series.label.clone()),
            Some(lead) => behind.push(lead),
            None => level.push(other.series.label.clone()),
        }
    }
    let stopped = lower_bounds(experiment, board, winner.series);

    let (place, label, time) = (place(board), &winner.series.label, units::time(winner.time));
    let has_won = hidden.is_empty() && !(behind.is_empty() && stopped.is_empty());
    let sentences = [
        Some(match level.is_empty() {
            true if has_won => format!("{place}, {label} is the fastest, with {time}."),
            true => format!("{place}, {label} takes {time}."),
            false => format!(
                "{place}, {label} takes {time}, and is level within noise with {}.",
                listed(level)
            ),
        }),
        (!behind.is_empty()).then(|| format!("It is {}.", listed(behind))),
        (!stopped.is_empty()).then(|| {
            format!("Where others timed out, their limit shows that it is {}.", stopped.join("; "))
        }),
        (!hidden.is_empty()).then(|| {
            format!("Start-up may hide the work of {}; larger sizes would show it.", listed(hidden))
        }),
    ];
    Some(joined(sentences.into_iter().flatten(), " "))
}

/// A sentence that compares the fastest SAT solver with the fastest other solver. It is about the last of
/// `boards` that both kinds finish and on which one has a clear lead.
pub(super) fn against_sat(experiment: &Experiment, boards: &[BoardResults]) -> Option<String> {
    boards.iter().rev().find_map(|board| {
        let finishers = Finisher::all_on(experiment, board);
        let winner = finishers.first()?;
        let rival =
            finishers.iter().find(|other| other.is_a_sat_solver() != winner.is_a_sat_solver())?;
        let lead = winner.lead_over(rival).filter(|_| rival.shows_work)?;
        let kind = if rival.is_a_sat_solver() { "SAT solver" } else { "solver without SAT" };
        Some(format!(
            "{}, {} is {lead}, the fastest {kind} there.",
            place(board),
            winner.series.label
        ))
    })
}

/// Phrases with a lower bound on the lead of `winner` over the solvers that timed out on `board` or were
/// skipped there. Each is compared with `winner` on the board where it timed out.
fn lower_bounds(experiment: &Experiment, board: &BoardResults, winner: &Series) -> Vec<String> {
    let mut bounds: Vec<(usize, f64, Vec<String>)> = Vec::new();
    for (index, series) in experiment.series.iter().enumerate().filter(|(_, series)| !series.wrong)
    {
        let Some((last, limit)) = time_out(experiment, board, index) else { continue };
        if !shows_work(experiment, index, limit) {
            continue;
        }
        let winning = experiment.cells(last).find(|(other, _)| other.label == winner.label);
        let Some(time) =
            winning.and_then(|(_, cell)| cell.sound_time()).filter(|&time| time < limit)
        else {
            continue;
        };
        // A lower bound is rounded down, to two digits.
        let unit = 10f64.powi((limit / time).log10() as i32) / 10.0;
        let bound = (limit / time / unit).floor() * unit;
        match bounds.iter_mut().find(|(size, same, _)| (*size, *same) == (last.n, bound)) {
            Some((.., labels)) => labels.push(series.label.clone()),
            None => bounds.push((last.n, bound, vec![series.label.clone()])),
        }
    }
    bounds.sort_by_key(|(size, ..)| std::cmp::Reverse(*size));
    let in_words = |(size, bound, labels): (usize, f64, _)| {
        let decimals = usize::from(bound < 10.0);
        format!("at n = {size} more than {bound:.decimals$} times as fast as {}", listed(labels))
    };
    bounds.into_iter().take(MOST_BOUNDS).map(in_words).collect()
}

/// The board and the limit at which series number `index` timed out, if that is why it has no time on `board`.
fn time_out<'a>(
    experiment: &'a Experiment,
    board: &'a BoardResults,
    index: usize,
) -> Option<(&'a BoardResults, f64)> {
    let cell = board.cells[index].as_ref().filter(|cell| cell.times.is_none())?;
    if cell.count(Status::Skipped) > 0 {
        let mut smaller =
            experiment.open_boards().iter().rev().filter(|smaller| smaller.n < board.n);
        time_out(experiment, smaller.find(|smaller| smaller.cells[index].is_some())?, index)
    } else {
        cell.limit_ns.filter(|_| cell.count(Status::GaveUp) == 0).map(|limit| (board, limit))
    }
}
