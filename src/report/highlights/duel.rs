//! The lab's question: does SAT or backtracking win, by how much, and from which n on?

use std::fmt;

use super::race::{Finisher, UNTESTED_LEAD, rounded_down};
use crate::measurements::Status;
use crate::report::cell::Cell;
use crate::report::summary::{BoardResults, Experiment, Series};
use crate::report::units;

/// The solvers that stand for backtracking. Our faster solvers do much more than that.
const BACKTRACKERS: [&str; 3] = ["array", "column", "bitmask"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Sat,
    Backtracking,
}

impl Side {
    fn of(experiment: &Experiment, index: usize) -> Option<Self> {
        if BACKTRACKERS.contains(&&*experiment.series[index].conditions.solver) {
            return Some(Self::Backtracking);
        }
        experiment.cells_of(index).any(Cell::has_a_formula).then_some(Self::Sat)
    }

    fn name(self) -> &'static str {
        if self == Self::Sat { "SAT" } else { "backtracking" }
    }
}

/// The result on the open boards, on each of which the fastest solver of one side meets that of the other.
pub(in crate::report) struct Duel<'a> {
    /// The largest size at which either side has a time.
    largest: usize,
    win: Option<Win<'a>>,
    /// The program whose start-up leaves the largest size without a winner.
    slow_starter: Option<&'a str>,
}

/// One side's wins at every size `from` one on.
struct Win<'a> {
    side: Side,
    from: usize,
    /// The lead at the largest of those sizes at which both sides have a time, or else a lower bound.
    lead: Option<Lead<'a>>,
    /// The largest of the smaller sizes at which the other side wins.
    last_loss: Option<usize>,
}

struct Lead<'a> {
    size: usize,
    winner: &'a str,
    /// `None` if the whole other side timed out, so that `ratio` is a lower bound.
    loser: Option<&'a str>,
    ratio: f64,
}

/// The result on one board. It has no winner if the times are too close, or one side was not measured.
struct Round<'a> {
    size: usize,
    winner: Option<Side>,
    lead: Option<Lead<'a>>,
    /// The fastest solver of the slower side, if its time may be mostly start-up.
    slow_starter: Option<&'a str>,
}

impl<'a> Duel<'a> {
    /// `None` unless both sides were measured on at least two open boards.
    pub fn new(experiment: &'a Experiment) -> Option<Self> {
        let sides: Vec<_> =
            (0..experiment.series.len()).map(|index| Side::of(experiment, index)).collect();
        let rounds: Vec<_> = experiment
            .open_boards()
            .iter()
            .filter_map(|board| Round::on(experiment, &sides, board))
            .collect();
        let [_, .., last] = &rounds[..] else { return None };
        let (largest, Some(side)) = (last.size, last.winner) else {
            return Some(Self { largest: last.size, win: None, slow_starter: last.slow_starter });
        };
        let streak = rounds.iter().rev().take_while(|round| round.winner == Some(side)).count();
        let from = rounds[rounds.len() - streak].size;
        let last_loss = rounds
            .iter()
            .rfind(|round| round.winner.is_some_and(|it| it != side))
            .map(|it| it.size);
        let leads = rounds.into_iter().rev().take(streak).filter_map(|round| round.lead);
        let lead = leads.max_by_key(|lead| (lead.loser.is_some(), lead.size));
        Some(Self { largest, win: Some(Win { side, from, lead, last_loss }), slow_starter: None })
    }
}

impl<'a> Round<'a> {
    /// `None` if a side is missing from `board`, or neither has finished it.
    fn on(
        experiment: &'a Experiment,
        sides: &[Option<Side>],
        board: &'a BoardResults,
    ) -> Option<Self> {
        let side_of = |series: &Series| {
            sides[experiment.series.iter().position(|other| std::ptr::eq(other, series))?]
        };
        let finishers = Finisher::all_on(experiment, board);
        let (first, side) =
            finishers.iter().find_map(|finisher| Some((finisher, side_of(finisher.series)?)))?;
        let is_a_rival =
            |series: &Series| !series.wrong && side_of(series).is_some_and(|its| its != side);
        let (size, winner) = (board.n, &*first.series.label);

        if let Some(rival) = finishers.iter().find(|other| is_a_rival(other.series)) {
            // A few samples seldom pass the test, and a large ratio of medians needs none.
            let ratio = rival.time / first.time;
            let is_clear =
                rival.shows_work && (ratio >= UNTESTED_LEAD || first.lead_over(rival).is_some());
            let lead = Lead { size, winner, loser: Some(&rival.series.label), ratio };
            let slow_starter = lead.loser.filter(|_| !rival.shows_work);
            return Some(Self {
                size,
                winner: is_clear.then_some(side),
                lead: Some(lead),
                slow_starter,
            });
        }
        let rivals: Vec<_> =
            experiment.cells(board).filter(|(series, _)| is_a_rival(series)).collect();
        let was_skipped = rivals.iter().any(|(_, cell)| cell.count(Status::Skipped) > 0);
        match rivals.iter().filter_map(|(_, cell)| cell.limit_ns).reduce(f64::min) {
            Some(limit) => {
                let lead =
                    Lead { size, winner, loser: None, ratio: rounded_down(limit / first.time) };
                let winner = (lead.ratio > 1.0).then_some(side);
                Some(Self { size, winner, lead: Some(lead), slow_starter: None })
            }
            // The other side has timed out on a smaller board already.
            None => was_skipped.then_some(Self {
                size,
                winner: Some(side),
                lead: None,
                slow_starter: None,
            }),
        }
    }
}

impl fmt::Display for Duel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { largest, win, slow_starter } = self;
        if let Some(program) = slow_starter {
            return write!(
                f,
                "there is no winner at n = {largest}, since the time of {program} may be mostly start-up. Take a larger n, or leave it out."
            );
        }
        let Some(Win { side, from, lead, last_loss }) = win else {
            return write!(
                f,
                "neither SAT nor backtracking is clearly faster at n = {largest}, the largest size that one finished."
            );
        };
        let (name, other) =
            (side.name(), if *side == Side::Sat { Side::Backtracking } else { Side::Sat }.name());
        if from == largest {
            write!(f, "{name} wins at n = {largest}, the largest size measured")?;
        } else {
            write!(f, "{name} wins at every size measured from n = {from} to {largest}")?;
        }
        if let Some(size) = last_loss {
            write!(f, ", after {other} last won at n = {size}")?;
        }
        match lead {
            Some(Lead { size, winner, loser: Some(loser), ratio }) => {
                write!(
                    f,
                    "; at n = {size}, {winner} is {} times as fast as {loser}.",
                    units::significant(*ratio)
                )
            }
            Some(Lead { size, winner, loser: None, ratio }) => {
                write!(
                    f,
                    "; at n = {size}, {winner} is more than {ratio} times as fast, as {other} timed out."
                )
            }
            None => f.write_str("."),
        }
    }
}
