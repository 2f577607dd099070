//! The solvers against each other and the validator, on seeded random boards.

use std::ops::{ControlFlow, RangeInclusive};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queenlab_core::{
    Context, Error, Problem, Registry, Solution, Solver, Task, default_solver, validate,
};

use crate::selection::can;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1850),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The ten groups of symmetries that a board can have. Bit 2 transposes, 1 flips and 0 mirrors.
const GROUPS: [&[u8]; 10] = [
    &[0],
    &[0, 1],
    &[0, 2],
    &[0, 3],
    &[0, 4],
    &[0, 7],
    &[0, 1, 2, 3],
    &[0, 3, 4, 7],
    &[0, 3, 5, 6],
    &[0, 1, 2, 3, 4, 5, 6, 7],
];

/// Boards with each kind of symmetry, with up to `blocked` percent blocked, and sometimes queens.
pub fn boards(
    sizes: RangeInclusive<usize>,
    colors: usize,
    blocked: usize,
) -> impl Strategy<Value = Problem> {
    (sizes, 0..GROUPS.len()).prop_flat_map(move |(size, group)| {
        let squares = |most: usize| prop::collection::vec((0..size, 0..size), 0..=most);
        let image = move |symmetry: &u8, (row, column): (usize, usize)| {
            let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
            (
                if symmetry & 2 == 0 { row } else { size - 1 - row },
                if symmetry & 1 == 0 { column } else { size - 1 - column },
            )
        };
        let closed = move |squares: Vec<_>| {
            squares.into_iter().flat_map(move |square| {
                GROUPS[group].iter().map(move |symmetry| image(symmetry, square))
            })
        };
        let queens =
            prop_oneof![4 => Just(vec![]), 2 => squares(2), 1 => Just(vec![(size / 2, size / 2)])];
        (squares(size * size * blocked / 100 / GROUPS[group].len() + 1), queens).prop_map(
            move |(blocked, queens)| {
                let board = Problem::open(size).with_blocked(closed(blocked)).unwrap();
                if colors == 2 {
                    board.with_two_colors()
                } else {
                    board.with_queens(closed(queens))
                }
                .unwrap()
            },
        )
    })
}

pub fn listed(solver: &dyn Solver, problem: &Problem, context: &Context) -> Vec<Solution> {
    let mut solutions = Vec::new();
    let mut visit = |solution: &Solution| {
        solutions.push(solution.clone());
        ControlFlow::Continue(())
    };
    solver.enumerate(problem, context, &mut visit).unwrap();
    solutions
}

fn count(name: &str, problem: &Problem) -> u128 {
    Registry::standard().get(name).unwrap().count(problem, &Context::new().with_threads(2)).unwrap()
}

pub fn assert_all_agree(problem: &Problem, seed: u64) {
    let registry = Registry::standard();
    let context = Context::new().with_seed(seed);
    let expected = listed(registry.get("column").unwrap(), problem, &context);
    assert!(
        expected.is_sorted_by(|a, b| a < b)
            && expected.iter().all(|solution| validate(problem, solution).is_ok())
    );
    assert_eq!(listed(default_solver(), problem, &context), expected);
    for solver in registry.iter().chain([default_solver()]) {
        let name = solver.name();
        let can = |task| can(solver, task, problem);
        if can(Task::Count) {
            assert_eq!(solver.count(problem, &context).unwrap(), expected.len() as u128, "{name}");
        }
        if can(Task::List) {
            let mut solutions = listed(solver, problem, &context);
            solutions.sort();
            assert_eq!(solutions, expected, "{name}");
        }
        // Local search takes its time to give up, which has a test of its own.
        let is_complete = solver.abilities().is_complete();
        if can(Task::First) && (is_complete || !expected.is_empty()) {
            match solver.first(problem, &context) {
                Ok(Some(first)) => assert!(expected.contains(&first), "{name}"),
                Ok(None) => assert!(expected.is_empty(), "{name}"),
                Err(error) => assert!(!is_complete && matches!(error, Error::Limit(_)), "{name}"),
            }
        }
    }
}

/// A solution of the open board with some queens lifted, so that it has a few completions.
fn nearly_complete(size: usize, lifted: usize, seed: u64) -> Problem {
    let solution = default_solver()
        .first(&Problem::open(size), &Context::new().with_seed(seed))
        .unwrap()
        .unwrap();
    let mut queens: Vec<_> = solution.columns().iter().copied().enumerate().collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut queens);
    Problem::open(size).with_queens(queens.split_off(lifted)).unwrap()
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn all_solvers_agree_on_one_color(problem in boards(1..=9, 1, 30), seed: u64) {
        assert_all_agree(&problem, seed);
    }

    #[test]
    fn all_solvers_agree_on_two_colors(problem in boards(1..=7, 2, 15), seed: u64) {
        assert_all_agree(&problem, seed);
    }
}

/// Each way to break symmetry, with each kind of variables and each kind of SAT solver.
const BREAKING: [&str; 7] = [
    "sat:+lex",
    "sat:log+lex",
    "sat:product+mirror",
    "batsat:order+lex",
    "dpll:+lex",
    "cdcl:binary+lex",
    "cdcl:log+mirror",
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn breaking_symmetry_changes_no_answer(problem in prop_oneof![boards(1..=8, 1, 20), boards(1..=6, 2, 10)], seed: u64) {
        let (registry, context) = (Registry::standard(), Context::new().with_seed(seed));
        let expected = listed(registry.get("column").unwrap(), &problem, &context);
        for name in BREAKING {
            let solver = registry.get(name).unwrap();
            let mut solutions = listed(solver, &problem, &context);
            solutions.sort();
            prop_assert_eq!(&solutions, &expected, "{}", name);
            prop_assert_eq!(solver.count(&problem, &context).unwrap(), expected.len() as u128, "{}", name);
            prop_assert_eq!(solver.first(&problem, &context).unwrap().is_some(), !expected.is_empty(), "{}", name);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn join_matches_bitmask_on_larger_boards(problem in boards(9..=14, 1, 50)) {
        prop_assert_eq!(count("join", &problem), count("bitmask", &problem));
    }

    #[test]
    fn join_matches_bitmask_on_two_colors(problem in boards(7..=10, 2, 30)) {
        prop_assert_eq!(count("join", &problem), count("bitmask", &problem));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn cubes_match_bitmask_where_rows_are_fixed(one in boards(11..=12, 1, 60), two in boards(10..=10, 2, 95).prop_filter("too slow", |problem| count("join", problem) < 3000)) {
        prop_assert_eq!(count("sat-cubes", &one), count("bitmask", &one));
        prop_assert_eq!(count("sat-cubes:binary", &two), count("bitmask", &two));
    }

    #[test]
    fn the_default_list_is_in_order_on_boards_with_many_solutions(problem in boards(12..=13, 1, 40)) {
        let registry = Registry::standard();
        let context = Context::new();
        prop_assert_eq!(listed(default_solver(), &problem, &context), listed(registry.get("bitmask").unwrap(), &problem, &context));
    }

    #[test]
    fn propagation_matches_sat_on_both_sides_of_one_word(size in 60..=70usize, seed: u64) {
        let registry = Registry::standard();
        let problem = nearly_complete(size, 15, seed);
        let mut expected = listed(registry.get("sat").unwrap(), &problem, &Context::new());
        expected.sort();
        prop_assert_eq!(count("propagate", &problem), expected.len() as u128);
        prop_assert_eq!(listed(default_solver(), &problem, &Context::new()), expected);
    }
}

#[test]
fn two_colors_on_a_wide_sparse_board() {
    let size = 70;
    let solution = |seed| {
        default_solver()
            .first(&Problem::open(size).with_two_colors().unwrap(), &Context::new().with_seed(seed))
            .unwrap()
            .unwrap()
    };
    let planted = [solution(1), solution(2)];
    let is_planted = |&(row, column): &(usize, usize)| {
        planted.iter().any(|solution| {
            solution.columns()[row] == column || solution.black_columns().unwrap()[row] == column
        })
    };
    let blocked = (0..size)
        .flat_map(|row| (0..size).map(move |column| (row, column)))
        .filter(|square| !is_planted(square));
    let problem = Problem::open(size).with_blocked(blocked).unwrap().with_two_colors().unwrap();
    assert!(count("propagate", &problem) >= 4);
    assert_eq!(count("propagate", &problem), count("sat", &problem));
}

#[test]
fn join_matches_backtracking_on_sparse_boards_of_its_largest_sizes() {
    for size in 19..=24 {
        let mut random = fastrand::Rng::with_seed(size as u64);
        let squares = (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
        let problem = nearly_complete(size, size - 6, 1);
        let blocked = squares
            .filter(|&square| random.u8(..100) < 25 && !problem.queens().contains(&square.into()));
        let problem = problem.clone().with_blocked(blocked).unwrap();
        assert!(count("propagate", &problem) > 0);
        assert_eq!(count("join", &problem), count("propagate", &problem), "n = {size}");
    }
}

#[test]
fn permutation_mirrors_only_the_black_queens_if_only_their_board_is_symmetric() {
    // Blocking the mirror image of a white solution makes the board symmetric for black.
    let problem =
        Problem::open(7).with_blocked([0, 2, 4, 6, 1, 3, 5].into_iter().enumerate()).unwrap();
    assert_all_agree(&problem.with_two_colors().unwrap(), 0);
}

#[test]
fn local_search_never_claims_that_there_is_no_solution() {
    let registry = Registry::standard();
    for problem in [Problem::open(3), Problem::open(8).with_queens([(0, 0), (1, 1)]).unwrap()] {
        assert!(matches!(
            registry.get("min-conflicts").unwrap().first(&problem, &Context::new()),
            Err(Error::Limit(_))
        ));
        assert_eq!(default_solver().first(&problem, &Context::new().with_seed(1)).unwrap(), None);
    }
}

#[test]
fn a_huge_board_with_few_rows_left_is_decided() {
    let problem = nearly_complete(20_000, 10, 3);
    let solutions = listed(default_solver(), &problem, &Context::new());
    assert!(
        !solutions.is_empty()
            && solutions.iter().all(|solution| validate(&problem, solution).is_ok())
    );
    let row = (0..).find(|&row| problem.queens()[row].row() != row).unwrap();
    let spoiled = problem
        .with_blocked(solutions.iter().map(|solution| (row, solution.columns()[row])))
        .unwrap();
    assert_eq!(default_solver().first(&spoiled, &Context::new()).unwrap(), None);
}
