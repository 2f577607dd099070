//! `grade`

use crate::cli::{Sandbox, assert_has};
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
    let ran = sandbox.run("grade class --sizes 1..8 --timeout 4 --memory 200 --csv grades.csv");
    assert_has(&ran.err, &["not graded: notes.txt"]);
    assert_has(&ran.ok(), &["3 of 10 submissions right", "at n = 8"]);

    let rows = sandbox.rows("grades.csv");
    let row =
        |name: &str| rows.iter().find(|row| row["name"].trim_start_matches('\'') == name).unwrap();
    for (name, _, verdict) in &submissions {
        assert_eq!(row(name)["verdict"], *verdict, "{:?}", row(name));
        assert_eq!(row(name)["time_ns"].is_empty(), *verdict != "right");
    }
    assert_eq!([&row("=right.c")["name"], &row("folder")["score"]], ["'=right.c", "100"]);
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
