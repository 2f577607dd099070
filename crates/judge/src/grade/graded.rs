//! The result for one student: the marks, and what the timed part cost.

use std::time::Duration;

use super::download::Student;
use super::marks::Marks;
use crate::verify::Examination;

/// The time and the memory of one run of a program, on the board with n = `size`.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub(super) size: usize,
    pub(super) time: Duration,
    pub(super) peak_memory: Option<u64>,
}

/// The result for one student.
pub struct Grade<'a> {
    pub student: &'a Student,
    pub marks: Marks<'a>,
    pub(super) cost: Option<Cost>,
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
        let task = self.marks.assignment.parts[0]
            .task
            .or(self.timed_part().and_then(|examination| examination.job));
        task.map(|task| task.to_string()).unwrap_or_default()
    }
}
