//! The built-in solvers, outside programs as solvers, and the registry that names them.

mod auto;
mod catalog;
mod csp;
mod estimate;
pub(crate) mod external;
mod join;
mod local;
mod parity;
mod propagate;
mod registry;
pub(crate) mod sat;
mod scaling;
mod textbook;
mod turns;
pub(crate) mod unique;

pub use auto::default_solver;
pub(crate) use auto::witness_for;
pub(crate) use catalog::Catalog;
pub(crate) use propagate::Propagate;
pub use registry::Registry;
