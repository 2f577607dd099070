//! Finding out whether a program or a solver is right, and the smallest input on which it is not.

mod contest;
mod entry;
mod examination;
pub(crate) mod feedback;
mod formula;
mod freeform;
mod generate;
mod hints;
mod job;
mod libraries;
pub(crate) mod model;
mod program_solver;
mod sanitizers;
mod score;
mod settings;
mod shrink;
mod slips;
pub(crate) mod solvers;

pub(crate) use contest::{TestFile, test_files};
pub(crate) use entry::{EarlierRuns, Subject};
pub(crate) use examination::Examination;
pub(crate) use job::Job;
pub(crate) use program_solver::ProgramSolver;
pub(crate) use score::CaseResult;
pub(crate) use settings::Settings;
pub use solvers::{Coverage, solver_coverage, verify_solver};
