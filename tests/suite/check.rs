//! `check`

use expect_test::expect;

use crate::cli::{Ran, Sandbox, assert_has, queenlab};

fn check(arguments: &str, solutions: impl AsRef<[u8]>) -> Ran {
    Sandbox::new().write("s.txt", solutions).run(&format!("check {arguments} --solutions s.txt"))
}

#[test]
fn whatever_list_writes_is_complete() {
    for problem in
        ["0", "1", "3", "7", "7 --one-based", "6 --two-color", "7 --block 0,0 --queen 3,3"]
    {
        for style in ["board", "columns", "coords", "json"] {
            let listed = queenlab(&format!("list {problem} --style {style}")).ok();
            assert_has(&check(&format!("{problem} --complete"), listed).ok(), &["OK"]);
        }
    }
}

#[test]
fn a_complete_list_may_have_one_square_or_queens_drawn_as_x() {
    assert_has(&check("1 --complete", "Q").ok(), &["OK"]);
    assert_has(&check("--complete", "Q").ok(), &["OK"]);
    let boards = queenlab("list 6").ok().replace('Q', "X");
    assert_has(&check("--complete", boards).ok(), &["OK"]);
}

#[test]
fn only_the_empty_placement_is_valid_for_the_empty_board() {
    for text in ["", "[[]]", " | ", r#"{"n":0,"white":[],"black":[]}"#, "s SATISFIABLE\nv 0"] {
        assert_has(&check("0", text).ok(), &["OK"]);
    }
    for text in ["1 3 0 2", "[0]", "Q", "No solution", "s UNSATISFIABLE"] {
        check("0", text).refused(2, "expected the empty placement");
    }
}

#[test]
fn other_usual_forms_need_no_problem() {
    for text in [
        ".Q..\n...Q\nQ...\n..Q.\n",
        "0 1 0 0\r\n0 0 0 1\r\n1 0 0 0\r\n0 0 1 0",
        "0100\n0001\n1000\n0010",
        "Solution 1:\n[1, 3, 0, 2]",
        "[(3, 2), (0, 1), (1, 3), (2, 0)]",
    ] {
        assert_eq!(check("", text).ok(), "OK: the placement is valid.\n", "{text}");
    }
}

#[test]
fn one_based_is_accepted_only_where_nothing_else_is_possible() {
    for text in ["2 4 1 3", "(1,2) (2,4) (3,1) (4,3)"] {
        let ran = check("4", text);
        assert_has(&ran.err, &["1-based"]);
        ran.ok();
    }
    assert_has(
        &check("4", "2 4 1 3\n1 3 0 2").exits(1),
        &["line 1: the queen (1,4) is off the board"],
    );
    check("4 --one-based", "1 3 0 2").refused(2, "has a 0");
}

#[test]
fn each_fault_is_named_and_drawn() {
    expect![[r#"
        line 2: the queens (1,3) and (2,2) attack each other
             0  1  2  3
           0 .  Q  .  .
           1 .  .  . [Q]
           2 .  . [Q] .
           3 Q  .  .  .
        FAILED: 1 of 2 placements invalid or repeated.
    "#]]
    .assert_eq(&check("", "2 0 3 1\n1 3 2 0").exits(1));
    for (arguments, text, parts) in [
        ("4 --block 2,0", "1 3 0 2", &["(2,0) stands on a blocked square", "2[Q]"][..]),
        ("4 --queen 0,2", "1 3 0 2", &["pre-placed queen (0,2) is missing", "[.]"]),
        ("", "1 3 0 2\n\n1 3 0 2", &["line 3: it is a duplicate of line 1"]),
        ("4 --complete", "1 3 0 2", &["the columns 2 0 3 1 is missing"]),
        ("5", "1 3 0 2", &["has 4 in all"]),
        ("", "QQ..\n....\n...Q\nQ...", &["(0,0) and (0,1) attack"]),
        ("", "1 3 0 2 | 1 3 0 2", &["both colors"]),
        ("4", "no solution", &["\"no solution\" is wrong"]),
    ] {
        assert_has(&check(arguments, text).exits(1), parts);
    }
    check("3", "no solution\n").ok();
}

#[test]
fn an_unreadable_file_is_bad_input() {
    check("", "").refused(2, "no placement");
    check("4", "1 3 0 2\n2 0 3.5 1").refused(2, "s.txt:2: expected 4 columns or squares");
    check("4", "1 3 0 2\n2 0 ? 1").refused(2, "s.txt:2: expected 4 columns or squares");
    check("4", ".Q..\n...Q\nQ...").refused(2, "expected 4 rows");
    check("4", "{\"columns\":[1,3,").refused(2, "s.txt:1:1: expected a placement");
}

#[test]
fn a_million_queens() {
    let line = queenlab("first 1000000 --style columns").ok();
    check("", &line).ok();
    let (_, rest) = line.split_once(' ').unwrap();
    assert_has(
        &check("", format!("{} {rest}", rest.split(' ').next().unwrap())).exits(1),
        &["attack each other"],
    );
}
