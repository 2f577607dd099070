//! The table of grades and the feedback files, which queenlab shares with the teacher.
//!
//! | Module | Job |
//! |---|---|
//! | `table`, `row` | Read and write the CSV, and keep every cell that is not ours as it is |
//! | `record`, `entries` | Tell what the teacher has entered, and make the other marks agree with it |
//! | `class` | Compares the rows: copied code, the size that is timed, and their order |
//! | `feedback_file`, `feedback_folder` | Write feedback without losing an edit, or another assignment's files |
//! | `store` | Saves new grades under a lock, with a backup |
//! | `worksheet`, `upload` | Return the marks to Moodle or Canvas |

mod class;
mod entries;
mod feedback_file;
mod feedback_folder;
mod record;
mod row;
mod store;
mod table;
mod upload;
mod worksheet;

pub use feedback_file::{FEEDBACK, FeedbackFile};
pub use record::Given;
pub(crate) use record::{PartPoints, Record};
pub use row::{GradeRow, POINTS, RIGHT, Student};
pub use store::{Grade, Store};
pub use table::Gradebook;
pub use upload::Upload;
pub use worksheet::Worksheet;
