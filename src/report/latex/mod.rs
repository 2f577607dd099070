//! Tables and plots for LaTeX.

pub(super) mod plots;
pub(super) mod tables;
pub(super) mod text;
