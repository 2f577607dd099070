//! Every solver against values from outside this crate.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use queenlab_core::{Context, Error, Problem, Registry, Task, default_solver, validate};

use crate::reference::{SOLUTIONS, TREE_NODES, TWO_COLOR};
use crate::selection::{can, doing, open_board};

#[test]
fn counts_on_open_boards() {
    let context = Context::new().with_threads(2);
    for solver in doing(Task::Count) {
        for (colors, published) in [(1, &SOLUTIONS[..]), (2, &TWO_COLOR[..])] {
            for (size, &expected) in published.iter().enumerate() {
                let board = open_board(size, colors);
                if can(solver, Task::Count, &board) {
                    assert_eq!(
                        solver.count(&board, &context).unwrap(),
                        expected,
                        "{}",
                        solver.name()
                    );
                }
            }
        }
    }
}

#[test]
fn the_default_solver_counts_larger_boards() {
    let count = |size, colors| {
        default_solver().count(&open_board(size, colors), &Context::new().with_threads(2)).unwrap()
    };
    assert_eq!([count(17, 1), count(14, 2)], [SOLUTIONS[17], TWO_COLOR[14]]);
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
    for solver in doing(Task::Count) {
        let long = [Problem::open(20), open_board(16, 2)];
        for problem in
            long.into_iter().filter(|problem| solver.supports(problem, Task::Count).is_ok())
        {
            let context = Context::new().with_threads(2).with_timeout(Duration::from_millis(30));
            assert!(
                matches!(solver.count(&problem, &context), Err(Error::TimedOut)),
                "{}",
                solver.name()
            );
        }
    }
    let cancelled = Context::new().with_cancel_flag(Arc::new(AtomicBool::new(true)));
    for solver in doing(Task::First) {
        assert!(
            matches!(solver.first(&Problem::open(8), &cancelled), Err(Error::Cancelled)),
            "{}",
            solver.name()
        );
    }
}

#[test]
fn a_visitor_that_breaks_is_not_called_again() {
    for solver in doing(Task::List).chain([default_solver()]) {
        let mut calls = 0;
        let mut visit = |_: &_| {
            calls += 1;
            if calls < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        solver.enumerate(&Problem::open(5), &Context::new(), &mut visit).unwrap();
        assert_eq!(calls, 3, "{}", solver.name());
    }
}
