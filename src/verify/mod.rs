//! Finding out whether an answer is right, and the smallest input on which it is not.

mod generate;
mod hints;
pub(crate) mod program;
mod shrink;
pub(crate) mod solvers;

pub use solvers::{Coverage, solver_coverage, verify_solver};
