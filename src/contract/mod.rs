//! The contract that every solver keeps, and the few tools that solvers share.

mod abilities;
mod context;
mod counters;
pub(crate) mod jobs;
pub(crate) mod parallel;
mod refusals;
mod solver;
pub(crate) mod trace;

pub use abilities::Abilities;
pub(crate) use abilities::{Certified, Certifier, Encoder, Exporter, Tunable};
pub use context::Context;
pub(crate) use counters::{Counter, Counters, NodeCounter, nanoseconds};
pub(crate) use refusals::{
    LARGEST_COUNTED, cannot_do, require_able, require_max_size, require_size, require_task,
};
pub use solver::{Solver, Task, Visitor};
pub(crate) use solver::{first_of, list};
