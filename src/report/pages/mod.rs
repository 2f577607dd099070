//! Web pages that need no network.

pub(super) mod comparison;
mod frame;
pub(crate) mod trace;
