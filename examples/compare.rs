//! Compares two solvers through the library, and prints the report.
//!
//! ```text
//! cargo run --release --example compare                # open boards
//! cargo run --release --example compare -- board.txt   # and a board file
//! ```

use std::process::ExitCode;

use queenlab::{Comparison, Problem, Registry, Report, Result, Task};

fn main() -> Result<ExitCode> {
    let registry = Registry::standard();
    let mut comparison = Comparison::new(Task::Count)
        .with_solver(registry.get("column")?)
        .with_solver(registry.get("bitmask")?)
        .with_sizes(6..=10)
        .with_rounds(3);
    for path in std::env::args().skip(1) {
        comparison = comparison.with_board(&path, Problem::read(&path)?);
    }

    let measurements = comparison.run()?;
    let report = Report::new(&measurements);
    println!("{report}");
    println!("{} samples were taken.", measurements.rows().len());
    Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
