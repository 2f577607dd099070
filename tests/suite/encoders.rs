//! Users' own formulas in `verify`, `check`, `grade` and `compare`, and symmetry breaking.

use crate::cli::{Sandbox, assert_has, queenlab};

const FOLDER: &str = "tests/fixtures/encoders";
const ONCE: &str = "--repeat 1 --timeout 60 --csv a.csv --force";

fn cells(sandbox: &Sandbox, solver: &str, column: &str) -> Vec<String> {
    let rows = sandbox.rows("a.csv").into_iter().filter(|row| row["solver"] == solver);
    rows.map(|row| row[column].clone()).collect()
}

#[test]
#[ignore = "needs Python"]
fn each_sample_encoder_gets_its_verdict_and_the_right_ones_are_timed() {
    let sandbox = Sandbox::with_files_of(&[FOLDER]);
    for sample in sandbox.rows("answers.csv") {
        let (file, flags) = (&sample["file"], &sample["flags"]);
        let verified = sandbox.run(&format!("verify {file} {flags} --sizes 1..9"));
        let compared = sandbox
            .run(&format!("compare --sizes 6,8 --solvers none --external {file} {flags} {ONCE}"));
        if ["ok", "not-blamed"].contains(&&*sample["expect"]) {
            assert_has(&verified.ok(), &["OK: right for n = 1 to 9"]);
            assert_has(&compared.ok(), &["encoder"]);
            assert_eq!(cells(&sandbox, file, "answer"), ["4", "92"], "{file}");
        } else {
            let verdict =
                if sample["expect"] == "wrong" { "WRONG ANSWER" } else { "--breaks-symmetry" };
            assert_has(&verified.exits(1), &[verdict]);
            assert_has(&compared.exits(1), &["its formula for n = "]);
        }
    }
    let unnamed = sandbox.run("verify log_off_the_board.py").exits(1);
    assert!(unnamed.contains("--variables log") && !unnamed.contains("WRONG"), "{unnamed}");
}

#[test]
fn the_lex_leader_formula_has_one_model_for_each_class() {
    use varisat::{ExtendFormula, Solver};

    // OEIS A002562. Every variable is blocked, so a second model for one solution would be counted.
    for (size, classes) in (1..).zip([1, 0, 0, 1, 2, 1, 6, 12, 46, 92]) {
        for encoding in
            ["+lex", "log+lex", "order+lex"].into_iter().take(if size <= 8 { 3 } else { 1 })
        {
            let mut solver = Solver::new();
            solver
                .add_dimacs_cnf(
                    queenlab(&format!("cnf {size} --encoding {encoding}")).ok().as_bytes(),
                )
                .unwrap();
            let mut models = 0;
            while solver.solve().unwrap() {
                models += 1;
                solver.add_clause(
                    &solver.model().unwrap().into_iter().map(|it| !it).collect::<Vec<_>>(),
                );
            }
            assert_eq!(models, classes, "{encoding} at n = {size}");
        }
    }
}

#[test]
fn check_recognizes_our_encodings_and_says_what_propagation_infers() {
    let check = |encoding: &str, flags: &str| {
        Sandbox::new().feed(
            &format!("check 7 --cnf - {flags}"),
            queenlab(&format!("cnf 7 --encoding {encoding}")).ok(),
        )
    };
    assert_has(
        &check("product", "").ok(),
        &["attacks: yes", "row gets its queen: yes", "column gets its queen: yes"],
    );
    assert_has(&check("log", "").ok(), &["those of the log encoding", "attacks: no"]);
    assert_has(
        &check("order", "").ok(),
        &["those of the order encoding", "row gets its queen: yes", "column gets its queen: no"],
    );
    assert_has(&check("log", "--variables log --block 0,0").exits(1), &["blocked square"]);
    assert_has(&check("order+lex", "--breaks-symmetry").ok(), &["every class: 6 of 40 solutions"]);
    assert_has(&check("+mirror", "").exits(1), &["--breaks-symmetry"]);
}

#[test]
fn an_encoder_serves_every_sat_solver_and_is_a_lineage_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox
        .write("enc.sh", "read n; queenlab cnf $n --encoding order")
        .write("board.txt", "x.....\n".to_string() + &"......\n".repeat(5));
    let solvers = "sat,sat:mine,cdcl:mine+lex,dpll:mine,sat-cubes:mine";
    sandbox
        .run(&format!(
            "compare --board board.txt --solvers {solvers} --encoder 'mine=sh enc.sh' {ONCE}"
        ))
        .ok();
    for row in sandbox.rows("a.csv") {
        assert_eq!([&row["answer"], &row["verdict"]], ["4", "agreed"]);
        let is_ours = row["solver"] == "sat";
        assert_eq!((row["lineage"] == "cnf", row["encoder_ns"].is_empty()), (is_ours, is_ours));
    }
    assert_eq!(cells(&sandbox, "sat:mine", "variables"), ["30"]);
    assert_eq!(cells(&sandbox, "sat:mine", "inference"), ["rows"]);
    assert_has(&sandbox.run("report a.csv").ok(), &["the formulas for board.txt"]);
    sandbox
        .run("compare --encoder 'log=sh enc.sh'")
        .refused(2, "already an encoding named \"log\"");
}

#[test]
fn a_formula_file_serves_for_its_one_board() {
    let sandbox = Sandbox::new();
    sandbox.write("seven.cnf", queenlab("cnf 7 --encoding binary").ok());
    sandbox.run(&format!("compare --sizes 6..8 --solvers none --external seven.cnf {ONCE}")).ok();
    assert_eq!(cells(&sandbox, "seven.cnf", "status"), ["unsupported", "ok", "unsupported"]);
    sandbox
        .run("compare --sizes 8,9 --external seven.cnf")
        .refused(2, "right for none of the boards");
}

#[test]
fn a_faulty_encoder_gets_its_own_status_and_the_others_go_on() {
    let sandbox = Sandbox::new();
    for (fault, status, message) in [
        ("echo oops >&2; exit 3", "crash", "for n = 12, the encoder"),
        ("echo p cnf 144 1; echo 1 x 0; exit", "bad-output", ":2:3: expected a literal"),
        ("sleep 60", "timeout", "the encoder did not end"),
    ] {
        sandbox
            .write("enc.sh", format!("read n; if [ $n = 12 ]; then {fault}; fi; queenlab cnf $n"));
        sandbox.run("compare --task first --sizes 12,13 --solvers bitmask --encoder 'e=sh enc.sh' --repeat 1 --csv a.csv --force");
        assert_eq!(cells(&sandbox, "sat:e", "status"), [status, "ok"]);
        assert_has(&cells(&sandbox, "sat:e", "message")[0], &[message]);
        assert_eq!(cells(&sandbox, "bitmask", "status"), ["ok", "ok"]);
    }
}

#[test]
fn a_model_that_is_no_solution_is_wrong_even_past_the_checked_sizes() {
    let sandbox = Sandbox::new();
    sandbox
        .write("enc.sh", "read n; if [ $n = 12 ]; then echo p cnf 144 0; else queenlab cnf $n; fi");
    sandbox
        .run(&format!("compare --sizes 12 --solvers none --external 'e=sh enc.sh' {ONCE}"))
        .exits(1);
    assert_eq!(cells(&sandbox, "e", "verdict"), ["wrong"]);
}

#[test]
fn counts_up_to_symmetry_are_judged_and_never_pooled_with_others() {
    let sandbox = Sandbox::new();
    let solvers = "--sizes 8 --solvers bitmask,sat:+lex,cdcl:log+mirror --repeat 1 --timeout 60";
    sandbox.run(&format!("compare {solvers} --unique --csv a.csv")).ok();
    assert!(sandbox.rows("a.csv").iter().all(|row| [
        &row["answer"],
        &row["verdict"],
        &row["unique"]
    ] == ["12", "correct", "1"]));
    sandbox.run(&format!("compare {solvers} --csv b.csv")).ok();
    assert_has(
        &sandbox.run("report a.csv b.csv").ok(),
        &["Counting up to symmetry: median", "Counting all solutions: median"],
    );
    sandbox
        .run(&format!("compare {solvers} --csv a.csv --resume"))
        .refused(2, "made with --unique");
}

#[test]
fn only_an_assignment_that_allows_symmetry_breaking_gives_it_full_marks() {
    let sandbox = Sandbox::new();
    let program =
        "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); int count = n + 1;
        for (int pass = 0; pass < 2; pass++) {
            if (pass) printf(\"p cnf %d %d\\n\", n * n, count);
            for (int a = 0; a < n * n; a++) for (int b = 0; b < a; b++) {
                int rows = a / n - b / n, columns = a % n - b % n;
                if (rows && columns && rows != columns && rows != -columns) continue;
                if (pass) printf(\"%d %d 0\\n\", -a - 1, -b - 1); else count++;
            }
        }
        for (int a = 0; a < n * n; a++) printf(a % n == n - 1 ? \"%d 0\\n\" : \"%d \", a + 1);
        for (int a = 0; 2 * a < n; a++) printf(\"%d \", a + 1);
        puts(\"0\"); }";
    let part = "[[part]]\ntask = 'cnf'\nsizes = '4..7'\npoints = 10\n";
    sandbox
        .write("me/half.c", program)
        .write("plain.toml", part)
        .write("free.toml", format!("{part}breaks-symmetry = true\n"));
    assert_has(&sandbox.run("verify me --assignment free.toml --unconfined").ok(), &["10 of 10"]);
    assert_has(
        &sandbox.run("verify me --assignment plain.toml --unconfined").exits(1),
        &["keeps a rotation or reflection", "no score"],
    );
}

#[test]
fn the_default_comparison_answers_both_tasks_and_resumes() {
    let sandbox = Sandbox::new();
    let out = sandbox.run("compare --repeat 1 --csv a.csv").ok();
    let last: Vec<_> = out.lines().rev().filter(|line| !line.is_empty()).take(2).collect();
    assert!(
        last[1].starts_with("Counting all solutions: ")
            && last[0].starts_with("Finding one solution: "),
        "{out}"
    );
    assert!(
        sandbox
            .rows("a.csv")
            .iter()
            .all(|row| row["status"] != "ok" || row["verdict"] == "correct")
    );
    let before = sandbox.read("a.csv");
    sandbox.run("compare --repeat 1 --csv a.csv --resume").ok();
    assert_eq!(sandbox.read("a.csv"), before);
}

#[test]
fn the_crash_of_an_encoder_is_placed_before_and_past_the_checked_sizes() {
    for size in [7, 12] {
        let traceback = "printf 'File \"/a/mine.py\", line 4\\nIndexError\\n' >&2; exit 1";
        let script = format!("read n; [ $n = {size} ] && {{ {traceback}; }}; queenlab cnf $n");
        let sandbox = Sandbox::new();
        sandbox.write("a.sh", script);
        sandbox
            .run(&format!(
                "compare --task first --sizes 12 --solvers none --encoder 'mine=sh a.sh' {ONCE}"
            ))
            .exits(1);
        let row = &sandbox.rows("a.csv")[0];
        assert_eq!(row["status"], "crash");
        assert_has(
            &row["message"],
            &[&format!("for n = {size}, the encoder"), "IndexError (mine.py:4)"],
        );
    }
}
