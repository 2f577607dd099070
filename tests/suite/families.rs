//! Random boards, and the reports on many boards.

use expect_test::expect;
use queenlab::{Context, Problem, default_solver};

use crate::cli::{Sandbox, assert_has, queenlab};

#[test]
fn a_seed_gives_the_same_boards_in_every_version() {
    // Computed by a separate program, from the description in docs/reference.md.
    for (arguments, name, board) in [
        (
            "blocked --sizes 6 --param 50%",
            "blocked-n6-p0.5",
            "xx...x/.xx.xx/..xxx./..x.../..x.xx/xx..xx",
        ),
        (
            "diagonals --sizes 7 --param 4",
            "diagonals-n7-p4",
            ".x...xx/x...x../...x.../..x...x/.x...x./x...x../...x...",
        ),
        ("queens --sizes 6 --param 3", "queens-n6-p3", "....../.....Q/....../....../...Q../Q....."),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("generate --family {arguments} --instances 2 --seed 5")).ok();
        let written = sandbox.read(&format!("boards/{name}-s5-2.txt"));
        assert_eq!(written.trim().replace(' ', "").replace('\n', "/"), board);
    }
}

#[test]
fn compare_measures_the_boards_that_generate_writes() {
    let sandbox = Sandbox::new();
    let family = "--family blocked --sizes 8 --param 0.2,0.7 --instances 12 --seed 3";
    let files =
        sandbox.run(&format!("generate {family}")).ok().replace('\n', " ").replace('\\', "/");
    let solvers = "--solvers propagate,bitmask --timeout 60";
    let printed = sandbox.run(&format!("compare {family} {solvers} --csv a.csv")).ok();
    assert_has(
        &printed,
        &["the family blocked", "24 boards", "PAR-2", "100%", "OK, all answers agree"],
    );
    assert!(printed.lines().count() < 16, "{printed}");
    sandbox
        .run(&format!("compare --task first --repeat 1 {solvers} --csv b.csv --board {files}"))
        .ok();

    let boards =
        |name| sandbox.rows(name).iter().map(|row| row["problem_id"].clone()).collect::<Vec<_>>();
    assert_eq!(boards("a.csv"), boards("b.csv"));
    let last = sandbox.rows("a.csv").pop().unwrap();
    assert_eq!(
        ["family", "parameter", "instance", "verdict"].map(|column| &last[column]),
        ["blocked", "0.7", "12", "agreed"]
    );
    assert_has(&sandbox.run("report a.csv --each-board").ok(), &["blocked-n8-p0.7-s3-12"]);
    sandbox.run("report a.csv --plot transition --svg a.svg").ok();
    assert_has(&sandbox.read("a.svg"), &["share solvable", "n = 8: time", "search nodes"]);

    sandbox.write("boards/blocked-n8-p0.2-s3-1.txt", "my notes");
    sandbox.run(&format!("generate {family}")).refused(2, "holds something else");
}

#[test]
fn diagonals_are_as_often_solvable_as_in_the_paper() {
    // Gent, Jefferson and Nightingale (2017), of 1000 boards each.
    for (size, diagonals, published) in
        [(12, 6, 0.900), (12, 8, 0.562), (12, 10, 0.210), (16, 13, 0.532)]
    {
        let sandbox = Sandbox::new();
        let line = format!(
            "generate --family diagonals --sizes {size} --param {diagonals} --instances 300"
        );
        let is_solvable = |name: &&str| {
            default_solver()
                .first(&Problem::read(sandbox.path(name)).unwrap(), &Context::new())
                .unwrap()
                .is_some()
        };
        let share = sandbox.run(&line).ok().lines().filter(is_solvable).count() as f64 / 300.0;
        let error = f64::sqrt(published * (1.0 - published) * (1.0 / 300.0 + 1.0 / 1000.0));
        assert!((share - published).abs() < 3.0 * error, "{line}: {share}");
    }
}

#[test]
fn an_impossible_family_is_refused_with_the_reason() {
    for (arguments, code, message) in [
        (
            "blocked --sizes 8 --param 30",
            2,
            expect![
                "blocked at n = 8 cannot have the parameter 30: it is a share of the squares, such as 0.6 or 60%"
            ],
        ),
        (
            "blocked --sizes 8 --param 0.9",
            2,
            expect![
                "blocked at n = 8 cannot have the parameter 0.9: that is 58 blocked squares, and more than 48 leave a row with fewer than 2 free ones"
            ],
        ),
        (
            "diagonals --sizes 8 --param 2.5",
            2,
            expect![
                "diagonals at n = 8 cannot have the parameter 2.5: it is a whole number of diagonals"
            ],
        ),
        (
            "diagonals --sizes 4 --param 1",
            2,
            expect![
                "diagonals at n = 4 cannot have the parameter 1: each row must keep 4 free squares"
            ],
        ),
        (
            "diagonals --sizes 8 --param 29",
            2,
            expect![
                "diagonals at n = 8 cannot have the parameter 29: in 62500 tries there was room for at most 15 diagonals, not 29"
            ],
        ),
        (
            "queens --sizes 8 --param 9",
            2,
            expect![
                "queens at n = 8 cannot have the parameter 9: more than 8 queens attack each other"
            ],
        ),
        (
            "queens --sizes 3 --param 3",
            2,
            expect![
                "queens at n = 3 cannot have the parameter 3: in 444444 tries there was room for at most 2 queens, not 3"
            ],
        ),
        (
            "queen --sizes 8 --param 1",
            2,
            expect![[
                r#"invalid value 'queen' for '--family <F>': unknown family "queen"; did you mean "queens"?"#
            ]],
        ),
        (
            "queens --sizes 5000 --param 1",
            3,
            expect!["n = 5000 is beyond the families, which go up to n = 1000"],
        ),
        (
            "queens --sizes 8 --param 1 --instances 999999",
            3,
            expect!["that is more than 100000 boards"],
        ),
    ] {
        let [generated, compared] = ["generate", "compare"]
            .map(|command| queenlab(&format!("{command} --family {arguments}")));
        message.assert_eq(generated.refusal(code));
        assert_eq!(compared.refusal(code), generated.refusal(code));
    }
}

#[test]
fn standings_and_success_rates_of_fixed_rows() {
    let header = "schema,solver,task,problem,problem_id,n,colors,threads,status,answer,verdict,time_ns,clock,steps\n";
    let rows = [
        "quick,first,a,qa,9,1,1,ok,1,correct,1000,solver,",
        "quick,first,b,qb,9,1,1,timeout,,unchecked,10000,solver,",
        "steady,first,a,qa,9,1,1,ok,1,correct,3000,solver,",
        "steady,first,b,qb,9,1,1,ok,1,correct,5000,solver,",
        "lucky,first,a,qa,9,1,1,ok,1,correct,400,solver,4",
        "lucky,first,a,qa,9,1,1,gave-up,,unchecked,100,solver,1",
        "lucky,first,a,qa,9,1,1,gave-up,,unchecked,300,solver,2",
    ];
    let csv = rows.iter().fold(header.to_string(), |csv, row| csv + "2," + row + "\n");
    assert_has(
        &Sandbox::new().write("a.csv", csv).run("report a.csv --format markdown").ok(),
        &[
            "| steady | 2 | 8.00 µs | 4.00 µs | 1 | 2 | 0 |\n| quick | 1 | 1.00 µs | 10.5 µs | 1 | 2 | 0 |",
            // Its PAR-2 is (0.4 + 20 + 20) / 3 µs, on the one board that it got.
            "| lucky | 1 | 400 ns | 13.5 µs | 0 | 3 | 1 |",
            "| a | lucky | 3 | 33% | 6% to 79% | 4.00 | 1.50 | 800 ns |",
        ],
    );
}

/// CBC refutes both by their linear relaxation. The second is very close to having a fractional solution.
#[test]
fn scaling_refutes_a_board_without_a_fractional_solution_at_the_root() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --family diagonals --sizes 30 --param 28,35 --instances 7").ok();
    for board in ["p28-s0-7", "p35-s0-4"] {
        let line =
            format!("first --board boards/diagonals-n30-{board}.txt --solver scaling --stats");
        let ran = sandbox.run(&line);
        assert_has(&ran.err, &["nodes: 1\n"]);
        assert_eq!(ran.ok(), "no solution\n");
    }
}
