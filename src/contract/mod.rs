//! The contract that every solver keeps, and the few tools that solvers share.

mod abilities;
mod context;
mod counters;
mod extras;
pub(crate) mod jobs;
mod node_counter;
pub(crate) mod parallel;
mod refusals;
mod solver;
mod task;
pub(crate) mod trace;

pub use abilities::Abilities;
pub use context::Context;
pub(crate) use counters::{Counter, Counters, nanoseconds};
pub(crate) use extras::{Certified, Certifier, Encoder, Exporter};
pub(crate) use node_counter::NodeCounter;
pub(crate) use refusals::{LARGEST_COUNTED, cannot_do, require_max_size, require_size};
pub use solver::{Solver, Visitor};
pub(crate) use solver::{first_of, list, require_able, require_task};
pub use task::Task;
