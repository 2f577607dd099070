//! The table of median times, with a row for each board and a column for each solver, that `queenlab compare`
//! prints when it ends.

use queenlab_core::contract::Task;
use queenlab_core::sys::wording::joined;

use super::cell::Cell;
use super::groups::Detail;
use super::summary::{BoardResults, Experiment, Series, all_cells};
use super::table::{Align, Table};
use super::units;
use crate::measurements::{Clock, Status, Verdict};

/// The table of median times. `None` if no board is listed individually.
pub(super) fn table(experiment: &Experiment, detail: Detail) -> Option<Table> {
    let boards = experiment.listed_boards(detail);
    let title = format!("{}: median time", experiment.title());
    let mut table =
        Table::with_solver_columns(title, experiment.label_column(), experiment.series.iter());
    table.notes = notes(experiment, boards);
    let answer_heading = if experiment.task == Task::Count { "count" } else { "answer" };
    table.columns.push((answer_heading.into(), Align::Right));
    table.columns.push(("verdict".into(), Align::Left));

    for (row, board) in boards.iter().enumerate() {
        let answer = match board.answer {
            Some((Verdict::Disputed, _)) => ["?".into(), Verdict::Disputed.to_string()],
            Some((verdict, answer)) => [experiment.answer_text(answer), verdict.to_string()],
            None => ["?".into(), String::new()],
        };
        let times = board.cells.iter().map(|cell| cell.as_ref().map(cell_text).unwrap_or_default());
        table.rows.push(std::iter::once(board.label()).chain(times).chain(answer).collect());
        let ranked_time = |(index, series): (usize, &Series)| {
            if series.wrong { None } else { board.sound_time(index) }
        };
        table.mark_least(row, 1, experiment.series.iter().enumerate().map(ranked_time));
    }
    table.unless_empty()
}

fn notes(experiment: &Experiment, boards: &[BoardResults]) -> Vec<String> {
    let mut notes = Vec::new();
    let mut note_if = |applies: fn(&Cell) -> bool, note: &str| {
        if all_cells(boards).any(applies) {
            notes.push(note.to_string());
        }
    };
    note_if(
        |cell| cell.verdict() == Some(Verdict::Wrong),
        "WRONG marks a wrong answer. The verdict in the last column is only on the value beside it.",
    );
    note_if(|cell| cell.times.is_none() && cell.count(Status::Timeout) > 0, "> marks a time-out.");
    note_if(
        |cell| cell.times.is_some() && cell.count(Status::Timeout) > 0,
        "* Some samples timed out.",
    );
    note_if(shows_share_solved, "A percentage is the share of the runs that gave an answer.");
    note_if(
        |cell| cell.count(Status::Unsupported) > 0,
        "n/a: the solver refused or gave up; the CSV says why.",
    );
    let programs =
        experiment.series.iter().filter(|series| series.conditions.clock == Clock::Process);
    let programs = joined(programs.map(|series| &series.label), ", ");
    if !programs.is_empty() {
        notes.push(format!("Timed as whole processes, start-up included: {programs}."));
    }
    notes
}

fn shows_share_solved(cell: &Cell) -> bool {
    let sometimes_lacks_memory = cell.times.is_some() && cell.count(Status::OutOfMemory) > 0;
    sometimes_lacks_memory || cell.count(Status::GaveUp) > 0
}

/// The text for `cell` in a table: its median time, or the reason why it has none. The time of a wrong answer
/// is never shown.
pub(super) fn cell_text(cell: &Cell) -> String {
    let solved = || units::percent(cell.count(Status::Ok) as f64 / cell.samples() as f64);
    let has_timed_out = cell.count(Status::Timeout) > 0;
    match (cell.verdict(), cell.failure(), &cell.times) {
        (Some(Verdict::Wrong), ..) => "WRONG".into(),
        (_, Some(failure), _) => failure.to_string().to_uppercase(),
        (.., Some(times)) if shows_share_solved(cell) => {
            format!("{} ({})", units::time(times.median), solved())
        }
        (.., Some(times)) => units::time(times.median) + if has_timed_out { "*" } else { "" },
        _ if cell.count(Status::GaveUp) > 0 => format!("gave up ({} solved)", solved()),
        _ if has_timed_out => {
            cell.limit_ns.map_or("timeout".into(), |limit| format!("> {}", units::time(limit)))
        }
        _ if cell.count(Status::OutOfMemory) > 0 => "out of memory".into(),
        _ if cell.count(Status::Skipped) > 0 => "skipped".into(),
        _ => "n/a".into(),
    }
}
