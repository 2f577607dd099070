//! Board files as people save them.

use expect_test::expect;

use crate::cli::{Ran, Sandbox, queenlab};

/// Blocked squares with no symmetry, so that a transposed or mirrored reading shows in `list`.
const BLOCKED: &str = "--block 0,1 --block 2,6 --block 3,0 --block 3,3 --block 6,2";
const NUMBERS: &str = "1 0 1 1 1 1 1\n1 1 1 1 1 1 1\n1 1 1 1 1 1 0\n0 1 1 0 1 1 1\n1 1 1 1 1 1 1\n1 1 1 1 1 1 1\n1 1 0 1 1 1 1\n";
const CSPLIB: &str = "$ a comment\nletting n = 7\nletting blocks = [[1,2],\n[3,7], [4,1], $ another\n[4,4],[7,3],\n]\n";

fn on_board(command: &str, content: impl AsRef<[u8]>) -> Ran {
    Sandbox::new().write("board.txt", content).run(&format!("{command} --board board.txt"))
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn full_width(text: &str) -> String {
    let widened = |c: char| char::from_u32(c as u32 + 0xfee0).unwrap();
    text.chars().map(|c| if c.is_ascii_graphic() { widened(c) } else { c }).collect()
}

/// The ways in which any form may have been saved.
fn saved_variously(text: &str) -> Vec<Vec<u8>> {
    let texts = [
        text.to_string(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end().into(),
        format!("\u{feff}{text}"),
        format!("\n\n{}", text.replace('\n', "  \n\n")),
        text.replace(' ', "  "),
        text.replace(' ', "\u{a0}"),
        full_width(text).replace(' ', "\u{3000}"),
        format!("My board, n = 7\n{text}"),
        format!("n = 7\n{}", text.replace("letting n = 7", "")),
    ];
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let encoded = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        // Without a byte order mark, UTF-16 is read only as far as it is ASCII.
        utf16(&text.replace('…', "..."), u16::to_le_bytes),
    ];
    texts.into_iter().map(String::into_bytes).chain(encoded).collect()
}

#[test]
fn every_form_and_variation_is_the_same_board() {
    let expected = queenlab(&format!("list 7 {BLOCKED}")).ok();
    let characters = NUMBERS.replace('1', ".").replace('0', "x");
    let quoted = NUMBERS.replace('1', "\"1\"").replace('0', "\"0\"").replace(' ', ",");
    let mut forms = vec![
        CSPLIB.into(),
        format!("7\n{NUMBERS}"),
        format!("7,,,,,,\n{quoted}"),
        format!("7\n{}", NUMBERS.replace(' ', "")),
    ];
    forms.extend([" ", "\t", ",", ";", ""].map(|separator| NUMBERS.replace(' ', separator)));
    forms.extend([
        characters.replace(' ', "").replace("...", "…"),
        characters.replace('x', "#").replace('.', "_"),
        characters.replace('x', "X").replace('.', "-"),
        characters,
    ]);
    for content in forms.iter().flat_map(|form| saved_variously(form)) {
        assert_eq!(
            on_board("list", &content).ok(),
            expected,
            "{}",
            String::from_utf8_lossy(&content)
        );
    }
    // An old encoding can only be guessed. A wrong guess must give an error, and never another board.
    for form in &forms {
        let text = format!("棋盘\n{}", full_width(form));
        let ran = on_board("list", encoding_rs::GBK.encode(&text).0);
        assert!(ran.out == expected || ran.refusal(2).ends_with("save it as UTF-8"), "{ran:?}");
    }
    assert_eq!(Sandbox::new().feed("list --board -", NUMBERS).ok(), expected);
}

#[test]
fn queens_in_grids_and_in_completion_files() {
    for queen in ["Q", "q", "♛", "♕"] {
        assert_eq!(
            on_board("list --style columns", format!(".{queen}..\n....\n....\n....")).ok(),
            "1 3 0 2\n"
        );
    }
    assert_eq!(on_board("count", "letting n = 8\nletting init = [[3,3], [4,1]]").ok(), "2\n");
}

#[test]
fn a_family_of_excluded_diagonals() {
    let family = "n = 5\nnumdiags = 2\ndiags = [[1, 1], [6, 0]]\n";
    assert_eq!(on_board("count --diagonals 0", family).ok(), "10\n");
    let rising = "--block 0,1 --block 1,0";
    assert_eq!(
        on_board("list --diagonals 1", family).ok(),
        queenlab(&format!("list 5 {rising}")).ok()
    );
    assert_eq!(
        on_board("list", family).ok(),
        queenlab(&format!("list 5 {rising} --block 2,0 --block 3,1 --block 4,2")).ok()
    );
    on_board("count --diagonals 3", family).refused(2, "lists only 2");
    on_board("count --diagonals 1", NUMBERS).refused(2, "--diagonals needs");
}

#[test]
fn a_size_of_ones_and_zeros_is_told_from_a_row() {
    assert_eq!(on_board("count", format!("10\n{}", "1111111111\n".repeat(10))).ok(), "724\n");
    assert_eq!(on_board("count", "10\n01\n").ok(), "0\n");
    assert_eq!(on_board("count", "1\n1\n").ok(), "1\n");
    assert_eq!(on_board("count", "1\n0\n").ok(), "0\n");
}

#[test]
fn anything_else_is_refused_with_its_place() {
    for (content, message) in [
        ("", expect!["board.txt: expected a board, found nothing"]),
        (
            "0",
            expect![
                "board.txt:1:1: this is either the size 0 or one blocked square; write a size line and then the rows"
            ],
        ),
        ("1 1 1\n1 1\n1 1 1", expect!["board.txt:2:4: expected 3 squares in this row, found 2"]),
        (
            "1 1 1\n1 1 1 1\n1 1 1",
            expect!["board.txt:2:7: expected 3 squares in this row, found 4"],
        ),
        (
            "1 1 1\n1 2 1\n1 1 1",
            expect!["board.txt:2:3: expected 1 (free) or 0 (blocked), found '2'"],
        ),
        (
            "1 l 1\n1 1 1\n1 1 1",
            expect!["board.txt:1:3: expected 1 (free) or 0 (blocked), found 'l'"],
        ),
        (
            "1211\n1111\n1111\n1111",
            expect!["board.txt:1:2: expected 1 (free) or 0 (blocked), found '2'"],
        ),
        (
            "1 1 1\n1 10\n1 1 1",
            expect![[r#"board.txt:2:3: expected 1 (free) or 0 (blocked), found "10""#]],
        ),
        ("1 1 1\n1 1 1", expect!["board.txt:2:6: expected 3 rows, found 2"]),
        (
            "1 1\n1 1\n1 1",
            expect![[r#"board.txt:3:1: expected the end of the file after 2 rows, found "1 1""#]],
        ),
        (
            "4\n1 1 1\n1 1 1\n1 1 1",
            expect!["board.txt:2:6: expected 4 squares in this row, found 3"],
        ),
        (
            "2000000000\n1 1\n1 1",
            expect!["board.txt:2:4: expected 2000000000 squares in this row, found 2"],
        ),
        (
            "99999999999999999999\n1 1",
            expect![[r#"board.txt:1:1: the size "99999999999999999999" is too large"#]],
        ),
        (
            "4\n.*..\n....\n....\n....",
            expect![
                "board.txt:2:2: judges use * both ways: add --format p1562 if * is free, or --format uva11195 (cses1624 without a size line) if * is blocked"
            ],
        ),
        (
            "letting n = 4\nletting blocks = [[0,1]]",
            expect!["board.txt:2:20: 0 is off the 4x4 board; this list counts from 1"],
        ),
        (
            "letting n = 4\nletting init = [[4,1]]",
            expect!["board.txt:2:18: 4 is off the 4x4 board; this list counts from 0"],
        ),
        (
            "letting n = 4\nletting blocks = [[1,1],",
            expect![[r#"board.txt:2:25: expected "[", found the end of the file"#]],
        ),
        (
            "letting n = 4\n",
            expect![
                "board.txt:1:14: expected a list of `blocks`, `init` or `diags`, found the end of the file"
            ],
        ),
        (
            "n = 4\nnumdiags = 2\ndiags = [[1,1]]",
            expect!["board.txt:2:12: numdiags is 2, but the file lists 1 diagonal"],
        ),
        ("n = 4\ndiags = [[7,1]]", expect!["board.txt:2:11: the 4x4 board has no diagonal 7"]),
    ] {
        message.assert_eq(on_board("count", content).refusal(2));
    }
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.txt")).unwrap().set_len((64 << 20) + 1).unwrap();
    sandbox.run("count --board huge.txt").refused(2, "64 MiB");
}

/// The rows of `NUMBERS`, each between `before` and `after`. In those, `#` is the row's number.
fn laid_out([free, blocked]: [&str; 2], before: &str, between: &str, after: &str) -> String {
    let row = |(index, line): (usize, &str)| {
        let cells: Vec<_> =
            line.split(' ').map(|cell| if cell == "1" { free } else { blocked }).collect();
        before.replace('#', &index.to_string()).replace('@', &(7 - index).to_string())
            + &cells.join(between)
            + after
    };
    NUMBERS.lines().enumerate().map(row).collect()
}

#[test]
fn a_pasted_board_or_a_sheet_is_the_same_board() {
    let expected = queenlab(&format!("list 7 {BLOCKED}")).ok();
    let numbers = ["1", "0"];
    let sparse = ["", "x"];
    let forms = [
        laid_out(sparse, "", ",", "\n"),
        laid_out(sparse, "", "\t", "\n"),
        laid_out(["", "0"], "", ";", "\n"),
        laid_out(["\"\"", "\"x\""], "", ",", "\n"),
        format!("Homework,,,,,,\n7,,,,,,\n{}", laid_out(sparse, "", ",", "\n")),
        format!(",A,B,C,D,E,F,G\n{}", laid_out(sparse, "@,", ",", "\n")),
        format!(",0,1,2,3,4,5,6\n{}", laid_out(numbers, "#,", ",", "\n")),
        format!(",,,,,,,\n{}", laid_out(numbers, ",", ",", "\n")),
        laid_out(numbers, "", ",", ",\n"),
        laid_out(numbers, "", "\t\t", "\n"),
        laid_out(["1.0", "0.0"], "", ",", "\n"),
        laid_out(["1.000000000000000000e+00", "0.000000000000000000e+00"], "", " ", "\n"),
        format!("board = [\n{}]\n", laid_out(numbers, "    [", ", ", "],  # a row\n")),
        format!("[{}]", laid_out(numbers, "[", ",", "],")),
        format!("array([{}], dtype=float32)", laid_out(["1.", "0."], "[", ", ", "],\n")),
        format!("int[][] board = {{\n{}}};", laid_out(numbers, "{", ", ", "},\n")),
        format!("char b[7][7] = {{{}}};", laid_out(["'.'", "'#'"], "{", ",", "},")),
        format!("[{}]", laid_out([".", "x"], "\"", "", "\", ")),
        format!("A = [{}];", laid_out(numbers, "", " ", "; ")),
        format!("A = [\n{}]", laid_out(numbers, "", " ", "\n")),
        format!("```text\n{NUMBERS}```\n"),
        format!("| | | | | | | |\n|-|-|-|-|-|-|-|\n{}", laid_out(sparse, "| ", " | ", " |\n")),
        format!(
            "| |a|b|c|d|e|f|g|\n|---|---|---|---|---|---|---|:-:|\n{}",
            laid_out(sparse, "|@|", "|", "|\n")
        ),
        format!("  0 1 2 3 4 5 6\n{}", laid_out([".", "x"], "# ", " ", "\n")),
        format!("{}  a b c d e f g\n", laid_out([".", "x"], "@ ", " ", "\n")),
    ];
    for form in forms {
        for content in
            [format!("\u{feff}{}", form.replace('\n', "\r\n")), format!("My board\n{form}"), form]
        {
            let ran = on_board("list", &content);
            assert_eq!(ran.out, expected, "{content}{}", ran.err);
        }
    }
}

#[test]
fn a_few_marks_among_empty_cells_keep_the_size() {
    let empty = ",,,,,,,\n";
    let one_queen = format!("{},,,Q,,,,\n{}", empty.repeat(3), empty.repeat(4));
    let expected = queenlab("list 8 --queen 3,3").ok();
    assert_eq!(on_board("list", one_queen).ok(), expected);
    assert_eq!(on_board("list", "8/8/8/3Q4/8/8/8/8 w - - 0 1").ok(), expected);
    assert_eq!(queenlab("list 8 --queen d5").ok(), expected);
    assert_eq!(queenlab("list 8 --queen D5 --one-based --style board").ok(), expected);
    for (sheet, count) in [
        (",,,\n,,,\n,,,\n,,,\n", "2\n"),
        (",,,\n,,,\n,,,\n,,,.\n", "2\n"),
        (".,,,.\n,,,\n,,,\n.,,,.\n", "2\n"),
        ("x,,,x\n,,,\n,,,\nx,,,x\n", "2\n"),
        (",,,\n,x,x,\n,x,x,\n,,,\n", "2\n"),
        ("colors = 2,,,,\n,,,,\n,,,,\n,,,,\n,,,,\n,,,,\n", &queenlab("count 5 --two-color").ok()),
    ] {
        assert_eq!(on_board("count", sheet).ok(), count, "{sheet}");
    }
}

#[test]
fn a_doubtful_sheet_or_array_is_refused_at_its_fault() {
    for (content, message) in [
        (
            ",Q,,\n,,,\n",
            expect![
                "board.txt:1:4: the board has 2 rows, but this row has 4 squares; a spreadsheet drops empty rows and columns at its end, so put a . in the last square"
            ],
        ),
        (
            ",1,,\n,,,\n,,,\n,,,\n",
            expect![
                "board.txt:1:1: both 1 and an empty cell mean a free square; write Q for a queen, or 0 or x for a blocked square"
            ],
        ),
        (
            ",Q,,\n,,,\n,,K,\n,,,\n",
            expect![[
                r#"board.txt:3:3: expected one of . _ - (free), x # (blocked) or Q (queen), found "K""#
            ]],
        ),
        (
            "[[1,1,1],\n [1,2,1],\n [1,1,1]]",
            expect![[r#"board.txt:2:5: expected 1 (free) or 0 (blocked), found "2""#]],
        ),
        (
            "[[1,1,1],\n [1,1],\n [1,1,1]]",
            expect!["board.txt:2:5: the board has 3 rows, but this row has 2 squares"],
        ),
        (
            "[[0,'Q'],[0,0]]",
            expect![[r#"board.txt:1:6: expected 1 (free) or 0 (blocked), found "Q""#]],
        ),
        (
            "[[1,1],[1,1]]\n[[1,0],[1,1]]",
            expect!["board.txt:2:1: expected one board, but here is another array"],
        ),
        (
            "[[1,1],[1,1]",
            expect![
                "board.txt:1:13: expected a row in brackets, or the bracket that ends the board"
            ],
        ),
        (
            "1.0,0.5\n1.0,1.0",
            expect![[r#"board.txt:1:5: expected 1 (free) or 0 (blocked), found "0.5""#]],
        ),
        (
            "1.0,NaN\n1.0,1.0",
            expect![[r#"board.txt:1:5: expected 1 (free) or 0 (blocked), found "NaN""#]],
        ),
        (
            ",,,\n# 2015-02-13\n,Q,,\n,,,\n,,,\n",
            expect![
                "board.txt:1:4: the board has 5 rows, but this row has 4 squares; a spreadsheet drops empty rows and columns at its end, so put a . in the last square"
            ],
        ),
        (
            "4/1K2/4/4",
            expect!["board.txt:1:4: expected Q or a number; this problem has no other pieces"],
        ),
        ("4/Q4/4/4", expect!["board.txt:1:3: expected 4 squares in this rank"]),
        (
            "PK\u{3}\u{4}rest",
            expect!["board.txt: this is a workbook or an archive, not text; save it as CSV"],
        ),
    ] {
        message.assert_eq(on_board("count", content).refusal(2));
    }
    for square in ["e1", "a0", "a5"] {
        queenlab(&format!("count 4 --block {square}")).refused(2, "off the 4x4 board");
    }
}
