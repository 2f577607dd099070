//! The contract that every solver keeps, and the few tools that solvers share.

mod abilities;
mod context;
mod counters;
pub mod jobs;
mod node_counter;
mod optional;
pub mod parallel;
mod refusals;
mod solver;
mod task;
pub mod trace;

pub use abilities::Abilities;
pub use context::Context;
pub use counters::{Counter, Counters, Usage, nanoseconds};
pub(crate) use node_counter::NodeCounter;
pub use optional::{Certified, Certifier, ClassCounter, Encoder, External};
pub use refusals::{LARGEST_COUNTED, cannot_do, require_size};
pub(crate) use refusals::{require_max_size, require_solver_memory};
pub use solver::{Solver, Visitor, list, require_able, require_rules, require_task};
pub(crate) use solver::{continue_if, first_of};
pub use task::Task;
