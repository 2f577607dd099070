//! What a board and a placement are, and what is known about them without any solver.

mod candidates;
mod groups;
mod line;
mod problem;
pub mod published;
pub(crate) mod regions;
mod rules;
mod solution;
pub mod symmetry;
mod validate;

pub use candidates::Candidates;
pub use groups::{Family, Groups};
pub use line::Line;
pub use problem::{Problem, Square};
pub use regions::Regions;
pub use rules::{Diagonals, Rules};
pub use solution::Solution;
pub use validate::{Violation, validate};
