//! The four ways to write a solution.

use std::io::{self, Write};

use crate::board::{Problem, Solution};

/// The largest board that is drawn.
pub const MAX_DRAWN: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A drawing of the board, with Q for a queen (W and B with two colors) and x for a blocked square
    Board,
    /// The column of each row's queen, on one line
    Columns,
    /// (row,column) pairs, on one line
    Coords,
    /// One JSON object per line
    Json,
}

impl Style {
    /// The line which says that `problem` has no solution.
    pub fn no_solution(self, problem: &Problem) -> String {
        match (self, problem.size(), problem.colors()) {
            (Self::Json, size, 1) => format!(r#"{{"n":{size},"columns":null}}"#),
            (Self::Json, size, _) => format!(r#"{{"n":{size},"white":null,"black":null}}"#),
            _ => "no solution".into(),
        }
    }

    /// Writes `solution` and a line end. Rows and columns count from `origin`.
    pub fn write(
        self,
        problem: &Problem,
        solution: &Solution,
        origin: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match self {
            Self::Board => return draw(problem, solution, out),
            Self::Columns | Self::Coords => {
                for (color, columns) in solution.by_color().enumerate() {
                    out.write_all(if color == 0 { b"" } else { b" | " })?;
                    for (row, column) in columns.iter().enumerate() {
                        out.write_all(if row == 0 { b"" } else { b" " })?;
                        match self {
                            Self::Coords => write!(out, "({},{})", row + origin, column + origin)?,
                            _ => write!(out, "{}", column + origin)?,
                        }
                    }
                }
            }
            Self::Json => {
                write!(out, "{{\"n\":{}", problem.size())?;
                let keys: &[&str] =
                    if problem.colors() == 1 { &["columns"] } else { &["white", "black"] };
                for (key, columns) in keys.iter().zip(solution.by_color()) {
                    write!(out, ",\"{key}\":[")?;
                    for (row, column) in columns.iter().enumerate() {
                        write!(out, "{}{}", if row == 0 { "" } else { "," }, column + origin)?;
                    }
                    write!(out, "]")?;
                }
                write!(out, "}}")?;
            }
        }
        writeln!(out)
    }
}

/// The symbol that a drawing has at `row` and `column`.
fn symbol(problem: &Problem, solution: &Solution, row: usize, column: usize) -> u8 {
    let stands = |columns: &[usize]| columns.get(row) == Some(&column);
    match (stands(solution.columns()), solution.black_columns().map(stands)) {
        (true, None) => b'Q',
        (true, Some(_)) => b'W',
        (false, Some(true)) => b'B',
        _ if problem.is_blocked((row, column)) => b'x',
        _ => b'.',
    }
}

fn draw(problem: &Problem, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
    let size = problem.size();
    let mut line = vec![b' '; 2 * size];
    for row in 0..size {
        for column in 0..size {
            line[2 * column] = symbol(problem, solution, row, column);
        }
        line[2 * size - 1] = b'\n';
        out.write_all(&line)?;
    }
    if size == 0 { writeln!(out) } else { Ok(()) }
}
