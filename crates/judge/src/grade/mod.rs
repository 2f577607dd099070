//! Grading a class, from a course system's download to the rows of the gradebook.
//!
//! | Step | Module |
//! |---|---|
//! | Read what is asked for | `assignment` |
//! | Find each student's files | `download` |
//! | Find and examine the program for each part | `choice`, `candidate` |
//! | Add up the parts, and explain them | `part_mark`, `marks`, `feedback` |
//! | Time the right programs | `leaderboard`, `meter` |
//! | Merge the grades into earlier ones | `rows` |

mod assignment;
mod candidate;
mod choice;
mod download;
mod feedback;
mod graded;
mod leaderboard;
mod marks;
pub mod meter;
mod part_mark;
mod rows;

use std::sync::Arc;

use queenlab_core::contract::{Context, parallel};
use queenlab_core::error::Result;

use crate::formats::gradebook::Gradebook;
pub use assignment::Assignment;
pub use download::{Download, Student, name_of};
pub(crate) use graded::Grade;
pub use marks::Marks;
pub use part_mark::RIGHT;
pub use rows::{feedback_names, merge};

/// Grades each hand-in of `download`. The hand-ins are examined `jobs` at a time, and `finished` is called
/// with each student's name. They are then timed one at a time, at the board sizes used in the `earlier`
/// grades.
pub fn grade_class<'a>(
    download: &'a Download,
    assignment: &'a Assignment<'a>,
    earlier: &Gradebook,
    jobs: usize,
    finished: &(dyn Fn(&str) + Sync),
) -> Result<Vec<Grade<'a>>> {
    let cancel = Arc::clone(&assignment.parts[0].settings.limits.cancel);
    let context = Context::new().with_threads(jobs).with_cancel_flag(cancel);
    let hand_ins: Vec<_> = download.hand_ins.iter().collect();
    let mut grades = parallel::map(&context, &hand_ins, |&hand_in| {
        let marks = Marks::award(hand_in, download, assignment)?;
        finished(&hand_in.student.name);
        Ok(Grade { student: &hand_in.student, marks, cost: None })
    })?;
    leaderboard::measure(&mut grades, earlier)?;
    Ok(grades)
}
