//! The sentences for each highlight, in words that claim no more than the samples show.

use std::fmt::{self, Display, Formatter};

use queenlab_core::sys::wording::{counted, joined};

use super::race::{Lead, LowerBound, Race};
use super::{Crossing, Highlight};
use crate::report::summary::BoardResults;
use crate::report::units;

/// The most solvers that a sentence names. The tables list all of them.
const MOST_NAMED: usize = 10;

impl Display for Highlight<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rates = |rates: &[(f64, &str)]| {
            listed(rates.iter().map(|(rate, label)| format!("{rate:.1} for {label}")))
        };
        match self {
            Self::Race(race) => race.fmt(f),
            Self::Duel(duel) => write!(f, "SAT against backtracking: {duel}"),
            Self::GrowthFactors(factors) => {
                write!(f, "With each step in n, the time grows by a factor of {}.", rates(factors))
            }
            Self::GrowthPowers(powers) => {
                write!(f, "The time grows about as n to the power {}.", rates(powers))
            }
            Self::UnclearGrowth(labels) => {
                write!(f, "The growth of {} cannot be told from these times.", listed(labels))
            }
            Self::Transition { family, size, crossing, peaks } => {
                write!(f, "In the family {family} at n = {size}, {crossing}.")?;
                if !peaks.is_empty() {
                    let peaks = peaks.iter().map(|(peak, label)| format!("{peak} for {label}"));
                    write!(f, " The median time is highest at {}.", listed(peaks))?;
                }
                Ok(())
            }
            Self::Scores { boards, scores } => {
                let scores = scores.iter().map(|(score, label)| {
                    let mut solved = score.solved.to_string();
                    if score.runs != *boards {
                        solved += &format!(" of {}", counted(score.runs, "run"));
                    }
                    format!("{label} solves {solved} in {}", units::time(score.total_ns))
                });
                write!(f, "Of {}, {}.", counted(*boards, "board"), listed(scores))
            }
            Self::PairedLead { faster, slower, ratio } => {
                let ratio = units::significant(*ratio);
                write!(
                    f,
                    "By a paired test, {faster} is faster than {slower}, typically {ratio} times."
                )
            }
            Self::PairedLeadOverStartUp { faster, slower } => {
                write!(
                    f,
                    "{faster} takes less time than {slower}, whose start-up may hide its work."
                )
            }
            Self::PairedUndecided { faster, slower } => {
                write!(f, "A paired test cannot tell which of {faster} and {slower} is faster.")
            }
            Self::SuccessRates { size, shares } => {
                let shares = listed(
                    shares
                        .iter()
                        .map(|(share, label)| format!("{} for {label}", units::percent(*share))),
                );
                write!(f, "At n = {size}, the share of runs that find a solution is {shares}.")
            }
            Self::NothingRanked => f.write_str("No solver has a time that can be ranked."),
            Self::FormulaSizes { board, smallest: (least, smallest), largest: (most, largest) } => {
                write!(
                    f,
                    "{}, the formulas have from {least} clauses for {smallest} to {most} for {largest}.",
                    place(board)
                )
            }
        }
    }
}

impl Display for Race<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { board, winner, time, undecided, leads, lower_bounds, hidden_by_start_up } = self;
        let time = units::time(*time);
        let beats_someone = !leads.is_empty() || !lower_bounds.is_empty();
        write!(f, "{}, {winner} ", place(board))?;
        if !undecided.is_empty() {
            write!(
                f,
                "takes {time}. These samples cannot tell whether that is faster than {}.",
                listed(undecided)
            )?;
        } else if beats_someone && hidden_by_start_up.is_empty() {
            write!(f, "is the fastest, with {time}.")?;
        } else {
            write!(f, "takes {time}.")?;
        }
        if !leads.is_empty() {
            write!(f, " It is {}.", listed(leads))?;
        }
        if !lower_bounds.is_empty() {
            let bounds = joined(lower_bounds, "; ");
            write!(f, " Where others timed out, their limit shows that it is {bounds}.")?;
        }
        if !hidden_by_start_up.is_empty() {
            let hidden = listed(hidden_by_start_up);
            write!(f, " Start-up may hide the work of {hidden}; larger sizes would show it.")?;
        }
        Ok(())
    }
}

impl Display for Lead<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} times as fast as {}", units::significant(self.ratio), self.over)
    }
}

impl Display for LowerBound<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { size, ratio, over } = self;
        let decimals = if *ratio < 10.0 { 1 } else { 0 };
        write!(f, "at n = {size} more than {ratio:.decimals$} times as fast as {}", listed(over))
    }
}

impl Display for Crossing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (change, [from, to], remark) = match self {
            Self::Falls(range) => ("falls below half", range, ""),
            Self::FallsAmongUndecided(range) => {
                ("falls below half", range, ", and the crossing lies among the undecided boards")
            }
            Self::Absent(range) => ("does not cross one half", range, ""),
            Self::Rises(range) => ("rises above one half", range, ""),
            Self::Unknown => return f.write_str(
                "too many boards are undecided to tell where the share solvable crosses one half",
            ),
        };
        write!(f, "the share solvable {change} between the parameters {from} and {to}{remark}")
    }
}

fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter().fuse();
    let named = joined(items.by_ref().take(MOST_NAMED), ", ");
    match items.count() {
        0 => named,
        others => format!("{named}, and {others} more"),
    }
}

fn place(board: &BoardResults) -> String {
    if board.is_open() { format!("At n = {}", board.n) } else { format!("On {}", board.name) }
}
