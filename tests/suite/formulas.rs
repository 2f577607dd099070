//! Checking someone else's formula, written here as a student would write it.

use queenlab_core::cnf::AtMostOne;

use crate::cli::{Sandbox, assert_has, queenlab};

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    None,
    ForgottenPair(i64, i64),
    AtLeastOneOnDiagonals,
    ReusedAuxiliaries,
}

/// Squares are 1 to n² row by row. With `chains`, at-most-one is the sequential encoding.
fn formula(size: i64, chains: bool, mistake: Mistake) -> String {
    let line = |is_on: &dyn Fn(i64, i64) -> bool| -> Vec<i64> {
        (1..=size * size).filter(|square| is_on((square - 1) / size, (square - 1) % size)).collect()
    };
    let mut lines = Vec::new();
    for index in 0..size {
        lines.push((line(&|row, _| row == index), true));
        lines.push((line(&|_, column| column == index), true));
    }
    for index in 0..2 * size - 1 {
        let needs_one = mistake == Mistake::AtLeastOneOnDiagonals;
        lines.push((line(&|row, column| row + column == index), needs_one));
        lines.push((line(&|row, column| row - column + size - 1 == index), needs_one));
    }

    let mut clauses: Vec<Vec<i64>> = Vec::new();
    let mut last_variable = size * size;
    for (squares, needs_one) in lines {
        if needs_one {
            clauses.push(squares.clone());
        }
        if mistake == Mistake::ReusedAuxiliaries {
            last_variable = size * size;
        }
        for (index, &square) in squares.iter().enumerate() {
            if !chains {
                let others = squares[index + 1..]
                    .iter()
                    .filter(|&&other| mistake != Mistake::ForgottenPair(square, other));
                clauses.extend(others.map(|other| vec![-square, -other]));
                continue;
            }
            last_variable += 1;
            clauses.push(vec![-square, last_variable]);
            if index > 0 {
                clauses.push(vec![1 - last_variable, last_variable]);
                clauses.push(vec![1 - last_variable, -square]);
            }
        }
    }
    let variables = clauses.iter().flatten().map(|literal| literal.abs()).max().unwrap();
    let written = |clause: &Vec<i64>| {
        clause.iter().map(|literal| format!("{literal} ")).collect::<String>() + "0\n"
    };
    format!("p cnf {variables} {}\n", clauses.len())
        + &clauses.iter().map(written).collect::<String>()
}

fn check(size: i64, text: &str) -> crate::cli::Ran {
    Sandbox::new().feed(&format!("check {size} --cnf -"), text)
}

#[test]
fn right_formulas_pass_and_say_how_far() {
    assert_has(
        &check(8, &formula(8, false, Mistake::None)).ok(),
        &["all were tried (92 solutions)", "no auxiliary"],
    );
    assert_has(&check(8, &formula(8, true, Mistake::None)).ok(), &["would inflate a count"]);
    assert_has(&check(16, &formula(16, false, Mistake::None)).ok(), &["proved for every clause"]);
    assert_has(&check(16, &formula(16, true, Mistake::None)).ok(), &["a sample, and no proof"]);
}

#[test]
fn our_own_formulas_pass() {
    for encoding in AtMostOne::ALL.map(AtMostOne::name) {
        for board in ["0", "3", "8", "7 --block 0,2 --queen 3,3", "6 --two-color --block 1,1"] {
            let text = queenlab(&format!("cnf {board} --encoding {encoding} --seed 2")).ok();
            assert_has(&Sandbox::new().feed(&format!("check {board} --cnf -"), text).ok(), &["OK"]);
        }
    }
    let open = queenlab("cnf 6").ok();
    assert_has(
        &Sandbox::new().feed("check 6 --block 0,1 --cnf -", open).exits(1),
        &["admits an invalid placement"],
    );
    assert_has(
        &check(6, &queenlab("cnf 6 --block 0,1").ok()).exits(1),
        &["excludes the solution", "has no variable"],
    );
}

#[test]
fn the_usual_mistakes_are_explained() {
    for (size, first, second) in [(8, 2, 11), (20, 45, 108)] {
        let said =
            check(size, &formula(size, false, Mistake::ForgottenPair(first, second))).exits(1);
        assert_has(
            &said,
            &["admits an invalid placement", &format!("`-{first} -{second} 0` is missing")],
        );
    }
    for size in [8, 20] {
        let said = check(size, &formula(size, false, Mistake::AtLeastOneOnDiagonals)).exits(1);
        assert_has(&said, &["excludes the solution", "This clause is false there:\n    line "]);
        let said = check(size, &formula(size, true, Mistake::ReusedAuxiliaries)).exits(1);
        assert_has(&said, &["excludes the solution", "No values of the auxiliary variables"]);
    }
}

#[test]
fn another_numbering_is_not_called_wrong() {
    // PySAT's IDPool numbers the variables in the order of their first use.
    let mut pool = vec![0];
    let mut renumber = |word: &str| {
        let literal: i64 = word.parse().unwrap();
        let index = pool.iter().position(|&known| known == literal.abs()).unwrap_or_else(|| {
            pool.push(literal.abs());
            pool.len() - 1
        });
        format!("{} ", literal.signum() * index as i64)
    };
    for chains in [false, true] {
        let right = formula(8, chains, Mistake::None);
        let (header, clauses) = right.split_once('\n').unwrap();
        let clauses: String = clauses.split_whitespace().map(&mut renumber).collect();
        check(8, &format!("{header}\n{clauses}")).refused(2, "or have another numbering");
    }
}

#[test]
fn a_clause_against_one_rare_solution_is_found() {
    let solution = queenlab("first 16 --seed 4242 --style columns").ok();
    let literals = solution
        .split_whitespace()
        .zip(0..)
        .map(|(column, row)| format!("-{} ", row * 16 + column.parse::<i64>().unwrap() + 1));
    let right = formula(16, false, Mistake::None);
    let (_, clauses) = right.split_once('\n').unwrap();
    let text = format!(
        "p cnf 256 {}\n{clauses}{}0\n",
        clauses.lines().count() + 1,
        literals.collect::<String>()
    );
    assert_has(&check(16, &text).exits(1), &[&format!("with the columns {};", solution.trim())]);
}

#[test]
fn malformed_dimacs_is_refused_with_its_place() {
    for (text, cause) in [
        ("1 2 0\n", ":1:1: expected a header"),
        ("p cnf 4 1\n1 x 0\n", ":2:3: expected a literal"),
        ("p cnf 4 1\n1 5 0\n", "up to 4"),
        ("p cnf 4 2\n1 2 0\n", "says 2 clauses"),
        ("p cnf 4 1\n1 2\n", "the 0 that ends"),
        ("p cnf 3 1\n1 2 0\n", "--variables log"),
        ("", "expected a header"),
    ] {
        check(2, text).refused(2, cause);
    }
}

#[cfg(unix)]
#[test]
fn a_program_that_prints_a_formula_is_verified() {
    let sandbox = Sandbox::new();
    sandbox.write("right.sh", "read n; queenlab cnf $n --encoding binary");
    assert_has(
        &sandbox.run("verify --sizes 4..7 -- sh right.sh").ok(),
        &["formula in DIMACS", "right for n = 4 to 7"],
    );
    sandbox.write("filed.sh", "read n; queenlab cnf $n > queens.cnf; echo Done.");
    assert_has(
        &sandbox.run("verify --sizes 4..7 -- sh filed.sh").ok(),
        &["writes a file with a formula"],
    );
    sandbox.write("wrong.sh", "queenlab cnf $1 --block 0,0");
    assert_has(
        &sandbox.run("verify --sizes 4..7 -- sh wrong.sh {n}").exits(1),
        &["n = 5", "excludes", "--breaks-symmetry"],
    );
}

#[test]
fn a_comment_may_start_with_var_and_a_compressed_formula_is_named() {
    let formula = crate::cli::queenlab("cnf 5").ok();
    let sandbox = Sandbox::new();
    sandbox.feed("check 5 --cnf -", format!("c var 1 to 25 are the squares\n{formula}")).ok();
    sandbox
        .feed("check 5 --cnf -", b"\x1f\x8b\x08\0")
        .refused(2, "this is compressed; unpack it with gunzip");
}
