//! Drawing a board to explain a fault.

use queenlab_core::board::{Groups, Line, Problem, Regions, Square, Violation};
use queenlab_core::solvers::sat::explain;
use queenlab_core::sys::wording::joined;

/// The largest board that `draw` draws. A larger one would not fit on a screen.
const MAX_SIZE: usize = 40;
/// The largest board that `draw_lines` draws. The user has asked for this drawing with `--explain`, so it may
/// be wider.
const MAX_EXPLAINED: usize = 64;

/// Draws `problem` with `queens` (one list per color) on it, and the squares of `violation` in brackets. Rows
/// and columns are numbered from `origin`. The result is empty if the board is too large.
pub(crate) fn draw(
    problem: &Problem,
    queens: &[Vec<Square>],
    violation: Option<&Violation>,
    origin: usize,
) -> String {
    use Violation::{Attack, Blocked, Missing, SameRegion, Shared};
    let marked = match violation {
        Some(&(Attack(first, second) | SameRegion(first, second))) => vec![first, second],
        Some(&(Blocked(square) | Missing(square) | Shared(square))) => vec![square],
        _ => Vec::new(),
    };
    let size = problem.size();
    if !(1..=MAX_SIZE).contains(&size) {
        return String::new();
    }
    let letters: &[char] = if queens.len() == 2 { &['W', 'B'] } else { &['Q'] };
    numbered_grid(problem, origin, |square| {
        let queen = queens.iter().zip(letters).find(|(queens, _)| queens.contains(&square));
        let empty = if problem.is_blocked(square) { 'x' } else { '.' };
        let symbol = queen.map_or(empty, |(_, letter)| *letter);
        if marked.contains(&square) { format!("[{symbol}]") } else { format!(" {symbol} ") }
    })
}

/// Draws a board on which only `queens` and the squares of `lines` are shown. The result is empty if the
/// board is too large.
pub fn draw_lines(
    problem: &Problem,
    lines: &[explain::Line],
    queens: &[Square],
    blocked: &[Square],
    origin: usize,
) -> String {
    if problem.size() > MAX_EXPLAINED {
        return String::new();
    }
    let groups = Groups::new(problem);
    numbered_grid(problem, origin, |square| {
        let symbol = if queens.contains(&square) {
            'Q'
        } else if !explain::is_on(&groups, lines, square) {
            '.'
        } else if blocked.contains(&square) {
            'x'
        } else if queens.iter().any(|&queen| groups.attacks(queen, square)) {
            '-'
        } else {
            'o'
        };
        format!(" {symbol} ")
    })
}

/// Draws a grid with numbered rows and columns. `cell` gives the three characters of each square. Any
/// regions are shown beside it.
fn numbered_grid(problem: &Problem, origin: usize, cell: impl Fn(Square) -> String) -> String {
    let size = problem.size();
    let header: String = (0..size).map(|column| format!("{:>2} ", column + origin)).collect();
    let mut lines = vec![format!("    {header}")];
    for row in 0..size {
        let cells: String = Line::Row(row).squares(size).map(&cell).collect();
        let names = |regions: &Regions| {
            joined(Line::Row(row).squares(size).map(|it| regions.name_at(it)), " ")
        };
        lines.push(format!(
            "  {:>2}{cells}   {}",
            row + origin,
            problem.regions().map(names).unwrap_or_default()
        ));
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// Draws `problem` with its pre-placed queens.
pub(crate) fn draw_problem(problem: &Problem) -> String {
    draw(problem, &[problem.queens().to_vec()], None, 0)
}
