//! N-Queens boards, one trait for all solvers, and the built-in solvers.
//!
//! A [`Problem`] is a board with blocked squares, pre-placed queens, one or two colors, and [`Rules`]. Every
//! [`Solver`] takes the same problems, and [`validate()`] checks a placement without their help.
//!
//! ```
//! use queenlab_core::{Context, Problem, Registry, validate};
//!
//! let problem = Problem::open(8).with_blocked([(0, 0)])?;
//! let (registry, context) = (Registry::standard(), Context::new());
//! assert_eq!(registry.get("bitmask")?.count(&problem, &context)?, 88);
//!
//! let solution = registry.get("sat")?.first(&problem, &context)?.expect("there are 88");
//! assert_eq!(validate(&problem, &solution), Ok(()));
//! # Ok::<(), queenlab_core::Error>(())
//! ```
//!
//! The names at the top of this crate are stable. The modules are
//! public so that the rest of queenlab can use them, and they may change in any release.

pub mod board;
#[allow(missing_docs, reason = "only queenlab itself uses this")]
pub mod checkpoint;
pub mod cnf;
pub mod constraints;
pub mod contract;
pub mod error;
#[allow(missing_docs, reason = "only queenlab itself uses this")]
pub mod formats;
#[allow(missing_docs, reason = "only queenlab itself uses this")]
pub mod instances;
#[allow(missing_docs, reason = "only queenlab itself uses this")]
pub mod solvers;
#[allow(missing_docs, reason = "only queenlab itself uses this")]
pub mod sys;

pub use board::{Line, Problem, Regions, Rules, Solution, Square, Violation, validate};
pub use cnf::Literal;
pub use contract::jobs::{Ledger, Resumable};
pub use contract::trace::{Arrival, Step, Trace, Traceable, Worth};
pub use contract::{
    Abilities, Certified, Certifier, ClassCounter, Context, Encoder, External, Solver, Task,
    Visitor,
};
pub use error::{Error, Result};
pub use solvers::{Registry, default_solver};
