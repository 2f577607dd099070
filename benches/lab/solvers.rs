//! SAT against backtracking, the encodings, the SAT solvers, other rules, and the solvers that use vector instructions.

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode};
use queenlab::{Context, Problem, Registry, Solver, default_solver, validate};
use queenlab_core::board::published::published_count;
use queenlab_core::cnf::Encoding;
use queenlab_core::instances::families::{Parameters, Sweep};
use queenlab_core::sys::simd::SimdPath;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

const SAT_AND_BACKTRACKING: [&str; 4] = ["sat", "array", "column", "bitmask"];

pub fn counting(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let mut group = start_group(criterion, "count");
    for name in SAT_AND_BACKTRACKING {
        for size in 6..=9 {
            time_count(&mut group, registry.get(name).unwrap(), size, &Context::new());
        }
    }
}

pub fn first_solution(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let mut group = start_group(criterion, "first");
    for name in SAT_AND_BACKTRACKING {
        for size in [8, 12, 16, 20] {
            time_first(&mut group, registry.get(name).unwrap(), size, &Context::new());
        }
    }
}

pub fn encodings(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let names = Encoding::all().map(|encoding| format!("sat:{encoding}"));
    let solvers: Vec<_> = names.map(|name| registry.get(&name).unwrap()).collect();

    let mut group = start_group(criterion, "encodings-count");
    let breaking =
        ["sat:pairwise+mirror", "sat:pairwise+lex"].map(|name| registry.get(name).unwrap());
    for &solver in solvers.iter().chain(&breaking) {
        time_count(&mut group, solver, 8, &Context::new());
    }
    group.finish();

    let mut group = start_group(criterion, "encodings-first");
    for solver in solvers {
        time_first(&mut group, solver, 20, &Context::new());
    }
}

/// The time to a first solution is partly luck, so each solver gets the same formula in several orders.
pub fn sat_solvers(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let mut group = start_group(criterion, "sat-cubes");
    time_count(&mut group, registry.get("sat-cubes").unwrap(), 11, &Context::new());
    group.finish();
    for seed in 0..3 {
        let mut group = start_group(criterion, &format!("sat-solvers-seed-{seed}"));
        for name in ["batsat", "cdcl"] {
            time_first(
                &mut group,
                registry.get(name).unwrap(),
                50,
                &Context::new().with_seed(seed),
            );
        }
    }
}

/// One group for each kind of vector instructions that this CPU has.
pub fn vector_kernels(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let solver = |name| registry.get(name).unwrap();
    for path in SimdPath::available() {
        let mut group = start_group(criterion, &format!("kernels-{}", path.name()));
        let context = Context::new().with_simd(path);
        time_count(&mut group, solver("parity"), 15, &context);
        time_count(&mut group, solver("join"), 15, &context);
        time_count(&mut group, solver("propagate"), 11, &context);
        time_first(&mut group, solver("scaling"), 40, &context);
    }
}

/// The default solver beside `bitmask` on other rules, and on puzzles with regions.
pub fn other_rules(criterion: &mut Criterion) {
    let (registry, context) = (Registry::standard(), Context::new());
    let mut group = start_group(criterion, "rules");
    for (rules, size) in [("toroidal", 13), ("superqueens", 13), ("semiqueens", 11)] {
        let problem = &Problem::open_with(size, rules.parse().unwrap());
        for (name, solver) in
            [("default", default_solver()), ("bitmask", registry.get("bitmask").unwrap())]
        {
            let count = || solver.count(black_box(problem), &context).unwrap();
            assert_eq!(Some(count()), published_count(problem), "{name}");
            group.bench_function(BenchmarkId::new(name, rules), |timer| timer.iter(count));
        }
    }
    let (family, parameters) = ("regions".parse().unwrap(), &Parameters::none().0);
    let sweep = Sweep { family, sizes: &[15], parameters, instances: 3, seed: 0, rules: None };
    for puzzle in sweep.boards().unwrap() {
        let count = || default_solver().count(black_box(&puzzle.problem), &context).unwrap();
        assert_eq!(count(), 1);
        group.bench_function(BenchmarkId::new("default", &puzzle.name), |timer| timer.iter(count));
    }
}

fn start_group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    // Some runs take a tenth of a second, which is too long for samples of growing length.
    group.sampling_mode(SamplingMode::Flat);
    group
}

fn time_count(group: &mut Group<'_>, solver: &dyn Solver, size: usize, context: &Context) {
    let problem = &Problem::open(size);
    let count = || solver.count(black_box(problem), context).unwrap();
    assert_eq!(Some(count()), published_count(problem), "{}", solver.name());
    group.bench_function(BenchmarkId::new(solver.name(), size), |timer| timer.iter(count));
}

fn time_first(group: &mut Group<'_>, solver: &dyn Solver, size: usize, context: &Context) {
    let problem = &Problem::open(size);
    let first = || solver.first(black_box(problem), context).unwrap();
    let solution = first().expect("an open board of this size has a solution");
    assert_eq!(validate(problem, &solution), Ok(()), "{}", solver.name());
    group.bench_function(BenchmarkId::new(solver.name(), size), |timer| timer.iter(first));
}
