//! `report`.

use expect_test::expect;

use crate::cli::{CsvRow, Sandbox, assert_has, line_with};

/// Written by format version 1: `compare --sizes 6..9 --solvers whole-board,bitmask,sat,join --repeat 3 --timeout 1`.
const STORED: &str = include_str!("../fixtures/v1-measurements.csv");
const HEADER: &str = "schema,solver,task,problem,problem_id,n,colors,threads,status,answer,verdict,time_ns,clock,cpu\n";

/// Three samples of `solver` for each n from 4 to 6: `scale` times 990, 1000 and 1010 ns, growing by `growth`.
fn samples(solver: &str, scale: u64, growth: u64) -> String {
    let row = |(n, count): (u32, u32), time: u64| {
        format!(
            "1,{solver},count,open,q{n},{n},1,1,ok,{count},correct,{},solver,cpu\n",
            time * scale * growth.pow(n - 4)
        )
    };
    [(4, 2), (5, 10), (6, 4)]
        .into_iter()
        .flat_map(|board| [990, 1000, 1010].map(|time| row(board, time)))
        .collect()
}

fn tidy(sandbox: &Sandbox, arguments: &str) -> Vec<CsvRow> {
    sandbox
        .write("tidy.csv", sandbox.run(&format!("report --format csv {arguments}")).ok())
        .rows("tidy.csv")
}

fn cells<const N: usize>(
    rows: &[CsvRow],
    solver: &str,
    n: &str,
    columns: [&str; N],
) -> [String; N] {
    let row = rows.iter().find(|row| row["solver"] == solver && row["n"] == n).unwrap();
    columns.map(|column| row[column].clone())
}

#[test]
fn fixed_rows_give_known_statistics() {
    let sandbox = Sandbox::new();
    let extra = "1,fast,count,open,q4,4,1,1,ok,2,correct,1000,solver,cpu\n1,fast,count,open,q4,4,1,1,ok,2,correct,9000,solver,cpu\n1,slow,count,open,q7,7,1,1,timeout,,unchecked,2000000000,solver,cpu\n";
    let rows = tidy(
        sandbox.write(
            "a.csv",
            [HEADER, &samples("fast", 1, 2), &samples("slow", 3, 5), extra].concat(),
        ),
        "a.csv a.csv",
    );
    // Each median has the relative error 1.2533 * 1.4826 * 0.01 / sqrt(3), and a ratio sqrt(2) times that.
    assert_eq!(
        cells(
            &rows,
            "slow",
            "5",
            ["samples", "median_ns", "spread_ns", "ratio", "ratio_error", "growth"]
        ),
        ["3", "15000", "150", "7.5000", "0.1138", "5.0000"]
    );
    assert_eq!(
        cells(&rows, "fast", "4", ["median_ns", "outliers", "max_ns", "ratio", "growth"]),
        ["1000", "1", "9000", "1.0000", "2.0000"]
    );
    assert_eq!(cells(&rows, "slow", "7", ["median_ns", "timeouts", "ratio"]), ["", "1", ""]);
    assert_has(
        &sandbox.run("report a.csv").ok(),
        &["7.50 ± 0.11", "1 outlier (range 990 ns to 9.00 µs)", "> 2.00 s"],
    );
}

#[test]
fn a_wrong_solver_is_shown_and_never_ranked() {
    let sandbox = Sandbox::new();
    let cheat = samples("cheat", 1, 1).replace("ok,10,correct", "ok,12,unchecked");
    sandbox
        .write("a.csv", [HEADER, &samples("honest", 5, 5)].concat())
        .write("b.csv", [HEADER, &cheat].concat());
    let rows = tidy(&sandbox, "a.csv b.csv");
    assert_eq!(
        [
            cells(&rows, "cheat", "4", ["ratio", "growth"]),
            cells(&rows, "honest", "4", ["ratio", "growth"])
        ],
        [["", ""], ["1.0000", "5.0000"]]
    );
    assert_has(
        &sandbox.run("report a.csv b.csv --svg a.svg").ok(),
        &["FAILED: wrong answers from cheat", "WRONG marks a wrong answer", "not ranked"],
    );
    assert_has(&sandbox.read("a.svg"), &["cheat: wrong, not drawn"]);
}

#[test]
fn mixed_conditions_are_kept_apart_with_a_warning() {
    let other = samples("same", 2, 2)
        .replace(",1,1,ok", ",1,4,ok")
        .replace("solver,cpu", "process,other cpu");
    let ran = Sandbox::new()
        .write("a.csv", [HEADER, &samples("same", 1, 2), &other].concat())
        .run("report a.csv");
    assert_has(
        &ran.err,
        &["include starting a program", "mix thread counts: 1; 4", "mix machines: cpu; other cpu"],
    );
    assert_has(&ran.ok(), &["same (4 threads, process clock, other cpu)"]);
}

#[test]
fn a_baseline_shows_only_what_changed_beyond_noise() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.csv",
        [HEADER, &samples("steady", 100, 2), &samples("worse", 100, 2), &samples("better", 100, 2)]
            .concat(),
    );
    sandbox.write(
        "new.csv",
        [
            HEADER,
            &samples("steady", 103, 2),
            &samples("worse", 150, 2),
            &samples("better", 50, 2),
            &samples("new", 1, 2),
        ]
        .concat(),
    );
    let rows = tidy(&sandbox, "new.csv --baseline old.csv");
    let changes = ["steady", "worse", "better", "new"]
        .map(|solver| cells(&rows, solver, "5", ["baseline_ratio", "change"]));
    assert_eq!(
        changes,
        [["1.0300", "within noise"], ["1.5000", "slower"], ["0.5000", "faster"], ["", ""]]
    );
}

#[test]
fn a_stored_csv_gives_the_same_report_after_a_spreadsheet() {
    let report = |content: &str| {
        Sandbox::new().write("a.csv", content).run("report a.csv --format csv").ok()
    };
    let expected = report(STORED);
    assert_eq!(expected.lines().count(), 1 + 4 * 4);
    assert_has(&expected, &[",352,correct,", ",2057,"]);
    let reordered = |line: &str| {
        line.split(',').rev().chain(["extra"]).collect::<Vec<_>>().join(";") + "\r\n\r\n;;;\r\n"
    };
    assert_eq!(
        report(&format!(
            "\u{feff}My runs\r\n{}",
            STORED.lines().map(reordered).collect::<String>()
        )),
        expected
    );
    assert_eq!(report(&STORED.replace(',', "\t")), expected);

    let timed = |time: &str| {
        report(&format!("{HEADER}1,a,count,open,q4,4,1,1,ok,2,correct,{time},solver,cpu\n"))
    };
    assert_eq!([timed("\"490,000\""), timed("4.9E+05")], [timed("490000"), timed("490000")]);

    let refused = |content: String, cause| {
        Sandbox::new().write("a.csv", content).run("report a.csv").refused(2, cause)
    };
    refused(
        STORED.replacen(",ok,4,", ",ok,2.27514E+14,", 1),
        "a.csv:2: answer is 2.27514E+14, in scientific notation",
    );
    refused(STORED.replace("time_ns", "time"), "the column time_ns is missing");
    refused(STORED.replacen("\n1,", "\n\n5,", 1), "a.csv:3: schema is \"5\"");
    refused(
        STORED.replacen(",ok,", ",fine,", 1),
        "status is \"fine\"; expected one of ok, timeout",
    );
    refused("a,b\n1,2\n".into(), "expected a header");
}

#[test]
fn names_stay_text_in_every_output() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        [HEADER, &samples("=<script>a_b%|&", 1, 2).replace(",open,q5", ",@<script>_.txt,q5")]
            .concat(),
    );
    let shown = |format: &str| {
        sandbox.run(&format!("report a.csv --format {format} --html a.html --svg a.svg")).ok()
    };
    assert_has(&shown("csv"), &[",'=<script>a_b%|&,", ",'@<script>_.txt,"]);
    assert_has(&shown("markdown"), &["\\=&lt;script&gt;a\\_b%\\|&amp;"]);
    assert_has(
        &shown("latex").replace("\\allowbreak{}", ""),
        &["=\\textless{}script\\textgreater{}a\\_b\\%\\textbar{}\\&"],
    );
    for page in [sandbox.read("a.html"), sandbox.read("a.svg")] {
        assert!(
            page.contains("=&lt;script&gt;a_b%|&amp;")
                && !page.contains("<script>a")
                && !page.contains("<script>_")
        );
    }
    sandbox.write("notes", "mine").run("report a.csv --html notes").refused(2, "is not replaced");
    sandbox.run("report a.csv --html a.csv").refused(2, "should end in .html");
    sandbox.run("report a.csv --svg a.png").refused(2, "should end in .svg");
    sandbox.run("report a.csv --html x --svg ./x").refused(2, "the same file");
    sandbox.run("compare --csv x --html x").refused(2, "the same file");
    assert!(sandbox.read("a.csv").starts_with(HEADER));
}

#[test]
fn the_page_opens_with_findings_that_claim_no_more_than_the_rows() {
    let page = |csv: String| {
        let sandbox = Sandbox::new();
        sandbox.write("a.csv", csv).run("report a.csv --html a.html").ok();
        sandbox.read("a.html")
    };
    let stored = page(STORED.into());
    expect!["At n = 9, bitmask is the fastest, with 21.2 µs. It is 2.55 times as fast as join, 666 times as fast as sat. Where others timed out, their limit shows that it is at n = 8 more than 140000 times as fast as whole-board."].assert_eq(line_with(&stored, "666"));
    assert_has(
        &stored,
        &[
            "1.7 for join, 3.9 for bitmask",
            "class=\"verdict passed\"",
            "class=\"number best\">21.2 µs",
        ],
    );
    let twins = page([HEADER, &samples("one", 100, 2), &samples("other", 101, 2)].concat());
    expect![
        "At n = 6, one takes 400 µs. These samples cannot tell whether that is faster than other."
    ]
    .assert_eq(line_with(&twins, "cannot tell whether"));
    expect!["These curves coincide: one, other."].assert_eq(line_with(&twins, "coincide"));
    let on =
        |cpu: &str| samples("same", 1, 2).replace(",cpu\n", &format!(",{cpu} with a long name\n"));
    assert_has(
        &page([HEADER, &on("One"), &on("Two")].concat()),
        &["same (machine 2)", "machine 2 is Two with a long name"],
    );
    let silent =
        page(format!("{HEADER}1,a,count,open,q7,7,1,1,timeout,,unchecked,2000,solver,cpu\n"));
    assert_has(&silent, &["class=\"verdict\"", "Nothing to check", "No solver has a time"]);
    let unproven = |solver| samples(solver, 1, 2).replace(",correct,", ",unchecked,");
    let disputed =
        page([HEADER, &unproven("one"), &unproven("other").replace(",ok,4,", ",ok,5,")].concat());
    assert_has(&disputed, &["At n = 5,", "n = 6: 4.00 µs, disputed or failed", "A question mark"]);
}

#[test]
fn work_has_tables_and_growth_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox
        .run(
            "compare --sizes 6..8 --repeat 1 --timeout 60 --solvers csp:rows+fc,batsat --csv a.csv",
        )
        .ok();
    for format in ["table", "markdown", "latex"] {
        assert_has(
            &sandbox.run(&format!("report a.csv --format {format}")).ok(),
            &[
                "search nodes",
                "1725",
                "13024",
                ": conflicts",
                "clauses in",
                "744",
                "growth of the work",
            ],
        );
    }
    let rows = tidy(&sandbox, "a.csv");
    // The nodes at n = 6 and 8 are 131 and 1725, and the variables are n squared.
    assert_eq!(cells(&rows, "csp:rows+fc", "8", ["checks", "nodes_growth"]), ["13024", "3.6288"]);
    assert_eq!(cells(&rows, "batsat", "8", ["variables_power"]), ["2.0000"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs pdflatex and pgfplots"]
fn the_latex_of_all_results_compiles_and_fits_the_page() {
    let sandbox = Sandbox::new();
    let long = "张三_Иван Петрович Ð 🙂 ".repeat(4) + &"W".repeat(70);
    let hostile = [
        HEADER,
        &samples(&long, 1, 2),
        &samples("é]{,=%", 2, 3).replace(",open,q5", &format!(",{long},q5")),
    ];
    sandbox.write("names.csv", hostile.concat().replace("é]{,=%", "\"é]{,=%\""));
    let results = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/results")).unwrap();
    let files = results
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("csv".as_ref()));
    sandbox.write(
        "main.tex",
        r"\documentclass{article}\usepackage{pgfplots}\begin{document}\input{tables}\input{plots}\end{document}",
    );
    for path in files.chain([sandbox.path("names.csv")]) {
        sandbox.write(
            "tables.tex",
            sandbox.run(&format!("report {path:?} --format latex --pgfplots plots.tex")).ok(),
        );
        let log = sandbox
            .shell("pdflatex -halt-on-error -interaction=nonstopmode main | tr -cd '\\n -~'")
            .ok();
        assert!(log.contains("Output written") && !log.contains("Overfull"), "{path:?}: {log}");
        assert_has(&sandbox.read("main.aux"), &["\\newlabel{tab:", "\\newlabel{fig:"]);
    }
    assert_has(&sandbox.read("tables.tex"), &["\\queenlabname{Петрович}{Petrovich}"]);
}
