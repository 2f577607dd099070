//! Plots: which ones an experiment has, and how they are drawn.

mod axes;
pub(super) mod charts;
pub(super) mod plot;
pub(super) mod styles;
pub(super) mod svg;
