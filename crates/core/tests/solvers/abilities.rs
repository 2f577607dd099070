//! What a solver declares is what it does.

use std::ops::ControlFlow;

use queenlab_core::{Context, Error, Problem, Task};

use crate::selection::{REGISTRY, doing};

#[test]
fn a_task_works_if_and_only_if_it_is_declared() {
    let board = Problem::open(5);
    let context = Context::new();
    for solver in REGISTRY.iter() {
        for (task, outcome) in [
            (Task::Count, solver.count(&board, &context).map(drop)),
            (Task::First, solver.first(&board, &context).map(drop)),
            (Task::List, solver.enumerate(&board, &context, &mut |_| ControlFlow::Continue(()))),
        ] {
            let is_refused = matches!(outcome, Err(Error::Unsupported(_)));
            assert_eq!(is_refused, !solver.abilities().does(task), "{} {task}", solver.name());
        }
    }
}

#[test]
fn only_a_complete_solver_says_no_solution() {
    for solver in doing(Task::First) {
        match solver.first(&Problem::open(3), &Context::new()) {
            Ok(found) => {
                assert!(found.is_none() && solver.abilities().is_complete(), "{}", solver.name())
            }
            Err(error) => {
                assert!(matches!(error, Error::Limit(_)) && !solver.abilities().is_complete())
            }
        }
    }
}
