//! `verify` and `compare` on a user's own model in MiniZinc or ASP.

use crate::cli::{Sandbox, assert_has};

/// A right model, and what is added to it or taken from it for each of the usual mistakes.
struct Language {
    file: &'static str,
    right: &'static str,
    falling_diagonal: &'static str,
    stray_variable: &'static str,
    /// The first row's queen is left of the last row's.
    sound_rule: &'static str,
    /// From n = 5 on, both of these queens are next to a corner.
    unsound_rule: &'static str,
}

const MINIZINC: Language = Language {
    file: "m.mzn",
    right: "include \"globals.mzn\";\nint: N = 20; % N = 3;\narray [1..N] of var 1..N: q;\n\
        constraint alldifferent(q);\nconstraint alldifferent([q[i] + i | i in 1..N]);\n\
        constraint alldifferent([q[i] - i | i in 1..N]);\noutput [\"none\"];\n",
    falling_diagonal: "constraint alldifferent([q[i] - i | i in 1..N]);",
    stray_variable: "var 1..N: stray;",
    sound_rule: "constraint q[1] < q[N]",
    unsound_rule: "constraint N > 4 -> q[1] = 2 /\\ q[N] = N - 1",
};
const ASP: Language = Language {
    file: "m.lp",
    right: "#const n = 20.\ncell(1..n, 1..n).\n{ at(R, C) : cell(R, C) } = 1 :- R = 1..n.\nfree(R, C) :- cell(R, C), not at(R, C).\n\
        :- at(R, C), at(R, D), C < D.\n:- at(R, C), at(S, C), R < S.\n\
        :- at(R, C), at(S, D), R < S, R + C = S + D.\n:- at(R, C), at(S, D), R < S, R - C = S - D.\n#show free/2.\n",
    falling_diagonal: ":- at(R, C), at(S, D), R < S, R - C = S - D.",
    stray_variable: "{ stray(1..n) } = 1.",
    sound_rule: ":- at(1, C), at(n, D), C >= D.",
    unsound_rule: ":- n > 4, not at(1, 2). :- n > 4, not at(n, n - 1).",
};

#[track_caller]
fn verify(file: &str, model: &str, flags: &str, code: i32, parts: &[&str]) {
    let ran = Sandbox::new().write(file, model).run(&format!("verify {file} --timeout 60 {flags}"));
    let said = format!("{}{}", ran.out, ran.err);
    ran.exits(code);
    assert_has(&said, parts);
}

#[test]
#[ignore = "needs MiniZinc and clingo"]
fn the_usual_mistakes_are_explained_in_both_languages() {
    for language in [MINIZINC, ASP] {
        let Language { file, right, .. } = language;
        let with = |added: &str, code, parts: &[&str]| {
            verify(file, &format!("{right}{added}"), "--sizes 1..7", code, parts)
        };
        with("", 0, &["OK: it has exactly the right solutions for n = 1 to 7."]);
        with(
            language.stray_variable,
            0,
            &["exactly the right", "a placement comes 5 times", "determine stray"],
        );
        with(
            language.sound_rule,
            0,
            &[
                "it breaks symmetry: for n = 7 it keeps 20 of the 40 solutions",
                "it has no solution for n = 1",
            ],
        );
        with(
            language.unsound_rule,
            1,
            &["for n = 5, it excludes the solution", "all its rotations and reflections"],
        );
        let forgetful = right.replace(language.falling_diagonal, "");
        verify(
            file,
            &forgetful,
            "",
            1,
            &["for n = 2, it admits an invalid placement", "row - column is the same."],
        );
    }
}

#[test]
#[ignore = "needs MiniZinc and clingo"]
fn the_size_and_the_queens_are_found_in_any_form() {
    let apart = |rows: &str, columns: &str| {
        format!(
            "constraint forall (i, j in 1..n where i < j) (let {{ var int: a = {}, var int: b = {} }} in a != 0 /\\ b != 0 /\\ abs(a) != abs(b));",
            format_args!("{} - {}", rows.replace('K', "i"), rows.replace('K', "j")),
            format_args!("{} - {}", columns.replace('K', "i"), columns.replace('K', "j")),
        )
    };
    let minizinc = [
        (
            "int: k = 30; int: n; n = 9; array [1..n] of var 0..n-1: q;",
            apart("K", "q[K]"),
            "its size is n; q has the column of each row, from 0",
        ),
        (
            "int: n; array [1..n] of var 1..n: x; array [1..n] of var 1..n: y;",
            apart("x[K]", "y[K]"),
            "x and y have the row and the column",
        ),
        (
            "int: n; array [1..n] of var 0..n*n-1: s;",
            apart("s[K] div n", "s[K] mod n"),
            "s has the number of each queen's square",
        ),
    ];
    for (variables, rules, understood) in minizinc {
        verify(
            "m.mzn",
            &format!("{variables}{rules}"),
            "--sizes 3..5",
            0,
            &[understood, "exactly the right"],
        );
    }
    let rules = ":- q(R, C), q(S, D), R < S, C = D. :- q(R, C), q(S, D), R < S, S - R = |C - D|.";
    for (start, understood) in [
        ("{ q(R, 1..n) } = 1 :- R = 1..n.", "its size is n"),
        (
            "size(9).\n{ q(R, 0..N - 1) } = 1 :- size(N), R = 0..N - 1.",
            "its size is size; q(_,_) has the row and the column of each queen, from 0",
        ),
        ("#const r = 9. #const c = 9. { q(R, 1..c) } = 1 :- R = 1..r.", "its size is r and c"),
        ("{ q(R, 1..6) } = 1 :- R = 1..6.", "it is written for n = 6"),
        (
            "#const n = 6. { q(R, 1..n) } 1 :- R = 1..n. #maximize { 1, R : q(R, _) }.",
            "Not judged: whether it excludes",
        ),
    ] {
        verify("m.lp", &format!("{start}\n{rules}"), "", 0, &[understood]);
    }
    // It is right as it is written, and only our copies are wrong.
    let counted =
        format!("#const n = 6. {{ q(1..n, 1..n) }} = 6. :- q(R, C), q(R, D), C < D.\n{rules}");
    verify(
        "m.lp",
        &counted,
        "",
        0,
        &["right solutions for n = 6", "The 6 at m.lp:1 may depend on the size"],
    );
    verify("m.lp", &counted, "--sizes 7", 1, &["for n = 7, it admits", "The 6 at m.lp:1"]);
}

#[test]
#[ignore = "needs MiniZinc and clingo"]
fn includes_and_data_are_a_part_of_the_model() {
    let sandbox = Sandbox::new();
    let verify = |line: &str| sandbox.run(&format!("verify --timeout 60 {line}"));
    sandbox
        .write("lab/m.lp", ASP.right.replace("#const n = 20.", "#include \"size.lp\"."))
        .write("lab/size.lp", "#const n = 6.");
    assert_has(
        &verify("lab/m.lp --sizes 4..5").ok(),
        &["for n = 4, 5", "Not judged: what the model itself shows"],
    );
    assert_has(&verify("lab/m.lp -- -c n=7").ok(), &["right solutions for n = 7"]);
    sandbox.write("lab/size.lp", "\n#const n = six six.");
    assert_has(&verify("lab/m.lp").exits(1), &["size.lp:2:"]);
    sandbox.write("m.mzn", MINIZINC.right.replace(" = 20", "")).write("20.dzn", "N = 20");
    assert_has(&verify("m.mzn --sizes 4..5 -- 20.dzn").ok(), &["right solutions for n = 4, 5"]);
}

#[test]
#[ignore = "needs MiniZinc and clingo"]
fn what_is_not_understood_is_never_called_wrong() {
    verify("m.mzn", "int: n;\nvar 1..n: q\nsolve satisfy;", "", 1, &["BUILD FAILED", "m.mzn:3"]);
    verify("m.lp", "row(1..n).\nQuestion 3", "", 1, &["BUILD FAILED", "m.lp:2"]);
    verify("m.mzn", "int: n; int: k; var 1..n: q;", "", 2, &["leaves k and n open", "--size-name"]);
    verify("m.lp", "{ a; b }.", "", 2, &["--queens-name"]);
    verify("m.lp", "a. :- a.", "", 2, &["--size-name"]);
    verify("m.lp", ASP.right, "--size-name k", 2, &["has no parameter k; it has n"]);
    let two = "int: n; int: k; array [1..n] of var 1..n: a; array [1..n] of var 1..n: b; \
        constraint forall (i in 1..n) (a[i] = i + k /\\ b[i] = n + 1 - i);";
    verify("m.mzn", two, "--size-name n -- -D k=0", 2, &["whose solutions have a, b"]);
    verify("m.mzn", two, "--size-name n --queens-name b -- -D k=0", 1, &["for n = 2, it admits"]);
}

#[test]
#[ignore = "needs MiniZinc and clingo"]
fn a_model_is_timed_on_any_board_unless_that_is_unsound() {
    for Language { file, right, stray_variable, sound_rule, .. } in [MINIZINC, ASP] {
        let sandbox = Sandbox::new();
        sandbox
            .write(file, format!("{right}{stray_variable}"))
            .write(&format!("half-{file}"), format!("{right}{sound_rule}"));
        sandbox.write("queen.txt", "......\n...Q..\n......\n......\n......\n.x....\n");
        let boards = "--family blocked --sizes 7 --param 15%,45% --instances 2 --board queen.txt --timeout 60 --solvers bitmask";
        for task in ["count", "first"] {
            let said = sandbox
                .run(&format!("compare {boards} --task {task} --external {file} --csv {task}.csv"))
                .ok();
            assert_has(&said, &["OK, all answers agree"]);
            assert!(sandbox.rows(&format!("{task}.csv")).iter().all(|row| row["status"] == "ok"));
        }
        let declined = sandbox.run(&format!("compare {boards} --external half-{file}"));
        assert_has(
            &declined.err,
            &["breaks symmetry, so it is timed only with --task first on open boards"],
        );
        declined.exits(2);
        let open = format!(
            "compare --task first --sizes 1,3,8 --repeat 1 --timeout 60 --solvers none --external half-{file} --csv open.csv"
        );
        sandbox.run(&open).ok();
        let statuses: Vec<_> =
            sandbox.rows("open.csv").iter().map(|row| row["status"].clone()).collect();
        assert_eq!(statuses, ["unsupported", "ok", "ok"]);
        let edited = sandbox.write(&format!("half-{file}"), right).run(&format!("{open} --resume"));
        assert_has(&edited.err, &["--resume needs the same settings"]);
    }
}

#[test]
#[ignore = "needs MiniZinc and clingo"]
fn a_board_of_flags_pairs_and_numbered_squares_are_judged_and_timed() {
    let board = |at_most: &str| {
        format!(
            "int: n = 8; array [1..n, 1..n] of var 0..1: b;\n\
            constraint forall (i in 1..n) (sum(b[i, ..]) {at_most} 1 /\\ sum(b[.., i]) {at_most} 1);\n\
            constraint forall (k in 2..2 * n) (sum (i, j in 1..n where i + j = k) (b[i, j]) <= 1);\n\
            constraint forall (k in -n..n) (sum (i, j in 1..n where i - j = k) (b[i, j]) <= 1);\n"
        )
    };
    let pairs = "int: n = 8; array [1..n, 1..2] of var 1..n: p; constraint forall (i in 1..n) (p[i, 1] = i);\n\
        constraint forall (i, j in 1..n where i < j) (not (abs(p[i, 2] - p[j, 2]) in {0, j - i}));";
    let numbers = "#const n = 8. { q(0..n * n - 1) } = n.\n\
        :- q(A), q(B), A < B, A / n = B / n.\n:- q(A), q(B), A < B, A \\ n = B \\ n.\n\
        :- q(A), q(B), A < B, B / n - A / n = |A \\ n - B \\ n|.";
    let best = board("<=") + "solve maximize sum(b);";
    let exact = "exactly the right solutions for n = 4 to 6";
    for (file, model, coverage, task, answer) in [
        ("m.mzn", &*board("="), exact, "count", "3"),
        ("m.mzn", pairs, exact, "count", "3"),
        ("m.lp", numbers, exact, "count", "3"),
        ("m.mzn", &best, "since it has an objective", "first", "1"),
    ] {
        verify(file, model, "--sizes 4..6", 0, &[coverage]);
        let board = if task == "count" { "--board b.txt" } else { "--sizes 6" };
        let sandbox = Sandbox::new();
        sandbox.write(file, model).write("b.txt", format!(".x....\n{}", "......\n".repeat(5)));
        let flags = "--solvers none --repeat 1 --timeout 60 --csv a.csv";
        sandbox.run(&format!("compare --task {task} {board} --external {file} {flags}")).ok();
        assert_eq!(sandbox.rows("a.csv")[0]["answer"], answer, "{model}");
    }
}

#[test]
#[ignore = "needs MiniZinc and clingo"]
fn a_model_may_reject_small_boards_and_a_slow_one_is_not_blamed() {
    let asserts = format!("{}constraint assert(N > 3, \"too small\");", MINIZINC.right);
    verify("m.mzn", &asserts, "--sizes 2..5", 0, &["the engine rejects it for n = 2, 3"]);
    let pigeons =
        "#const n = 8. { in(P, 1..n + 9) } = 1 :- P = 1..n + 10. :- in(P, H), in(Q, H), P < Q.";
    let ran = Sandbox::new().write("m.lp", pigeons).run("verify m.lp --timeout 0.5");
    assert_has(&ran.err, &["has shown no solution within 0.5 s"]);
    ran.exits(3);
}
