//! `compare` with the built-in solvers. tests/own_solvers.rs has the faulty ones.

use crate::cli::{Ran, Sandbox, assert_has, queenlab};

const BOARD: &str = "1 0 1 1 1\n1 1 1 1 1\n1 1 1 1 1\n1 1 1 1 1\n1 1 1 1 1\n";

#[test]
fn every_sample_is_a_judged_row() {
    let sandbox = Sandbox::new();
    let out = sandbox.write("=b.txt", BOARD).run("compare --sizes 8 --board =b.txt --solvers bitmask,sat,join --repeat 2 --csv out/a.csv").ok();
    assert_has(&out, &["92  correct", "8  agreed", "OK, all answers agree"]);
    let rows = sandbox.rows("out/a.csv");
    assert_eq!(rows.len(), 12);
    for row in &rows {
        let expected =
            if row["n"] == "8" { ["open", "92", "correct"] } else { ["'=b.txt", "8", "agreed"] };
        assert_eq!([&row["problem"], &row["answer"], &row["verdict"]], expected);
        assert_eq!(
            [&row["schema"], &row["status"], &row["clock"], &row["threads"]],
            ["4", "ok", "solver", "1"]
        );
        let measured = |column: &str| row[column].parse::<u64>().is_ok_and(|value| value > 0);
        assert!(measured("time_ns") && measured("iterations"));
        assert!(!cfg!(target_os = "linux") || measured("cpu_ns") && measured("peak_rss_bytes"));
        assert_eq!(measured("nodes"), row["solver"] == "bitmask");
        assert_eq!(measured("clauses") && measured("encode_ns"), row["solver"] == "sat");
        assert_eq!(!row["simd"].is_empty(), row["solver"] == "join");
    }
    assert!(
        rows.iter().any(|row| row["nodes"] == "2057")
            && rows.iter().any(|row| row["variables"] == "64")
    );
}

#[test]
fn the_defaults_pick_the_solvers_that_can_and_a_new_file() {
    let sandbox = Sandbox::new();
    let out = sandbox.run("compare --task first --sizes 3,5 --repeat 1 --timeout 60").ok();
    assert_has(&out, &["array", "propagate", "no solution  correct", "solvable  correct"]);
    assert!(!out.split_whitespace().any(|word| word == "join"));
    sandbox.run("compare --sizes 4 --repeat 1 --solvers join --two-color").ok();
    assert_eq!(std::fs::read_dir(sandbox.path("results")).unwrap().count(), 2);
}

#[test]
fn the_csv_says_which_vector_path_ran() {
    let sandbox = Sandbox::new();
    Ran::from(
        sandbox
            .command("compare --sizes 9 --solvers join --repeat 1 --csv a.csv")
            .env("QUEENLAB_SIMD", "off")
            .output()
            .unwrap(),
    )
    .ok();
    assert_eq!(sandbox.rows("a.csv")[0]["simd"], "portable");
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", "precious").run("compare --csv old.csv").refused(2, "--force");
    sandbox.run("compare --csv old.csv --force --solvers nobody").refused(2, "unknown solver");
    assert_eq!(sandbox.read("old.csv"), "precious");
    sandbox.run("compare --csv old.csv/a.csv").refused(3, "cannot write old.csv/a.csv");
    sandbox.run("compare --csv old.csv --force --sizes 4 --solvers array --repeat 1").ok();
    assert_eq!(sandbox.rows("old.csv").len(), 1);
    queenlab("compare --sizes 100").refused(3, "beyond");
    queenlab("compare --sizes -4").refused(2, "negative");
    queenlab("compare --solvers array,ARRAY").refused(2, "twice");
    queenlab("compare --task first --solvers join").refused(2, "join does not");
    queenlab("compare --external-sat a=queenlab").refused(2, "--task first");
    queenlab("compare --task first --external-sat a=no-such-program").refused(2, "no such program");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_rows_and_leaves_no_child() {
    use crate::cli::{eventually, is_running, signal};

    for (name, code) in [("INT", Some(130)), ("KILL", None)] {
        let sandbox = Sandbox::new();
        let child = sandbox
            .command("compare --sizes 4,22 --solvers column --repeat 1 --timeout 600 --csv a.csv")
            .spawn()
            .unwrap();
        let mut worker = String::new();
        eventually(|| {
            let has_row = std::fs::read_to_string(sandbox.path("a.csv"))
                .is_ok_and(|csv| csv.lines().count() == 2);
            worker = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", child.id()))
                .unwrap();
            has_row && !worker.is_empty()
        });
        signal(&child, name);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), code);
        let says_how_to_resume = String::from_utf8_lossy(&output.stderr).contains("--resume");
        assert_eq!(says_how_to_resume, name == "INT");
        assert_eq!(sandbox.rows("a.csv")[0]["answer"], "2");
        eventually(|| !is_running(&worker));
    }
}

#[cfg(unix)]
#[test]
fn a_program_cannot_take_the_name_of_a_solver() {
    let line = "compare --sizes 4 --csv a.csv --external 'parity=queenlab count {n}'";
    Sandbox::new().run(line).refused(2, "\"parity\" is the name of a built-in solver");
}
