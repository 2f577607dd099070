//! Drawing a board with regions in color, for a terminal.

use std::io::{self, IsTerminal, Write};

use anstyle::{Ansi256Color, Style as Paint};
use queenlab_core::board::{Line, Problem, Regions, Solution, Square};
use queenlab_core::formats::style::Style;

/// Light colors of the terminal's palette of 256. With more regions they repeat, and the names tell them apart.
const BACKGROUNDS: [u8; 15] =
    [217, 153, 193, 229, 183, 223, 159, 252, 213, 114, 111, 215, 146, 186, 80];
const BLACK: Ansi256Color = Ansi256Color(16);
const GRAY: Ansi256Color = Ansi256Color(242);

/// Writes `solution` in `style`. A drawing shows its regions if a person is looking at it.
pub(super) fn write_solution(
    style: Style,
    problem: &Problem,
    solution: &Solution,
    origin: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    match problem.regions() {
        Some(regions) if style == Style::Board && wants_color() => {
            draw(problem, regions, solution, out)
        }
        _ => style.write(problem, solution, origin, out),
    }
}

fn wants_color() -> bool {
    let is_a_terminal = io::stdout().is_terminal() && anstyle_query::term_supports_color();
    !anstyle_query::no_color() && (is_a_terminal || anstyle_query::clicolor_force())
}

fn draw(
    problem: &Problem,
    regions: &Regions,
    solution: &Solution,
    out: &mut dyn Write,
) -> io::Result<()> {
    let queens = solution.squares();
    let crowns = if queens.len() == 2 { ["♕", "♛"] } else { ["♛"; 2] };
    let width = regions.names().iter().map(|name| name.chars().count()).max().unwrap_or(1);
    for row in 0..problem.size() {
        for square in Line::Row(row).squares(problem.size()) {
            let background =
                Ansi256Color(BACKGROUNDS[regions.number_at(square) % BACKGROUNDS.len()]);
            let stands = |squares: &Vec<Square>| squares[row] == square;
            let (symbol, paint): (_, Paint) = match queens.iter().position(stands) {
                Some(color) => (crowns[color], BLACK.on(background).bold()),
                None if problem.is_blocked(square) => ("×", BLACK.on(background)),
                None => (regions.name_at(square), GRAY.on(background)),
            };
            write!(out, "{paint} {symbol:>width$} {paint:#}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
