//! One line per solver over all boards that are not open, as in a competition.

use super::cell::Cell;
use super::summary::{Experiment, Series};
use super::table::{Align, Table};
use super::units;

pub(super) struct Standing<'a> {
    pub series: &'a Series,
    pub solved: usize,
    /// Of the solved boards.
    pub total_ns: f64,
    /// The mean time, with twice the time limit for an unsolved board. `None` if no row shows the limit.
    par2_ns: Option<f64>,
    /// The boards on which it was the fastest.
    wins: usize,
}

/// The best first. A solver with a wrong answer is last.
pub(super) fn of(experiment: &Experiment) -> Vec<Standing<'_>> {
    let boards = experiment.named_boards();
    let limit_in = |cell: &Option<Cell>| cell.as_ref()?.limit_ns;
    let any_limit =
        boards.iter().flat_map(|board| &board.cells).filter_map(limit_in).reduce(f64::max);
    let time_of = |index: usize, cells: &[Option<Cell>]| {
        cells[index].as_ref()?.sound_time().filter(|_| !experiment.series[index].wrong)
    };
    let fastest: Vec<_> = boards
        .iter()
        .map(|board| {
            (0..board.cells.len()).filter_map(|index| time_of(index, &board.cells)).reduce(f64::min)
        })
        .collect();

    let mut standings = Vec::new();
    for (index, series) in experiment.series.iter().enumerate() {
        if boards.iter().all(|board| board.cells[index].is_none()) {
            continue;
        }
        let times: Vec<_> = boards.iter().map(|board| time_of(index, &board.cells)).collect();
        let solved = times.iter().flatten().count();
        let total_ns = times.iter().flatten().sum();
        let limit =
            boards.iter().filter_map(|board| limit_in(&board.cells[index])).reduce(f64::max);
        let penalty = match boards.len() - solved {
            0 => Some(0.0),
            unsolved => limit.or(any_limit).map(|limit| 2.0 * limit * unsolved as f64),
        };
        standings.push(Standing {
            series,
            solved,
            total_ns,
            par2_ns: penalty.map(|penalty| (total_ns + penalty) / boards.len() as f64),
            wins: times
                .iter()
                .zip(&fastest)
                .filter(|(time, best)| time.is_some() && time == best)
                .count(),
        });
    }
    standings.sort_by(|a, b| {
        let by_solved = a.series.wrong.cmp(&b.series.wrong).then(b.solved.cmp(&a.solved));
        by_solved.then(a.total_ns.total_cmp(&b.total_ns))
    });
    standings
}

pub(super) fn table(experiment: &Experiment) -> Option<Table> {
    let boards = experiment.named_boards().len();
    if boards < 2 {
        return None;
    }
    let standings = of(experiment);
    let row = |standing: &Standing<'_>| {
        let figures = if standing.series.wrong {
            ["WRONG", "", "", ""].map(String::from)
        } else {
            [
                standing.solved.to_string(),
                if standing.solved > 0 { units::time(standing.total_ns) } else { String::new() },
                standing.par2_ns.map_or("?".into(), units::time),
                standing.wins.to_string(),
            ]
        };
        std::iter::once(standing.series.label.clone()).chain(figures).collect()
    };
    let columns = [
        ("solver", Align::Left),
        ("solved", Align::Right),
        ("total time", Align::Right),
        ("PAR-2", Align::Right),
        ("wins", Align::Right),
    ];
    let mut table = Table::new(
        format!("{}: {boards} boards", experiment.title()),
        &columns,
        standings.iter().map(row).collect(),
        "The total is of the solved boards. PAR-2 is the mean, with twice the time limit for an unsolved board.",
    );
    if standings.iter().any(|standing| !standing.series.wrong && standing.par2_ns.is_none()) {
        table.notes.push("?: nothing timed out, so the measurements do not show the limit.".into());
    }
    Some(table)
}
