//! Grades as rows of the gradebook, where each student has exactly one.

use std::collections::HashSet;

use queenlab_core::formats::cells::or_empty;
use queenlab_core::sys::files;
use queenlab_core::sys::wording::{joined, ranges};

use super::RIGHT;
use super::download::{self, Student};
use super::feedback::without_local_paths;
use super::graded::Grade;
use crate::formats::gradebook::{GradeRow, Gradebook, POINTS};

impl Student {
    /// Whether `row` is this student's. Two students may share a name, but not an id.
    pub(super) fn owns(&self, row: &GradeRow) -> bool {
        // Leading zeros are ignored, since a spreadsheet that saves the gradebook drops them.
        let is_same_id = |id: &str| id.trim_start_matches('0') == self.id.trim_start_matches('0');
        match (self.id.as_str(), row.get("id")) {
            ("", "") => row.get("name") == self.name,
            ("", _) => false,
            (_, "") => {
                row.get("name") == self.name
                    || download::id_in(row.get("name")).is_some_and(|id| is_same_id(&id))
            }
            (_, id) => is_same_id(id),
        }
    }

    pub fn is_called(&self, name_or_id: &str) -> bool {
        [&self.name, &self.id].iter().any(|key| key.to_lowercase() == name_or_id.to_lowercase())
    }

    pub fn from_row(row: &GradeRow) -> Self {
        let is_late = !row.get("late").is_empty();
        Self { name: row.get("name").into(), id: row.get("id").into(), is_late }
    }
}

/// A name for the feedback file of each of `students`. No two are the same, not even on a system
/// that ignores case, and none is that of another student in `earlier`.
pub fn feedback_names(students: &[&Student], earlier: &Gradebook) -> Vec<String> {
    let others =
        earlier.rows.iter().filter(|row| !students.iter().any(|student| student.owns(row)));
    let mut taken: HashSet<_> = others.map(|row| row.get("feedback").to_lowercase()).collect();
    let name_for = |student: &&Student| {
        let Student { name, id, .. } = student;
        let stem = if name.ends_with(id) { name.clone() } else { format!("{name}_{id}") };
        let stem = files::safe_name(&stem);
        let mut file_name = format!("{stem}.txt");
        for number in 2.. {
            if taken.insert(file_name.to_lowercase()) {
                break;
            }
            file_name = format!("{stem}-{number}.txt");
        }
        file_name
    };
    students.iter().map(name_for).collect()
}

/// Puts each of `grades` in the place of that student's earlier row, and sorts the rows. Each grade
/// comes with the name of its feedback file.
pub fn merge(book: &mut Gradebook, grades: &[Grade<'_>], feedback_names: &[String]) {
    let mut earlier = std::mem::take(&mut book.rows);
    for (grade, feedback_name) in grades.iter().zip(feedback_names) {
        let mut new = grade.to_row();
        new.set("feedback", feedback_name);
        for (column, points) in grade.points_by_column() {
            book.add_column(&column);
            new.set(&column, or_empty(points));
        }
        let index = earlier.iter().position(|row| grade.student.owns(row));
        let mut row = index.map(|index| earlier.remove(index)).unwrap_or_default();
        row.update(new);
        book.rows.push(row);
    }
    book.rows.extend(earlier);
    book.rows.sort_by_cached_key(|row| {
        let is_right = row.get("verdict") == RIGHT;
        (
            // The rows without a score come first, since a person must look at them.
            !row.get("score").is_empty(),
            !is_right,
            std::cmp::Reverse(row.number("score").map(|score| (100.0 * score) as i64)),
            is_right.then(|| (row.get("task").to_string(), !row.get("flag").is_empty())),
            row.measurement("time_ns").unwrap_or(u64::MAX),
            row.get("name").to_string(),
        )
    });
}

impl Grade<'_> {
    fn to_row(&self) -> GradeRow {
        let (marks, (size, cost)) = (&self.marks, self.cost.unzip());
        let mut programs: Vec<_> =
            marks.parts.iter().filter_map(|part| part.program.as_ref()).collect();
        programs.dedup();
        let mut row = GradeRow::default();
        row.set("name", &self.student.name);
        row.set("verdict", marks.verdict());
        row.set("score", or_empty(marks.score()));
        row.set("computed_score", or_empty(marks.score()));
        let sizes = self.timed_part().map(|examination| ranges(&examination.sizes()));
        row.set("sizes", or_empty(sizes));
        row.set("n", or_empty(size));
        row.set("time_ns", or_empty(cost.map(|cost| cost.time.as_nanos())));
        row.set("peak_rss_bytes", or_empty(cost.and_then(|cost| cost.peak_memory)));
        row.set("flag", joined(&marks.flags, "; "));
        row.set("remark", without_local_paths(&marks.remark()));
        row.set("id", &self.student.id);
        row.set("late", if self.student.is_late { "late" } else { "" });
        row.set("task", self.task());
        row.set("program", joined(programs, "; "));
        row.set("digest", &marks.digest);
        row.set("assignment", or_empty(marks.assignment.digest.as_ref()));
        row
    }

    /// The gradebook columns for the total points and for the points of each part, with their values. There
    /// are none without an assignment file.
    fn points_by_column(&self) -> Vec<(String, Option<f64>)> {
        let assignment = self.marks.assignment;
        let mut columns = Vec::new();
        if assignment.is_from_a_file() {
            columns.push((POINTS.to_string(), self.marks.points()));
            for (number, part) in assignment.parts.iter().enumerate() {
                columns.push((format!("{POINTS}: {}", part.name), self.marks.points_of(number)));
            }
        }
        columns
    }
}
