//! Under default settings, no result claims more than its evidence, and no file of the user's is lost.

use crate::cli::{Sandbox, assert_has};

/// The first has no solution, although no line is empty. The second has four.
const UNSOLVABLE: &str = ".xxxx.\n......\n......\n......\n......\n......\n";
const SOLVABLE: &str = "x.....\n......\n......\n......\n......\n......\n";
const COMPARE: &str = "compare --repeat 1 --timeout 60";

fn verdicts(sandbox: &Sandbox, csv: &str) -> Vec<String> {
    sandbox.rows(csv).iter().map(|row| row["verdict"].clone()).collect()
}

#[test]
fn one_script_under_two_names_is_one_witness() {
    let sandbox = Sandbox::new();
    sandbox.write("b.txt", SOLVABLE).write("no.sh", "echo no solution");
    sandbox.write("copy.sh", "echo no solution").write("other.sh", "echo 'no solution'");
    let compare = |second: &str, flags: &str| {
        let programs = format!("--external 'a=sh no.sh --fast' --external 'b={second}'");
        let line = format!("{COMPARE} --task first --board b.txt --solvers none {programs}");
        sandbox.run(&format!("{line} --csv a.csv --force {flags}"));
        verdicts(&sandbox, "a.csv")
    };
    assert_eq!(compare("sh ./no.sh --slow", ""), ["unchecked"; 2]);
    assert_eq!(compare("sh copy.sh", ""), ["unchecked"; 2]);
    assert_eq!(compare("sh other.sh", ""), ["agreed"; 2]);
    assert_eq!(compare("sh other.sh", "--certify"), ["wrong"; 2]);
}

#[test]
fn a_corrected_file_of_answers_corrects_the_verdicts() {
    let sandbox = Sandbox::new();
    sandbox.write("b.txt", SOLVABLE);
    let compare = |count: u32, solver: &str, csv: &str| {
        sandbox.write("known.csv", format!("file,solutions\nb.txt,{count}\n"));
        let solver = format!("--solvers none --external 'mine=echo {solver}'");
        sandbox.run(&format!(
            "{COMPARE} --board b.txt {solver} --expect known.csv --csv {csv} --resume"
        ));
        verdicts(&sandbox, csv)
    };
    assert_eq!(compare(5, "4", "a.csv"), ["wrong"]);
    assert_eq!(compare(4, "4", "a.csv"), ["correct"]);
    assert_eq!(compare(5, "5", "b.csv"), ["correct"]);
    assert!(sandbox.run("report a.csv b.csv").ok().starts_with("FAILED"));
    assert_eq!(compare(4, "5", "b.csv"), ["wrong"]);
}

#[test]
fn a_proof_overrules_a_file_of_answers() {
    let sandbox = Sandbox::new();
    sandbox.write("b.txt", UNSOLVABLE).write("known.csv", "file,solvable\nb.txt,yes\n");
    let flags = "--task first --board b.txt --solvers bitmask --expect known.csv --certify";
    let ran = sandbox.run(&format!("{COMPARE} {flags} --csv a.csv"));
    assert_has(&ran.err, &["known.csv says of b.txt"]);
    assert_eq!(verdicts(&sandbox, "a.csv"), ["correct"]);
}

#[test]
fn expected_answers_go_to_the_board_in_the_right_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("yes/b.txt", SOLVABLE).write("no/b.txt", UNSOLVABLE);
    let compare = |csv: &str, rows: &str, boards: &str| {
        sandbox.write(csv, format!("file,solutions\n{rows}"));
        let flags = format!("--solvers bitmask --expect {csv} --csv a.csv --force");
        sandbox.run(&format!("{COMPARE} --board {boards} {flags}"))
    };
    for boards in ["yes/b.txt no/b.txt", "no/b.txt"] {
        compare("known.csv", "yes/b.txt,4\nno/b.txt,0\n", boards).ok();
        assert!(verdicts(&sandbox, "a.csv").iter().all(|verdict| verdict == "correct"));
    }
    compare("known.csv", "yes/b.txt,4\n", "no/b.txt").refused(2, "none of the boards");
    compare("known.csv", "elsewhere/b.txt,4\n", "no/b.txt").refused(2, "none of the boards");
    compare("yes/known.csv", "b.txt,4\n", "no/b.txt").refused(2, "none of the boards");
    compare("known.csv", "b.txt,4\n", "yes/b.txt no/b.txt")
        .refused(2, "could be yes/b.txt or no/b.txt");
}

#[test]
fn a_setting_in_a_board_file_is_understood_or_refused() {
    let count = |line: &str| {
        Sandbox::new()
            .write("b.txt", format!("{line}\n{}", ".....\n".repeat(5)))
            .run("count --board b.txt")
    };
    for line in ["colors = 2", "colours = 2", "Colors=2", "\"colours = 2\",,,"] {
        assert_eq!(count(line).ok(), "40\n", "{line}");
    }
    for line in ["colors = 1", "n = 5", "My board, with x = blocked"] {
        assert_eq!(count(line).ok(), "10\n", "{line}");
    }
    count("colors = 3").refused(2, "b.txt:1:10: expected 1 or 2 colors");
    count("colors = 1\ncolors = 2").refused(2, "b.txt:2:1: an earlier line");
    count("toroidal = true").refused(2, "b.txt:1:1: unknown setting \"toroidal\"");
    let csplib = "colour = 2\nletting n = 5\nletting blocks = []\n";
    Sandbox::new().write("b.txt", csplib).run("count --board b.txt").refused(2, "\"colour\"");
}

#[test]
fn an_unfinished_run_says_what_is_missing() {
    let sandbox = Sandbox::new();
    let line = "compare --sizes 4..6 --solvers array,bitmask --repeat 2 --timeout 60 --csv a.csv";
    sandbox.run(line).ok();
    let whole = sandbox.read("a.csv");
    for (rows, missing) in [
        (1, "it lacks 2 boards; the boards that were begun lack 3 samples."),
        (8, "it lacks 1 board."),
        (11, "the boards that were begun lack 1 sample."),
    ] {
        sandbox.write("a.csv", whole.split_inclusive('\n').take(1 + rows).collect::<String>());
        let text = sandbox.run("report a.csv --html a.html").ok();
        assert!(!text.contains("OK") && text.contains(&format!("unfinished: {missing}")), "{text}");
        assert!(!sandbox.read("a.html").contains("verdict passed"));
    }
    sandbox
        .write("whole.csv", &whole)
        .run("report a.csv --baseline whole.csv --fail-on-regression")
        .exits(1);
    sandbox.run(&format!("{line} --resume --html a.html")).ok();
    assert_has(&sandbox.read("a.html"), &["verdict passed"]);
}

#[test]
fn a_missing_solver_is_a_regression() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{COMPARE} --sizes 4,5 --solvers array,bitmask --csv old.csv")).ok();
    sandbox.run(&format!("{COMPARE} --sizes 4 --solvers array --csv new.csv")).ok();
    let report = "report new.csv --baseline old.csv --fail-on-regression";
    let ran = sandbox.run(report);
    assert_eq!(
        (ran.code, ran.err.trim()),
        (Some(1), "regression: bitmask is missing from the new run")
    );

    sandbox.run(&format!("{COMPARE} --sizes 5 --solvers bitmask --csv new.csv --resume")).ok();
    assert_has(&sandbox.run(report).err, &["bitmask on n = 4: no longer runs"]);
}

/// Rows for eight boards. `columns` gives the solver, status, answer, verdict, times and clock for a board.
fn measurements(columns: &[&dyn Fn(u64) -> String]) -> String {
    let header = "schema,task,problem,problem_id,n,colors,threads,cpu,timeout_ns,\
        solver,status,answer,verdict,time_ns,cpu_ns,clock\n";
    let rows = (1..=8).flat_map(|board| {
        columns.iter().map(move |rest| {
            format!("3,first,b{board},q{board},8,1,1,cpu,3000000000,{}\n", rest(board))
        })
    });
    header.to_string() + &rows.collect::<String>()
}

#[test]
fn a_wall_limit_is_not_shown_as_cpu_time() {
    // The first has several threads, so its CPU time is above the limit, and yet it was in time.
    let csv =
        measurements(&[&|_| "busy,ok,1,correct,2000000000,4000000000,solver".into(), &|_| {
            "idle,timeout,,unchecked,3000000000,,solver".into()
        }]);
    let sandbox = Sandbox::new();
    assert_has(&sandbox.write("a.csv", csv).run("report a.csv").ok(), &["> 3.00 s"]);
    let text = sandbox.run("report a.csv --time cpu").ok();
    assert!(text.contains("4.00 s  timeout") && !text.contains("> 3"), "{text}");
    sandbox.write("b.csv", sandbox.run("report a.csv --time cpu --format standings").ok());
    let rows = sandbox.rows("b.csv");
    assert_eq!([&rows[0]["solved"], &rows[1]["solved"], &rows[1]["ratio"]], ["8", "0", ""]);
}

#[test]
fn start_up_does_not_decide_the_paired_test() {
    let conclusion = |time: &dyn Fn(u64) -> u64| {
        let csv = measurements(&[
            &|board| format!("ours,ok,1,correct,{},,solver", 1000 + board),
            &|board| format!("python,ok,1,correct,{},,process", time(board)),
        ]);
        let sandbox = Sandbox::new();
        sandbox.write(
            "b.csv",
            sandbox.write("a.csv", csv).run("report a.csv --format standings").ok(),
        );
        sandbox.rows("b.csv")[1]["conclusion"].clone()
    };
    assert_eq!(conclusion(&|board| 20_000_000 + board), "start-up hides the difference");
    assert_eq!(conclusion(&|board| if board == 1 { 20_000_000 } else { 900_000_000 }), "slower");
}

#[test]
fn an_edited_file_is_replaced_only_with_force() {
    let sandbox = Sandbox::new();
    sandbox.write("b.txt", UNSOLVABLE);
    sandbox.run(&format!("{COMPARE} --sizes 4,5 --solvers array --csv a.csv")).ok();
    for (line, file) in [
        ("first --board b.txt --proof p.drat", "p.cnf"),
        ("first --board b.txt --proof p.drat", "p.drat"),
        ("report a.csv --pgfplots p.tex", "p.tex"),
        ("report a.csv --html p.html", "p.html"),
        ("report a.csv --svg p.svg", "p.svg"),
    ] {
        sandbox.run(line).ok();
        sandbox.run(line).ok();
        let written = sandbox.read(file);
        let (start, end) = written.split_at(written.trim_end().rfind('\n').unwrap());
        for edited in [format!("{written}1 0\n"), format!("{start}\n1 0{end}")] {
            sandbox.write(file, &edited).run(line).refused(2, "has been edited");
            assert_eq!(sandbox.read(file), edited);
        }
        sandbox.run(&format!("{line} --force")).ok();
        assert_eq!(sandbox.read(file), written);
    }
    sandbox.shell("queenlab cnf 6 > q.cnf").ok();
    sandbox.run("first --board b.txt --proof q.drat").refused(2, "q.cnf may have been edited");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_in_shared_memory_is_a_file_like_any_other() {
    let folder = tempfile::tempdir_in("/dev/shm").unwrap();
    let notes = folder.path().join("notes.csv");
    std::fs::write(&notes, "my notes\n").unwrap();
    let sandbox = Sandbox::with_files_of(&["docs/examples"]);
    assert_eq!(sandbox.run(&format!("grade homework.c --csv {}", notes.display())).code, Some(2));
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "my notes\n");
}
