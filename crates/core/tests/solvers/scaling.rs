//! `scaling`, and `propagate` with threads, against other searches on every vector path.

use fastrand::Rng;
use queenlab_core::contract::list;
use queenlab_core::solvers::turns;
use queenlab_core::sys::simd::SimdPath;
use queenlab_core::{Context, Problem, Solver, Square, validate};

use crate::selection::REGISTRY;

fn solver(name: &str) -> &'static dyn Solver {
    REGISTRY.get(name).unwrap()
}

fn threads(threads: usize) -> Context {
    Context::new().with_threads(threads)
}

/// Every path and number of threads finds the solutions of `witness`, in one order. Returns their number.
fn assert_agrees(problem: &Problem, witness: &str) -> usize {
    let mut expected = list(solver(witness), problem, usize::MAX, &Context::new()).unwrap();
    expected.sort();
    let (mut earlier, mut earlier_first) = (None, None);
    for (path, count) in SimdPath::available().into_iter().cycle().zip(1..=3) {
        let context = threads(count).with_simd(path);
        let listed =
            (list(solver("scaling"), problem, usize::MAX, &context).unwrap(), context.nodes());
        assert_eq!(
            &listed,
            earlier.get_or_insert_with(|| listed.clone()),
            "{path:?} on\n{problem}"
        );
        let first = solver("scaling").first(problem, &threads(4 - count).with_simd(path)).unwrap();
        assert_eq!(&first, earlier_first.get_or_insert_with(|| first.clone()), "on\n{problem}");
        assert_eq!(first.is_some(), !expected.is_empty());
        assert!(first.iter().all(|solution| expected.contains(solution)));
    }
    let (mut listed, _) = earlier.unwrap();
    listed.sort();
    assert!(listed == expected, "on\n{problem}");
    assert_eq!(solver("scaling").count(problem, &threads(2)).unwrap(), expected.len() as u128);
    assert_eq!(solver("propagate").count(problem, &threads(3)).unwrap(), expected.len() as u128);
    expected.len()
}

fn with_blocked(size: usize, mut is_blocked: impl FnMut(Square) -> bool) -> Problem {
    Problem::open(size)
        .with_blocked(Square::all(size).filter(|&square| is_blocked(square)))
        .unwrap()
}

/// About so many `open` squares per row, at random.
fn scattered(size: usize, open: f64, random: &mut Rng) -> Problem {
    with_blocked(size, |_| random.f64() * size as f64 > open)
}

/// So many random diagonals are excluded.
fn without_diagonals(size: usize, count: usize, random: &mut Rng) -> Problem {
    let excluded = random.choose_multiple(0..4 * size - 2, count);
    with_blocked(size, |square| {
        let (row, column) = (square.row(), square.column());
        excluded.contains(&(row + column)) || excluded.contains(&(3 * size - 2 + row - column))
    })
}

#[test]
fn small_boards_have_the_solutions_of_plain_search() {
    let mut random = Rng::with_seed(24);
    let mut solvable = 0;
    for size in 0..=13usize {
        for _ in 0..8 {
            let open = size as f64 * (0.4 + 0.5 * random.f64());
            let diagonals =
                without_diagonals(size.max(1), random.usize(size / 2..=size), &mut random);
            for problem in [scattered(size, open, &mut random), diagonals] {
                solvable += usize::from(assert_agrees(&problem, "bitmask") > 0);
            }
        }
    }
    assert!((60..180).contains(&solvable), "{solvable}");
}

#[test]
fn boards_where_the_bound_cuts_have_the_solutions_of_propagation() {
    let mut random = Rng::with_seed(30);
    let mut solvable = 0;
    for size in 16..=19 {
        for _ in 0..4 {
            let problem = without_diagonals(size, size + 2, &mut random);
            solvable += usize::from(assert_agrees(&problem, "propagate") > 0);
        }
    }
    for size in [21, 24, 27, 32, 33] {
        solvable += usize::from(assert_agrees(&scattered(size, 6.6, &mut random), "propagate") > 0);
    }
    assert!((3..20).contains(&solvable), "{solvable}");
}

#[test]
fn the_widest_boards_have_the_completions_of_propagation() {
    let mut random = Rng::with_seed(64);
    for size in [32, 33, 48, 63, 64] {
        let solution =
            solver("scaling").first(&Problem::open(size), &Context::new()).unwrap().unwrap();
        assert_eq!(validate(&Problem::open(size), &solution), Ok(()));
        let mut queens: Vec<_> = solution.columns().iter().copied().enumerate().collect();
        random.shuffle(&mut queens);
        let problem = Problem::open(size).with_queens(queens.split_off(12 + size / 8)).unwrap();
        assert!(assert_agrees(&problem, "propagate") > 0);
    }
}

/// With 17 rows of 11 squares, the root is an endgame that is too large to finish in one step.
#[test]
fn an_endgame_that_gives_up_loses_and_repeats_nothing() {
    let problem = with_blocked(17, |square| (3 * square.row() + 7 * square.column()) % 17 < 6);
    assert!(assert_agrees(&problem, "propagate") > 10_000);
}

#[test]
fn taking_turns_gives_one_answer_with_any_number_of_threads() {
    let mut random = Rng::with_seed(5);
    let mut won_by_scaling = 0;
    for seed in 0..12 {
        let problem = without_diagonals(21, 20, &mut random);
        let first = |count| turns::first(&problem, &threads(count).with_seed(seed)).unwrap();
        let answer = first(1);
        assert_eq!(answer, first(3));
        let by_propagate =
            solver("propagate").first(&problem, &Context::new().with_seed(seed)).unwrap();
        assert_eq!(answer.is_some(), by_propagate.is_some());
        assert!(answer.iter().all(|solution| validate(&problem, solution).is_ok()));
        won_by_scaling += usize::from(answer != by_propagate);
    }
    assert!(won_by_scaling > 0);
}
