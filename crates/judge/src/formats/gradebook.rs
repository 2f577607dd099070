//! The grades CSV, with one row for each student.
//!
//! Cells are kept as text, so that marks and columns which a teacher has added survive a merge.

use std::collections::BTreeMap;
use std::path::Path;

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::cells::{self, escape_formula, unescape_formula};
use queenlab_core::formats::records::{Record, Table, to_csv};
use queenlab_core::formats::text::{MAX_BYTES, decode};
use queenlab_core::sys::files;

/// The columns that queenlab writes. Older files have only those up to `remark`. docs/grade.md explains them
/// all.
const COLUMNS: [&str; 17] = [
    "name",
    "verdict",
    "score",
    "sizes",
    "n",
    "time_ns",
    "peak_rss_bytes",
    "flag",
    "remark",
    "id",
    "late",
    "task",
    "program",
    "digest",
    "assignment",
    "computed_score",
    "feedback",
];
/// A CSV that lacks one of these columns is not taken for a table of grades.
const REQUIRED: [&str; 3] = ["name", "verdict", "score"];
/// The name of the column with an assignment's total points. The column for each part of the assignment has
/// this name followed by the name of the part.
pub const POINTS: &str = "points";
/// The kind of file that holds a student's feedback. A row names that file in its column `feedback`.
pub const FEEDBACK: files::Kind =
    files::Kind { name: "a feedback file", start: "Feedback for ", comment: None };

#[derive(Clone, Default)]
pub struct GradeRow(BTreeMap<String, String>);

impl GradeRow {
    /// The cell in `column`, which is empty if there is no such column.
    pub fn get(&self, column: &str) -> &str {
        self.0.get(column).map_or("", String::as_str)
    }

    pub fn set(&mut self, column: &str, cell: impl Into<String>) {
        self.0.insert(column.into(), cell.into());
    }

    /// The mark in `column`, also after a spreadsheet has given it a decimal comma.
    pub fn number(&self, column: &str) -> Option<f64> {
        self.get(column).replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The time or the memory in `column`, also after a spreadsheet has grouped its digits.
    pub fn measurement(&self, column: &str) -> Option<u64> {
        cells::measured(self.get(column)).ok().flatten()
    }

    /// Updates this row with the cells of a `new` grade. If a teacher has edited the score, the score and the
    /// points are kept, as long as the submitted files and the assignment are the same.
    pub fn update(&mut self, mut new: Self) {
        let is_same_work =
            ["digest", "assignment"].iter().all(|column| new.get(column) == self.get(column));
        if self.has_an_edited_score() && is_same_work {
            new.remove_score_and_points();
        } else {
            self.remove_score_and_points();
        }
        self.0.extend(new.0);
    }

    fn has_an_edited_score(&self) -> bool {
        match self.number("score") {
            Some(score) => Some(score) != self.number("computed_score"),
            // Only a teacher writes a score that is no number, such as "excused".
            None => !self.get("score").is_empty(),
        }
    }

    fn remove_score_and_points(&mut self) {
        self.0.retain(|column, _| column != "score" && !column.starts_with(POINTS));
    }
}

pub struct Gradebook {
    pub columns: Vec<String>,
    pub rows: Vec<GradeRow>,
}

impl Default for Gradebook {
    fn default() -> Self {
        Self { columns: COLUMNS.map(String::from).into(), rows: Vec::new() }
    }
}

impl Gradebook {
    pub(crate) fn add_column(&mut self, name: &str) {
        if !self.columns.iter().any(|column| column == name) {
            self.columns.push(name.into());
        }
    }

    /// Reads the grades of any version, also after a spreadsheet has saved them.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, MAX_BYTES)?;
        let text = decode(&bytes);
        let error = |cause: String| {
            let name = path.display();
            Error::Input(format!("{name} {cause}, so it is not replaced without --force"))
        };
        let is_our_header = |header: &Record| {
            let has = |column: &str| header.cells().any(|cell| cell.eq_ignore_ascii_case(column));
            REQUIRED.into_iter().all(has)
        };
        let mut book = Self::default();
        if text.trim().is_empty() {
            return Ok(book);
        }
        let Some(table) = Table::find(&text, is_our_header) else {
            return Err(error("exists and is not a table of grades".into()));
        };
        if table.titles > 0 {
            return Err(error("has text above its header, which would be lost".into()));
        }
        let column_name = |cell: &str| {
            let known = COLUMNS.iter().find(|column| column.eq_ignore_ascii_case(cell));
            known.map_or(unescape_formula(cell), |column| *column).to_string()
        };
        let header: Vec<_> = table.header.cells().map(column_name).collect();
        for (index, column) in header.iter().enumerate().filter(|(_, column)| !column.is_empty()) {
            if header[..index].contains(column) {
                return Err(error(format!("has the column {column} twice")));
            }
            book.add_column(column);
        }
        for record in table.rows {
            let mut row = GradeRow::default();
            for (index, cell) in record.cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                let Some(column) = header.get(index).filter(|column| !column.is_empty()) else {
                    let line = record.line;
                    return Err(error(format!("has a cell without a heading in line {line}")));
                };
                row.set(column, unescape_formula(cell));
            }
            book.rows.push(row);
        }
        Ok(book)
    }

    pub fn to_csv(&self) -> String {
        let header: Vec<_> = self.columns.iter().map(|column| escape_formula(column)).collect();
        let record = |row: &GradeRow| {
            self.columns.iter().map(|column| escape_formula(row.get(column))).collect::<Vec<_>>()
        };
        to_csv(std::iter::once(header).chain(self.rows.iter().map(record)))
    }
}
