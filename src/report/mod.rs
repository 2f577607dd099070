//! Tables, plots and pages. They see measurement rows only, never a solver.

pub(crate) mod overview;
mod statistics;
mod summary;
mod table;
pub(crate) mod units;
pub(crate) mod verdict;

pub(crate) use summary::Summary;
