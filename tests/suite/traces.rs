//! `trace` records the search that the solver really makes.

use queenlab::{Context, Task};

use crate::cli::{Sandbox, assert_has, queenlab};
use crate::solvers::{doing, open_board};

#[test]
fn trace_prints_the_published_depth_profile() {
    // OEIS A319284.
    for solver in ["", "--solver array", "--solver column", "--solver csp:rows+none"] {
        assert_has(
            &queenlab(&format!("trace 8 {solver}")).ok(),
            &["profile: 1, 8, 42, 140, 344, 568, 550, 312, 92\n"],
        );
    }
    assert_has(&queenlab("trace 4 --first").ok(), &["profile: 1, 2, 3, 2, 1\n"]);
    assert_has(&queenlab("trace 10 --html a.html").err, &["the first 20000 of 35538 placements"]);
    queenlab("trace 8 --solver sat").refused(2, "cannot be traced");
    queenlab("trace 8 --solver array,column,bitmask").refused(2, "one solver or two");
}

#[test]
fn a_trace_has_the_nodes_and_the_count_of_the_real_search() {
    for solver in doing(Task::Count).filter(|solver| solver.abilities().can_trace()) {
        for (size, colors, flag) in [(6, 1, ""), (4, 2, "--two-color")] {
            let board = open_board(size, colors);
            let line = format!("trace {size} {flag} --solver {} --seed 3", solver.name());
            let [counting, finding] = [(); 2].map(|()| Context::new().with_seed(3));
            let count = solver.count(&board, &counting).unwrap();
            solver.first(&board, &finding).unwrap();

            let sandbox = Sandbox::new();
            let nodes = |context: &Context| format!("nodes: {};", context.nodes().unwrap());
            assert_has(&sandbox.run(&format!("{line} --html a.html")).ok(), &[&nodes(&counting)]);
            assert_has(&sandbox.read("a.html"), &[&format!("counts {count} solutions")]);
            assert_has(&sandbox.run(&format!("{line} --first")).ok(), &[&nodes(&finding)]);
        }
    }
}

#[test]
fn a_trace_of_a_local_search_has_its_steps_and_its_ending() {
    for seed in 0..8 {
        let search = format!("8 --solver hill-climb --seed {seed}");
        let traced = queenlab(&format!("trace {search}")).ok();
        let real = queenlab(&format!("first {search} --stats"));
        assert_eq!(traced.starts_with("solved"), real.code == Some(0));
        let steps = real.err.lines().find(|line| line.starts_with("steps: ")).unwrap();
        assert_has(&traced, &[&format!("{steps};")]);
    }
}
