//! Self-contained HTML pages, which load nothing from the network.

pub(super) mod comparison;
mod frame;
pub(crate) mod grades;
mod parts;
pub(crate) mod trace;
