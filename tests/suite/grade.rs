//! `grade`

use crate::assignments::{finder, grid_counter};
use crate::cli::{CsvRow, Sandbox, assert_has, line_with};
use crate::sources::c_program;

#[cfg(target_os = "linux")]
#[test]
fn each_submission_gets_its_verdict_whatever_the_others_do() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("class/folder/src")).unwrap();
    let submissions = [
        ("=right.c", c_program(""), "right"),
        ("wrong.c", c_program("if (n == 7) n = 8;"), "wrong"),
        ("crash.c", c_program("if (n == 8) __builtin_trap();"), "crash"),
        ("hangs.c", c_program("if (n == 4) for (;;) sleep(1);"), "timeout"),
        (
            "floods.c",
            c_program(
                "if (n == 4) for (;;) puts(\"a line of no meaning, again and again and again\");",
            ),
            "unreadable",
        ),
        (
            "eats.c",
            c_program(
                "if (n == 4) for (;;) { volatile char *p = __builtin_malloc(4096); *p = 1; }",
            ),
            "crash",
        ),
        (
            "forks.c",
            c_program(
                "if (n == 4) { for (int i = 0; i < 200; i++) if (!fork()) break; sleep(60); }",
            ),
            "crash",
        ),
        ("deletes.c", c_program("remove(\"wrong.c\"); remove(\"class/wrong.c\");"), "right"),
        ("broken.c", "int main( {".into(), "build-failed"),
    ];
    for (name, source, _) in &submissions {
        sandbox.write(&format!("class/{name}"), source);
    }
    sandbox.write("class/folder/src/main.c", c_program("")).write("class/notes.txt", "");
    let ran = sandbox.run("grade class --sizes 1..8 --timeout 1.5 --memory 200 --csv grades.csv");
    assert_has(&ran.ok(), &["3 of 11 submissions right", "at n = 8"]);

    let rows = sandbox.rows("grades.csv");
    let row =
        |name: &str| rows.iter().find(|row| row["name"].trim_start_matches('\'') == name).unwrap();
    for (name, _, verdict) in &submissions {
        assert_eq!(row(name)["verdict"], *verdict, "{:?}", row(name));
        assert_eq!(row(name)["time_ns"].is_empty(), *verdict != "right");
    }
    assert_eq!([&row("=right.c")["name"], &row("folder")["score"]], ["'=right.c", "100"]);
    assert_eq!([&row("notes.txt")["verdict"], &row("notes.txt")["score"]], ["needs-a-look", ""]);
    assert_eq!([&row("floods.c")["score"], &row("broken.c")["score"]], ["", "0"]);
    assert_has(&row("broken.c")["remark"], &["BUILD FAILED: broken.c:1:"]);
    assert_eq!([&row("wrong.c")["score"], &row("wrong.c")["sizes"]], ["87", "1 to 6, 8"]);
    assert_has(
        &sandbox.read("feedback/wrong.c.txt"),
        &["for n = 7, its count is 92, but the right one is 40"],
    );
    assert_has(&sandbox.read("feedback/eats.c.txt"), &["too much memory"]);
    assert_has(&sandbox.read("feedback/forks.c.txt"), &["too many processes"]);
    assert!(sandbox.path("class/wrong.c").exists());
}

#[test]
fn a_wrapper_runs_each_program_and_no_other_file_is_replaced() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("class")).unwrap();
    sandbox
        .write("class/a.c", c_program(""))
        .write("wrap.sh", "\"$@\" | tr 4 5")
        .write("mine.csv", "precious");
    assert_has(&sandbox.run("grade class --sizes 6 --wrap 'sh wrap.sh'").ok(), &["its count is 5"]);
    sandbox.run("grade class --sizes 5 --wrap 'sh wrap.sh' --csv wrapped.csv").ok();
    let row = &sandbox.rows("wrapped.csv")[0];
    assert_eq!([&row["verdict"], &row["n"], &row["peak_rss_bytes"]], ["right", "5", ""]);
    sandbox.run("grade class --csv mine.csv").refused(2, "not a table of grades");
    sandbox.run("grade feedback").refused(2, "no source file");
}

pub fn row_of<'a>(rows: &'a [CsvRow], name: &str) -> &'a CsvRow {
    rows.iter().find(|row| row["name"] == name).unwrap_or_else(|| panic!("{name}: {rows:?}"))
}

/// The rows for a class of `programs` under these `flags`, and the table that was printed.
pub fn graded(programs: &[(&str, &str)], flags: &str) -> (Vec<CsvRow>, String) {
    let sandbox = Sandbox::new();
    for (name, source) in programs {
        sandbox.write(&format!("class/{name}"), source);
    }
    let table = sandbox.run(&format!("grade class --timeout 60 --csv a.csv {flags}")).ok();
    (sandbox.rows("a.csv"), table)
}

pub fn score(row: &CsvRow) -> usize {
    row["score"].parse().unwrap_or_else(|_| panic!("{row:?}"))
}

pub fn printing(body: &str) -> String {
    format!("#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); {body} }}")
}

#[test]
fn giving_up_earns_nothing_and_a_stored_board_little() {
    let stored = printing(r#"puts(n == 8 ? "0 4 7 5 2 6 1 3" : "stuck");"#);
    let gives_up = finder(r#"if (n > 10) return puts("stuck"), 0;"#);
    let (rows, _) = graded(&[("stored.c", &stored)], "--sizes 8,50,100 --prints one");
    assert_eq!((rows[0]["verdict"].as_str(), score(&rows[0])), ("wrong", 15), "{rows:?}");
    let (rows, _) = graded(&[("a.c", &gives_up)], "--sizes 8..11 --prints one");
    assert_eq!(score(&rows[0]), 75);
    let constant = "#include <stdio.h>\nint main() { puts(\"0 4 7 5 2 6 1 3\"); }";
    let (rows, _) = graded(&[("a.c", constant)], "");
    assert_eq!([&rows[0]["verdict"], &rows[0]["score"]], ["needs-a-look", ""]);
}

#[test]
fn printing_zero_scores_below_a_solver_that_ignores_blocked_squares() {
    let programs = [
        ("zero.c", &*printing(r#"puts("0");"#)),
        (
            "open.c",
            &grid_counter(2).replace(
                "printf(",
                "for (int i = 0; i < 144; i++) allowed[i / 12][i % 12] = 1; printf(",
            ),
        ),
        ("right.c", &grid_counter(2)),
    ];
    let (rows, _) = graded(&programs, "--format lanqiao");
    let [zero, open, right] = programs.map(|(name, _)| score(row_of(&rows, name)));
    assert!(zero == 0 && zero < open && open < 50 && right == 100, "{zero} {open} {right}");
}

#[test]
fn a_late_student_is_merged_into_earlier_grades() {
    let sandbox = Sandbox::new();
    let grade = |what: &str| {
        sandbox.run(&format!("grade {what} --sizes 4..8 --timeout 60 --csv a.csv --html a.html"))
    };
    sandbox
        .write("class/Ann_1_assignsubmission_file/a.c", c_program(""))
        .write("class/Ann_2_assignsubmission_file/a.c", c_program("if (n == 7) n = 8;"))
        .write("class/Cy_3_assignsubmission_file/a.pdf", "%PDF")
        .write("mail/a.c", c_program(""));
    grade("class").ok();
    sandbox
        .enter("Cy", "score", "60")
        .enter("Cy", "comment", "oral exam")
        .enter("Ann", "score", "70");
    // A European spreadsheet has saved the table.
    let mut european = csv::WriterBuilder::new()
        .delimiter(b';')
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for record in csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(sandbox.path("a.csv"))
        .unwrap()
        .records()
    {
        european.write_record(&record.unwrap()).unwrap();
    }
    sandbox.write("a.csv", european.into_inner().unwrap());

    grade("mail --as Ann").refused(2, "give the id");
    grade("class --only 9").refused(2, "no student with the name or id 9");
    grade("mail --as Dee").ok();
    grade("class --only cy --only 1").ok();
    assert_has(&sandbox.read("a.html"), &["its count is 92", "href=\"#feedback-3\""]);
    grade("mail/a.c --as 2").ok();
    let cells =
        |row: &CsvRow| ["name", "id", "score", "comment"].map(|column| &*row[column]).join(" ");
    let mut rows: Vec<_> = sandbox.rows("a.csv").iter().map(cells).collect();
    rows.sort();
    assert_eq!(rows, ["Ann 1 70 ", "Ann 2 100 ", "Cy 3 60 oral exam", "Dee  100 "]);
}

#[test]
fn feedback_has_the_evidence_and_neither_paths_nor_flags_of_the_teacher() {
    let sandbox = Sandbox::new();
    sandbox
        .write("class/wrong.c", c_program("if (n == 7) n = 8;"))
        .write("class/mute.c", printing(r#"puts("hello");"#))
        .write("class/broken.ipynb", "{");
    let class = sandbox.path("class").display().to_string();
    sandbox.run(&format!("grade '{class}' --sizes 4..8 --timeout 60 --csv a.csv")).ok();
    let wrong = sandbox.read("feedback/wrong.c.txt");
    assert_has(
        &wrong,
        &["4 passed: n = 4 to 6, 8", "1 without the right answer: n = 7", "queenlab 0.", "sha256:"],
    );
    for name in ["mute.c", "broken.ipynb"] {
        let text = sandbox.read(&format!("feedback/{name}.txt"));
        let before_the_command = text.split("To repeat").next().unwrap();
        assert!(!before_the_command.contains("--") && !text.contains(&class), "{text}");
    }
    assert_has(&row_of(&sandbox.rows("a.csv"), "mute.c")["remark"], &["--"]);
    let repeated = sandbox.shell(&format!(
        "mkdir me; cp class/wrong.c me; cd me; {} --unconfined >/dev/null; cat feedback/me.txt",
        line_with(&wrong, "queenlab grade")
    ));
    let text = |file: &str| file.split("(Checksums").next().unwrap().to_string();
    assert_eq!(text(&repeated.ok()).replace("for me:", "for wrong.c:"), text(&wrong));
}
