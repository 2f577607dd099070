//! A square on the command line.

use std::str::FromStr;

use queenlab_core::board::Square;

#[derive(Clone, Copy)]
pub(super) enum SquareArg {
    /// Counted from 0, or from 1 with `--one-based`.
    Numbers { row: usize, column: usize },
    /// As in chess, where a1 is at the bottom left.
    Chess { file: char, rank: usize },
}

impl FromStr for SquareArg {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let inner = text.trim().trim_start_matches('(').trim_end_matches(')');
        let number = |word: &str| word.trim().parse::<u32>().ok().map(|number| number as usize);
        let as_numbers = || {
            let (row, column) = inner.split_once(',')?;
            Some(Self::Numbers { row: number(row)?, column: number(column)? })
        };
        let as_chess = || {
            let file = inner.chars().next().filter(char::is_ascii_alphabetic)?;
            Some(Self::Chess { file: file.to_ascii_lowercase(), rank: number(&inner[1..])? })
        };
        as_numbers()
            .or_else(as_chess)
            .ok_or("expected a row and a column on the board, such as 2,5, or a square such as d4")
    }
}

impl SquareArg {
    /// The square that this argument names on a board of `size` whose rows and columns count from `origin`.
    /// The error says that the square is off the board.
    pub fn on_board(self, size: usize, origin: usize) -> Result<Square, String> {
        let square = |row: Option<usize>, column: Option<usize>| {
            let is_inside = |index: &usize| *index < size;
            Some(Square::new(row.filter(is_inside)?, column.filter(is_inside)?))
        };
        match self {
            Self::Numbers { row, column } => square(row.checked_sub(origin), column.checked_sub(origin)).ok_or_else(|| {
                format!("{row},{column} is off the {size}x{size} board, whose rows and columns count from {origin}")
            }),
            Self::Chess { file, rank } => square(size.checked_sub(rank), ('a'..='z').position(|letter| letter == file))
                .ok_or_else(|| format!("{file}{rank} is off the {size}x{size} board")),
        }
    }
}
