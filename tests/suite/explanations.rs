//! `first --explain`, judged by a search that knows nothing of SAT.

use expect_test::expect;

use crate::cli::{Sandbox, queenlab};

type Square = (usize, usize);

/// Whether each of `lines`, given as its free squares, can get a queen besides those `placed`.
fn can_fill(lines: &[Vec<Square>], placed: &mut Vec<Square>) -> bool {
    let Some((line, others)) = lines.split_first() else { return true };
    if line.iter().any(|square| placed.contains(square)) {
        return can_fill(others, placed);
    }
    line.iter().any(|&(row, column)| {
        let attacks =
            |&(r, c): &Square| r == row || c == column || r.abs_diff(row) == c.abs_diff(column);
        if placed.iter().any(attacks) {
            return false;
        }
        placed.push((row, column));
        let is_filled = can_fill(others, placed);
        placed.pop();
        is_filled
    })
}

fn squares_with(grid: &[Vec<&str>], symbol: &str) -> Vec<Square> {
    let all = (0..grid.len()).flat_map(|row| (0..grid.len()).map(move |column| (row, column)));
    all.filter(|&(row, column)| grid[row][column] == symbol).collect()
}

/// The squares of the lines that `explanation` names, without those that are blocked in `grid`.
fn lines_in(explanation: &str, grid: &[Vec<&str>]) -> Vec<Vec<Square>> {
    let mut lines = Vec::new();
    for (key, numbers) in explanation.lines().filter_map(|line| line.split_once(": ")) {
        for number in numbers.split(' ').filter_map(|number| number.parse::<usize>().ok()) {
            let squares = (0..grid.len())
                .map(|along| if key == "rows" { (number, along) } else { (along, number) });
            lines.push(squares.filter(|&(row, column)| grid[row][column] != "x").collect());
        }
    }
    lines
}

#[test]
fn on_random_boards_the_set_is_unsolvable_and_minimal() {
    let sandbox = Sandbox::new();
    let mut explained = 0;
    for family in ["blocked --param 0.6", "diagonals --param 7", "queens --param 4"] {
        for name in sandbox
            .run(&format!("generate --sizes 9 --instances 25 --family {family}"))
            .ok()
            .lines()
        {
            let explanation = sandbox.run(&format!("first --board {name} --explain")).ok();
            if !explanation.starts_with("no solution") {
                continue;
            }
            explained += 1;
            let board = sandbox.read(name);
            let board: Vec<Vec<_>> = board.lines().map(|row| row.split(' ').collect()).collect();
            let lines = lines_in(&explanation, &board);
            assert!(!can_fill(&lines, &mut squares_with(&board, "Q")), "{name}: {explanation}");
            for dropped in 0..lines.len() {
                let others = [&lines[..dropped], &lines[dropped + 1..]].concat();
                assert!(can_fill(&others, &mut squares_with(&board, "Q")), "{name}: {explanation}");
            }

            // What is drawn is enough, and each queen in the drawing is needed.
            let drawing = explanation.split("\n\n").nth(1).unwrap().lines().skip(1);
            let drawing: Vec<Vec<_>> =
                drawing.map(|row| row.split_whitespace().skip(1).collect()).collect();
            let queens = squares_with(&drawing, "Q");
            let lines = lines_in(&explanation, &drawing);
            assert!(!can_fill(&lines, &mut queens.clone()), "{name}: {explanation}");
            for dropped in 0..queens.len() {
                assert!(can_fill(
                    &lines,
                    &mut [&queens[..dropped], &queens[dropped + 1..]].concat()
                ));
            }
        }
    }
    assert!(explained > 30);
}

#[test]
fn every_kind_of_board_gets_its_reason() {
    assert_eq!(queenlab("first 4 --explain").ok(), queenlab("first 4").ok());
    for (board, reason) in [
        (
            "2 --one-based",
            expect![[r#"
            no solution
            These 2 lines cannot all get a queen. Without any one of them, the others can.
            rows: 1 2

                 1  2
               1 o  o
               2 o  o

            On the lines, o is free, x is blocked, and - is attacked by a queen Q.
        "#]],
        ),
        (
            "8 --queen 0,0 --queen 3,3",
            expect![[r#"
            no solution
            There is none because the pre-placed queens (0,0) and (3,3) attack each other.
        "#]],
        ),
        (
            "1 --two-color",
            expect![[r#"
            no solution
            This line cannot get a queen of each color.
            rows: 0

                 0
               0 o

            On the lines, o is free, x is blocked, and - is attacked by a queen Q.
        "#]],
        ),
        (
            "4 --two-color --block 0,1",
            expect![[r#"
            no solution
            These 4 lines cannot all get a queen of each color. Without any one of them, the others can.
            rows: 0 1 2 3

                 0  1  2  3
               0 o  x  o  o
               1 o  o  o  o
               2 o  o  o  o
               3 o  o  o  o

            On the lines, o is free, x is blocked, and - is attacked by a queen Q.
        "#]],
        ),
    ] {
        reason.assert_eq(&queenlab(&format!("first {board} --explain")).ok());
    }
}
