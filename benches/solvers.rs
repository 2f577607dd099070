//! Times every registered solver on the same small problems, and checks their answers.
//!
//! `cargo bench -- bitmask` takes only the solvers whose names contain that word.

use std::process::ExitCode;
use std::time::Duration;

use queenlab::{Comparison, Problem, Registry, Report, Result, Task};

fn main() -> Result<ExitCode> {
    // Cargo also passes `--bench`.
    let word = std::env::args().skip(1).find(|word| !word.starts_with("--")).unwrap_or_default();
    let registry = Registry::standard();
    let blocked = Problem::open(10).with_blocked((0..10).map(|row| (row, row * row % 10)))?;
    let counting = Comparison::new(Task::Count)
        .with_sizes([6, 10])
        .with_board("blocked", blocked)
        .with_board("two colors", Problem::open(7).with_two_colors()?);
    let finding = Comparison::new(Task::First).with_sizes([20]);

    let mut all_passed = true;
    for (task, comparison) in [(Task::Count, counting), (Task::First, finding)] {
        let wanted = registry.iter().filter(|solver| solver.name().contains(&word));
        let able: Vec<_> = wanted.filter(|solver| solver.abilities().does(task)).collect();
        if able.is_empty() {
            continue;
        }
        let comparison = able.into_iter().fold(comparison, Comparison::with_solver);
        let report = Report::new(&comparison.with_timeout(Duration::from_millis(500)).run()?);
        println!("{report}");
        all_passed &= report.passed();
    }
    Ok(if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
