//! The grades CSV, with one row for each student.
//!
//! The teacher edits this file too. So its titles, the order of its columns and the text of its cells are
//! written back as they were read.

use std::path::Path;

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::cells::{escape_formula, unescape_formula};
use queenlab_core::formats::records::{Record, Table, to_csv};
use queenlab_core::formats::text::{decode, read_bytes};

use super::row::{GradeRow, POINTS, RECORD, Student};

/// The columns that queenlab always writes. Older files have only those up to `remark`. docs/grade.md
/// explains them all.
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
/// These columns hold text that students have chosen.
const STUDENTS_TEXT: [&str; 4] = ["name", "id", "program", "feedback"];

struct Column {
    /// What the rows call this column. A column of the teacher's may have no heading or a repeated one, and
    /// then has a key that no heading can have.
    key: String,
    heading: String,
}

#[derive(Default)]
pub struct Gradebook {
    titles: Vec<Vec<String>>,
    columns: Vec<Column>,
    pub rows: Vec<GradeRow>,
}

impl Gradebook {
    /// Reads the grades of any version, also after a spreadsheet has saved them.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_bytes(path)?, path)?.ok_or_else(|| {
            let (path, columns) = (path.display(), REQUIRED.join(", "));
            Error::Input(format!("{path} is not a table of grades, with the columns {columns}"))
        })
    }

    /// The table in `bytes`, which were read from `path`. `None` if they hold something else.
    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Option<Self>> {
        let text = decode(bytes);
        if text.trim().is_empty() {
            return Ok(Some(Self::default()));
        }
        let is_our_header = |header: &Record| {
            let has = |column: &str| header.cells().any(|cell| cell.eq_ignore_ascii_case(column));
            REQUIRED.into_iter().all(has)
        };
        let Some(table) = Table::find(&text, is_our_header) else { return Ok(None) };
        let titles = table.titles.iter().map(Record::raw_cells).collect();
        let mut book = Self { titles, ..Self::default() };
        for heading in table.header.raw_cells() {
            let name = unescape_formula(heading.trim());
            let mut ours = COLUMNS.into_iter().chain([POINTS, RECORD]);
            let key = ours.find(|column| column.eq_ignore_ascii_case(&name.replace(' ', "_")));
            if let Some(key) = key.filter(|key| book.has_column(key)) {
                let (path, line) = (path.display(), table.header.line);
                return Err(Error::Input(format!(
                    "{path}:{line}: the column {key} is there twice"
                )));
            }
            book.push_column(key.unwrap_or(name).into(), heading);
        }
        for record in table.rows {
            let cells = record.raw_cells();
            while cells.iter().skip(book.columns.len()).any(|cell| !cell.is_empty()) {
                book.push_column(String::new(), String::new());
            }
            let keys = book.columns.iter().map(|column| column.key.clone());
            book.rows.push(GradeRow::from_cells(keys.zip(cells).collect()));
        }
        Ok(Some(book))
    }

    fn push_column(&mut self, mut key: String, heading: String) {
        if key.is_empty() || self.has_column(&key) {
            key = format!(" {}", self.columns.len());
        }
        self.columns.push(Column { key, heading });
    }

    fn has_column(&self, key: &str) -> bool {
        self.columns.iter().any(|column| column.key == key)
    }

    /// Adds those of our columns that `row` needs and the table lacks.
    pub(super) fn add_columns_for(&mut self, row: &GradeRow) {
        let points = row.points_columns();
        let keys = COLUMNS.into_iter().chain(points.iter().map(String::as_str));
        for key in keys.chain([RECORD]) {
            if !self.has_column(key) {
                self.push_column(key.into(), escape_formula(key));
            }
        }
    }

    /// The index of the row of `student`.
    pub fn find(&self, student: &Student) -> Option<usize> {
        let find = |owns: fn(&Student, &GradeRow) -> bool| {
            self.rows.iter().position(|row| owns(student, row))
        };
        find(Student::has_the_id_of).or_else(|| find(Student::has_the_name_of))
    }

    /// The rows that are about a student, and not lines such as a total that the teacher has added.
    pub fn graded_rows(&self) -> impl Iterator<Item = &GradeRow> {
        self.rows.iter().filter(|row| !row.get("verdict").is_empty())
    }

    pub fn to_csv(&self) -> String {
        let cell = |row: &GradeRow, key: &str| match key {
            RECORD => row.record_cell(),
            // A spreadsheet may have dropped the apostrophe that keeps such a text from being a formula.
            _ if STUDENTS_TEXT.contains(&key) => escape_formula(row.get(key)),
            _ => row.raw(key).into(),
        };
        let header = self.columns.iter().map(|column| column.heading.clone()).collect();
        let rows =
            self.rows.iter().map(|row| self.columns.iter().map(|it| cell(row, &it.key)).collect());
        to_csv(self.titles.iter().cloned().chain([header]).chain(rows))
    }
}
