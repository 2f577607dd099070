//! One row of the table of grades, and the student whom it is about.

use std::collections::BTreeMap;

use queenlab_core::formats::cells::{self, escape_formula, unescape_formula};
use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;

use super::Record;

pub const RIGHT: &str = "right";
/// The column with an assignment's total points.
pub const POINTS: &str = "points";
pub(super) const SCORE: &str = "score";
pub(super) const RECORD: &str = "record";

/// The column with the points of the part that has this `name`.
pub(super) fn part_column(name: &str) -> String {
    format!("{POINTS}: {name}").trim_end().into()
}

/// The mark in `cell`, also after a spreadsheet has given it a decimal comma.
pub(super) fn parse_mark(cell: &str) -> Option<f64> {
    let number =
        deunicode::deunicode(cell).trim_end_matches('%').trim().replace(',', ".").parse().ok();
    number.filter(|number: &f64| number.is_finite())
}

#[derive(Clone, Default)]
pub struct GradeRow {
    /// The text of each cell as it stands in the file, by the key of its column.
    cells: BTreeMap<String, String>,
    /// `None` for a row that the teacher or an earlier version has written.
    pub(crate) record: Option<Record>,
}

impl GradeRow {
    pub(super) fn from_cells(cells: BTreeMap<String, String>) -> Self {
        let record = cells.get(RECORD).and_then(|cell| serde_json::from_str(cell).ok());
        let mut row = Self { cells, record };
        row.take_entries();
        row
    }

    /// The text in `column`, which is empty if there is no such column.
    pub fn get(&self, column: &str) -> &str {
        unescape_formula(self.raw(column).trim())
    }

    pub(super) fn raw(&self, column: &str) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(crate) fn set(&mut self, column: &str, text: impl AsRef<str>) {
        self.cells.insert(column.into(), escape_formula(text.as_ref()));
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.cells.keys().map(String::as_str)
    }

    pub(super) fn record_cell(&self) -> String {
        self.record.as_ref().map_or_else(|| self.raw(RECORD).into(), Record::to_json)
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        parse_mark(self.get(column))
    }

    /// The time or the memory in `column`, also after a spreadsheet has grouped its digits.
    pub fn measurement(&self, column: &str) -> Option<u64> {
        cells::measured(self.get(column)).ok().flatten()
    }

    /// Whether a cell holds a formula, which may refer to other cells by their place.
    pub(super) fn has_a_formula(&self) -> bool {
        self.cells.iter().any(|(column, cell)| column != "name" && cell.starts_with('='))
    }

    /// The columns of the total points and of each part. There are none without an assignment file.
    pub fn points_columns(&self) -> Vec<String> {
        let parts = self.record.iter().flat_map(|record| &record.parts);
        let mut columns: Vec<_> = parts.map(|part| part_column(&part.name)).collect();
        if !columns.is_empty() {
            columns.insert(0, POINTS.into());
        }
        columns
    }

    /// The mark in one line, such as "wrong, 87 of 100 (8.7 of 10 points)".
    pub fn summary(&self) -> String {
        let out_of_100 = |score: &str| match parse_mark(score) {
            Some(score) => format!("{score} of 100"),
            None if score.is_empty() => "no score".into(),
            None => score.into(),
        };
        let (verdict, score) = (self.get("verdict"), out_of_100(self.get(SCORE)));
        let points =
            self.describe_points().map(|points| format!(" ({points})")).unwrap_or_default();
        if self.is_marked_by_hand() {
            let computed = out_of_100(self.get("computed_score"));
            format!("{score}{points}, set by the teacher. The tests gave: {verdict}, {computed}")
        } else if self.get(SCORE).is_empty() {
            format!("{verdict}, no score until a person has looked at this{points}")
        } else {
            format!("{verdict}, {score}{points}")
        }
    }

    fn describe_points(&self) -> Option<String> {
        let record = self.record.as_ref()?;
        let mut figures = Vec::new();
        if let (Some(points), Some(most)) = (self.number(POINTS), record.most_points()) {
            figures.push(format!("{points} of {most} points"));
        }
        for part in record.parts.iter().filter(|_| record.parts.len() > 1) {
            let points = self.number(&part_column(&part.name));
            figures
                .extend(points.map(|points| format!("{}: {points} of {}", part.name, part.most)));
        }
        (!figures.is_empty()).then(|| joined(figures, "; "))
    }
}

/// Who has handed something in.
#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    /// The student's id in the course system, or empty if there is none.
    pub id: String,
    /// Whether the course system has marked the hand-in as late.
    pub is_late: bool,
}

impl Student {
    pub fn from_row(row: &GradeRow) -> Self {
        let (mut name, mut id) = (row.get("name"), row.get("id"));
        // The first version wrote no id, and took the name of a Moodle folder for the student's.
        let folder = pattern(r"^(.+?)_(\d+)_assignsubmission_").captures(name);
        if let Some((_, [in_name, in_id])) = folder.filter(|_| id.is_empty()).map(|it| it.extract())
        {
            (name, id) = (in_name, in_id);
        }
        // A spreadsheet writes a long id as 1.2E+11, which is no id any more.
        let id = if pattern(r"^\d[.,]\d+E\+\d+$").is_match(id) { "" } else { id };
        Self { name: name.into(), id: id.into(), is_late: !row.get("late").is_empty() }
    }

    pub fn is_called(&self, name_or_id: &str) -> bool {
        let wanted = name_or_id.to_lowercase();
        [&self.name, &self.id].iter().any(|key| is_same_key(&key.to_lowercase(), &wanted))
    }

    /// Whether `name` is a part of this student's name, or that name in another spelling.
    pub fn may_be_called(&self, name: &str) -> bool {
        let (own, typed) = (words_of(&self.name), words_of(name));
        !typed.is_empty() && typed.iter().all(|word| own.contains(word))
    }

    pub(super) fn has_the_id_of(&self, row: &GradeRow) -> bool {
        is_same_key(&self.id, &Self::from_row(row).id)
    }

    /// Two students may share a name, so a name counts only for a row without an id. `--as` may have made
    /// that row, with the student's id for a name.
    pub(super) fn has_the_name_of(&self, row: &GradeRow) -> bool {
        let other = Self::from_row(row);
        other.id.is_empty()
            && [&self.name, &self.id].iter().any(|key| is_same_key(key, &other.name))
    }
}

/// Whether two ids or names are the same, also after a spreadsheet has made 13.0 of 013.
pub(super) fn is_same_key(a: &str, b: &str) -> bool {
    let number = |key| cells::exact::<u128>(key).ok().flatten();
    !a.is_empty() && (a == b || number(a).is_some_and(|a| number(b) == Some(a)))
}

/// The words of a name in alphabetical order, without accents and punctuation. Canvas puts the family name
/// first, a download drops some punctuation, and people type no accents.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let plain = deunicode::deunicode(name).to_lowercase();
    let words =
        plain.split([' ', ',', '_']).map(|word| word.replace(|it: char| !it.is_alphanumeric(), ""));
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.sort();
    words
}
