//! Finding out whether an answer is right, and the smallest input on which it is not.

pub(crate) mod answers;
pub(crate) mod fault;
mod generate;
mod hints;
pub(crate) mod program;
mod shrink;
pub(crate) mod solvers;

pub use solvers::verify_solver;
