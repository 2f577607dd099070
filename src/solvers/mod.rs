//! The built-in solvers, and the registry that names them.

mod auto;
mod backtrack;
mod estimate;
mod join;
mod min_conflicts;
mod propagate;
mod registry;
pub(crate) mod sat;
mod simd;
pub(crate) mod traced;
pub(crate) mod unique;

pub use auto::default_solver;
pub(crate) use join::{Join, Ledger};
pub use registry::Registry;
pub(crate) use simd::SimdPath;
