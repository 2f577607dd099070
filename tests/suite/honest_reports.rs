//! A report claims no more than was measured, and shows the tables and times that are asked for.

use crate::cli::assert_has;
use crate::samples::{MS, holding, page, sample, standings};

#[test]
fn a_test_that_cannot_decide_does_not_call_solvers_level() {
    let rounds = |solver, times: [u64; 3]| {
        (0..3).map(move |round| sample(solver, 8, times[round] * MS).open(8).in_round(round as u64))
    };
    let page = page(rounds("a", [1, 2, 300]).chain(rounds("b", [3, 76, 900])));
    assert_has(&page, &["cannot tell whether that is faster than b"]);
    assert!(!page.contains("is level"));
}

#[test]
fn an_error_is_never_shown_as_zero() {
    let sandbox = holding((4..9).map(|size| sample("a", size, 4u64.pow(size as u32)).open(size)));
    assert_has(&sandbox.run("report a.csv --tables growth").ok(), &["4.00 ± 0.01"]);
}

#[test]
fn an_engine_that_reports_its_work_is_not_excused_by_its_start_up() {
    let engine = |board| {
        sample("engine", board, (500 + board) * MS)
            .with("clock", "process")
            .with("reported_ns", 495 * MS)
    };
    let sandbox =
        holding((0..8).flat_map(|board| [engine(board), sample("own", board, MS + board)]));
    assert_eq!(standings(&sandbox, "a.csv", "solver conclusion")[1], "engine slower");
    assert_eq!(
        standings(&sandbox, "a.csv --time reported", "solver par2_ns")[1],
        "engine 495000000"
    );
    let silent = holding([engine(0).with("reported_ns", "")]);
    silent.run("report a.csv --time reported").refused(2, "no reported time for engine");
}

#[test]
fn the_plots_hold_runs_to_the_limit_of_the_table() {
    let slow = |board, time| sample("slow", board, time).with("timeout_ns", 2000 * MS);
    let page = page([
        sample("quick", 1, MS),
        sample("quick", 2, 1).timed_out(100 * MS),
        slow(1, 50 * MS),
        slow(2, 1500 * MS),
        sample("quick", 3, MS),
        slow(3, 2 * MS),
    ]);
    assert_has(&page, &["slow, boards solved = 2: 50.0 ms", "quick unsolved, over 100 ms"]);
    assert!(!page.contains("slow, boards solved = 3"));
}

#[test]
fn chosen_tables_come_alone_unless_something_is_amiss() {
    let rows = || (4..7).map(|size| sample("a", size, size * MS).open(size));
    let latex = holding(rows()).run("report a.csv --format latex --tables times").ok();
    assert_eq!((latex.matches("begin{tabular}").count(), latex.contains("OK")), (1, false));
    let crashed = sample("b", 4, MS)
        .open(4)
        .with("status", "crash")
        .with("answer", "")
        .with("verdict", "unchecked");
    assert_has(
        &holding(rows().chain([crashed])).run("report a.csv --tables times").ok(),
        &["FAILED"],
    );
    for (flags, cause) in [
        ("--tables standings", "nothing for the table standings"),
        ("--tables times --format csv", "--tables goes with"),
    ] {
        let ran = holding(rows()).run(&format!("report a.csv {flags}"));
        assert_eq!(ran.code, Some(2));
        assert_has(&ran.err, &[cause]);
    }
}

#[test]
#[ignore = "needs pdflatex"]
fn wide_tables_fit_a_column_of_two() {
    let solvers = [
        "array",
        "column",
        "bitmask",
        "sat:pairwise+lex",
        "propagate",
        "cryptominisat",
        "a-program-with-a-long-name.py",
    ];
    let sandbox =
        holding((4..9).flat_map(|size| {
            solvers.map(|solver| sample(solver, size, size * 123 * MS).open(size))
        }));
    for options in ["twocolumn", "twocolumn,12pt", "onecolumn"] {
        let start = format!("\\documentclass[{options}]{{article}}\\begin{{document}}");
        sandbox.write(
            "t.tex",
            start + &sandbox.run("report a.csv --format latex").ok() + "\\end{document}",
        );
        let log = sandbox.shell("pdflatex -interaction=nonstopmode t.tex").ok();
        assert!(!log.contains("Overfull \\hbox"), "{options}: {log}");
    }
}

#[test]
fn a_start_up_that_hides_the_winner_is_named() {
    let rows = (8..10).flat_map(|size| {
        let engine = sample("engine", size, size * MS).with("clock", "process").with("clauses", 9);
        [sample("bitmask", size, 1000).open(size), engine.open(size)]
    });
    assert_has(
        &page(rows),
        &["no winner at n = 9, since the time of engine may be mostly start-up"],
    );
}

#[test]
fn a_plot_that_does_not_fit_names_those_that_do_and_leaves_the_page() {
    let sandbox = holding((4..7).map(|size| sample("a", size, size * MS).open(size)));
    let ran = sandbox.run("report a.csv --svg a.svg --plot transition --html a.html");
    assert_eq!(ran.code, Some(2));
    assert_has(&ran.err, &["nothing for that plot, only for time"]);
    assert_has(&sandbox.read("a.html"), &["<table"]);
}

#[test]
fn no_part_of_a_split_latex_table_is_without_rows() {
    let sandbox = crate::cli::Sandbox::new();
    sandbox.run("compare --family diagonals --sizes 12 --param 2 --instances 2 --solvers min-conflicts --csv a.csv").ok();
    let latex = sandbox.run("report a.csv --format latex").ok();
    assert_has(&latex, &["steps if not"]);
    assert!(!latex.contains("\\hline\n\\hline"), "{latex}");
}
