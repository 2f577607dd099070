//! `parity` and `join` against other searches, on every vector path.

use std::collections::BTreeSet;
use std::sync::Mutex;

use fastrand::Rng;
use queenlab_core::board::symmetry::Symmetry;
use queenlab_core::sys::simd::SimdPath;
use queenlab_core::{Context, Ledger, Problem, Result, Resumable, Square, default_solver};

use crate::selection::REGISTRY;

/// The largest board of `parity`.
const MAX_SIZE: usize = 28;

/// A ledger that asks for all jobs, and keeps the count of each.
#[derive(Default)]
struct JobCounts(Mutex<Vec<(usize, u128)>>);

impl Ledger for JobCounts {
    fn pending(&self, _scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>> {
        Ok((0..jobs).collect())
    }

    fn record(&self, job: usize, count: u128) -> Result<()> {
        self.0.lock().unwrap().push((job, count));
        Ok(())
    }
}

fn counter(name: &str) -> &'static dyn Resumable {
    REGISTRY.get(name).unwrap().abilities().resumable().unwrap()
}

/// Asserts that the solver `name` gives the count of the solver `witness` on every vector path, and the same
/// sum for each job. Returns that count.
fn assert_paths_agree(name: &str, problem: &Problem, witness: &str) -> u128 {
    let expected = REGISTRY.get(witness).unwrap().count(problem, &Context::new()).unwrap();
    let mut first_jobs = None;
    for (path, threads) in SimdPath::available().into_iter().zip(1..) {
        let ledger = JobCounts::default();
        let context = Context::new().with_simd(path).with_threads(threads);
        let count = counter(name).count_jobs(problem, &ledger, &context);
        assert_eq!(count.unwrap(), expected, "{path:?} on\n{problem}");
        let mut jobs = ledger.0.into_inner().unwrap();
        jobs.sort_unstable();
        assert_eq!(&jobs, first_jobs.get_or_insert_with(|| jobs.clone()), "{path:?} on\n{problem}");
    }
    expected
}

#[test]
fn join_has_the_count_of_plain_search() {
    let blocked = |size| Problem::open(size).with_blocked([(0, 1), (3, 3), (8, 2)]).unwrap();
    let two_colors =
        [Problem::open(9), blocked(10)].map(|problem| problem.with_two_colors().unwrap());
    let one_color = [Problem::open(13), Problem::open(14), blocked(13)];
    for problem in one_color.into_iter().chain(two_colors) {
        assert_paths_agree("join", &problem, "bitmask");
    }
}

fn assert_agrees(problem: &Problem, witness: &str) -> u128 {
    assert_paths_agree("parity", problem, witness)
}

/// Random squares, with all their images under what `generators` make.
fn symmetric_squares(
    size: usize,
    count: usize,
    generators: [Symmetry; 2],
    random: &mut Rng,
) -> BTreeSet<Square> {
    let mut pending: Vec<_> =
        (0..count).map(|_| Square::new(random.usize(..size), random.usize(..size))).collect();
    let mut squares = BTreeSet::new();
    while let Some(square) = pending.pop() {
        if squares.insert(square) {
            pending.extend(generators.map(|symmetry| symmetry.apply(square, size)));
        }
    }
    squares
}

#[test]
fn random_boards_of_every_symmetry_have_the_count_of_plain_search() {
    let mut random = Rng::with_seed(14);
    let mut solvable_groups = BTreeSet::new();
    for size in 1..=12usize {
        for (index, first) in Symmetry::all().enumerate() {
            for second in Symmetry::all().take(index + 1) {
                let blocked_count = random.usize(1..=size.div_ceil(2));
                let blocked = symmetric_squares(size, blocked_count, [first, second], &mut random);
                let queen_count = usize::from(random.usize(..4) == 0);
                let queens = symmetric_squares(size, queen_count, [first, second], &mut random);
                let problem =
                    Problem::open(size).with_blocked(blocked).unwrap().with_queens(queens).unwrap();
                if assert_agrees(&problem, "bitmask") > 0 && size > 8 {
                    let group: Vec<_> =
                        Symmetry::all().map(|symmetry| symmetry.preserves(&problem)).collect();
                    solvable_groups.insert((group, size % 2));
                }
            }
        }
    }
    // The symmetries of a square have ten subgroups, and the rules differ on odd and even boards.
    assert_eq!(solvable_groups.len(), 20);
}

#[test]
fn boards_with_deep_trees_and_long_runs_have_the_count_of_join() {
    assert_agrees(&Problem::open(15).with_blocked([(0, 1), (7, 9), (12, 3)]).unwrap(), "join");
    assert_agrees(&Problem::open(16), "join");
}

#[test]
fn the_largest_boards_have_the_count_of_propagation() {
    let mut random = Rng::with_seed(27);
    for size in 22..=MAX_SIZE {
        let context = Context::new().with_seed(size as u64);
        let solution = default_solver().first(&Problem::open(size), &context).unwrap().unwrap();
        let mut queens: Vec<_> = solution.columns().iter().copied().enumerate().collect();
        random.shuffle(&mut queens);
        let problem = Problem::open(size).with_queens(queens.split_off(15)).unwrap();
        assert!(assert_agrees(&problem, "propagate") > 0);
    }
}

/// The board on which the lines in `dark` take a dark queen and the others a light one, but for `free` columns.
/// Nothing else is blocked, so its lists have every placement of the open board for those lines.
fn with_colored_lines(size: usize, dark: &[BTreeSet<usize>; 2], free: usize) -> Problem {
    let has_other_color = |square: &Square| {
        let is_dark = (square.row() + square.column()).is_multiple_of(2);
        let differs_from_row = dark[0].contains(&square.row()) != is_dark;
        let differs_from_column = dark[1].contains(&square.column()) != is_dark;
        differs_from_row || (square.column() >= free && differs_from_column)
    };
    Problem::open(size).with_blocked(Square::all(size).filter(has_other_color)).unwrap()
}

/// Random lines for `odd_dark` queens on odd rows and columns. A crowded color needs the outer ones.
fn dark_lines(size: usize, odd_dark: usize, random: &mut Rng) -> BTreeSet<usize> {
    let counts = [odd_dark + size % 2, odd_dark];
    let surplus = 2 * (counts[0] + counts[1]) as i64 - size as i64;
    let mut dark = BTreeSet::new();
    for (parity, count) in counts.into_iter().enumerate() {
        let mut lines: Vec<_> = (parity..size).step_by(2).collect();
        lines.sort_by_cached_key(|&line| {
            random.i64(0..200) - surplus * (2 * line).abs_diff(size - 1) as i64
        });
        dark.extend(&lines[..count]);
    }
    dark
}

#[test]
fn dense_parts_of_the_largest_boards_have_the_count_of_propagation() {
    let mut random = Rng::with_seed(23);
    for size in 23..=MAX_SIZE {
        let mut solvable_splits = 0;
        for odd_dark in size / 4 - 2..=size / 4 + 3 {
            let dark = [(); 2].map(|()| dark_lines(size, odd_dark, &mut random));
            solvable_splits +=
                usize::from(assert_agrees(&with_colored_lines(size, &dark, 3), "propagate") > 0);
        }
        assert!(solvable_splits >= 2, "n = {size}");
    }
}

/// Does one job.
struct OneJob(usize);

impl Ledger for OneJob {
    fn pending(&self, _scheme: &dyn Fn() -> String, _jobs: usize) -> Result<Vec<usize>> {
        Ok(vec![self.0])
    }

    fn record(&self, _job: usize, _count: u128) -> Result<()> {
        Ok(())
    }
}

/// A checkpoint mixes the jobs of several versions, so each job must keep its sum.
#[test]
fn a_job_of_a_large_open_board_has_its_released_sum() {
    let sum = counter("parity").count_jobs(&Problem::open(25), &OneJob(22520), &Context::new());
    assert_eq!(sum.unwrap(), 7_856_521_872);
}
