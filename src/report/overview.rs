//! The table of board by solver that `compare` ends with.

use super::summary::{Cell, Experiment};
use super::table::{Align, Table};
use super::units;
use crate::contract::Task;
use crate::formats::measurements::{Clock, Status, Verdict};

pub(super) fn table(experiment: &Experiment) -> Table {
    let all_open = experiment.boards.iter().all(|board| board.is_open());
    let mut columns =
        vec![if all_open { ("n".into(), Align::Right) } else { ("board".into(), Align::Left) }];
    columns.extend(experiment.series.iter().map(|series| (series.label.clone(), Align::Right)));
    columns.push((
        if experiment.task == Task::Count { "count" } else { "answer" }.into(),
        Align::Right,
    ));
    columns.push(("verdict".into(), Align::Left));

    let rows: Vec<Vec<_>> = (experiment.boards.iter())
        .map(|board| {
            let answer = match board.answer() {
                Some((Verdict::Disputed, _)) => ["?".into(), Verdict::Disputed.to_string()],
                Some((verdict, answer)) => [experiment.answer_text(answer), verdict.to_string()],
                None => ["?".into(), String::new()],
            };
            let times =
                board.cells.iter().map(|cell| cell.as_ref().map(cell_text).unwrap_or_default());
            std::iter::once(board.label()).chain(times).chain(answer).collect()
        })
        .collect();

    let cells = || experiment.boards.iter().flat_map(|board| board.cells.iter().flatten());
    let whole_process: Vec<_> = experiment
        .series
        .iter()
        .filter(|series| series.conditions.clock == Clock::Process)
        .map(|series| series.label.as_str())
        .collect();
    let notes = [
        cells()
            .any(|cell| cell.times.is_none() && cell.count(Status::Timeout) > 0)
            .then(|| "> marks a time-out.".into()),
        cells()
            .any(|cell| cell.times.is_some() && cell.count(Status::Timeout) > 0)
            .then(|| "* Some samples timed out.".into()),
        cells()
            .any(|cell| cell.count(Status::Unsupported) > 0)
            .then(|| "n/a: the solver refused or gave up; the CSV says why.".into()),
        (!whole_process.is_empty()).then(|| {
            format!("Timed as whole processes, start-up included: {}.", whole_process.join(", "))
        }),
    ];
    Table {
        title: format!("{}: median time", experiment.title()),
        columns,
        rows,
        notes: notes.into_iter().flatten().collect(),
    }
}

/// The median, or why there is none. A wrong answer has no time worth showing.
pub(super) fn cell_text(cell: &Cell) -> String {
    match (cell.verdict(), cell.failure(), &cell.times) {
        (Some(Verdict::Wrong), ..) => "WRONG".into(),
        (_, Some(failure), _) => failure.to_string().to_uppercase(),
        (.., Some(times)) => {
            units::time(times.median) + if cell.count(Status::Timeout) > 0 { "*" } else { "" }
        }
        _ if cell.count(Status::Timeout) > 0 => {
            cell.limit_ns.map_or("timeout".into(), |limit| format!("> {}", units::time(limit)))
        }
        _ if cell.count(Status::Skipped) > 0 => "skipped".into(),
        _ => "n/a".into(),
    }
}
