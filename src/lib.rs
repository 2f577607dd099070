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
//! A [`Comparison`] times solvers and cross-checks their answers, and a [`Report`] presents the
//! [`Measurements`]: see `examples/compare.rs`. To give the whole command line a solver of your own,
//! [register](Registry::register) it and call [`run_cli`]: see `examples/own_solver.rs`.

// Each module uses only those above it, and tests/suite/layers.rs keeps it so.
// The blank lines stop the formatter from sorting them.
mod error;

mod sys;

mod board;

mod contract;

mod model;

mod formats;

mod programs;

mod solvers;

mod instances;

mod check;

mod checkpoint;

mod compare;

mod verify;

mod grade;

mod report;

mod cli;

pub use board::{Problem, Solution, Square, Violation, validate};
pub use cli::run_cli;
pub use compare::Comparison;
pub use contract::{Abilities, Context, Solver, Task, Visitor};
pub use error::{Error, Result};
pub use formats::measurements::{Measurements, Row, Status, Verdict};
pub use report::Report;
pub use solvers::{Registry, default_solver};
pub use verify::{Coverage, solver_coverage, verify_solver};
