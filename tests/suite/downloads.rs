//! `grade` on mock downloads of each course system.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::cli::{Sandbox, assert_has};
use crate::sources::{SEARCH, SIGNATURE, c_program};

pub const PYTHON_SEARCH: &str = "def count(n, queens=()):\n    row = len(queens)\n    if row == n:\n        return 1\n    \
    free = [c for c in range(n) if all(c != q and abs(c - q) != row - r for r, q in enumerate(queens))]\n    \
    return sum(count(n, queens + (c,)) for c in free)\n";
const FLAGS: &str = "--sizes 4..8 --prints count --timeout 60 --csv a.csv";

type Files = Vec<(String, Vec<u8>)>;
/// A student's files, and the verdict that they must get.
type HandIn = (Files, &'static str);

pub fn files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|(name, text)| (name.to_string(), text.as_bytes().into())).collect()
}

pub fn zipped(files: &Files) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn in_a_zip(files: &Files) -> Files {
    vec![("work.zip".into(), zipped(files))]
}

fn hand_ins_in_c() -> Vec<HandIn> {
    let (right, wrong) = (&*c_program(""), &*c_program("if (n == 7) n = 8;"));
    let main = "#include <stdio.h>\n#include \"search.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", count(n, 0, 0, 0)); }";
    let (header, search) = (&*format!("{SIGNATURE};"), &*format!("{SIGNATURE} {{ {SEARCH} }}"));
    let clion = [
        ("queens/CMakeLists.txt", "project(queens)"),
        ("queens/src/main.c", main),
        ("queens/include/search.h", header),
        ("queens/lib/search.c", search),
        ("queens/tests/check.c", "int main() { return 1; }"),
        ("queens/cmake-build-debug/CMakeFiles/CMakeCCompilerId.c", "int main() {}"),
        ("__MACOSX/queens/src/._main.c", "\0\x05"),
    ];
    vec![
        (files(&[("queens.c.txt", right), ("report.pdf", "%PDF")]), "right"),
        (files(&[("main.c", main), ("search.h", header), ("search.c", search)]), "right"),
        (in_a_zip(&in_a_zip(&files(&clion))), "right"),
        (in_a_zip(&files(&[("queens.c", wrong), ("test_queens.c", right)])), "wrong"),
        (files(&[("report.pdf", "%PDF")]), "needs-a-look"),
    ]
}

fn hand_ins_in_other_languages() -> Vec<HandIn> {
    let script =
        &*format!("{PYTHON_SEARCH}if __name__ == '__main__':\n    print(count(int(input())))\n");
    let wrong = &*script.replace("abs(c - q)", "c - q");
    let notebook = serde_json::json!({"cells": [{"cell_type": "code", "source": format!("%matplotlib inline\n{script}")}]});
    let test = (
        "test_queens.py",
        "import pytest\nfrom queens import count\ndef test_8():\n    assert count(8) == 92\n",
    );
    let plot = ("times.py", "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n");
    let main = "package org.example; import org.example.search.Search; public class Main { public static void main(String[] a) { \
        System.out.println(new Search().count(new java.util.Scanner(System.in).nextInt(), 0, 0, 0)); } }";
    let search = &*format!(
        "package org.example.search; public class Search {{ public {SIGNATURE} {{ {SEARCH} }} }}"
    );
    let maven = [
        ("q/pom.xml", "<project/>"),
        ("q/src/main/java/org/example/Main.java", main),
        ("q/src/main/java/org/example/search/Search.java", search),
        (
            "q/src/test/java/org/example/SearchTest.java",
            "import org.junit.Test; class SearchTest {}",
        ),
    ];
    let eclipse = [
        ("q/src/module-info.java", "module q {}"),
        ("q/src/org/example/Main.java", main),
        ("q/src/org/example/search/Search.java", search),
    ];
    let leetcode = &*format!(
        "class Solution {{ public: {SIGNATURE} {{ {SEARCH} }} int totalNQueens(int n) {{ return count(n, 0, 0, 0); }} }};"
    );
    vec![
        (files(&[("queens.py.txt", script)]), "right"),
        (files(&[("Lab 3.ipynb", &notebook.to_string())]), "right"),
        (files(&[("queens.py", script), test, plot]), "right"),
        (files(&[("queens.py", wrong), test, plot]), "wrong"),
        (
            files(&[
                ("run.py", "from search import count\nprint(count(int(input())))"),
                ("search.py", PYTHON_SEARCH),
            ]),
            "right",
        ),
        (files(&[("part1.c", &crate::assignments::finder("")), ("part2.py", script)]), "right"),
        (in_a_zip(&files(&maven)), "right"),
        (in_a_zip(&files(&eclipse)), "right"),
        (files(&[("solution.cpp", leetcode), ("README.md", "# Queens")]), "right"),
    ]
}

/// The download of `hand_ins` from `system`, in which student number k has the id 100 + k.
fn download(system: &str, hand_ins: &[HandIn]) -> Files {
    let mut download = Files::new();
    for ((own, _), id) in hand_ins.iter().zip(100..) {
        let attempt = |day| format!("Lab_3_{id}_attempt_2026-03-0{day}-10-00-00");
        let extras = match system {
            "Moodle" => vec![(
                format!("Ann Lee_{id}_assignsubmission_onlinetext/onlinetext.html"),
                "<p>Hello".into(),
            )],
            "Blackboard" => vec![
                (format!("{}_first try.c", attempt(1)), c_program("n++;")),
                (
                    format!("{}.txt", attempt(2)),
                    format!("Name: Ann Lee ({id})\nAssignment: Lab_3\n"),
                ),
            ],
            "GitHub Classroom" => {
                vec![(format!("lab-3-submissions/lab-3-{id}/.git/HEAD"), String::new())]
            }
            _ => Vec::new(),
        };
        download.extend(extras.into_iter().map(|(name, text)| (name, text.into())));
        for ((name, content), number) in own.iter().zip(100 * id..) {
            let name = match system {
                "Moodle" => format!("Ann Lee_{id}_assignsubmission_file/{name}"),
                "Canvas" => format!("leeann_LATE_{id}_{number}_{}", name.replacen('.', "-2.", 1)),
                "Blackboard" => format!("{}_{name}", attempt(2)),
                _ => format!("lab-3-submissions/lab-3-{id}/{name}"),
            };
            download.push((name, content.clone()));
        }
    }
    download
}

/// Grades the download of each of `systems` as a zip, and that of `unzipped` ones as a folder too.
fn assert_verdicts(hand_ins: &[HandIn], systems: &[&str], unzipped: &[&str]) {
    for &system in systems {
        let sandbox = Sandbox::new();
        let download = download(system, hand_ins);
        sandbox.write("class.zip", zipped(&download));
        for (name, content) in &download {
            sandbox.write(&format!("class/{name}"), content);
        }
        for form in ["class.zip"].into_iter().chain(unzipped.contains(&system).then_some("class")) {
            let ran = sandbox.run(&format!("grade {form} {FLAGS} --regrade"));
            assert_has(&ran.err, &[&format!("from {system}, with {} students", hand_ins.len())]);
            ran.ok();
            let mut rows = sandbox.rows("a.csv");
            rows.sort_by_key(|row| row["id"].clone());
            assert_eq!(rows.len(), hand_ins.len());
            for ((row, (_, verdict)), id) in rows.iter().zip(hand_ins).zip(100..) {
                assert_eq!(
                    [&row["id"], &row["verdict"]],
                    [&*id.to_string(), verdict],
                    "{system}: {row:?}"
                );
                assert_eq!(row["score"] == "100", *verdict == "right");
                assert_eq!(row["score"].is_empty(), *verdict == "needs-a-look");
                assert_eq!(row["late"] == "late", system == "Canvas");
                assert_has(
                    &sandbox.read(&format!("feedback/{}", row["feedback"])),
                    &[&row["program"]],
                );
            }
        }
    }
}

#[test]
fn each_student_has_one_row_with_the_system_s_id() {
    let systems = ["Moodle", "Canvas", "Blackboard", "GitHub Classroom"];
    assert_verdicts(&hand_ins_in_c(), &systems, &["Moodle", "GitHub Classroom"]);
}

#[test]
#[ignore = "needs Python, Java and C++"]
fn notebooks_and_projects_are_graded_and_side_scripts_are_not() {
    // One of these keeps a student's files in a folder, and the other renames them.
    assert_verdicts(&hand_ins_in_other_languages(), &["Moodle", "Canvas"], &[]);
}

/// The name and the verdict of each row for the zip with this `content`.
fn verdicts_of(sandbox: &Sandbox, content: Vec<u8>) -> Vec<String> {
    sandbox.write("class.zip", content).run(&format!("grade class.zip {FLAGS}")).ok();
    let mut rows: Vec<_> = sandbox
        .rows("a.csv")
        .iter()
        .map(|row| format!("{} {}", row["name"], row["verdict"]))
        .collect();
    rows.sort();
    rows
}

#[test]
fn the_newest_upload_to_canvas_counts() {
    let (right, wrong) = (&*c_program(""), &*c_program("if (n == 7) n = 8;"));
    let download = files(&[
        ("ann_1_501_queens.c", wrong),
        ("ann_1_502_queens-2.c", right),
        ("bo_2_503_queens-1.c", right),
        ("bo_2_504_queens-2.c", wrong),
        ("cy_3_505_part-1.c", right),
        ("cy_3_506_part-2.c", &crate::assignments::finder("")),
    ]);
    assert_eq!(
        verdicts_of(&Sandbox::new(), zipped(&download)),
        ["ann right", "bo wrong", "cy right"]
    );
}

#[test]
fn a_bad_archive_is_refused_for_its_student_alone() {
    let sandbox = Sandbox::new();
    let right = files(&[("a.c", &c_program(""))]);
    let folder = tempfile::Builder::new().prefix("visible").tempdir().unwrap();
    let outside = folder.path().join("outside.c").display().to_string();
    let many: Vec<_> = (0..2001).map(|number| (format!("{number}.txt"), Vec::new())).collect();
    // These two claim another size than they have, in the directory at the end of the zip.
    let [huge, lying] = [u32::MAX - 1, 5].map(|size| {
        let mut bytes = zipped(&right);
        let entry = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        bytes
    });
    let class = [
        ("good", zipped(&right), "right for n = 4 to 8"),
        ("absolute", zipped(&files(&[(&outside, &c_program(""))])), "right for n = 4 to 8"),
        ("leaves", zipped(&files(&[("../../outside.c", "")])), "would leave its folder"),
        ("backslash", zipped(&files(&[("..\\outside.c", "")])), "would leave its folder"),
        ("many", zipped(&many), "more than 2000 files"),
        ("deep", zipped(&in_a_zip(&in_a_zip(&in_a_zip(&right)))), "nested more than 3 deep"),
        ("huge", huge, "more than 200 MB"),
        ("lying", lying, "a.c"),
        ("cut", zipped(&right)[..40].into(), "cannot unpack cut.zip"),
    ];
    verdicts_of(
        &sandbox,
        zipped(
            &class
                .iter()
                .map(|(name, content, _)| (format!("{name}.zip"), content.clone()))
                .collect::<Vec<_>>(),
        ),
    );
    let rows = sandbox.rows("a.csv");
    for (name, _, remark) in class {
        let row = rows.iter().find(|row| row["name"] == format!("{name}.zip")).unwrap();
        assert_has(&row["remark"], &[remark]);
        assert_eq!(row["score"].is_empty(), !remark.starts_with("right"), "{row:?}");
    }
    assert!(!sandbox.path("outside.c").exists() && !std::path::Path::new(&outside).exists());
    sandbox
        .write("class.zip", "PK")
        .run("grade class.zip")
        .refused(2, "cannot read class.zip as a zip");
}

#[test]
fn a_name_in_any_encoding_keeps_its_own_row_and_feedback() {
    let sandbox = Sandbox::new();
    let right = &*c_program("");
    let names = ["M1ller/L1sung.c", "M2ller/a.c", "Müller/a.c", "MÜLLER/a.c"];
    let mut bytes = zipped(&files(&names.map(|name| (name, right))));
    // The writer takes only UTF-8, so the bytes of Windows-1252 are put in afterwards.
    for (stand_in, raw) in
        [(b"M1ller", b"M\xfcller"), (b"M2ller", b"M\xf6ller"), (b"L1sung", b"L\xf6sung")]
    {
        while let Some(place) = bytes.windows(6).position(|window| window == stand_in) {
            bytes[place..place + 6].copy_from_slice(raw);
        }
    }
    assert_eq!(
        verdicts_of(&sandbox, bytes),
        ["(2) Müller right", "MÜLLER right", "Möller right", "Müller right"]
    );
    assert_eq!(sandbox.shell("ls feedback").ok().lines().count(), 4);

    // Windows itself writes the code page of DOS.
    let mut bytes = zipped(&files(&[("J1rgen/a.c", right), ("S2ren/a.c", right)]));
    for (stand_in, raw) in [(b"J1rg", b"J\x81rg"), (b"S2re", b"S\x9bre")] {
        while let Some(place) = bytes.windows(4).position(|window| window == stand_in) {
            bytes[place..place + 4].copy_from_slice(raw);
        }
    }
    assert_eq!(verdicts_of(&Sandbox::new(), bytes), ["Jürgen right", "Søren right"]);
}

#[test]
fn groups_quizzes_and_translated_names_get_a_row_each() {
    let (right, wrong) = (&*c_program(""), &*c_program("if (n == 7) n = 8;"));
    let uuid = "team_2_18_908_a-6f1c2b0e-1d2c-4e5f-8a9b-0c1d2e3f4a5b.c";
    let date = "2026-03-01-10-00-00";
    for (names, expected) in [
        (["team_1_17_905_a.c", "team_2_18_907_a.c", uuid], ["team_1 17", "team_2 18"]),
        (["ann_1_905_2024_a.c", "bo_2_906_2025_a.c", "bo_2_907_2025_a.c"], ["ann 1", "bo 2"]),
        (
            [
                "lee_ann17_question_44_905_a.c",
                "wu_bo18_question_44_906_a.c",
                "wu_bo18_question_44_907_a-1.c",
            ],
            ["lee_ann 17", "wu_bo 18"],
        ),
        (
            [
                &format!("Lab_ann_poging_{date}_a.c"),
                "Lab_bo_poging_2026-02-01-10-00-00_a.c",
                &format!("Lab_bo_poging_{date}_a.c"),
            ],
            ["ann ann", "bo bo"],
        ),
    ] {
        let sandbox = Sandbox::new();
        verdicts_of(
            &sandbox,
            zipped(&files(&[(names[0], right), (names[1], wrong), (names[2], right)])),
        );
        let mut rows = sandbox.rows("a.csv");
        rows.sort_by_key(|row| row["name"].clone());
        assert!(rows.iter().all(|row| row["verdict"] == "right"), "{rows:?}");
        assert_eq!(
            rows.iter().map(|row| format!("{} {}", row["name"], row["id"])).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_hand_in_may_have_2000_files() {
    let mut own: Files =
        (1..2000).map(|number| (format!("ann/data/{number}.txt"), Vec::new())).collect();
    own.extend(files(&[("ann/a.c", &c_program("")), ("bo/a.c", &c_program(""))]));
    assert_eq!(verdicts_of(&Sandbox::new(), zipped(&own)), ["ann right", "bo right"]);
}
