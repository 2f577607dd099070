//! The criterion benchmarks. `cargo bench -- count/` runs only those whose names contain `count/`.
//!
//! Each benchmark checks its answer once, before it is timed.

mod reports;
mod solvers;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    // Criterion's own settings would take ten minutes. Its flags, such as `--sample-size`, override these.
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    solvers::counting(&mut criterion);
    solvers::first_solution(&mut criterion);
    solvers::encodings(&mut criterion);
    solvers::sat_solvers(&mut criterion);
    solvers::other_rules(&mut criterion);
    solvers::vector_kernels(&mut criterion);
    reports::reading(&mut criterion);
    reports::reporting(&mut criterion);
    criterion.final_summary();
}
