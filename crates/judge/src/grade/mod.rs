//! Grading a class, from a course system's download to the rows of the gradebook.
//!
//! | Step | Module |
//! |---|---|
//! | Read what is asked for | `assignment` |
//! | Find each student's files | `download` |
//! | Leave out those that are graded already, and save the others as they finish | `class` |
//! | Find and examine the program for each part | `choice`, `candidate` |
//! | Add up the parts, and explain them | `part_mark`, `marks`, `feedback` |
//! | Look for stored answers, and measure the memory | `stored_answers`, `meter` |
//! | Put it all into a row | `row` |

mod assignment;
mod candidate;
mod choice;
mod class;
mod download;
mod feedback;
mod marks;
pub mod meter;
mod part_mark;
mod row;
mod stored_answers;

pub use assignment::Assignment;
pub use class::{Grader, Outcome};
pub use download::{Download, HandIn, name_of};
pub use marks::Marks;
