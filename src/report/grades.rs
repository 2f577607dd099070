//! The grades of a class as a table, and one student's marks for Gradescope.

use queenlab_core::formats::cells::or_empty;
use queenlab_core::sys::files;
use queenlab_core::sys::wording::{counted, joined};
use queenlab_judge::grade::Marks;
use queenlab_judge::gradebook::{GradeRow, Gradebook, POINTS, RIGHT};
use serde_json::json;

use super::table::{Align, Table};
use super::units;

/// Autograders often write a result of their own first, in case the tests crash. So any JSON is replaced.
pub(crate) const GRADESCOPE: files::Kind =
    files::Kind { name: "a file of results for Gradescope", start: "{", comment: None };
/// A program is ranked before another only if it is quicker by both of these. Starting Java takes nearly that
/// long, and one run can differ from the next by that share.
const NOISE_NS: u64 = 100_000_000;
const NOISE_PERCENT: u64 = 25;

pub(crate) fn to_terminal(book: &Gradebook) -> String {
    table(book, &[]).to_terminal()
}

/// The table of grades, with the points of the `parts` that have these columns. The columns for the id, the
/// points, the task and the place are left out if they are empty.
pub(super) fn table(book: &Gradebook, parts: &[String]) -> Table {
    let rows: Vec<_> = book.graded_rows().collect();
    let places = places(&rows);
    let megabytes = |bytes| format!("{:.1} MB", bytes as f64 / 1e6);
    let cell = |number: usize, column: &str| {
        let row = rows[number];
        match column {
            "place" => or_empty(places[number]),
            "time" => or_empty(row.measurement("time_ns").map(|time| units::time(time as f64))),
            "memory" => or_empty(row.measurement("peak_rss_bytes").map(megabytes)),
            "remark" => remark(row),
            _ => row.get(column).into(),
        }
    };
    let is_filled = |column: &str| (0..rows.len()).any(|row| !cell(row, column).is_empty());
    let mut columns = vec![
        ("name", Align::Left),
        ("id", Align::Left),
        ("verdict", Align::Left),
        ("score", Align::Right),
        (POINTS, Align::Right),
    ];
    columns.extend(parts.iter().map(|part| (part.as_str(), Align::Right)));
    columns.extend([
        ("task", Align::Left),
        ("place", Align::Right),
        ("sizes", Align::Left),
        ("time", Align::Right),
        ("memory", Align::Right),
        ("remark", Align::Left),
    ]);
    let is_optional = |column: &str| ["id", POINTS, "task", "place"].contains(&column);
    columns.retain(|(column, _)| !is_optional(column) || is_filled(column));
    let cells =
        (0..rows.len()).map(|row| columns.iter().map(|(column, _)| cell(row, column)).collect());
    let right = rows.iter().filter(|row| row.get("verdict") == RIGHT).count();
    let title = format!("{right} of {} right", counted(rows.len(), "submission"));
    let mut note = note_on_times(&rows);
    if is_filled("place") {
        note += " Times that are too close to tell apart share a place.";
    }
    Table::new(title, &columns, cells.collect(), &note)
}

/// The text of the remark column: lateness, flags, and the part of the stored remark that the other columns
/// do not already show. The row may come from the CSV of an earlier run, so the remark is only known as text.
fn remark(row: &GradeRow) -> String {
    /// One of these comes before the cause, unless the name of a part does.
    const VERDICTS: [&str; 8] = [
        "WRONG ANSWER: ",
        "UNREADABLE OUTPUT: ",
        "CRASH: ",
        "TIME-OUT: ",
        "BUILD FAILED: ",
        "INCOMPLETE: ",
        "NEEDS A LOOK: ",
        "NOT GRADED: ",
    ];
    let whole = row.get("remark");
    let rest = if row.get("verdict") != RIGHT {
        VERDICTS.iter().find_map(|verdict| whole.strip_prefix(verdict)).unwrap_or(whole)
    } else if row.get("assignment").is_empty() {
        whole.split_once("; ").map_or("", |(_, left_out)| left_out)
    } else {
        ""
    };
    let by_hand = if row.is_marked_by_hand() && !row.get("flag").contains("by hand") {
        "marked by hand"
    } else {
        ""
    };
    joined(
        [row.get("late"), by_hand, row.get("flag"), rest].iter().filter(|part| !part.is_empty()),
        "; ",
    )
}

/// The place of each row among the right and unsuspected rows with the same task, size and assignment: one
/// more than the number of those that are clearly quicker. If none is, no row of them has a place.
fn places(rows: &[&GradeRow]) -> Vec<Option<usize>> {
    let timed = |row: &GradeRow| {
        let group = ["task", "n", "assignment"].map(|column| row.get(column).to_string());
        let is_ranked = row.get("verdict") == RIGHT && !row.is_suspected();
        Some((group, row.measurement("time_ns").filter(|_| is_ranked)?))
    };
    let timed: Vec<_> = rows.iter().map(|row| timed(row)).collect();
    let place = |(group, time): &([String; 3], u64)| {
        let times =
            timed.iter().flatten().filter(|(other, _)| other == group).map(|(_, time)| *time);
        let quicker_than = |time: u64| {
            let is_quicker = |other: &u64| {
                time.saturating_sub(*other) > NOISE_NS.max(other / 100 * NOISE_PERCENT)
            };
            times.clone().filter(is_quicker).count()
        };
        (quicker_than(times.clone().max()?) > 0).then(|| 1 + quicker_than(*time))
    };
    timed.iter().map(|timed| place(timed.as_ref()?)).collect()
}

fn note_on_times(rows: &[&GradeRow]) -> String {
    let timed = rows.iter().filter(|row| !row.get("n").is_empty());
    let mut groups: Vec<_> = timed.map(|row| (row.get("task"), row.get("n"))).collect();
    groups.sort_unstable();
    groups.dedup();
    match groups[..] {
        [] => "Only right programs are timed.".into(),
        [(_, size)] => format!("The time is the CPU time of the whole process at n = {size}."),
        _ => {
            let describe_group = |(task, size): &(&str, &str)| {
                format!("n = {size} for {}", if task.is_empty() { "the rest" } else { task })
            };
            format!(
                "The time is the CPU time of the whole process at {}. A place is among programs with the same task.",
                joined(groups.iter().map(describe_group), ", ")
            )
        }
    }
}

/// The results.json of an autograder, with one test for each part.
pub(crate) fn to_gradescope(marks: &Marks<'_>, summary: &str, command: &str) -> String {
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
        "output": format!("{summary}\n{}", marks.evidence(command)),
        "output_format": "text",
        "test_name_format": "text",
        "test_output_format": "text",
        "tests": tests.collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}
