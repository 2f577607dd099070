//! Pages that need no network.

pub(super) mod comparison;
mod frame;
pub(crate) mod grades;
mod parts;
pub(crate) mod trace;
