//! What an experiment shows, in a few sentences.

use super::details::ranked;
use super::groups::Group;
use super::success::Runs;
use super::summary::{BoardResults, Experiment, Series};
use super::{growth, standings, transition, units};
use crate::formats::measurements::Status;
use crate::sys::wording::{counted, joined};

/// A sentence names at most so many solvers. The tables have all.
const MOST_NAMED: usize = 10;
const MOST_BOUNDS: usize = 2;
/// A ratio within so many standard errors of 1, or below this, is no lead.
const STANDARD_ERRORS: f64 = 2.0;
const LEAST_LEAD: f64 = 1.05;
/// A slower growth per unit of n is better told as a power of n.
const LEAST_TELLING_FACTOR: f64 = 1.2;

pub(super) fn of(experiment: &Experiment) -> Vec<String> {
    let mut sentences = Vec::new();
    match (experiment.open_boards(), experiment.named_boards()) {
        ([], [only]) => sentences.extend(race(experiment, only)),
        (open, _) => sentences.extend(open.iter().rev().find_map(|board| race(experiment, board))),
    }
    sentences.extend(growths(experiment));
    for groups in experiment.families() {
        for of_one_size in groups.chunk_by(|one, other| one.size() == other.size()) {
            sentences.extend(hardest(experiment, of_one_size));
        }
    }
    sentences.extend(leader(experiment));
    sentences.extend(successes(experiment));
    if sentences.is_empty() {
        sentences.push("No solver has a time that can be ranked.".into());
    }
    sentences
}

fn listed(mut items: Vec<String>) -> String {
    let others = items.len().saturating_sub(MOST_NAMED);
    items.truncate(MOST_NAMED);
    items.extend((others > 0).then(|| format!("and {others} more")));
    joined(items, ", ")
}

/// Who is fastest on `board` and by how much. `None` if nobody has a time there.
fn race(experiment: &Experiment, board: &BoardResults) -> Option<String> {
    let mut finishers: Vec<_> = ranked(experiment, board)
        .filter_map(|(series, cell, ratio)| Some((series, cell.times?.median, ratio?)))
        .collect();
    finishers.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (winner, best, _) = *finishers.first()?;

    let mut level = Vec::new();
    let mut behind = Vec::new();
    for (series, _, ratio) in &finishers[1..] {
        if ratio.value < LEAST_LEAD.max(1.0 + STANDARD_ERRORS * ratio.error.unwrap_or(0.0)) {
            level.push(series.label.clone());
        } else {
            behind.push(format!(
                "{} times as fast as {}",
                units::significant(ratio.value),
                series.label
            ));
        }
    }
    let stopped = lower_bounds(experiment, board, winner);

    let place =
        if board.is_open() { format!("At n = {}", board.n) } else { format!("On {}", board.name) };
    let time = units::time(best);
    let mut sentences = vec![match (level.is_empty(), behind.is_empty() && stopped.is_empty()) {
        (true, true) => format!("{place}, {} takes {time}.", winner.label),
        (true, false) => format!("{place}, {} is the fastest, with {time}.", winner.label),
        (false, _) => format!(
            "{place}, {} takes {time}, and is level within noise with {}.",
            winner.label,
            listed(level)
        ),
    }];
    sentences.extend((!behind.is_empty()).then(|| format!("It is {}.", listed(behind))));
    sentences.extend(
        (!stopped.is_empty())
            .then(|| format!("Against those that timed out, it is {}.", stopped.join("; "))),
    );
    Some(sentences.join(" "))
}

/// How far `winner` is ahead, at least, of those that timed out on `board` or were skipped there.
/// Each is held against it on the board where it timed out.
fn lower_bounds(experiment: &Experiment, board: &BoardResults, winner: &Series) -> Vec<String> {
    let mut bounds: Vec<(usize, f64, Vec<String>)> = Vec::new();
    for (index, series) in experiment.series.iter().enumerate().filter(|(_, series)| !series.wrong)
    {
        let Some((last, limit)) = time_out(experiment, board, index) else { continue };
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

fn growths(experiment: &Experiment) -> Vec<String> {
    let mut factors = Vec::new();
    let mut powers = Vec::new();
    for (index, series) in experiment.series.iter().enumerate() {
        let Some(factor) = growth::of_time(experiment, index).map(|growth| growth.rate.value)
        else {
            continue;
        };
        match growth::power_of_time(experiment, index).filter(|_| factor < LEAST_TELLING_FACTOR) {
            Some(power) => powers.push((power.rate.value, &series.label)),
            None => factors.push((factor, &series.label)),
        }
    }
    let sentence = |(opening, mut rates): (&str, Vec<(f64, &String)>)| {
        rates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rates: Vec<_> =
            rates.iter().map(|(rate, label)| format!("{rate:.1} for {label}")).collect();
        (!rates.is_empty()).then(|| format!("{opening} {}.", listed(rates)))
    };
    let kinds = [
        ("With each step in n, the time grows by a factor of", factors),
        ("The time grows about as n to the power", powers),
    ];
    kinds.into_iter().filter_map(sentence).collect()
}

/// Where the boards of one family and size turn unsolvable, and where they cost most.
fn hardest(experiment: &Experiment, groups: &[Group<'_>]) -> Option<String> {
    let [first, .., last] = groups else { return None };
    let share = |group: &Group<'_>| transition::solvable(*group).map(|rate| rate.share);
    let crossing = groups.windows(2).find(|pair| {
        share(&pair[0]) >= Some(0.5) && share(&pair[1]).is_some_and(|share| share < 0.5)
    });
    let mut text =
        format!("In the family {} at n = {}, the share solvable ", first.family(), first.size());
    text += &match crossing {
        Some(pair) => format!(
            "falls below half between the parameters {} and {}.",
            pair[0].parameter(),
            pair[1].parameter()
        ),
        None => format!(
            "does not cross one half between the parameters {} and {}.",
            first.parameter(),
            last.parameter()
        ),
    };

    let mut peaks = Vec::new();
    for (index, series) in experiment.series.iter().enumerate().filter(|(_, series)| !series.wrong)
    {
        // Where a median is unknown, the peak may be there.
        let times: Option<Vec<_>> = groups
            .iter()
            .map(|group| Some((group.median_time(index)?, group.parameter())))
            .collect();
        if let Some((_, parameter)) = times.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0))
        {
            peaks.push(format!("{parameter} for {}", series.label));
        }
    }
    if !peaks.is_empty() {
        text += &format!(" The median time is highest at {}.", listed(peaks));
    }
    Some(text)
}

fn leader(experiment: &Experiment) -> Option<String> {
    let boards = experiment.named_boards().len();
    let standings = standings::of(experiment);
    let ranked = standings.iter().filter(|standing| standing.solved > 0);
    let deeds: Vec<_> = ranked
        .map(|standing| {
            format!(
                "{} solves {} in {}",
                standing.series.label,
                standing.solved,
                units::time(standing.total_ns)
            )
        })
        .collect();
    (boards > 1 && !deeds.is_empty())
        .then(|| format!("Of {}, {}.", counted(boards, "board"), listed(deeds)))
}

fn successes(experiment: &Experiment) -> Option<String> {
    let largest = experiment.open_boards().last().filter(|_| experiment.has_giving_up())?;
    let mut rates = Vec::new();
    for index in experiment.incomplete_series() {
        let rate = Runs::with_a_chance(Group(std::slice::from_ref(largest)), index).rate();
        rates.extend(rate.map(|rate| {
            format!("{} for {}", units::percent(rate.share), experiment.series[index].label)
        }));
    }
    (!rates.is_empty()).then(|| {
        format!(
            "At n = {}, the share of runs that find a solution is {}.",
            largest.n,
            listed(rates)
        )
    })
}
