//! Outside engines: the real ones that Debian packages, and stand-ins that misbehave.

use crate::cli::{Sandbox, assert_has, queenlab};

const DEBIAN_ENGINES: &str =
    "cadical,minisat,picosat,cryptominisat,clasp,clingo,gecode,z3,cvc5,cbc";

/// A 7x7 or 8x8 board with about `percent` of its squares blocked.
fn seeded_board(seed: u64, percent: u64, first_line: &str, with_queen: bool) -> String {
    let mut state = seed;
    let mut below = |bound: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % bound
    };
    let size = 7 + below(2);
    let queen = with_queen.then(|| below(size * size));
    let mut text = first_line.to_string();
    for square in 0..size * size {
        text.push(match below(100) {
            _ if queen == Some(square) => 'Q',
            chance if chance < percent => 'x',
            _ => '.',
        });
        text.push(if (square + 1) % size == 0 { '\n' } else { ' ' });
    }
    text
}

fn sandbox_with_boards() -> (Sandbox, String) {
    let mut boards = vec![
        "Q . . .\n. Q . .\n. . . .\n. . . .\n".to_string(),
        "Q . . Q\n. . . .\n. . . .\n. . . .\n".into(),
        ". Q . .\n. . . Q\nQ . . .\n. . Q .\n".into(),
        ". . . .\nx x x x\n. . . .\n. . . .\n".into(),
        "colors = 2\n.\n".into(),
    ];
    for seed in 0..3 {
        boards.push(seeded_board(seed, 15, "", false));
        boards.push(seeded_board(seed + 10, 50, "", false));
        boards.push(seeded_board(seed + 20, 10, "", true));
        boards.push(seeded_board(seed + 30, 20, "colors = 2\n", false));
    }
    let sandbox = Sandbox::new();
    let mut flag = "--board".to_string();
    for (index, board) in boards.iter().enumerate() {
        sandbox.write(&format!("{index}.txt"), board);
        flag += &format!(" {index}.txt");
    }
    (sandbox, flag)
}

/// Every solver must give an answer on every board, and it must be that of `bitmask`.
fn assert_match_bitmask(task: &str, solvers: &str) {
    let (sandbox, boards) = sandbox_with_boards();
    for problems in [&boards, "--sizes 0..4,8"] {
        let flags = "--repeat 1 --timeout 120 --force --csv a.csv";
        sandbox
            .run(&format!("compare --task {task} {problems} --solvers bitmask,{solvers} {flags}"))
            .ok();
        let rows = sandbox.rows("a.csv");
        let ours: Vec<_> = rows.iter().filter(|row| row["solver"] == "bitmask").collect();
        assert_eq!(rows.len(), ours.len() * (1 + solvers.split(',').count()));
        assert!(
            ours.iter().any(|row| row["answer"] == "0")
                && ours.iter().any(|row| row["answer"] != "0")
        );
        for row in &rows {
            let own = ours.iter().find(|own| own["problem_id"] == row["problem_id"]).unwrap();
            assert!(row["status"] == "ok" && row["answer"] == own["answer"], "{row:?}");
        }
    }
}

#[test]
#[ignore = "needs the engines; .ci/run installs them and runs this"]
fn real_engines_decide_as_we_do() {
    assert_match_bitmask(
        "first",
        &format!(
            "{DEBIAN_ENGINES},minisat:product,minizinc:gecode,gecode:boolean,minizinc:gecode:dual"
        ),
    );
}

#[test]
#[ignore = "needs the engines; .ci/run installs them and runs this"]
fn real_engines_count_as_we_do() {
    assert_match_bitmask(
        "count",
        "picosat,cryptominisat,cryptominisat:sequential,clasp,clingo,gecode,gecode:binary,gecode:dual,gecode:boolean",
    );
    // It would count 1296 models.
    queenlab("count 6 --solver clasp:sequential").refused(2, "clasp:sequential");
}

#[test]
#[ignore = "needs the engines; .ci/run installs them and runs this"]
fn real_engines_report_their_statistics() {
    let sandbox = Sandbox::new();
    sandbox.run("compare --task first --sizes 20 --solvers installed --repeat 1 --timeout 120 --csv a.csv").ok();
    let rows = sandbox.rows("a.csv");
    for name in DEBIAN_ENGINES.split(',') {
        let row = rows.iter().find(|row| row["solver"] == name).unwrap();
        assert!(!row["reported_ns"].is_empty(), "{row:?}");
        assert_eq!(row["engine_version"].is_empty(), name == "minisat", "{row:?}");
        assert_eq!(row["conflicts"].is_empty(), ["cvc5", "cbc"].contains(&name), "{row:?}");
    }
    queenlab("count 6 --solver minizinc:nothing").refused(2, "is not installed");
}

/// A table with one engine, `mock`, that runs `script`.
fn mock(script: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = "name = 'mock'\nlanguage = 'dimacs'\nfirst = 'sh mock.sh {model}'\ncount = 'sh mock.sh {model}'";
    sandbox.write("mock.sh", script).write("mock.toml", format!("[[engine]]\n{row}\n{keys}"));
    sandbox
}

#[test]
fn whatever_an_engine_does_becomes_a_row() {
    for (task, script, status, verdict) in [
        ("count", "echo c s exact arb int 4", "ok", "correct"),
        ("count", "echo s mc 5", "ok", "wrong"),
        ("count", "echo s SATISFIABLE; exit 10", "bad-output", "unchecked"),
        ("first", "echo s UNKNOWN", "gave-up", "unchecked"),
        ("first", "echo hello", "bad-output", "unchecked"),
        ("first", "echo s SATISFIABLE; exit 20", "bad-output", "unchecked"),
        ("first", "echo s SATISFIABLE; echo v 1 2 3 4 5 6 7 0; exit 10", "ok", "wrong"),
        ("first", "kill -SEGV $$", "crash", "unchecked"),
    ] {
        let sandbox = mock(script, "");
        sandbox.run(&format!("compare --engines mock.toml --task {task} --sizes 6 --solvers mock --repeat 1 --timeout 60 --csv a.csv"));
        let row = &sandbox.rows("a.csv")[0];
        assert_eq!((&*row["status"], &*row["verdict"]), (status, verdict), "{script}");
    }
}

#[test]
fn a_reply_is_read_by_the_patterns_of_its_row() {
    let script =
        "echo c conflicts: 7; echo took 12 ms; echo s SATISFIABLE; echo v 2 8 9 15 0; exit 30";
    let ran = mock(script, r"milliseconds = 'took (\d+) ms'")
        .run("first 4 --engines mock.toml --solver mock --stats --style columns");
    assert_has(&ran.err, &["conflicts: 7\n", "account: 0.012000 s\n"]);
    assert_eq!(ran.ok(), "1 3 0 2\n");

    let count = "count 5 --block 0,0 --engines mock.toml --solver mock";
    let keys = "each_solution = '^one'\nexhausted = '^done'";
    assert_eq!(mock("yes one | head -n 8; echo done", keys).run(count).ok(), "8\n");
    mock("yes one | head -n 3", keys).run(count).refused(1, "no sign that it found all solutions");
    mock("sleep 100", "").run(&format!("{count} --timeout 0.2")).refused(3, "time limit");
}

#[test]
fn a_missing_engine_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    let without_engines = |line: &str| -> crate::cli::Ran {
        sandbox.command(line).env("PATH", sandbox.path("")).output().unwrap().into()
    };
    without_engines("compare --solvers bitmask,clingo --csv a.csv")
        .refused(2, "clingo is not installed (Debian: gringo");
    without_engines("compare --solvers installed --csv a.csv")
        .refused(2, "no engine for this is installed");
    without_engines("count 4 --solver clingp").refused(2, "clingo");
    assert!(!sandbox.path("a.csv").exists());
    assert_has(&without_engines("solvers").ok(), &["not installed", "Debian: coinor-cbc"]);
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    for (keys, line, cause) in [
        ("colour = 3", 6, "unknown field `colour`"),
        ("seconds = '('", 6, "unclosed group"),
        ("exit_codes = [", 6, "array"),
        ("seconds = 'time'", 1, "no (group)"),
        ("each_solution = 'x'", 1, "without exhausted"),
        ("[[engine]]\nname = 'other'\nfirst = 'x'", 6, "needs a language"),
    ] {
        let ran = mock("", keys).run("solvers --engines mock.toml");
        assert_has(&ran.err, &["mock.toml", &format!(":{line}:")]);
        ran.refused(2, cause);
    }
}

#[test]
fn linked_solvers_report_their_conflicts() {
    for solver in ["sat", "sat-cubes", "batsat", "dpll", "dpll:commander"] {
        let ran = queenlab(&format!("count 7 --solver {solver} --stats"));
        let conflicts = ran.err.lines().find_map(|line| line.strip_prefix("conflicts: "));
        assert!(conflicts.is_some_and(|number| number != "0"), "{solver}: {ran:?}");
        assert_eq!(ran.ok(), "40\n");
    }
}

/// MiniZinc runs its solver so, and one that lived on would slow down every later sample.
#[cfg(target_os = "linux")]
#[test]
fn a_child_in_a_group_of_its_own_is_killed_too() {
    use crate::cli::{eventually, is_running, signal};

    let sandbox = mock("setsid sh -c 'echo $$ > tmp; mv tmp pid; exec sleep 100' & wait", "");
    let mut comparison = sandbox
        .command("compare --engines mock.toml --sizes 6 --solvers mock --timeout 100 --csv a.csv")
        .spawn()
        .unwrap();
    eventually(|| sandbox.path("pid").exists());
    signal(&comparison, "INT");
    comparison.wait().unwrap();
    eventually(|| !is_running(&sandbox.read("pid")));
}

#[test]
fn an_edited_script_behind_an_engine_is_not_resumed() {
    let sandbox = mock("echo s mc 4", "");
    let compare =
        "compare --engines mock.toml --sizes 6 --solvers mock --timeout 60 --csv a.csv --resume";
    sandbox.run(compare).ok();
    sandbox.write("mock.sh", "echo s mc 5").run(compare).refused(2, "another build of mock");
}

#[test]
fn an_integer_programming_solver_of_minizinc_is_not_asked_to_count() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "minizinc",
        "#!/bin/sh\necho '  HiGHS 1.7.2 (org.minizinc.mip.highs, mip, float, api, highs)'",
    );
    let ran = sandbox
        .shell("chmod +x minizinc; PATH=$PWD:$PATH queenlab count 6 --solver minizinc:highs");
    ran.refused(2, "minizinc:highs does not count solutions");
}

#[test]
fn a_failing_engine_leaves_its_formula_and_a_line_that_replays_it() {
    let sandbox = mock("echo s mc 2", "");
    let said = sandbox.run("verify --engines mock.toml --solvers mock --sizes 5").exits(1);
    assert_has(
        &said,
        &["mock fails to count", "saved in failing-formula.cnf", "--engines mock.toml"],
    );
    assert_has(&sandbox.read("failing-formula.cnf"), &["p cnf "]);
    let replay = said.lines().find(|line| line.contains("--solver mock")).unwrap();
    assert_has(&sandbox.shell(replay).err, &["mock gives 2"]);

    let said = sandbox.run("verify --sizes 4 -- sh mock.sh '{cnf}'").exits(1);
    assert_has(&said, &["it is a model counter", "    sh mock.sh failing-formula"]);
    sandbox.write("mock.sh", "echo s UNSATISFIABLE");
    let said = sandbox.run("verify --sizes 4 -- sh mock.sh '{cnf}'").exits(1);
    sandbox
        .write("mock.sh", "echo yes")
        .run("verify -- sh mock.sh '{cnf}'")
        .refused(2, "cannot read the answer");
    assert_has(&said, &["it is a SAT solver", "\"no solution\" is wrong"]);
}

#[test]
#[ignore = "needs the engines; .ci/run installs them and runs this"]
fn a_real_sat_solver_is_verified_by_its_command() {
    let said = queenlab("verify --sizes 3,6,20 -- cadical -q '{cnf}'").ok();
    assert_has(&said, &["cadical:product", "one color to n = 20", "OK: 7 solvers"]);
}
