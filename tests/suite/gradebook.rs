//! What `grade` must never lose: the teacher's entries, other rows, and finished work.

use crate::cli::{Ran, Sandbox, assert_has, eventually, signal};
use crate::sources::c_program;

const LAB: &str = "title = 'Lab'
    [[part]]\nname = 'Small'\ntask = 'count'\nsizes = '4..6'\npoints = 10
    [[part]]\nname = 'Large'\ntask = 'count'\nsizes = '7..8'\npoints = 30\n";
const GRADE: &str = "grade class --assignment lab.toml --csv a.csv --html a.html";
const MARKS: [&str; 4] = ["score", "points", "points: Small", "points: Large"];

pub fn wrong() -> String {
    c_program("if (n == 7) n = 8;")
}

/// A graded class from Moodle: Ann is right, Bo has 14.5 of 40 points, and Cy has handed in no program.
pub fn graded_class() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("lab.toml", LAB)
        .write("class/Ann_11_assignsubmission_file/a.c", c_program(""))
        .write("class/Bo_12_assignsubmission_file/a.c", wrong())
        .write("class/Cy_13_assignsubmission_file/a.pdf", "%PDF");
    sandbox.run(GRADE).ok();
    assert_eq!(sandbox.cells("Bo", MARKS), ["36", "14.5", "10", "4.5"]);
    sandbox
}

#[test]
fn a_mark_by_hand_stays_whatever_changes_and_the_row_says_so() {
    let sandbox = graded_class();
    sandbox.enter("Bo", "score", "60").enter("Cy", "score", "excused");
    sandbox.run("grade class --csv a.csv").exits(2);
    assert_eq!(sandbox.cells("Ann", ["points"]), ["40"]);
    let without_assignment = "grade class --sizes 4..8 --csv a.csv --force";
    for line in [GRADE, &format!("{GRADE} --force --regrade"), without_assignment, GRADE] {
        sandbox.run(line).ok();
        assert_eq!(
            [sandbox.cells("Bo", ["score"]), sandbox.cells("Cy", ["score"])],
            [["60"], ["excused"]]
        );
    }
    assert_eq!(sandbox.cells("Bo", ["flag"]), [""]);
    sandbox.write("lab.toml", LAB.replace("Lab", "Lab 3")).run(GRADE).ok();
    assert_eq!(
        sandbox.cells("Bo", ["score", "flag"]),
        ["60", "marked by hand before the assignment changed"]
    );

    // Deleting a flag settles it, until something else changes.
    sandbox.enter("Bo", "flag", "seen").run(&format!("{GRADE} --regrade")).ok();
    assert_eq!(sandbox.cells("Bo", ["flag"]), ["seen"]);
    sandbox.write("class/Bo_12_assignsubmission_file/a.c", c_program("")).run(GRADE).ok();
    let [score, computed, flag] = sandbox.cells("Bo", ["score", "computed_score", "flag"]);
    assert_eq!([score, computed], ["60", "100"]);
    assert_has(&flag, &["before the work changed", "seen"]);
    sandbox.enter("Bo", "score", "").run(GRADE).ok();
    assert_eq!(sandbox.cells("Bo", MARKS), ["100", "40", "10", "30"]);
}

#[test]
fn the_points_the_feedback_and_the_page_agree_with_a_mark_by_hand() {
    let sandbox = graded_class();
    for (column, entry, marks) in [
        ("score", "60", ["60", "24", "", ""]),
        ("points", "30,5", ["76", "30,5", "", ""]),
        ("points: Large", "20", ["75", "30", "10", "20"]),
    ] {
        sandbox.enter("Bo", column, entry);
        for flag in ["", "--regrade"] {
            sandbox.run(&format!("{GRADE} {flag}")).ok();
            assert_eq!(sandbox.cells("Bo", MARKS), marks);
            let mark =
                format!("Bo: {} of 100 ({} of 40 points", marks[0], marks[1].replace(',', "."));
            for file in ["feedback/Bo_12.txt", "a.html"] {
                assert_has(&sandbox.read(file), &[&mark, "set by the teacher"]);
            }
            assert!(!sandbox.read("feedback/Bo_12.txt").contains("4.5"));
        }
    }
    sandbox.write("lab.toml", LAB.replace("30", "50")).run(GRADE).ok();
    assert_has(&sandbox.cells("Bo", ["flag"])[0], &["was entered out of 30, and is now out of 50"]);
    sandbox.write("lab.toml", LAB).run("grade class --assignment lab.toml --html a.html").exits(2);
    sandbox.run(GRADE).ok();
    // The part that has the teacher's points is renamed, so the total cannot be made anew.
    sandbox.write("lab.toml", LAB.replace("Large", "Big")).run(GRADE).ok();
    assert_eq!(sandbox.cells("Bo", MARKS), ["75", "30", "10", "20"]);
    assert_has(&sandbox.cells("Bo", ["flag"])[0], &["has no place for"]);
    assert_eq!(sandbox.cells("Ann", ["points: Large", "points: Big"]), ["", "30"]);
}

#[test]
fn added_cells_stay_as_they_were_typed() {
    let sandbox = graded_class();
    let entries = [
        ("points for style", "3"),
        ("late days", "-2"),
        ("total", "=C4+5"),
        ("note", " two\nlines"),
        ("remark", "Mine"),
    ];
    for (column, text) in entries {
        sandbox.enter("Bo", column, text);
    }
    // Bo now belongs above Ann, but the formula refers to his row by its number.
    sandbox
        .enter("Ann", "score", "5")
        .write("lab.toml", LAB.replace("Lab", "Lab 3"))
        .run(GRADE)
        .ok();
    assert_eq!(
        sandbox.cells("Bo", entries.map(|(column, _)| column)),
        entries.map(|(_, text)| text)
    );
    assert_eq!(sandbox.rows("a.csv")[2]["name"], "Bo");
}

#[test]
fn a_table_that_a_spreadsheet_has_saved_is_the_same_table() {
    let sandbox = graded_class();
    sandbox.enter("Cy", "id", "13.0").enter("Bo", "points", "14,50").enter("Bo", "", "no heading");
    sandbox.enter("Ann", "computed_score", "").enter("Bo", "score", "３６").run(GRADE).ok();
    assert_eq!(
        [sandbox.cells("Ann", ["score"]), sandbox.cells("Bo", ["score"])],
        [["100"], ["36"]]
    );
    sandbox.write("a.csv", format!("Marks for Lab 3,,\n{}Average,,68\n", sandbox.read("a.csv")));
    assert_has(&sandbox.run(&format!("{GRADE} --regrade")).ok(), &["1 of 3 submissions right"]);
    let text = sandbox.read("a.csv");
    let lines: Vec<_> = text.lines().collect();
    assert!(
        lines.len() == 6 && lines[0] == "Marks for Lab 3,," && lines[5].starts_with("Average,,68"),
        "{text}"
    );
    assert!(text.contains(",no heading") && !sandbox.read("a.html").contains("by hand"), "{text}");
}

#[test]
fn edited_feedback_stays_and_its_heading_follows_the_table() {
    let sandbox = graded_class();
    let file = "feedback/Bo_12.txt";
    sandbox.write(file, format!("Dear Bo,\n{}See me.\n", sandbox.read(file)).replace('\n', "\r\n"));
    sandbox.enter("Bo", "score", "50").run(&format!("{GRADE} --regrade --force")).ok();
    assert_has(
        &sandbox.read(file),
        &["Dear Bo,\nFeedback for Bo: 50 of 100", "for n = 7", "See me."],
    );
    assert_eq!(sandbox.cells("Bo", ["flag"]), [""]);

    sandbox.write("lab.toml", LAB.replace("Lab", "Lab 3")).run(GRADE).ok();
    assert!(!sandbox.cells("Bo", ["flag"])[0].contains("feedback"));
    sandbox.write("class/Bo_12_assignsubmission_file/a.c", c_program("")).run(GRADE).ok();
    assert_has(&sandbox.read("a.html"), &["See me.", "the edited feedback is out of date"]);
    assert_has(&sandbox.read("feedback/unedited/Bo_12.txt"), &["right for n = 7, 8"]);
    std::fs::remove_file(sandbox.path(file)).unwrap();
    sandbox.run(GRADE).ok();
    assert_has(&sandbox.read(file), &["right for n = 7, 8"]);
    assert!(!sandbox.cells("Bo", ["flag"])[0].contains("feedback"));
}

#[test]
fn files_given_by_hand_stay_the_student_s() {
    let sandbox = graded_class();
    sandbox.write("mail/a.c", c_program("")).run(&GRADE.replace("class", "mail --as 12")).ok();
    sandbox.write("lab.toml", LAB.replace("30", "50"));
    sandbox.run(GRADE).ok();
    assert_eq!(sandbox.cells("Bo", ["points"]), ["60"]);
    // The folder now holds what somebody else has sent.
    let ran = sandbox.write("mail/a.c", c_program("n++;")).run(&format!("{GRADE} --regrade"));
    assert_has(&ran.err, &["Bo keeps the mark for mail"]);
    let ran = sandbox.write("class/Bo_12_assignsubmission_file/b.txt", "new").run(GRADE);
    assert_has(&ran.err, &["Bo has new work in the download"]);
    assert_eq!(sandbox.cells("Bo", ["points"]), ["60"]);
    assert_has(
        &sandbox.run(&format!("{GRADE} --only Bo")).err,
        &["Bo had 100 of 100, and now has: wrong, 29"],
    );
    sandbox.run(&GRADE.replace("class", "mail --as Bó")).refused(2, "did you mean \"Bo\"?");
    assert_eq!(sandbox.cells("Bo", ["points"]), ["17.5"]);
}

#[test]
fn a_second_assignment_gets_its_own_feedback_and_one_student_no_class_page() {
    let sandbox = graded_class();
    let before = [sandbox.read("feedback/Bo_12.txt"), sandbox.read("a.html")];
    sandbox.write("second.toml", LAB.replace("7..8", "8..9"));
    for flags in ["--assignment second.toml", "--assignment second.toml --csv b.csv"] {
        assert_has(&sandbox.run(&format!("grade class {flags}")).err, &["is in feedback-2"]);
    }
    assert_has(&sandbox.read("feedback-2/Bo_12.txt"), &["Bo: right"]);
    sandbox.run("grade class --csv c.csv --feedback feedback").refused(2, "another table");
    let ran = sandbox.run("grade class --assignment lab.toml --only Bo --html a.html");
    assert!(ran.code == Some(2) && ran.err.contains("shows the whole class"), "{ran:?}");
    sandbox.run(GRADE).ok();
    assert_eq!([sandbox.read("feedback/Bo_12.txt"), sandbox.read("a.html")], before);
}

#[test]
fn a_fault_of_the_computer_is_an_error_and_no_mark() {
    let sandbox = graded_class();
    let before = sandbox.enter("Bo", "score", "60").run(GRADE).ok();
    let table = sandbox.read("a.csv");
    sandbox.write("full.sh", "echo 'cc1: fatal error: No space left on device' >&2; exit 1");
    for (fault, code, cause) in [
        ("ulimit -f 0;", 3, "cannot write"),
        ("TMPDIR=gone", 3, "cannot create a scratch folder"),
        ("CC='sh full.sh'", 3, "cannot grade Ann"),
        ("CC=false", 2, "Ann is not graded"),
    ] {
        let ran = sandbox.shell(&format!("{fault} queenlab {GRADE} --regrade --unconfined"));
        assert_has(&ran.err, &[cause]);
        ran.exits(code);
        assert_eq!(sandbox.read("a.csv"), table, "{fault}");
    }
    assert_eq!(sandbox.run(GRADE).ok(), before);
    // The table with the teacher's entry was kept before queenlab changed it.
    assert_has(&sandbox.read("a.csv.backups/a.csv"), &["Bo,wrong,60"]);
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_for_the_limit_leaves_the_score_open() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "class/a.c",
        c_program("for (;;) { volatile char *p = __builtin_malloc(4096); *p = 1; }"),
    );
    Ran::from(
        sandbox
            .command("grade class --csv a.csv")
            .env("QUEENLAB_MEMORY_MB", "200")
            .output()
            .unwrap(),
    )
    .ok();
    let [score, remark] = sandbox.cells("a.c", ["score", "remark"]);
    assert!(score.is_empty() && remark.contains("that this computer has for it"), "{remark}");
}

#[test]
fn two_runs_at_once_both_get_their_row() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", c_program(""));
    let start = |number| {
        sandbox.command(&format!("grade a.c --as s{number} --sizes 5 --csv a.csv")).spawn().unwrap()
    };
    for child in (0..4).map(start).collect::<Vec<_>>() {
        Ran::from(child.wait_with_output().unwrap()).ok();
    }
    assert_eq!(sandbox.rows("a.csv").len(), 4);
}

#[test]
fn a_stopped_run_keeps_the_finished_students_and_goes_on_from_there() {
    for name in ["INT", "KILL"] {
        let sandbox = Sandbox::new();
        sandbox.write("class/a.c", c_program("")).write("class/b.c", c_program("sleep(600);"));
        let line = "grade class --sizes 4..6 --timeout 600 --jobs 1 --csv a.csv";
        let child = sandbox.command(line).spawn().unwrap();
        eventually(|| sandbox.path("a.csv").exists());
        signal(&child, name);
        child.wait_with_output().unwrap();
        let ran = sandbox.write("class/b.c", c_program("")).run(line);
        assert_has(&ran.err, &["the tests of 1 submission are up to date"]);
        assert_has(&ran.ok(), &["2 of 2 submissions right"]);
    }
}

const RELEASED: [&str; 3] = [
    include_str!("../fixtures/v2-grades.csv"),
    include_str!("../fixtures/v3-grades.csv"),
    include_str!("../fixtures/v4-grades.csv"),
];

#[test]
fn released_grades_take_a_new_row_and_lose_no_cell() {
    for stored in RELEASED {
        let sandbox = Sandbox::new();
        let before = sandbox.write("a.csv", stored).write("late.c", c_program("")).rows("a.csv");
        sandbox.run("grade late.c --sizes 1..8 --csv a.csv").ok();
        assert_eq!(sandbox.rows("a.csv").len(), before.len() + 1);
        for row in &before {
            for (column, cell) in row {
                assert_eq!(sandbox.cells(&row["name"], [column]), [cell.as_str()]);
            }
        }
    }
}

#[test]
fn a_regrade_of_released_grades_keeps_the_teacher_s_marks_and_replaces_its_own() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.csv", RELEASED[1])
        .write("lab.toml", include_str!("../fixtures/v3-assignment.toml"));
    sandbox.enter("Ann Lee 7", "points: 2n queens", "30").enter("Chen Wei 9", "score", "55");
    for folder in ["Ann Lee 7_1007", "Chen Wei 9_1009", "Chen Wei 2_1002"] {
        sandbox.write(&format!("class/{folder}_assignsubmission_file/a.c"), c_program(""));
    }
    sandbox.run(GRADE).ok();
    let marks = |name| sandbox.cells(name, ["score", "points"]);
    assert_eq!(
        ["Ann Lee 7", "Chen Wei 9", "Chen Wei 2"].map(marks),
        [["70"; 2], ["55"; 2], ["40"; 2]]
    );

    // The first version did not say which scores it had computed, except for a right program.
    let sandbox = Sandbox::new();
    sandbox
        .write("a.csv", RELEASED[0])
        .write("class/fixed.c", wrong())
        .write("class/homework.c", wrong());
    sandbox.run("grade class --sizes 1..8 --csv a.csv").ok();
    assert_eq!(
        ["fixed.c", "homework.c"].map(|name| sandbox.cells(name, ["score"])),
        [["87"], ["12"]]
    );
}
