//! The marks of one hand-in as a row of the gradebook.

use std::collections::BTreeMap;

use queenlab_core::contract::nanoseconds;
use queenlab_core::error::Result;
use queenlab_core::formats::cells::or_empty;
use queenlab_core::sys::wording::{joined, ranges};

use super::feedback::without_local_paths;
use super::{Grader, HandIn, Marks, meter, stored_answers};
use crate::check::LARGEST_USUAL;
use crate::gradebook::{Grade, GradeRow, RIGHT, Record};
use crate::verify::Examination;

impl Marks<'_> {
    /// What the student learns. `command` is the command line with which the student can repeat the test.
    pub fn to_grade(&self, hand_in: &HandIn, command: &str) -> Grade {
        let (student, first) = (&hand_in.student, self.parts[0].result.examination());
        let mut programs: Vec<_> = self.parts.iter().filter_map(|it| it.program.as_ref()).collect();
        programs.dedup();
        let task = self.assignment.parts[0].task.or(first.and_then(|examination| examination.job));
        let mut row = GradeRow::default();
        row.set("name", &student.name);
        row.set("verdict", self.verdict());
        row.set("computed_score", or_empty(self.score()));
        row.set("sizes", or_empty(first.map(|examination| ranges(&examination.sizes()))));
        row.set("remark", without_local_paths(&self.remark()));
        row.set("id", &student.id);
        row.set("late", if student.is_late { "late" } else { "" });
        row.set("task", or_empty(task));
        row.set("program", joined(programs, "; "));
        row.set("digest", &self.digest);
        row.set("assignment", or_empty(self.assignment.digest.as_ref()));
        let parts = if self.assignment.is_from_a_file() { self.points() } else { Vec::new() };
        row.record = Some(Record { score: self.score(), parts, ..Record::default() });
        let (feedback, missing_tool) =
            (self.feedback(command), self.missing_tool().map(Into::into));
        Grade { student: student.clone(), row, feedback, missing_tool }
    }
}

impl Grader<'_> {
    /// The grade for `marks`, with what only the teacher learns: the flags, the time and the memory.
    pub(super) fn grade(&self, hand_in: &HandIn, marks: &Marks<'_>) -> Result<Grade> {
        let mut grade = marks.to_grade(hand_in, &self.command);
        let mut record = grade.row.record.take().unwrap_or_default();
        (record.files, record.test) = (hand_in.digest(), self.test_digest());
        record.given = hand_in.given.clone();
        for (mark, part) in marks.parts.iter().zip(&self.assignment.parts) {
            let Some(examination) = mark.result.examination() else { continue };
            let suspicion = stored_answers::find(examination, &part.settings.limits)?;
            record.suspicions.extend(suspicion.map(String::from));
            // Starter code that was handed in as it is earns nothing.
            if mark.result.share() != Some(0.0) {
                let source = examination.program.as_ref().and_then(|program| program.source());
                record.shapes.extend(source.and_then(|source| source.shape(&self.starter)));
            }
        }
        for list in [&mut record.suspicions, &mut record.shapes] {
            list.sort();
            list.dedup();
        }
        let mut peak_memory = None;
        if let Some(first) =
            marks.parts[0].result.examination().filter(|_| marks.verdict() == RIGHT)
        {
            (record.times, peak_memory) = self.costs(first)?;
        }
        grade.row.set("peak_rss_bytes", or_empty(peak_memory));
        grade.row.record = Some(record);
        Ok(grade)
    }

    /// The nanoseconds of a right program at each size that may be shown, and its peak memory.
    fn costs(&self, examination: &Examination) -> Result<(BTreeMap<usize, u64>, Option<u64>)> {
        let settings = &self.assignment.parts[0].settings;
        let mut runs: Vec<_> = examination.right_at.iter().collect();
        // Every right program reaches the largest size that is named, so no other size is shown.
        if settings.overrides.sizes.is_some() {
            runs.drain(..runs.len().saturating_sub(1));
        }
        let usual = runs.iter().rfind(|(size, _)| **size <= LARGEST_USUAL).or(runs.first());
        let peak_memory = match (&examination.program, usual) {
            (Some(program), Some((_, run))) => {
                meter::peak_memory(program, &run.call, &settings.limits)?
            }
            _ => None,
        };
        Ok((runs.iter().map(|(size, run)| (**size, nanoseconds(run.time))).collect(), peak_memory))
    }
}
