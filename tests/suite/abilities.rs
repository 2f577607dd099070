//! The commands go by what a solver declares.

use queenlab::Task;

use crate::cli::{REGISTRY, Sandbox, assert_has, queenlab};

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
fn the_comparison_of_all_has_the_solvers_that_ask_for_it() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.run("compare --solvers all --sizes 4 --repeat 1 --timeout 60 --csv a.csv").ok(),
        &["OK"],
    );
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
