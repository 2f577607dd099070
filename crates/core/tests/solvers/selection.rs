//! Which solver is tested on which boards. A new solver is tested without an edit here.

use std::sync::LazyLock;

use queenlab_core::{Problem, Registry, Solver, Task};

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

/// The solvers that declare `task`.
pub fn doing(task: Task) -> impl Iterator<Item = &'static dyn Solver> {
    REGISTRY.iter().filter(move |solver| solver.abilities().does(task))
}

pub fn open_board(size: usize, colors: usize) -> Problem {
    if colors == 2 { Problem::open(size).with_two_colors().unwrap() } else { Problem::open(size) }
}

/// Whether `solver` does `task` on `problem`, and the board is small enough for a test.
pub fn can(solver: &dyn Solver, task: Task, problem: &Problem) -> bool {
    let (one_color, two_colors) = largest_sizes(solver);
    let largest = if problem.colors() == 1 { one_color } else { two_colors };
    solver.abilities().does(task)
        && problem.size() <= largest
        && solver.supports(problem, task).is_ok()
}

/// The largest boards that `solver` gets, in one color and in two. It counts each in about a tenth of a second.
fn largest_sizes(solver: &dyn Solver) -> (usize, usize) {
    if !solver.abilities().does(Task::Count) {
        return (17, 14);
    }
    // A variant such as `sat:product` is about as fast as its family.
    match solver.name().split(':').next().unwrap() {
        "whole-board" => (7, 4),
        "array" | "column" | "csp" | "dlx" | "scaling" => (11, 8),
        "permutation" | "propagate" => (12, 9),
        "bitmask" => (13, 9),
        "join" | "parity" | "auto" => (16, 12),
        _ => (9, 7),
    }
}
