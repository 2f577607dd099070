//! The CSV through which a course system takes marks: Moodle's grading worksheet, or Canvas's gradebook.
//!
//! The columns follow the source code of the two systems: `assign_grading_table` and `GradebookImporter`.

use std::path::Path;

use queenlab_core::error::{Error, Result};
use queenlab_core::formats::cells::escape_formula;
use queenlab_core::formats::records::{Record, Table, to_csv};
use queenlab_core::formats::text::{decode, read_bytes};
use queenlab_core::sys::wording::{excerpt, joined};
use queenlab_reader::patterns::pattern;

use super::row::parse_mark;

const POINTS_POSSIBLE: &str = "Points Possible";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum System {
    Moodle,
    Canvas,
}

/// A row of the worksheet that is about a student.
pub(super) struct Participant {
    /// The index of the row.
    pub row: usize,
    pub id: String,
    /// Empty under Moodle's blind marking.
    pub name: String,
    /// In Moodle's group work, the name of the student's group.
    pub group: Option<String>,
    /// The most points that the student can get.
    pub most: f64,
}

pub struct Worksheet {
    pub(super) system: System,
    pub(super) participants: Vec<Participant>,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// The index of the column that takes the marks.
    column: usize,
}

impl Worksheet {
    /// Reads the file at `path`. `wanted` is the heading of the column for the marks, if the user has named it.
    pub fn read(path: &Path, wanted: Option<&str>) -> Result<Self> {
        let bytes = read_bytes(path)?;
        let text = decode(&bytes);
        let error = |cause: String| Error::Input(format!("{}{cause}", path.display()));
        let is_moodles = |header: &Record| {
            // Moodle translates its headings, so the user may have to name the one for the marks.
            let has_the_grade = |grade| position(header, grade).is_some_and(|index| index > 1);
            has_the_grade(wanted.unwrap_or("Grade")) && position(header, "name").is_none()
        };
        let is_canvases =
            |header: &Record| ["ID", "Section"].iter().all(|it| position(header, it).is_some());
        let Some(table) = Table::find(&text, |header| is_canvases(header) || is_moodles(header))
        else {
            let grade = wanted.unwrap_or("Grade");
            return Err(error(format!(
                " is neither Moodle's grading worksheet, with a column {grade}, nor Canvas's gradebook, with ID and Section; if Moodle is in another language, name that column with --column"
            )));
        };
        let (header, rows) = (table.header, table.rows.collect::<Vec<_>>());
        let system = if is_canvases(&header) { System::Canvas } else { System::Moodle };
        let (column, participants) = match system {
            System::Moodle => moodle_participants(&header, &rows, wanted.unwrap_or("Grade")),
            System::Canvas => canvas_participants(&header, &rows, wanted),
        }
        .map_err(error)?;
        let width = header.cells().len();
        let mut rows: Vec<_> = rows.iter().map(Record::raw_cells).collect();
        // Both systems refuse a row with fewer cells than the header, which a spreadsheet may write.
        rows.iter_mut().for_each(|row| row.resize(width.max(row.len()), String::new()));
        Ok(Self { system, participants, header: header.raw_cells(), rows, column })
    }

    pub fn heading(&self) -> &str {
        &self.header[self.column]
    }

    /// Puts `mark` into `row`, and returns what was there.
    pub(super) fn fill(&mut self, row: usize, mark: String) -> String {
        std::mem::replace(&mut self.rows[row][self.column], mark)
    }

    pub fn to_csv(&self) -> String {
        // Students choose their names and Moodle's online text. The systems read neither back, but they do
        // read what follows, which must stay as it is.
        let feedback = self.header.iter().position(|it| it.trim() == "Last modified (grade)");
        let first_read = feedback.unwrap_or(self.column);
        let cell = |(index, cell): (usize, &String)| {
            let is_a_formula = cell.starts_with(['=', '+', '-', '@']) && cell.len() > 1;
            if index < first_read && is_a_formula && parse_mark(cell).is_none() {
                escape_formula(cell)
            } else {
                cell.clone()
            }
        };
        let rows = self.rows.iter().map(|row| row.iter().enumerate().map(cell).collect());
        to_csv([self.header.clone()].into_iter().chain(rows))
    }
}

fn position(header: &Record, heading: &str) -> Option<usize> {
    header.cells().position(|cell| cell.to_lowercase() == heading.to_lowercase())
}

/// The column for the marks and the students, or else an error that follows the name of the file.
type Participants = Result<(usize, Vec<Participant>), String>;

/// Moodle's columns are the identifier, the name unless marking is blind, and later the grade and its maximum.
/// In group work, the group is among those between.
fn moodle_participants(header: &Record, rows: &[Record], grade: &str) -> Participants {
    let column = position(header, grade).unwrap_or_default();
    let is_english = position(header, "Identifier").is_some();
    let place =
        |heading, otherwise| if is_english { position(header, heading) } else { Some(otherwise) };
    let (identifier, name) = (place("Identifier", 0).unwrap_or(0), place("Full name", 1));
    let (group, most) = (place("Group", column - 1), place("Maximum Grade", column + 1));
    let participant = |(index, row): (usize, &Record)| {
        let (line, cell) = (row.line, row.cell(identifier));
        let Some((_, [id])) = pattern(r"^\D+(\d+)$").captures(cell).map(|found| found.extract())
        else {
            return Err(format!(
                ":{line}: {} is no identifier such as \"Participant 7\"",
                excerpt(cell)
            ));
        };
        let Some(most) = most.and_then(|most| parse_mark(row.cell(most))) else {
            return Err(format!(
                ":{line}: there is no maximum grade; the assignment must be graded in points, and not on a scale"
            ));
        };
        let text = |column: usize| row.cell(column).to_string();
        // Under blind marking, the second column is the status, and the one before the grade.
        let name =
            name.filter(|&name| name + 1 < column || is_english).map(text).unwrap_or_default();
        Ok(Participant { row: index, id: id.into(), name, group: group.map(text), most })
    };
    Ok((column, rows.iter().enumerate().map(participant).collect::<Result<_, _>>()?))
}

/// Canvas has a column for each assignment, such as `Lab 3 (1234)`, and a row with the points of each.
fn canvas_participants(header: &Record, rows: &[Record], wanted: Option<&str>) -> Participants {
    let Some(points) = rows.iter().find(|row| row.cell(0).contains(POINTS_POSSIBLE)) else {
        return Err(format!(" has no row {POINTS_POSSIBLE}; export the gradebook again"));
    };
    let most = |column: usize| parse_mark(points.cell(column));
    let assignments: Vec<_> =
        (0..header.cells().len()).filter(|&column| most(column).is_some()).collect();
    let is_wanted = |column: &&usize| {
        let heading = header.cell(**column).to_lowercase();
        let title = pattern(r" \(\d+\)$").replace(&heading, "");
        wanted.is_none_or(|wanted| [&*heading, &*title].contains(&&*wanted.to_lowercase()))
    };
    let [&column] = assignments.iter().filter(is_wanted).collect::<Vec<_>>()[..] else {
        if assignments.is_empty() {
            return Err(" has no assignment with points".into());
        }
        let headings =
            joined(assignments.iter().map(|&column| format!("{:?}", header.cell(column))), ", ");
        return Err(format!(": choose one of its assignments with --column: {headings}"));
    };
    let id = position(header, "ID").unwrap_or_default();
    let participant = |(index, row): (usize, &Record)| Participant {
        row: index,
        id: row.cell(id).into(),
        // The name is in one column, or in two.
        name: joined(row.cells().take(id), ", "),
        group: None,
        most: most(column).unwrap_or_default(),
    };
    let students = rows.iter().enumerate().filter(|(_, row)| !row.cell(id).is_empty());
    Ok((column, students.map(participant).collect()))
}
