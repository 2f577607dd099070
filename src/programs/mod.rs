//! Users' programs: building one from source, finding out how it is used, running it, and reading
//! what it printed. Nothing here knows a right answer.

mod discovery;
mod feed;
pub(crate) mod output;
mod program;
mod runner;
pub(crate) mod source;

pub(crate) use discovery::{Overrides, Prints, Probe, Understanding};
pub(crate) use feed::{Feed, own_sections};
pub(crate) use program::{Call, Program, fingerprint};
pub(crate) use runner::{Ran, Runner};
