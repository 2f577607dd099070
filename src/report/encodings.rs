//! The table that sets formulas side by side: their size, their time, and what unit propagation infers.

use queenlab_core::formats::cells::or_empty;

use super::measure::Measure;
use super::overview::cell_text;
use super::summary::{BoardResults, Experiment};
use super::table::{Align, Table};
use super::units;

/// The table for the last board that the most encodings have finished. `None` unless there are two encodings,
/// or a user's.
pub(super) fn table(experiment: &Experiment) -> Option<Table> {
    let encoded =
        |board| experiment.cells(board).filter(|(series, _)| !series.inference.is_empty());
    let finishers = |board: &&BoardResults| {
        experiment
            .cells(board)
            .filter(|(series, cell)| !series.inference.is_empty() && cell.times.is_some())
            .count()
    };
    let board = experiment.boards.iter().max_by_key(finishers)?;
    let has_an_encoder = encoded(board).any(|(_, cell)| cell.encoder_ns.is_some());
    if encoded(board).count() < 2 && !has_an_encoder {
        return None;
    }
    let rows = encoded(board).map(|(series, cell)| {
        let work = |measure| or_empty(cell.work(measure).map(f64::round));
        vec![
            series.label.clone(),
            work(Measure::Variables),
            work(Measure::Clauses),
            series.inference.clone(),
            work(Measure::Conflicts),
            cell_text(cell),
            or_empty(cell.encoder_ns.map(units::time)),
        ]
    });
    let columns = [
        ("solver", Align::Left),
        ("variables", Align::Right),
        ("clauses", Align::Right),
        ("infers", Align::Left),
        ("conflicts", Align::Right),
        ("solve", Align::Right),
        ("encoder", Align::Right),
    ];
    let shown = if has_an_encoder { &columns[..] } else { &columns[..columns.len() - 1] };
    let rows = rows.map(|row| row[..shown.len()].to_vec()).collect();
    let title = format!("{}: the formulas for {}", experiment.title(), board.description());
    let note = "Unit propagation infers attacks if a queen closes every square that she attacks, and rows or columns if the last open square of each gets its queen.";
    let mut table = Table::new(title, shown, rows, note);
    if has_an_encoder {
        table.notes.push("The encoder is your program, whose time is no part of the solve.".into());
    }
    Some(table)
}
