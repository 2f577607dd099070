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

mod cli;
mod compare;
mod measurements;
mod report;

pub use cli::run_cli;
pub use compare::Comparison;
pub use measurements::{Measurements, Row, Status, Verdict};
pub use queenlab_core::{
    Abilities, Arrival, Certified, Certifier, ClassCounter, Context, Encoder, Error, External,
    Ledger, Line, Literal, Problem, Regions, Registry, Result, Resumable, Rules, Solution, Solver,
    Square, Step, Task, Trace, Traceable, Violation, Visitor, Worth, default_solver, validate,
};
pub use queenlab_judge::verify::{Coverage, solver_coverage, verify_solver};
pub use report::Report;
