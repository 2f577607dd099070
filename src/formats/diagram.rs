//! Drawing a board to explain a fault.

use std::fmt::Write;

use crate::board::{Problem, Square, Violation};

/// A larger board would not fit on a screen.
const MAX_SIZE: usize = 40;

/// `problem` with `queens` (by color) on it, and the squares of `violation` in brackets. Rows and
/// columns are numbered from `origin`. A board that is too large gives nothing.
pub(crate) fn draw(
    problem: &Problem,
    queens: &[Vec<Square>],
    violation: Option<&Violation>,
    origin: usize,
) -> String {
    let marked = match violation {
        Some(&Violation::Attack(first, second)) => vec![first, second],
        Some(
            &(Violation::Blocked(square) | Violation::Missing(square) | Violation::Shared(square)),
        ) => vec![square],
        _ => Vec::new(),
    };
    let size = problem.size();
    if !(1..=MAX_SIZE).contains(&size) {
        return String::new();
    }
    let letters: &[char] = if queens.len() == 2 { &['W', 'B'] } else { &['Q'] };
    let header: String = (0..size).map(|column| format!("{:>2} ", column + origin)).collect();
    let mut lines = vec![format!("    {header}")];
    for row in 0..size {
        let mut line = format!("  {:>2}", row + origin);
        for square in (0..size).map(|column| Square::new(row, column)) {
            let queen = queens.iter().zip(letters).find(|(queens, _)| queens.contains(&square));
            let symbol = queen
                .map_or(if problem.is_blocked(square) { 'x' } else { '.' }, |(_, letter)| *letter);
            let _ = if marked.contains(&square) {
                write!(line, "[{symbol}]")
            } else {
                write!(line, " {symbol} ")
            };
        }
        lines.push(line);
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// `problem` with its pre-placed queens.
pub(crate) fn draw_problem(problem: &Problem) -> String {
    draw(problem, &[problem.queens().to_vec()], None, 0)
}
