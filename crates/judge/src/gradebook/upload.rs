//! Giving each student of a worksheet the mark from the table of grades. In doubt, a student gets none.

use std::io::{self, Cursor, Write};
use std::path::Path;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files;
use queenlab_core::sys::wording::excerpt;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::record::{hundredths, percentage};
use super::row::{POINTS, SCORE, is_same_key, parse_mark, words_of};
use super::worksheet::{Participant, System};
use super::{GradeRow, Gradebook, Record, Student, Worksheet};

/// What Canvas takes for a student who is excused.
const EXCUSED: &str = "EX";

/// The result of filling a worksheet.
pub struct Upload<'a> {
    /// For each mark that was filled in: the index of the participant, and the row that it comes from.
    filled: Vec<(usize, &'a GradeRow)>,
    /// What the teacher should know, as one sentence for each student.
    pub problems: Vec<String>,
}

impl<'a> Upload<'a> {
    pub fn fill(worksheet: &mut Worksheet, book: &'a Gradebook) -> Self {
        let mut upload = Self { filled: Vec::new(), problems: Vec::new() };
        let mut rows_of = vec![Vec::new(); worksheet.participants.len()];
        for row in book.rows.iter().filter(|row| !row.get("name").is_empty()) {
            let student = Student::from_row(row);
            match participants_for(&student, worksheet) {
                Ok(found) => found.into_iter().for_each(|index| rows_of[index].push(row)),
                Err(cause) => {
                    upload.problems.push(format!("{} {cause}", label(&student.name, &student.id)))
                }
            }
        }
        for (index, rows) in rows_of.into_iter().enumerate() {
            let participant = &worksheet.participants[index];
            let (who, place) = (label(&participant.name, &participant.id), participant.row);
            let mark = match rows[..] {
                [] => Err("has no row in the table of grades".into()),
                [row] => mark_of(row, participant.most, worksheet.system),
                _ => Err("has several rows in the table of grades".into()),
            };
            let mark = match mark {
                Ok(mark) => mark,
                Err(cause) => {
                    upload.problems.push(format!("{who} {cause}, and gets no mark"));
                    continue;
                }
            };
            let earlier = worksheet.fill(place, mark.clone());
            if !earlier.trim().is_empty() && parse_mark(&earlier) != parse_mark(&mark) {
                upload.problems.push(format!(
                    "{who} had {} in the worksheet, and now gets {mark}",
                    earlier.trim()
                ));
            }
            // Canvas's downloads run the words of a name together, or have a group's name in its place.
            let name = rows[0].get("name");
            let (run_together, words) =
                (words_of(name).concat(), words_of(&worksheet.participants[index].name));
            if worksheet.system == System::Canvas
                && !words.iter().any(|word| run_together.contains(word))
            {
                upload
                    .problems
                    .push(format!("{who} gets the mark of {name}, which has the same id"));
            }
            if !rows[0].get("flag").is_empty() {
                upload
                    .problems
                    .push(format!("{who} gets {mark}, but is flagged: {}", rows[0].get("flag")));
            }
            upload.filled.push((index, rows[0]));
        }
        upload
    }

    pub fn marks(&self) -> usize {
        self.filled.len()
    }

    /// Moodle's zip of feedback files, for those who got a mark. `table` is the path of the table of grades.
    pub fn feedback_zip(&mut self, worksheet: &Worksheet, table: &Path) -> Result<Vec<u8>> {
        if worksheet.system != System::Moodle {
            return Err(Error::Input(
                "--feedback-zip is for Moodle, and this is Canvas's gradebook".into(),
            ));
        }
        let mut files = Vec::new();
        for &(index, row) in &self.filled {
            let Participant { name, id, .. } = &worksheet.participants[index];
            let Some(feedback) = row.read_feedback(files::folder_of(table))? else {
                self.problems.push(format!("{} has no feedback file", label(name, id)));
                continue;
            };
            if feedback.is_stale(row) || row.record.is_none() {
                self.problems.push(format!(
                    "the feedback file of {} may state another mark",
                    label(name, id)
                ));
            }
            // Moodle finds the id after the first underscore. Versions before 4.1 need the last one.
            let name = files::safe_name(if name.is_empty() { "Participant" } else { name })
                .replace('_', " ");
            files.push((
                format!("{name}_{id}_assignsubmission_file_/feedback.txt"),
                feedback.text(),
            ));
        }
        zipped(&files).map_err(Error::io("make the zip of feedback"))
    }
}

fn zipped(files: &[(String, String)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn label(name: &str, id: &str) -> String {
    match (name, id) {
        (_, "") => name.into(),
        ("", _) => format!("participant {id}"),
        _ => format!("{name} ({id})"),
    }
}

/// The indices of the participants who get the mark of `student`: one, or the members of a group.
fn participants_for(student: &Student, worksheet: &Worksheet) -> Result<Vec<usize>, String> {
    let all = &worksheet.participants;
    let those = |test: &dyn Fn(&Participant) -> bool| -> Vec<_> {
        (0..all.len()).filter(|&index| test(&all[index])).collect()
    };
    let words = words_of(&student.name);
    // In group work, the id in the download is the group's, and may equal that of any participant.
    let members = those(&|it| it.group.as_ref().is_some_and(|group| words_of(group) == words));
    if !members.is_empty() && !words.is_empty() {
        return Ok(members);
    }
    let found = if student.id.is_empty() {
        those(&|it| words_of(&it.name) == words || is_same_key(&it.id, &student.name))
    } else {
        those(&|it| is_same_key(&it.id, &student.id))
    };
    let [index] = found[..] else {
        let cause = if found.is_empty() { "is not in" } else { "is more than once in" };
        return Err(format!("{cause} the worksheet"));
    };
    // Moodle's ids mean something only within one assignment, so the name must fit too.
    let other = &all[index].name;
    let is_anonymous = other.is_empty() || student.name == "Participant";
    let shares_a_word = words_of(other).iter().any(|word| words.contains(word));
    if worksheet.system == System::Moodle
        && !student.id.is_empty()
        && !is_anonymous
        && !shares_a_word
    {
        return Err(format!("is not in the worksheet, where that id is {other}'s"));
    }
    Ok(found)
}

/// The mark of `row` out of `most` points.
fn mark_of(row: &GradeRow, most: f64, system: System) -> Result<String, String> {
    let Some(score) = row.number(SCORE) else {
        return match row.get(SCORE) {
            "" => Err("has no score".into()),
            text if system == System::Canvas && text.eq_ignore_ascii_case(EXCUSED) => {
                Ok(EXCUSED.into())
            }
            text => Err(format!("has the score {}, which is no number", excerpt(text))),
        };
    };
    if row.has_conflicting_marks() {
        return Err("has a score and points that disagree".into());
    }
    // The score is rounded down, so the points are more exact. An older row does not say what they are out of.
    let out_of = row.record.as_ref().map_or(Some(most), Record::most_points);
    let share = match (row.number(POINTS), out_of) {
        (Some(points), Some(out_of)) if percentage(points, out_of) == score => points / out_of,
        _ => score / 100.0,
    };
    if system == System::Moodle && !(0.0..=1.0).contains(&share) {
        return Err(format!("has the score {score}, while Moodle takes only 0 to 100"));
    }
    Ok(hundredths(share * most).to_string())
}
