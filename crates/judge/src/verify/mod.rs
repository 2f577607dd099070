//! Finding out whether a program or a solver is right, and the smallest input on which it is not.

mod contest;
mod encoder;
mod entry;
mod examination;
pub mod feedback;
mod formula;
mod freeform;
mod generate;
mod hints;
mod job;
pub mod json;
mod libraries;
pub mod model;
mod program_solver;
mod sanitizers;
mod score;
mod search_bugs;
mod settings;
mod shrink;
pub mod solvers;
mod test_loop;

pub use contest::{TestFile, test_files};
pub use encoder::CheckedEncoder;
pub use entry::{EarlierRuns, Subject};
pub use examination::Examination;
pub(crate) use job::Job;
pub use program_solver::ProgramSolver;
pub(crate) use score::CaseResult;
pub use settings::Settings;
pub use solvers::{Coverage, solver_coverage, verify_solver};
