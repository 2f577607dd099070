//! The built-in solvers, and the registry that names them.

mod auto;
mod csp;
mod estimate;
mod join;
pub mod known;
mod local;
mod lookahead;
mod parity;
mod propagate;
mod registry;
pub mod sat;
mod scaling;
mod textbook;
pub mod turns;
pub mod unique;

pub use auto::{default_solver, reference_solver_for};
pub(crate) use propagate::Propagate;
pub use registry::Registry;
