//! The scores and the sentences of a report, on rows whose figures were worked out by hand.

use expect_test::expect;

use crate::cli::{Sandbox, assert_has, line_with};
use crate::samples::{MS, csv, holding, page, printed_rows, sample, standings};

#[test]
fn par2_counts_every_run() {
    let runs = (0..9).map(|run| {
        let solved = sample("a", run / 3, 38 * MS).in_round(run % 3);
        if run % 3 == 2 { solved.timed_out(1000 * MS) } else { solved }
    });
    // (6 × 38 ms + 3 × 2 s) / 9 = 692 ms.
    assert_eq!(standings(&holding(runs), "a.csv", "runs solved par2_ns"), ["9 6 692000000"]);
}

#[test]
fn files_with_different_limits_are_scored_at_one() {
    let sandbox = holding([1, 2].map(|board| sample("nothing", board, 1).timed_out(100 * MS)));
    let longer = |solver, board, time| sample(solver, board, time).with("timeout_ns", 2000 * MS);
    sandbox.write("b.csv", csv([longer("some", 1, 50 * MS), longer("some", 2, 1500 * MS)]));
    // At 100 ms, `some` has (50 + 200) / 2.
    assert_eq!(
        standings(&sandbox, "a.csv b.csv", "solver solved par2_ns")[..2],
        ["some 1 125000000", "nothing 0 200000000"]
    );
    assert_has(&sandbox.run("report a.csv b.csv").err, &["scored at the limit of 100 ms"]);

    sandbox.write(
        "c.csv",
        csv([longer("nothing", 1, 300 * MS), longer("nothing", 2, 1).timed_out(2000 * MS)]),
    );
    // The rerun replaces both time-outs: (50 + 1500) / 2, and (300 + 4000) / 2.
    assert_eq!(
        standings(&sandbox, "a.csv b.csv c.csv", "solver runs par2_ns")[..2],
        ["some 2 775000000", "nothing 2 2150000000"]
    );
}

#[test]
fn a_file_and_its_copy_count_once() {
    let sandbox = holding([sample("a", 1, MS), sample("a", 2, MS)]);
    sandbox.write("copy.csv", sandbox.read("a.csv").replace(',', ";"));
    assert_eq!(standings(&sandbox, "a.csv copy.csv", "runs"), ["2"]);
    assert_has(&sandbox.run("report a.csv copy.csv").err, &["copy.csv is a copy", "2 samples"]);
}

#[test]
fn a_board_that_a_solver_never_got_is_not_unsolved() {
    let sandbox =
        holding([sample("all", 1, 4 * MS), sample("all", 2, 8 * MS), sample("half", 1, MS)]);
    assert_eq!(
        standings(&sandbox, "a.csv", "solver runs solved par2_ns not_run"),
        ["all 2 2 6000000 0", "half 1 1 1000000 1", "virtual best 2 2 4500000 0"]
    );
}

#[test]
fn solvable_and_unsolvable_boards_are_scored_apart() {
    let sandbox = holding([
        sample("a", "yes", 10 * MS),
        sample("b", "yes", 30 * MS),
        sample("a", "no", 1).timed_out(1000 * MS),
        sample("b", "no", 500 * MS).unsolvable(),
    ]);
    assert_eq!(
        standings(&sandbox, "a.csv", "solver wins solvable_par2_ns unsolvable_par2_ns"),
        ["b 1 30000000 500000000", "a 1 10000000 2000000000", "virtual best  10000000 500000000"]
    );
    sandbox.run("report a.csv --plot scatter --pair a,b --svg a.svg --pgfplots a.tex").ok();
    assert_has(&sandbox.read("a.svg"), &["Above the line, a is faster", ">unsolvable<"]);
    assert_has(
        &sandbox.read("a.tex"),
        &["xmode=log", "(1.0000e-2,3.0000e-2)", "(1.0000e0,5.0000e-1)"],
    );
    let ran = sandbox.run("report a.csv --pair a,c");
    assert_has(&ran.err, &["unknown solver in --pair"]);
    ran.exits(2);
}

#[test]
fn a_busy_machine_is_named_and_cpu_time_can_rank() {
    let timed = |solver, wall, cpu| {
        [1, 2].map(|board| sample(solver, board, wall * MS).with("cpu_ns", cpu * MS))
    };
    let sandbox = holding([timed("disturbed", 900, 100), timed("alone", 300, 290)].concat());
    expect!["warning: the wall time of disturbed is far above the CPU time, as on a busy machine; `report --time cpu` ranks by CPU time"].assert_eq(line_with(&sandbox.run("report a.csv").err, "disturbed"));
    assert_eq!(standings(&sandbox, "a.csv", "solver par2_ns")[0], "alone 300000000");
    assert_eq!(standings(&sandbox, "a.csv --time cpu", "solver par2_ns")[0], "disturbed 100000000");
    holding([sample("a", 1, MS)]).run("report a.csv --time cpu").refused(2, "no CPU time for a");
}

/// A time near `typical`, with the skewed noise of a real machine: about 8%, and now and then more.
fn noisy(random: &mut fastrand::Rng, typical: f64) -> u64 {
    let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
    let disturbance = if random.f64() < 0.05 { 0.25 * random.f64() } else { 0.0 };
    (typical * (0.08 * normal + disturbance).exp()) as u64
}

#[test]
fn the_baseline_seldom_raises_a_false_alarm_and_finds_a_slowdown() {
    const CELLS: usize = 1000;
    let mut random = fastrand::Rng::with_seed(1);
    for (samples, factor, expected) in
        [(3, 1.0, 0..10), (5, 1.0, 0..10), (20, 1.0, 0..10), (5, 2.0, 990..1001)]
    {
        let mut study = |typical: f64| {
            let runs = (0..CELLS).flat_map(|board| (1..=samples).map(move |round| (board, round)));
            csv(runs.map(|(board, round)| {
                sample("a", board, noisy(&mut random, typical)).in_round(round)
            }))
        };
        let sandbox = Sandbox::new();
        sandbox.write("old.csv", study(1e6)).write("new.csv", study(1e6 * factor));
        let rows = printed_rows(&sandbox, "new.csv --baseline old.csv --format csv");
        let changed = rows.iter().filter(|row| row["change"] != "within noise").count();
        assert!(expected.contains(&changed), "{changed} of {CELLS} at {samples} samples");
    }
}

#[test]
fn the_paired_test_seldom_raises_a_false_alarm_and_finds_a_slowdown() {
    // Each number of colors is an experiment of its own, so one report makes many tests.
    const TESTS: usize = 500;
    let mut random = fastrand::Rng::with_seed(2);
    for (boards, factor, expected) in
        [(3, 1.0, 0..5), (5, 1.0, 0..5), (20, 1.0, 0..5), (5, 2.0, 490..501)]
    {
        let mut samples = Vec::new();
        for (test, board) in (0..TESTS).flat_map(|test| (0..boards).map(move |board| (test, board)))
        {
            let hardness = 1e4 * 1000f64.powf(random.f64());
            for (solver, typical) in [("a", hardness), ("b", hardness * factor)] {
                samples
                    .push(sample(solver, board, noisy(&mut random, typical)).with("colors", test));
            }
        }
        let conclusions = standings(&holding(samples), "a.csv", "conclusion");
        let alarms =
            conclusions.iter().filter(|said| ["slower", "faster"].contains(&said.as_str())).count();
        assert!(expected.contains(&alarms), "{alarms} of {TESTS} at {boards} boards");
    }
}

#[test]
fn a_regression_fails_on_request() {
    let rounds =
        |time: u64| (1..=5).map(move |round| sample("a", 1, time + round * 1000).in_round(round));
    let boards = |time: u64| (1..=8).map(move |board| sample("a", board, board * time + 1000));
    let crash = sample("a", 1, 1).with("status", "crash");
    for (old, new, code, said) in [
        (csv(rounds(MS)), csv(rounds(2 * MS)), 1, "regression: a on 1: slower"),
        (csv(rounds(2 * MS)), csv(rounds(MS)), 0, ""),
        (csv(rounds(MS)), csv([sample("a", 1, 1).timed_out(1000 * MS)]), 1, "now times out"),
        (csv(rounds(50 * MS)), csv([sample("a", 1, 1).timed_out(MS)]), 0, ""),
        (csv(rounds(MS)), csv([crash]), 1, "now fails"),
        (csv(boards(MS)), csv(boards(2 * MS)), 1, "8 boards together: slower"),
        (csv(rounds(MS)), csv([sample("b", 1, MS)]), 2, "none of these solvers"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("old.csv", old)
            .write("new.csv", new)
            .run("report new.csv --baseline old.csv")
            .ok();
        let ran = sandbox.run("report new.csv --baseline old.csv --fail-on-regression");
        assert_has(&ran.err, &[said]);
        ran.exits(code);
    }
}

#[test]
fn a_program_that_never_answers_is_named_as_unchecked() {
    let page = page([
        sample("ours", 1, MS),
        sample("mine", 1, 1).timed_out(MS * 1000).with("clock", "process"),
    ]);
    assert_has(
        &page,
        &["class=\"verdict\"", "No disagreement", "unchecked, for lack of any answer: mine"],
    );
}

#[test]
fn a_crossing_among_undecided_boards_is_said_to_be_there() {
    let board = |parameter: u64| sample("a", parameter, MS).in_family(parameter, 1);
    let sweep = [board(4), board(5), board(6).timed_out(MS * 1000), board(7).unsolvable()];
    expect!["In the family diagonals at n = 8, the share solvable falls below half between the parameters 5 and 7, and the crossing lies among the undecided boards."].assert_eq(line_with(&page(sweep), "5 and 7"));
}

#[test]
fn one_slow_sample_makes_no_growth() {
    let times = [(4, 90), (5, 1), (6, 2), (7, 3), (8, 4)];
    let page = page(times.map(|(size, time)| sample("a", size, time * MS).open(size)));
    expect!["The growth of a cannot be told from these times."]
        .assert_eq(line_with(&page, "growth of a"));
    assert!(!page.contains("to the power"));
}

#[test]
fn a_start_up_is_no_ground_for_a_ratio() {
    let race = |times: [u64; 2]| {
        let sizes = [7, 8].into_iter().zip(times);
        page(sizes.flat_map(|(size, time)| {
            [
                sample("ours", size, MS / 10).open(size),
                sample("mine", size, time).open(size).with("clock", "process"),
            ]
        }))
    };
    let hidden = race([10 * MS, 11 * MS]);
    expect!["At n = 8, ours takes 100 µs. Start-up may hide the work of mine; larger sizes would show it."].assert_eq(line_with(&hidden, "Start-up may"));
    assert!(!hidden.contains("times as fast"));
    assert_has(&race([10 * MS, 200 * MS]), &["2000 times as fast as mine"]);
}

#[test]
fn the_size_of_formulas_is_that_of_all_boards() {
    let runs = [100, 200, 900].into_iter().zip(1..).flat_map(|(clauses, board)| {
        let run = |solver| sample(solver, board, MS).in_family(4, board).with("clauses", clauses);
        [run("quick"), if board == 3 { run("slow").timed_out(1000 * MS) } else { run("slow") }]
    });
    assert_has(
        &holding(runs).run("report a.csv --format markdown").ok(),
        &["| diagonals 4, n = 8 | 200 | 200 |"],
    );

    // Each of the 400 squares is a variable, whether or not the solver ends.
    let sandbox = Sandbox::new();
    sandbox.run("compare --sizes 20 --solvers sat,dpll --timeout 0.01 --csv a.csv").ok();
    let rows = sandbox.rows("a.csv");
    assert!(
        rows.len() == 2
            && rows.iter().all(|row| row["status"] == "timeout" && row["variables"] == "400")
    );
}

#[test]
fn the_findings_say_from_which_size_sat_or_backtracking_wins() {
    let said = |times: &[(u64, u64, u64)]| {
        let rows = times.iter().flat_map(|&(size, search, sat)| {
            [
                sample("bitmask", size, search * MS).open(size),
                sample("mine", size, sat * MS).open(size).with("clauses", 9),
            ]
        });
        line_with(&page(rows), "SAT against backtracking: ").to_string()
    };
    expect!["SAT against backtracking: SAT wins at every size measured from n = 22 to 24, after backtracking last won at n = 21; at n = 24, mine is 30.0 times as fast as bitmask."]
        .assert_eq(&said(&[(20, 9, 1), (21, 1, 5), (22, 8, 2), (24, 60, 2)]));
    expect!["SAT against backtracking: backtracking wins at n = 9, the largest size measured; at n = 9, bitmask is 4.00 times as fast as mine."]
        .assert_eq(&said(&[(8, 10, 11), (9, 10, 40)]));
    assert_has(
        &said(&[(8, 1, 9), (9, 10, 11)]),
        &["neither SAT nor backtracking is clearly faster at n = 9"],
    );
}

#[test]
fn the_findings_name_the_smallest_formula() {
    let sat = |solver, time, clauses: u64| sample(solver, 8, time).open(8).with("clauses", clauses);
    let page = page([sat("wide", 30 * MS, 700), sat("narrow", 50 * MS, 400)]);
    expect!["At n = 8, the formulas have from 400 clauses for narrow to 700 for wide."]
        .assert_eq(line_with(&page, "400 clauses"));
}

#[test]
fn faults_that_are_alike_share_a_line() {
    let crashes =
        (0..70).map(|board| sample("a", board, 1).with("status", "crash").with("message", "boom"));
    let said = holding(crashes).run("report a.csv").ok();
    assert_eq!(said.matches("a crashed: boom").count(), 3);
    assert_has(&said, &["and 67 more problems with a crash of a"]);
}

#[test]
fn a_solver_keeps_its_style_when_others_are_added() {
    let style_of_mine = |others: &[&str]| {
        let solvers = others.iter().chain(&["mine"]);
        let sandbox = holding(solvers.map(|solver| sample(solver, 8, MS).open(8)));
        sandbox.run("report a.csv --pgfplots a.tex").ok();
        sandbox
            .read("a.tex")
            .split("\\addplot")
            .find(|curve| curve.contains("{mine}"))
            .unwrap()
            .split(']')
            .next()
            .unwrap()
            .to_string()
    };
    assert_eq!(
        style_of_mine(&[]),
        style_of_mine(&["a", "b", "bitmask", "c", "d", "e", "join", "f", "g"])
    );
}

#[test]
fn a_name_keeps_its_dashes_and_steers_no_terminal() {
    let sandbox = holding([sample("a--b\u{1b}[2J", 1, MS), sample("c\"d", 2, MS)]);
    assert_has(
        &sandbox.run("report a.csv --format latex").ok(),
        &["a-{}-b", "c\\texttt{\\char34}d"],
    );
    for format in ["csv", "standings"] {
        assert_has(
            &sandbox.run(&format!("report a.csv --format {format}")).ok(),
            &["a--b\\u{1b}[2J"],
        );
    }
}
