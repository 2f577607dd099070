//! What a board and a placement are, and what is known about them without any solver.

mod candidates;
mod line;
mod problem;
pub mod published;
mod solution;
pub mod symmetry;
mod validate;

pub use candidates::Candidates;
pub use line::Line;
pub use problem::{Problem, Square};
pub use solution::Solution;
pub use validate::{Violation, validate};
