//! Saying whether a program's answer is right, and on what evidence.
//!
//! | Module | Evidence |
//! |---|---|
//! | `listing`, [`reference`](mod@reference) | A reference solver's own answer |
//! | [`formula`] | A SAT solver's search for what a formula admits or excludes |
//! | `output`, [`placement_file`] | These together, on what a program printed or a file holds |

mod failure;
mod fault;
pub mod formula;
pub(crate) mod listing;
pub(crate) mod output;
pub mod placement_file;
pub mod reference;

pub use failure::{Failure, FailureKind, Ruling};
pub(crate) use fault::{Fault, LineNumber, pairs_on_a_line};

/// The sizes that nearly every assignment covers, and that any usable program solves quickly. Many
/// assignments require n to be at least 4, from where on every open board has a solution, and some end at 8.
pub(crate) const SMALLEST_USUAL: usize = 4;
pub(crate) const LARGEST_USUAL: usize = 8;
