//! The programs of tests/fixtures/programs get the results in its answers.csv, from `verify`, `grade`
//! and `compare` alike.

use std::path::PathBuf;

use crate::cli::{Sandbox, assert_has};

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/programs")
}

/// The first word of the verdict on `file`, and all that `verify` said.
fn verify(file: &str, flags: &str) -> (String, String) {
    let said =
        Sandbox::new().run(&format!("verify {flags} '{}'", folder().join(file).display())).out;
    let verdict = said.lines().find(|line| !line.starts_with("Understood")).unwrap_or_default();
    (verdict.split([' ', ':']).next().unwrap().into(), said)
}

/// Whether a program of this `kind`, as answers.csv calls it, may get this result.
fn is_expected(kind: &str, verdict: &str, has_a_remark: bool) -> bool {
    match kind {
        "ok" => verdict == "OK",
        "wrong" => verdict == "WRONG",
        "fails" => ["WRONG", "UNREADABLE"].contains(&verdict),
        "noted" => verdict == "WRONG" || (verdict == "OK" && has_a_remark),
        "not-blamed" => ["OK", "UNREADABLE"].contains(&verdict),
        _ => panic!("unknown kind {kind}"),
    }
}

/// The plain tests have a C compiler, and no other toolchain. The slow counter would only wait for its limit.
fn needs_only_c(file: &str) -> bool {
    file.ends_with(".c") && file != "slow_two_color.c"
}

/// Checks each program whose file and kind pass `is_chosen`.
fn check(is_chosen: impl Fn(&str, &str) -> bool) {
    let mut answers = csv::Reader::from_path(folder().join("answers.csv")).unwrap();
    let records: Vec<_> = answers
        .records()
        .map(Result::unwrap)
        .filter(|record| is_chosen(&record[0], &record[2]))
        .collect();
    assert!(records.len() >= 2);
    for record in records {
        let (file, mut flags) = (&record[0], &record[1]);
        // A race shows only on several cores.
        if file == "race_hint.c" && std::thread::available_parallelism().unwrap().get() == 1 {
            continue;
        }
        // The larger sizes of these would only wait for the time limit.
        if flags.is_empty() && SLOW_COUNTERS.contains(&file) {
            flags = "--sizes 1..9";
        }
        let (verdict, said) = verify(file, flags);
        let has_a_remark = said.contains("\nNot judged:") || said.contains("\nWarning:");
        assert!(is_expected(&record[2], &verdict, has_a_remark), "{file}: {}\n{said}", &record[3]);
        if file != "race_hint.c" {
            assert_grade_agrees(file, flags, &verdict);
            assert_compare_agrees(file, &verdict, &said);
        }
    }
}

const SLOW_COUNTERS: [&str; 14] = [
    "with_dataclass.py",
    "spaced_shell.ipynb",
    "repeated_trials.py",
    "size_global.cpp",
    "module.mjs",
    "java_module",
    "right_and_more.py",
    "right_distinct.py",
    "right_timestamp.py",
    "guard_assert.py",
    "notebook.ipynb",
    "sibling_module/main.py",
    "cpp20.cpp",
    "side_clauses.py",
];

fn assert_grade_agrees(file: &str, flags: &str, verdict: &str) {
    let sandbox = Sandbox::new();
    let submission = folder().join(file.split('/').next().unwrap());
    sandbox.shell(&format!("mkdir class && cp -r '{}' class", submission.display())).ok();
    sandbox.run(&format!("grade class --csv grades.csv {flags}")).ok();
    let expected = match verdict {
        // `verify` passes it with a warning, which a mark has no room for.
        _ if file == "hangs_from_7.py" => "needs-a-look".into(),
        "OK" => "right".into(),
        _ => verdict.to_lowercase(),
    };
    assert_eq!(sandbox.rows("grades.csv")[0]["verdict"], expected, "{file}");
}

/// `compare` never faults a program that passes, and never passes a size that is wrong.
fn assert_compare_agrees(file: &str, verdict: &str, said: &str) {
    let failing_size =
        said.split("WRONG ANSWER: for n = ").nth(1).map(|rest| rest.split(',').next().unwrap());
    let sizes = match verdict {
        // These would only wait for the time limit.
        _ if ["hangs_from_7.py", "slow_two_color.c"].contains(&file) => return,
        "OK" => "4,7,8",
        "WRONG" if !said.contains("gave up") => failing_size.unwrap(),
        _ => return,
    };
    for task in ["count", "first"] {
        let sandbox = Sandbox::new();
        let program = format!("--external 'mine={}'", folder().join(file).display());
        let ran = sandbox.run(&format!("compare --task {task} --sizes {sizes} --solvers none --repeat 1 --timeout 60 --csv a.csv {program}"));
        if file == "judge_two_color.c" {
            assert_eq!(ran.code, Some(2), "{file} solves no open board of one color: {ran:?}");
            continue;
        }
        for row in sandbox.rows("a.csv") {
            let is_faulted =
                row["verdict"] == "wrong" || ["crash", "bad-output"].contains(&&*row["status"]);
            assert_eq!(is_faulted, verdict == "WRONG", "{file}, {task}: {row:?}");
        }
    }
}

#[test]
fn c_programs_get_their_verdicts() {
    check(|file, _| needs_only_c(file));
}

#[test]
#[ignore = "needs g++, javac, python3, node and go; .ci/run installs them and runs this"]
fn right_programs_pass() {
    check(|file, kind| kind == "ok" && !needs_only_c(file));
}

#[test]
#[ignore = "needs g++, python3 and node; .ci/run installs them and runs this"]
fn other_programs_get_their_verdicts() {
    check(|file, kind| kind != "ok" && !needs_only_c(file));
}

#[test]
#[ignore = "needs g++ and python3; .ci/run installs them and runs this"]
fn the_evidence_is_named() {
    for (file, parts) in [
        ("alias_board.py", &["and not a copy of it?"][..]),
        ("past_the_end.cpp", &["Warning:", "past_the_end.cpp:8 reaches outside an array"]),
        ("lucky_at_four.c", &["Warning: with `#define N 6` in line 4"]),
        ("right_first100.py", &["its list is shortened for n = 9, 10"]),
        ("judge_two_color.c", &["the format lanqiao, which is for two colors"]),
        ("hangs_from_7.py", &["Warning: it answers n = 6 at once, and n = 7 not within"]),
        ("ignores_stars.cpp", &["Not judged: what it does with its input"]),
        ("slow_two_color.c", &["the format lanqiao"]),
        ("silent.c", &["it prints nothing", "\"The contract\""]),
    ] {
        let (_, said) = verify(file, "");
        assert_has(&said, parts);
        assert!(!said.contains("only defines functions"), "{said}");
    }
}
