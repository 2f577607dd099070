//! The registered solvers by what they declare, so that a new one is tested without an edit here.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use queenlab::{Context, Problem, Registry, Solver, Task};

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

/// By number of colors: every solver is tested on boards of this size, and a quick one up to that.
const LEAST: [usize; 2] = [7, 4];
const LARGEST: [usize; 2] = [17, 14];
/// A solver gets no board that it takes longer on. This bounds what is tried, and fails nothing.
const MOMENT: Duration = Duration::from_millis(100);

/// The solvers that declare `task`.
pub fn doing(task: Task) -> impl Iterator<Item = &'static dyn Solver> {
    REGISTRY.iter().filter(move |solver| solver.abilities().does(task))
}

pub fn open_board(size: usize, colors: usize) -> Problem {
    if colors == 2 { Problem::open(size).with_two_colors().unwrap() } else { Problem::open(size) }
}

/// Whether `solver` does `task` on `problem`, and within a moment.
pub fn can(solver: &dyn Solver, task: Task, problem: &Problem) -> bool {
    static REACH: LazyLock<HashMap<&str, [usize; 2]>> = LazyLock::new(|| {
        let reaches = |solver: &'static dyn Solver| {
            (solver.name(), [1, 2].map(|colors| reach(solver, colors)))
        };
        doing(Task::Count).map(reaches).collect()
    });
    let largest = REACH.get(solver.name()).unwrap_or(&LARGEST)[problem.colors() - 1];
    solver.abilities().does(task)
        && problem.size() <= largest
        && solver.supports(problem, task).is_ok()
}

fn reach(solver: &dyn Solver, colors: usize) -> usize {
    let least = LEAST[colors - 1];
    let is_quick = |size: &usize| {
        solver.count(&open_board(*size, colors), &Context::new().with_timeout(MOMENT)).is_ok()
    };
    (least + 1..=LARGEST[colors - 1]).take_while(is_quick).last().unwrap_or(least)
}
