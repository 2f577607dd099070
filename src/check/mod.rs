//! The one place that says whether an answer is right, and on what evidence.
//!
//! | Module | Evidence |
//! |---|---|
//! | [`alone`] | Published counts and the validator |
//! | [`evidence`] | The answers of other solvers |
//! | [`listing`], [`reference`](mod@reference) | A reference solver's own answer |

pub(crate) mod alone;
mod evidence;
mod fault;
pub(crate) mod listing;
pub(crate) mod reference;

pub(crate) use evidence::Evidence;
pub(crate) use fault::Fault;
