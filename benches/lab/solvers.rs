//! SAT against backtracking, the at-most-one encodings, and the solvers that use vector instructions.

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode};
use queenlab::{Context, Problem, Registry, Solver, validate};
use queenlab_core::board::published::published_count;
use queenlab_core::cnf::Encoding;
use queenlab_core::sys::simd::SimdPath;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

const SAT_AND_BACKTRACKING: [&str; 4] = ["sat", "array", "column", "bitmask"];

pub fn counting(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let mut group = start_group(criterion, "count");
    for name in SAT_AND_BACKTRACKING {
        for size in 6..=9 {
            time_count(&mut group, registry.get(name).unwrap(), &Problem::open(size));
        }
    }
}

pub fn first_solution(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let mut group = start_group(criterion, "first");
    for name in SAT_AND_BACKTRACKING {
        for size in [8, 12, 16, 20] {
            time_first(&mut group, registry.get(name).unwrap(), &Problem::open(size));
        }
    }
}

pub fn encodings(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let solvers =
        Encoding::ALL.map(|encoding| registry.get(&format!("sat:{}", encoding.name())).unwrap());

    let mut group = start_group(criterion, "encodings-count");
    for solver in solvers {
        time_count(&mut group, solver, &Problem::open(8));
    }
    group.finish();

    let mut group = start_group(criterion, "encodings-first");
    for solver in solvers {
        time_first(&mut group, solver, &Problem::open(40));
    }
}

/// The group is named after the instructions in use, which `QUEENLAB_SIMD` chooses.
pub fn vector_kernels(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let solver = |name| registry.get(name).unwrap();
    let instructions = SimdPath::selected().unwrap().name();
    let mut group = start_group(criterion, &format!("kernels-{instructions}"));
    time_count(&mut group, solver("parity"), &Problem::open(15));
    time_count(&mut group, solver("join"), &Problem::open(15));
    time_count(&mut group, solver("propagate"), &Problem::open(11));
    time_first(&mut group, solver("scaling"), &Problem::open(40));
}

fn start_group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    // Some runs take a tenth of a second, which is too long for samples of growing length.
    group.sampling_mode(SamplingMode::Flat);
    group
}

fn time_count(group: &mut Group<'_>, solver: &dyn Solver, problem: &Problem) {
    let count = || solver.count(black_box(problem), &Context::new()).unwrap();
    assert_eq!(Some(count()), published_count(problem), "{}", solver.name());
    group
        .bench_function(BenchmarkId::new(solver.name(), problem.size()), |timer| timer.iter(count));
}

fn time_first(group: &mut Group<'_>, solver: &dyn Solver, problem: &Problem) {
    let first = || solver.first(black_box(problem), &Context::new()).unwrap();
    let solution = first().expect("an open board of this size has a solution");
    assert_eq!(validate(problem, &solution), Ok(()), "{}", solver.name());
    group
        .bench_function(BenchmarkId::new(solver.name(), problem.size()), |timer| timer.iter(first));
}
