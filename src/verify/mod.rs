//! Finding out whether a program or a solver is right, and the smallest input on which it is not.

mod examination;
pub(crate) mod feedback;
mod formula;
mod free;
mod generate;
mod hints;
mod shrink;
mod slips;
pub(crate) mod solvers;
mod strict;
mod subject;

pub(crate) use examination::{Examination, Failure, Mishap, Settings};
pub use solvers::{Coverage, solver_coverage, verify_solver};
pub(crate) use subject::Subject;
