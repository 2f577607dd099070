//! `marks`, on mock worksheets of Moodle and Canvas.

use std::io::Read;

use crate::cli::{Sandbox, assert_has};
use crate::gradebook::{graded_class, wrong};
use crate::sources::c_program;

const MOODLE: &str = include_str!("../fixtures/moodle-worksheet.csv");
const CANVAS: &str = include_str!("../fixtures/canvas-gradebook.csv");
const MARKS: &str = "marks a.csv --into sheet.csv --output out.csv";

fn column(sandbox: &Sandbox, heading: &str) -> Vec<String> {
    sandbox.rows("out.csv").iter().map(|row| row[heading].clone()).collect()
}

/// The name and the text of each file in the zip of feedback.
fn feedback(sandbox: &Sandbox) -> Vec<(String, String)> {
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("out.zip")).unwrap()).unwrap();
    let entries = zip.len();
    let entry = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (String::from_utf8(file.name_raw().into()).unwrap(), text)
    };
    (0..entries).map(entry).collect()
}

#[test]
fn moodle_s_worksheet_is_filled_and_everyone_without_a_mark_is_named() {
    let sandbox = graded_class();
    sandbox.write("sheet.csv", MOODLE).write("late.c", wrong());
    sandbox.run("grade late.c --as Eve --assignment lab.toml --csv a.csv").ok();
    let ran = sandbox.run(MARKS);
    assert_has(
        &ran.err,
        &["Eve is not in the worksheet", "Cy (13) has no score", "=Dee (14) has no row", "2 marks"],
    );
    ran.ok();
    assert_eq!(column(&sandbox, "Grade"), ["20", "7.25", "", "3.00"]);
    assert_eq!(column(&sandbox, "Last modified (grade)")[..2], ["-", "-"]);
    assert_eq!(
        [&column(&sandbox, "Full name")[3], &column(&sandbox, "Feedback comments")[3]],
        ["'=Dee", "- Oral exam\n- Passed"]
    );

    // `marks` sees a mark by hand without another run of `grade`.
    sandbox
        .enter("Cy", "score", "55")
        .enter("Bo", "points: Large", "20")
        .enter("Ann", "score", "120");
    assert_has(
        &sandbox.run(&format!("{MARKS} --feedback-zip out.zip")).err,
        &["Ann (11) has the score 120"],
    );
    assert_eq!(column(&sandbox, "Grade"), ["", "15", "11", "3.00"]);
    assert_has(&sandbox.read("out.csv.backups/out.csv"), &["7.25"]);
    let files = feedback(&sandbox);
    assert_eq!(files.len(), 2);
    assert_eq!(files[0].0, "Bo_12_assignsubmission_file_/feedback.txt");
    assert!(
        files[0].1.starts_with("Feedback for Bo: 75 of 100") && !files[0].1.contains("Checksums"),
        "{files:?}"
    );
}

#[test]
fn a_group_s_mark_goes_to_its_members_and_not_to_the_participant_with_its_id() {
    let sandbox = Sandbox::new();
    sandbox
        .write("class/Team 1_2_assignsubmission_file/a.c", c_program(""))
        .write("class/Team 10_1_assignsubmission_file/a.c", wrong())
        .run("grade class --sizes 5..8 --csv a.csv")
        .ok();
    let rows = "P 1,Ann,-,Team_1,,10\nP 2,Bo,-,Team_10,,10\nP 3,Cy,-,Team_1,,10\n";
    for (header, flag, grade) in [
        ("Identifier,Full name,Status,Group,Grade,Maximum Grade", "", "Grade"),
        (
            "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung",
            "--column Bewertung",
            "Bewertung",
        ),
    ] {
        sandbox.write("sheet.csv", format!("{header}\n{rows}"));
        sandbox.run(&format!("{MARKS} --force --feedback-zip out.zip {flag}")).ok();
        assert_eq!(column(&sandbox, grade), ["10", "7.5", "10"]);
        assert_eq!(feedback(&sandbox)[2].0, "Cy_3_assignsubmission_file_/feedback.txt");
    }
    // This worksheet is for another assignment, where the same ids are other people's.
    let ran = sandbox
        .write("sheet.csv", "Identifier,Full name,Grade,Maximum Grade\nP 1,Ann,,10\n")
        .run(MARKS);
    assert_has(&ran.err, &["where that id is Ann's", "a mark for nobody"]);
    ran.exits(2);
}

#[test]
fn canvas_s_gradebook_is_filled_in_the_column_that_is_named() {
    let sandbox = graded_class();
    sandbox
        .write("sheet.csv", CANVAS)
        .run(MARKS)
        .refused(2, r#"--column: "Lab 2 (501)", "Lab 3 (502)""#);
    sandbox.enter("Cy", "score", "ex").run(&format!("{MARKS} --column 'lab 3'")).ok();
    assert_eq!(
        column(&sandbox, "Lab 3 (502)"),
        ["Manual Posting", "40.00", "40", "14.5", "EX", ""]
    );
    assert_eq!(column(&sandbox, "Lab 2 (501)"), ["", "10.00", "9.00", "-1.00", "", ""]);
    assert_eq!(column(&sandbox, "Student")[1], "    Points Possible");
}

#[test]
fn released_grades_give_marks_and_no_other_file_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", include_str!("../fixtures/v3-grades.csv"));
    let sheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1007,Ann Lee 7,,100\n";
    sandbox.write("sheet.csv", sheet).run(MARKS).ok();
    assert_eq!(column(&sandbox, "Grade"), ["41.81"]);

    sandbox.write("class.zip", crate::downloads::zipped(&crate::downloads::files(&[("a.c", "")])));
    sandbox.run(&format!("{MARKS} --feedback-zip class.zip")).refused(2, "not a zip of feedback");
    sandbox.run("marks a.csv --into sheet.csv --output a.csv").refused(2, "the same file");
    sandbox
        .run("marks sheet.csv --into a.csv --output out.csv")
        .refused(2, "not a table of grades");
    sandbox
        .write("sheet.csv", sheet.replace("Maximum Grade", "Scale"))
        .run(MARKS)
        .refused(2, "sheet.csv:2: there is no maximum");
    sandbox.write("sheet.csv", sheet).write("out.csv", "precious").run(MARKS).exits(2);
    assert_eq!(sandbox.read("out.csv"), "precious");
}
