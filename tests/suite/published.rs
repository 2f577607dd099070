//! Every solver against values from outside this crate.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use queenlab::{Context, Error, Problem, Registry, Solver, Task, default_solver, validate};

use crate::cli::queenlab;
use crate::reference::{SOLUTIONS, TREE_NODES, TWO_COLOR, UNIQUE};

/// The largest open board that a solver counts in a moment, with one color and with two.
pub fn reach(solver: &dyn Solver) -> (usize, usize) {
    match solver.name().split(':').next().unwrap() {
        "whole-board" => (7, 4),
        "sat" => (9, 7),
        "sat-cubes" => (10, 8),
        "join" => (17, 14),
        _ => (12, 9),
    }
}

#[test]
fn counts_on_open_boards() {
    let context = Context::new().with_threads(2);
    for solver in Registry::standard()
        .iter()
        .filter(|solver| solver.supports(&Problem::open(4), Task::Count).is_ok())
    {
        let counts = |sizes: usize, board: fn(usize) -> Problem| -> Vec<_> {
            (0..=sizes).map(|size| solver.count(&board(size), &context).unwrap()).collect()
        };
        let (one, two) = reach(solver);
        assert_eq!(counts(one, Problem::open), SOLUTIONS[..=one], "{}", solver.name());
        assert_eq!(
            counts(two, |size| Problem::open(size).with_two_colors().unwrap()),
            TWO_COLOR[..=two],
            "{}",
            solver.name()
        );
    }
}

#[test]
fn unique_counts_and_lists() {
    let expected: String =
        UNIQUE[..=16].iter().enumerate().map(|(size, count)| format!("{size} {count}\n")).collect();
    assert_eq!(queenlab("count 0..16 --unique").ok(), expected);
    for (size, &classes) in UNIQUE.iter().enumerate().take(11) {
        assert_eq!(
            queenlab(&format!("list {size} --unique --style columns")).ok().lines().count() as u128,
            classes
        );
    }
    for board in
        ["9 --queen 4,4", "8 --block 0,0 --block 0,7 --block 7,0 --block 7,7", "13 --block 6,6"]
    {
        let listed =
            queenlab(&format!("list {board} --unique --style columns --solver permutation"))
                .ok()
                .lines()
                .count();
        assert_eq!(queenlab(&format!("count {board} --unique")).ok(), format!("{listed}\n"));
    }
}

#[test]
fn row_by_row_searches_visit_the_published_tree() {
    let registry = Registry::standard();
    for name in ["array", "column", "bitmask"] {
        for (size, nodes) in TREE_NODES.into_iter().enumerate() {
            let context = Context::new();
            registry.get(name).unwrap().count(&Problem::open(size), &context).unwrap();
            assert_eq!(context.nodes(), Some(nodes), "{name}, n = {size}");
        }
    }
}

#[test]
fn the_first_solutions_in_lexicographic_order() {
    // OEIS A141843.
    assert_eq!(
        queenlab("list 8,12 --limit 1 --style columns --one-based").ok(),
        "1 5 8 6 3 7 2 4\n1 3 5 8 10 12 6 11 2 7 9 4\n"
    );
}

#[test]
fn large_boards_get_a_valid_solution() {
    let registry = Registry::standard();
    let sized = |name, size| (registry.get(name).unwrap(), size);
    let large = [
        sized("min-conflicts", 200_000),
        sized("propagate", 64),
        sized("propagate", 65),
        sized("propagate", 300),
        sized("sat:product", 40),
        sized("sat-cubes", 30),
    ];
    for (solver, size) in large.into_iter().chain([(default_solver(), 5000)]) {
        let blocked =
            Problem::open(size).with_blocked((0..size).map(|row| (row, row * 7 % size))).unwrap();
        for problem in [
            blocked.clone().with_queens([(0, 5), (9, 0)]).unwrap(),
            blocked.with_two_colors().unwrap(),
        ] {
            let solution = solver.first(&problem, &Context::new()).unwrap().unwrap();
            assert_eq!(validate(&problem, &solution), Ok(()), "{}, n = {size}", solver.name());
        }
    }
}

#[test]
fn a_stopped_solver_gives_an_error_and_no_partial_answer() {
    for solver in Registry::standard()
        .iter()
        .filter(|solver| solver.supports(&Problem::open(20), Task::Count).is_ok())
    {
        for problem in [Problem::open(20), Problem::open(16).with_two_colors().unwrap()] {
            let context = Context::new().with_threads(2).with_timeout(Duration::from_millis(30));
            assert!(
                matches!(solver.count(&problem, &context), Err(Error::TimedOut)),
                "{}",
                solver.name()
            );
        }
    }
    let cancelled = Context::new().with_cancel_flag(Arc::new(AtomicBool::new(true)));
    for solver in Registry::standard().iter().filter(|solver| solver.name() != "join") {
        assert!(
            matches!(solver.first(&Problem::open(8), &cancelled), Err(Error::Cancelled)),
            "{}",
            solver.name()
        );
    }
}

#[test]
fn a_visitor_that_breaks_is_not_called_again() {
    for solver in Registry::standard()
        .iter()
        .chain([default_solver()])
        .filter(|solver| solver.supports(&Problem::open(5), Task::List).is_ok())
    {
        let mut calls = 0;
        let mut visit = |_: &_| {
            calls += 1;
            if calls < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        solver.enumerate(&Problem::open(5), &Context::new(), &mut visit).unwrap();
        assert_eq!(calls, 3, "{}", solver.name());
    }
}
