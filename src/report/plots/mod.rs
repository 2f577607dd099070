//! Plots: which ones an experiment has, and how they are drawn.

pub(super) mod charts;
pub(super) mod svg;
