//! The constraint searches and the local searches on the command line.

use crate::cli::{REGISTRY, Sandbox, assert_has, queenlab};

#[test]
fn the_checks_are_those_of_the_textbook() {
    assert_has(&queenlab("count 8 --solver csp:rows+none --stats").err, &["checks: 46752\n"]);
    assert_has(&queenlab("count 8 --solver csp:rows+fc --stats").err, &["checks: 13024\n"]);
}

#[test]
fn settings_are_part_of_the_name_and_bad_ones_say_why() {
    let solver = REGISTRY.get("Hill-Climb:sideways=5+restarts").unwrap();
    assert_eq!(
        (solver.setup().as_str(), solver.lineage()),
        ("sideways=5 restarts=1000", "hill-climb")
    );
    for (name, cause) in [
        ("annealing:colling=0.9", "did you mean \"cooling\""),
        ("annealing:cooling=2", "from 0 to 1"),
        ("annealing:temperature=NaN", "as in temperature=1"),
        ("annealing:steps", "as in steps="),
        ("genetic:population=4+elite=4", "from 0 to 3"),
        ("hill-climb:restarts+restarts=2", "set twice"),
        ("hill-climb:", "unknown setting"),
        ("csp:mrv+ac", "did you mean"),
    ] {
        queenlab(&format!("first 8 --solver {name}")).refused(2, cause);
    }
}

#[test]
fn giving_up_is_a_timed_result_with_a_success_rate() {
    let sandbox = Sandbox::new();
    let line = "compare --task first --sizes 3,8 --repeat 20 --timeout 60 --csv a.csv --solvers hill-climb:sideways=2";
    assert_has(
        &sandbox.run(line).ok(),
        &["gave up (0% solved)", "success of the incomplete solvers"],
    );
    let rows = sandbox.rows("a.csv");
    assert_eq!(rows.len(), 40);
    assert!(rows.iter().all(|row| !row["time_ns"].is_empty() && !row["steps"].is_empty()));
    let solved = rows.iter().filter(|row| row["status"] == "ok").count();
    assert_eq!(rows.iter().filter(|row| row["status"] == "gave-up").count(), 40 - solved);
    assert!((1..20).contains(&solved));

    let before = sandbox.read("a.csv");
    sandbox.run(&format!("{line} --resume")).ok();
    assert_eq!(sandbox.read("a.csv"), before);
}

#[cfg(unix)]
#[test]
fn a_program_s_wrong_no_is_giving_up_only_if_it_is_declared_incomplete() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.sh", "read n; if [ $n = 6 ]; then echo no solution; else queenlab first $n; fi");
    let line = "compare --task first --sizes 5,6 --repeat 2 --timeout 60 --solvers bitmask --external 'mine=sh a.sh'";
    assert_has(&sandbox.run(line).exits(1), &["WRONG"]);
    assert_has(
        &sandbox.run(&format!("{line} --incomplete mine")).ok(),
        &["gave up (0% solved)", "100%"],
    );
    sandbox.run(&format!("{line} --incomplete mien")).refused(2, "did you mean \"mine\"");
}
