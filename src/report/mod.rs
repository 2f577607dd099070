//! Tables, plots and pages. They see measurement rows, grades and traces only, never a solver.

mod baseline;
mod content;
mod details;
mod document;
mod finding;
pub(crate) mod grades;
mod overview;
pub(crate) mod pages;
mod plots;
mod statistics;
mod summary;
mod table;
mod tidy;
mod units;

pub(crate) use document::Format;
pub use document::Report;
pub(crate) use plots::charts::PlotKind;
