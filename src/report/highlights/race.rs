//! Who is fastest on one board, and by how much.

use crate::measurements::{Clock, Status};
use crate::report::cell::Cell;
use crate::report::significance::{Difference, matters};
use crate::report::summary::{BoardResults, Experiment, Series};

const MOST_BOUNDS: usize = 2;
/// The significance level: the chance of claiming a lead for one of two equally fast solvers.
const LEVEL: f64 = 0.01;
/// If there are too few samples for a test, a solver must be this many times as fast to be called faster.
pub(super) const UNTESTED_LEAD: f64 = 2.0;
/// An outside program's time counts as mostly solving, not start-up, if it is at least this many times its
/// shortest time or the time that it does not report, or at least `LONGEST_START_UP_NS`.
const WORK_OVER_START_UP: f64 = 10.0;
const LONGEST_START_UP_NS: f64 = 2e9;

/// The fastest solver on a board, and how the others compare with it. Solvers are given by their labels.
pub(in crate::report) struct Race<'a> {
    pub board: &'a BoardResults,
    pub winner: &'a str,
    pub time: f64,
    /// The solvers that the samples cannot rank against the winner, however far apart their medians are.
    pub undecided: Vec<&'a str>,
    pub leads: Vec<Lead<'a>>,
    pub lower_bounds: Vec<LowerBound<'a>>,
    pub hidden_by_start_up: Vec<&'a str>,
}

/// How many times as fast as another solver the winner is.
pub(in crate::report) struct Lead<'a> {
    pub ratio: f64,
    pub over: &'a str,
}

/// The least lead of the winner over some solvers that timed out on the board of `size`.
pub(in crate::report) struct LowerBound<'a> {
    pub size: usize,
    pub ratio: f64,
    pub over: Vec<&'a str>,
}

/// Whether `time` says how fast series number `index` solves, and not only how fast it starts.
pub(in crate::report) fn shows_work(experiment: &Experiment, index: usize, time: f64) -> bool {
    let mut times = experiment.cells_of(index).filter_map(Cell::sound_time);
    experiment.series[index].conditions.clock == Clock::Solver
        || time >= LONGEST_START_UP_NS
        || time >= WORK_OVER_START_UP * experiment.series[index].start_up_ns
        || times.any(|shorter| time >= WORK_OVER_START_UP * shorter)
}

/// A solver that has a time on some board.
pub(super) struct Finisher<'a> {
    pub series: &'a Series,
    cell: &'a Cell,
    pub time: f64,
    pub shows_work: bool,
}

impl<'a> Finisher<'a> {
    /// The solvers that have a sound time on `board` and were never wrong, the fastest first.
    pub fn all_on(experiment: &'a Experiment, board: &'a BoardResults) -> Vec<Self> {
        let finisher = |(index, series): (usize, &'a Series)| {
            let cell = board.cells[index].as_ref()?;
            let time = cell.sound_time()?;
            Some(Self { series, cell, time, shows_work: shows_work(experiment, index, time) })
        };
        let mut all: Vec<_> = experiment.ranked_series().filter_map(finisher).collect();
        all.sort_by(|a, b| a.time.total_cmp(&b.time));
        all
    }

    /// `None` if the lead may be noise.
    pub fn lead_over(&self, other: &Self) -> Option<Lead<'a>> {
        let ratio = other.time / self.time;
        let is_real = match Difference::between(&other.cell.timed_runs(), &self.cell.timed_runs()) {
            Some(found) => found.is_real(LEVEL) && found.ratio > 1.0 && matters(ratio),
            None => ratio >= UNTESTED_LEAD,
        };
        is_real.then_some(Lead { ratio, over: &other.series.label })
    }
}

impl<'a> Race<'a> {
    /// `None` if no solver has a time on `board`.
    pub fn on(experiment: &'a Experiment, board: &'a BoardResults) -> Option<Self> {
        let finishers = Finisher::all_on(experiment, board);
        let (first, others) = finishers.split_first()?;
        let (mut undecided, mut leads, mut hidden_by_start_up) =
            (Vec::new(), Vec::new(), Vec::new());
        for other in others {
            if !other.shows_work {
                hidden_by_start_up.push(&*other.series.label);
            } else if let Some(lead) = first.lead_over(other) {
                leads.push(lead);
            } else {
                undecided.push(&*other.series.label);
            }
        }
        let (winner, time) = (&*first.series.label, first.time);
        let lower_bounds = lower_bounds(experiment, board, winner);
        Some(Self { board, winner, time, undecided, leads, lower_bounds, hidden_by_start_up })
    }
}

/// The least leads of `winner` over the solvers that timed out on `board` or were skipped there. Each is
/// compared with `winner` on the board where it timed out.
fn lower_bounds<'a>(
    experiment: &'a Experiment,
    board: &BoardResults,
    winner: &str,
) -> Vec<LowerBound<'a>> {
    let mut bounds: Vec<LowerBound<'a>> = Vec::new();
    for (index, series) in experiment.ranked_series() {
        let Some((last, limit)) = time_out(experiment, board, index) else { continue };
        let winning = experiment.cells(last).find(|(other, _)| other.label == winner);
        let Some(time) = winning.and_then(|(_, cell)| cell.sound_time()) else { continue };
        if time >= limit || !shows_work(experiment, index, limit) {
            continue;
        }
        let ratio = rounded_down(limit / time);
        match bounds.iter_mut().find(|bound| bound.size == last.n && bound.ratio == ratio) {
            Some(bound) => bound.over.push(&series.label),
            None => bounds.push(LowerBound { size: last.n, ratio, over: vec![&series.label] }),
        }
    }
    bounds.sort_by_key(|bound| std::cmp::Reverse(bound.size));
    bounds.truncate(MOST_BOUNDS);
    bounds
}

/// A lower bound on a ratio, rounded down to two digits.
pub(super) fn rounded_down(ratio: f64) -> f64 {
    let unit = 10f64.powi(ratio.log10() as i32);
    (ratio / unit * 10.0).floor() * unit / 10.0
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
    } else if cell.count(Status::GaveUp) > 0 {
        None
    } else {
        Some((board, cell.limit_ns?))
    }
}
