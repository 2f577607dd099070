//! What a solver declares is what it does.

use std::ops::ControlFlow;

use queenlab::{Context, Error, Problem, Task};

use crate::cli::{Sandbox, assert_has, queenlab};
use crate::solvers::REGISTRY;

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
fn tracing_certificates_and_checkpoints_follow_the_declarations() {
    for solver in REGISTRY.iter() {
        let abilities = solver.abilities();
        for (line, is_declared) in [
            ("trace 5 --first", abilities.can_trace()),
            ("count 5 --certify", abilities.can_certify()),
            ("count 5 --checkpoint a.ckpt", abilities.can_checkpoint()),
        ] {
            let ran = queenlab(&format!("{line} --solver {}", solver.name()));
            assert_eq!(ran.code, Some(if is_declared { 0 } else { 2 }), "{line}: {ran:?}");
        }
    }
}

#[test]
fn only_a_complete_solver_says_no_solution() {
    for solver in crate::solvers::doing(Task::First) {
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

#[test]
fn the_default_comparison_has_the_solvers_that_ask_for_it() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.run("compare --sizes 4 --repeat 1 --timeout 60 --csv a.csv").ok(), &["OK"]);
    let rows = sandbox.rows("a.csv");
    for solver in REGISTRY.iter().filter(|solver| !solver.name().contains(':')) {
        let abilities = solver.abilities();
        let row = rows.iter().find(|row| row["solver"] == solver.name());
        assert_eq!(
            row.is_some(),
            abilities.is_compared_by_default() && abilities.does(Task::Count)
        );
        assert!(row.is_none_or(|row| row["lineage"] == solver.lineage()));
    }
}
