//! The grades of a class as a table, and one student's marks for Gradescope.

use std::collections::HashMap;

use queenlab_core::formats::cells::or_empty;
use queenlab_core::sys::files;
use queenlab_core::sys::wording::{counted, joined};
use queenlab_judge::formats::gradebook::{FEEDBACK, GradeRow, Gradebook, POINTS};
use queenlab_judge::grade::{Marks, RIGHT};
use serde_json::json;

use super::table::{Align, Table};
use super::units;

/// The gradebook as an output file. `start` is empty, so any existing file may be replaced: it has already
/// been read as a gradebook by then.
pub(crate) const CSV: files::Kind =
    files::Kind { name: "a table of grades", start: "", comment: None };
pub(crate) const GRADESCOPE: files::Kind = files::Kind {
    name: "a file of results for Gradescope",
    start: "{\n  \"extra_data\": {\n    \"queenlab\"",
    comment: None,
};

pub(crate) fn to_terminal(book: &Gradebook) -> String {
    table(book).to_terminal()
}

/// The table of grades, with one row for each row of `book`. The columns for the id, the points, the task and
/// the place are left out if they are empty.
pub(super) fn table(book: &Gradebook) -> Table {
    let places = places(&book.rows);
    let megabytes = |bytes| format!("{:.1} MB", bytes as f64 / 1e6);
    let cell = |number: usize, column: &str| {
        let row = &book.rows[number];
        match column {
            "place" => or_empty(places[number]),
            "time" => or_empty(row.measurement("time_ns").map(|time| units::time(time as f64))),
            "memory" => or_empty(row.measurement("peak_rss_bytes").map(megabytes)),
            "remark" => remark(row),
            _ => row.get(column).into(),
        }
    };
    let is_filled = |column: &str| (0..book.rows.len()).any(|row| !cell(row, column).is_empty());
    let mut columns = vec![
        ("name", Align::Left),
        ("id", Align::Left),
        ("verdict", Align::Left),
        ("score", Align::Right),
        (POINTS, Align::Right),
        ("task", Align::Left),
        ("place", Align::Right),
        ("sizes", Align::Left),
        ("time", Align::Right),
        ("memory", Align::Right),
        ("remark", Align::Left),
    ];
    let is_optional = |column: &str| ["id", POINTS, "task", "place"].contains(&column);
    columns.retain(|(column, _)| !is_optional(column) || is_filled(column));
    let rows = (0..book.rows.len())
        .map(|row| columns.iter().map(|(column, _)| cell(row, column)).collect());
    let right = book.rows.iter().filter(|row| row.get("verdict") == RIGHT).count();
    let title = format!("{right} of {} right", counted(book.rows.len(), "submission"));
    Table::new(title, &columns, rows.collect(), &note_on_times(&book.rows))
}

/// The text of the remark column: lateness, flags, and the part of the stored remark that the other columns
/// do not already show. The row may come from the CSV of an earlier run, so the remark is only known as text.
fn remark(row: &GradeRow) -> String {
    let whole = row.get("remark");
    let rest = if row.get("verdict") != RIGHT {
        // A verdict in capitals may come before the cause.
        let parts = whole.split_once(": ").filter(|(start, _)| *start == start.to_uppercase());
        parts.map_or(whole, |(_, cause)| cause)
    } else if row.get("assignment").is_empty() {
        whole.split_once("; ").map_or("", |(_, left_out)| left_out)
    } else {
        ""
    };
    joined([row.get("late"), row.get("flag"), rest].iter().filter(|part| !part.is_empty()), "; ")
}

/// The rank of each row by time, among the correct and unflagged rows with the same task, size and
/// assignment. Other rows have no rank.
fn places(rows: &[GradeRow]) -> Vec<Option<usize>> {
    let mut ranked: HashMap<[&str; 3], usize> = HashMap::new();
    let mut places = Vec::new();
    // The rows are sorted by time already.
    for row in rows {
        let is_ranked = row.get("verdict") == RIGHT
            && row.get("flag").is_empty()
            && row.measurement("time_ns").is_some();
        if is_ranked {
            let group = ["task", "n", "assignment"].map(|column| row.get(column));
            places.push(Some(*ranked.entry(group).and_modify(|place| *place += 1).or_insert(1)));
        } else {
            places.push(None);
        }
    }
    places
}

fn note_on_times(rows: &[GradeRow]) -> String {
    let timed = rows.iter().filter(|row| !row.get("n").is_empty());
    let mut groups: Vec<_> = timed.map(|row| (row.get("task"), row.get("n"))).collect();
    groups.sort_unstable();
    groups.dedup();
    match groups[..] {
        [] => "Only right programs are timed.".into(),
        [(_, size)] => format!("Time and memory are those of the whole process at n = {size}."),
        _ => {
            let describe_group = |(task, size): &(&str, &str)| {
                format!("n = {size} for {}", if task.is_empty() { "the rest" } else { task })
            };
            format!(
                "Time and memory are those of the whole process at {}. A place is among programs with the same task.",
                joined(groups.iter().map(describe_group), ", ")
            )
        }
    }
}

/// The text of the feedback file for the student with this `name`. `command` is the command line that repeats
/// the test.
pub(crate) fn to_feedback(name: &str, marks: &Marks<'_>, command: &str) -> String {
    format!("{}{name}: {}\n\n{}", FEEDBACK.start, marks.summary(), marks.feedback(command))
}

/// The text of a feedback file without the heading that [`to_feedback`] gave it.
pub(super) fn feedback_body(file: &str) -> Option<&str> {
    file.split_once("\n\n").map(|(_heading, body)| body)
}

/// The results.json of an autograder, with one test for each part.
pub(crate) fn to_gradescope(marks: &Marks<'_>, command: &str) -> String {
    // Gradescope needs a number, so a part without a score has 0 and says so in its name.
    let points_of = |number| marks.points_of(number).unwrap_or(0.0);
    let tests = marks.assignment.parts.iter().enumerate().map(|(number, part)| {
        let is_graded = marks.points_of(number).is_some();
        json!({
            "name": if is_graded { part.name.clone() } else { format!("{} (not graded yet)", part.name) },
            "score": points_of(number),
            "max_score": part.points,
            "status": if marks.parts[number].result.is_right() { "passed" } else { "failed" },
            "output": marks.feedback_on_part(number),
        })
    });
    let total: f64 = (0..marks.parts.len()).map(points_of).sum();
    // All output formats are "text", since Gradescope's other formats would let a program's output act as
    // HTML.
    let results = json!({
        "extra_data": { "queenlab": env!("CARGO_PKG_VERSION"), "verdict": marks.verdict() },
        "score": (100.0 * total).round() / 100.0,
        "output": format!("{}\n{}", marks.summary(), marks.evidence(command)),
        "output_format": "text",
        "test_name_format": "text",
        "test_output_format": "text",
        "tests": tests.collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}
