//! Timing solvers on the same problems, and cross-checking their answers.

pub(crate) mod answer;
mod comparison;
pub(crate) mod cores;
mod executor;
mod expected;
mod jobs;
mod log;
mod outside_evidence;
mod resume;
mod rows;
mod sample;
mod schedule;
mod selection;
mod timing;
pub(crate) mod worker;

pub use comparison::Comparison;
pub(crate) use executor::Isolated;
pub(crate) use log::{IfExists, Log};
