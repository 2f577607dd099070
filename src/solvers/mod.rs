//! The built-in solvers, outside programs as solvers, and the registry that names them.

mod auto;
mod estimate;
pub(crate) mod external;
mod join;
mod local;
mod propagate;
mod registry;
mod sat;
mod textbook;
pub(crate) mod unique;

pub use auto::default_solver;
pub(crate) use auto::witness_for;
pub use registry::Registry;
