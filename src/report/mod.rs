//! Tables, plots and pages. They see measurement rows, grades and traces only, never a solver.
//!
//! Rows are pooled (pool.rs) into a summary (summary.rs), which the rest of a comparison's report reads. The
//! summary has an experiment for each task and kind of problem. In an experiment, a series is one solver
//! under one set of conditions, and a cell (cell.rs) holds the results of one series on one board.

mod baseline;
mod cell;
mod details;
mod document;
mod encodings;
mod finding;
pub(crate) mod grades;
mod groups;
mod growth;
mod highlights;
mod latex;
mod measure;
mod overview;
pub(crate) mod pages;
mod paired;
mod plots;
mod pool;
mod scores;
mod significance;
mod standings;
mod statistics;
mod studies;
mod success;
mod summary;
mod summary_csv;
mod table;
mod transition;
mod units;
mod warnings;
mod work;

pub(crate) use cell::TimeKind;
pub use document::Report;
pub(crate) use document::{Format, TableKind};
pub(crate) use groups::Detail;
pub(crate) use latex::plots::PGFPLOTS;
pub(crate) use plots::charts::PlotKind;
pub(crate) use pool::Pool;
pub(crate) use standings::Pair;
