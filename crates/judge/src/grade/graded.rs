//! The result for one student: the marks, and what the timed part cost.

use queenlab_core::formats::cells::or_empty;

use super::download::Student;
use super::marks::Marks;
use super::meter::Measurement;
use crate::verify::Examination;

/// The result for one student.
pub struct Grade<'a> {
    pub student: &'a Student,
    pub marks: Marks<'a>,
    /// The board size at which the program was timed, and its best run there.
    pub(super) cost: Option<(usize, Measurement)>,
}

impl Grade<'_> {
    /// The examination of the first part. That is the part that is timed, and whose task and sizes the table
    /// of grades shows.
    pub(super) fn timed_part(&self) -> Option<&Examination> {
        self.marks.parts[0].result.examination()
    }

    /// The name of the first part's task or, if the assignment sets none, of the task that the program was
    /// seen to do.
    pub(super) fn task(&self) -> String {
        let observed = self.timed_part().and_then(|examination| examination.job);
        or_empty(self.marks.assignment.parts[0].task.or(observed))
    }
}
