//! Every registered solver on the same small problems: `cargo bench`, or `cargo bench -- bitmask`.
#![allow(missing_docs, reason = "criterion's macros declare public functions")]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use queenlab::{Context, Problem, Registry, Result, Task};

fn cases() -> Result<Vec<(&'static str, Task, Problem)>> {
    let blocked = Problem::open(10).with_blocked((0..10).map(|row| (row, row * row % 10)))?;
    Ok(vec![
        ("count-6", Task::Count, Problem::open(6)),
        ("count-10", Task::Count, Problem::open(10)),
        ("count-10-blocked", Task::Count, blocked),
        ("count-7-two-color", Task::Count, Problem::open(7).with_two_colors()?),
        ("first-20", Task::First, Problem::open(20)),
    ])
}

fn solvers(criterion: &mut Criterion) {
    let registry = Registry::standard();
    for (name, task, problem) in cases().expect("the cases are valid") {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        let able = registry.iter().filter(|solver| solver.abilities().does(task));
        for solver in able.filter(|solver| solver.supports(&problem, task).is_ok()) {
            let solve = |context: &Context| match task {
                Task::Count => solver.count(black_box(&problem), context),
                _ => solver.first(black_box(&problem), context).map(|found| found.is_some().into()),
            };
            // A solver that needs over half a second for one solve is left to `queenlab compare`.
            if solve(&Context::new().with_timeout(std::time::Duration::from_millis(500))).is_ok() {
                group.bench_function(solver.name(), |bencher| {
                    bencher.iter(|| solve(&Context::new()))
                });
            }
        }
        group.finish();
    }
}

criterion_group!(benches, solvers);
criterion_main!(benches);
