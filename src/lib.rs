//! Cross-check, time and compare N-Queens solvers.
//!
//! A [`Problem`] is a board with blocked squares, pre-placed queens, and one or two colors. Every
//! [`Solver`] takes the same problems, and [`validate()`] checks a placement without their help.
//!
//! ```
//! use queenlab::{Context, Problem, Registry, default_solver, validate};
//!
//! let problem = Problem::open(8).with_blocked([(0, 0)])?;
//! let context = Context::new();
//! assert_eq!(default_solver().count(&problem, &context)?, 88);
//!
//! let registry = Registry::standard();
//! let solution = registry.get("sat")?.first(&problem, &context)?.expect("there are 88");
//! assert_eq!(validate(&problem, &solution), Ok(()));
//! # Ok::<(), queenlab::Error>(())
//! ```
//!
//! To time and verify a solver of your own, [register](Registry::register) it and hand the registry
//! to [`run_cli`]. `examples/own_solver.rs` is a whole program that does so.

mod checkpoint;
mod cli;
mod cnf;
mod digest;
mod error;
mod files;
mod formats;
mod known;
mod machine;
mod measure;
mod problem;
mod process;
mod report;
mod solution;
mod solver;
mod solvers;
mod symmetry;
mod validate;
mod verify;

pub use cli::run_cli;
pub use error::{Error, Result};
pub use problem::{Problem, Square};
pub use solution::Solution;
pub use solver::{Context, Solver, Task, Visitor};
pub use solvers::{Registry, default_solver};
pub use validate::{Violation, validate};
pub use verify::verify_solver;
