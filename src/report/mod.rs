//! Tables, plots and pages. They see measurement rows and traces only, never a solver.

mod baseline;
mod charts;
mod details;
mod document;
mod html;
pub(crate) mod overview;
mod plot;
mod statistics;
mod summary;
mod table;
mod tidy;
pub(crate) mod trace_page;
pub(crate) mod units;
pub(crate) mod verdict;

pub(crate) use charts::PlotKind;
pub(crate) use document::{Format, Report};
pub(crate) use summary::Summary;
