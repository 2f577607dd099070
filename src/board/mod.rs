//! What a board and a placement are, and what is known about them without any solver.

mod candidates;
mod line;
mod problem;
pub(crate) mod published;
mod solution;
pub(crate) mod symmetry;
mod validate;

pub(crate) use candidates::Candidates;
pub(crate) use line::Line;
pub use problem::{Problem, Square};
pub use solution::Solution;
pub use validate::{Violation, validate};
