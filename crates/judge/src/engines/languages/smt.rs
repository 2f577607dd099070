//! SMT-LIB 2: one integer per row, and three `distinct` constraints.

use std::io::{self, Write};

use queenlab_core::board::Problem;
use queenlab_core::constraints::Queen;
use queenlab_core::sys::wording::joined;

use super::further_rules::{has_plain_diagonals, listed};
use super::names::{color_names, queens_matching, title};

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let size = problem.size();
    let colors = color_names(problem);
    writeln!(out, "; {}\n(set-option :produce-models true)\n(set-logic QF_LIA)", title(problem))?;
    for name in colors {
        writeln!(out, "\n; The column of the {name} piece in each row.")?;
        for row in 1..=size {
            writeln!(out, "(declare-const {name}_{row} Int) (assert (<= 1 {name}_{row} {size}))")?;
        }
        // `distinct` takes at least two terms.
        if size >= 2 {
            let (signs, diagonals): (&[char], _) = if has_plain_diagonals(problem) {
                (&['+', '-'], ", a rising diagonal or a falling one")
            } else {
                (&[], "")
            };
            writeln!(out, "; No two share a column{diagonals}.")?;
            let columns = (1..=size).map(|row| format!("{name}_{row}"));
            writeln!(out, "(assert (distinct {}))", joined(columns, " "))?;
            for sign in signs {
                let diagonals = (1..=size).map(|row| format!("({sign} {name}_{row} {row})"));
                writeln!(out, "(assert (distinct {}))", joined(diagonals, " "))?;
            }
        }
    }
    for kind in listed(problem) {
        writeln!(out, "\n; {}", kind.rule())?;
        let relation = if kind.needs_queens { "=" } else { "<=" };
        for (name, squares) in
            colors.iter().flat_map(|name| kind.groups.iter().map(move |it| (name, it)))
        {
            let terms = squares
                .iter()
                .map(|it| format!("(ite (= {name}_{} {}) 1 0)", it.row(), it.column()));
            writeln!(out, "(assert ({relation} (+ 0 {}) 1))", joined(terms, " "))?;
        }
    }
    if let [white, black] = colors {
        writeln!(out, "\n; No square has both colors.")?;
        for row in 1..=size {
            writeln!(out, "(assert (distinct {white}_{row} {black}_{row}))")?;
        }
    }
    for (heading, squares, relation) in [
        ("Blocked squares", problem.blocked(), "distinct"),
        ("Pre-placed queens", problem.queens(), "="),
    ] {
        if !squares.is_empty() {
            writeln!(out, "\n; {heading}.")?;
        }
        for square in squares.iter().map(|square| square.counted_from(1)) {
            for name in colors {
                writeln!(out, "(assert ({relation} {name}_{} {}))", square.row(), square.column())?;
            }
        }
    }
    writeln!(out, "\n(check-sat)")?;
    if size > 0 {
        let variables =
            colors.iter().flat_map(|name| (1..=size).map(move |row| format!("{name}_{row}")));
        writeln!(out, "; After unsat there are no values, and this gives an error.")?;
        writeln!(out, "(get-value ({}))", joined(variables, " "))?;
    }
    Ok(())
}

/// Reads the queens from an engine's `reply`, where they are pairs such as `(queen_1 2)`.
pub(super) fn queens_in(reply: &str) -> Vec<Queen> {
    queens_matching(r"\((queen|white|black)_(\d+) (\d+)\)", reply)
}
