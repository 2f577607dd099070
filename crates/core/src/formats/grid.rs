//! Boards drawn as grids of numbers or of characters.

use super::text::Text;
use crate::board::{Problem, Square};
use crate::error::{Error, Result};
use crate::sys::wording::{excerpt, joined};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Free,
    Blocked,
    Queen,
}

/// The symbols of one kind of grid.
pub struct Alphabet {
    /// The symbols for each kind of cell, the usual one first.
    pub symbols: &'static [(&'static str, Mark)],
    pub expected: &'static str,
}

pub const NUMBERS: Alphabet = Alphabet {
    symbols: &[("1", Mark::Free), ("0", Mark::Blocked)],
    expected: "1 (free) or 0 (blocked)",
};

pub(super) const CHARACTERS: Alphabet = Alphabet {
    symbols: &[("._-", Mark::Free), ("xX#", Mark::Blocked), ("Qq♛♕", Mark::Queen)],
    expected: "one of . _ - (free), x # (blocked) or Q (queen)",
};

/// What may stand between cells: spaces, or a spreadsheet's delimiters and quotes.
pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ' ' | '\t' | ',' | ';' | '"' | '\'')
}

pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// Each symbol of `line`, with the rest of the line from that symbol on, for error positions. The ellipsis
/// character `…` counts as three dots.
fn symbols(line: &str) -> impl Iterator<Item = (char, &str)> {
    line.char_indices().filter(|(_, symbol)| !is_separator(*symbol)).flat_map(|(offset, symbol)| {
        let (symbol, times) = if symbol == '…' { ('.', 3) } else { (symbol, 1) };
        std::iter::repeat_n((symbol, &line[offset..]), times)
    })
}

/// The lines of `text` that hold more than separators.
pub fn filled_lines(text: &Text) -> impl Iterator<Item = &str> + Clone {
    text.lines().filter(|line| words(line).next().is_some())
}

/// Whether `line` starts or ends a block of code in Markdown.
pub(super) fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

/// The lines that may be titles or rows.
pub(super) fn board_lines(text: &Text) -> impl Iterator<Item = &str> + Clone {
    filled_lines(text).filter(|line| !is_fence(line))
}

/// Whether `line` is prose, such as a title. The sign is two consecutive letters that are not symbols of any
/// grid.
pub fn is_caption(line: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() && !"qxwbQXWB".contains(c);
    let mut neighbors = line.chars().zip(line.chars().skip(1));
    neighbors.any(|(first, second)| is_letter(first) && is_letter(second))
}

/// Writes the rows of a board that has no queens, with the usual symbols of `alphabet` for free and for
/// blocked squares, which must be its first two entries.
pub fn write_rows(problem: &Problem, alphabet: &Alphabet, separator: &str) -> String {
    let [free, blocked] = [0, 1].map(|entry| &alphabet.symbols[entry].0[..1]);
    let symbol = |row, column| if problem.is_blocked((row, column)) { blocked } else { free };
    let row = |row| joined((0..problem.size()).map(|column| symbol(row, column)), separator) + "\n";
    (0..problem.size()).map(row).collect()
}

impl Alphabet {
    pub fn cell(&self, symbol: char) -> Option<Mark> {
        self.symbols.iter().find(|(symbols, _)| symbols.contains(symbol)).map(|(_, mark)| *mark)
    }

    pub fn fits(&self, line: &str) -> bool {
        symbols(line).all(|(symbol, _)| self.cell(symbol).is_some())
    }

    /// Passes the column and meaning of each cell of `line` to `found`. There must be `size` of them.
    pub fn read_row(
        &self,
        text: &Text,
        line: &str,
        size: usize,
        mut found: impl FnMut(usize, Mark),
    ) -> Result<()> {
        // In a row with separators, a number of several digits is an error: "1 10 1" is more likely a typing
        // mistake than four cells.
        let is_long_number =
            |word: &&str| word.len() > 1 && word.starts_with(|c: char| c.is_ascii_digit());
        if let Some(word) = words(line).find(is_long_number)
            && words(line).nth(1).is_some()
        {
            return Err(self.unexpected(text, word, &excerpt(word)));
        }
        let wrong_length = |place| {
            let cells = symbols(line).count();
            text.error_at(place, format_args!("expected {size} squares in this row, found {cells}"))
        };
        let mut cells = 0;
        for (symbol, place) in symbols(line) {
            let Some(cell) = self.cell(symbol) else {
                return Err(self.unexpected(text, place, &format!("{symbol:?}")));
            };
            if cells == size {
                return Err(wrong_length(place));
            }
            found(cells, cell);
            cells += 1;
        }
        if cells < size { Err(wrong_length(&line[line.len()..])) } else { Ok(()) }
    }

    /// The error for something `found` at `place` that is not a symbol of this alphabet.
    pub(super) fn unexpected(&self, text: &Text, place: &str, found: &str) -> Error {
        text.error_at(place, format_args!("expected {}, found {found}", self.expected))
    }

    /// Reads a board from the next `size` lines of `lines`.
    pub fn read_board<'a>(
        &self,
        text: &Text,
        lines: &mut impl Iterator<Item = &'a str>,
        size: usize,
    ) -> Result<Problem> {
        let mut blocked = Vec::new();
        let mut queens = Vec::new();
        for row in 0..size {
            let Some(line) = lines.next() else {
                let message = format!("expected {size} rows, found {row}");
                return Err(text.error_at(text.end(), message));
            };
            self.read_row(text, line, size, |column, cell| match cell {
                Mark::Free => {}
                Mark::Blocked => blocked.push(Square::new(row, column)),
                Mark::Queen => queens.push(Square::new(row, column)),
            })?;
        }
        Problem::open(size).with_blocked(blocked)?.with_queens(queens)
    }
}

/// The digits of the number, if `line` holds one number and nothing else.
fn lone_number(line: &str) -> Option<&str> {
    let mut words = words(line);
    let (Some(word), None) = (words.next(), words.next()) else { return None };
    if word.bytes().all(|byte| byte.is_ascii_digit()) { Some(word) } else { None }
}

fn is_starred_row(line: &str) -> bool {
    line.contains('*')
        && symbols(line).all(|(symbol, _)| symbol == '*' || CHARACTERS.cell(symbol).is_some())
}

/// Reads a number grid or a character grid, after any title lines and an optional size line.
pub(super) fn read(text: &Text) -> Result<Problem> {
    let all_lines = board_lines(text);
    if let Some(line) = all_lines.clone().find(|line| is_starred_row(line)) {
        return Err(text.error_at(
            line.trim_start_matches(|c| c != '*'),
            "judges use * both ways: add --format p1562 if * is free, or --format uva11195 (cses1624 without a size line) if * is blocked",
        ));
    }
    let is_title =
        |line: &&str| !NUMBERS.fits(line) && !CHARACTERS.fits(line) && lone_number(line).is_none();
    let title = all_lines.clone().take_while(is_title).last();
    let mut lines = all_lines.skip_while(is_title).peekable();
    let Some(&first) = lines.peek() else {
        return Err(match title {
            Some(title) => not_a_row(text, title),
            None => text.error("expected a board, found nothing"),
        });
    };

    let size = if let Some(size) = size_line(text, first, lines.clone().nth(1))? {
        lines.next();
        size
    } else {
        let width = symbols(first).count();
        // A first row with a typing mistake looks like a title, and leaves the grid one row short. In that
        // case the mistake is reported, not the missing row.
        if let Some(title) = title
            && lines.clone().count() + 1 == width
            && symbols(title).count() >= width
        {
            return Err(not_a_row(text, title));
        }
        width
    };
    let board = alphabet_of(lines.peek().copied().unwrap_or_default())
        .read_board(text, &mut lines, size)?;
    let Some(extra) = lines.next() else { return Ok(board) };
    let message =
        format!("expected the end of the file after {size} rows, found {}", excerpt(extra));
    Err(text.error_at(extra, message))
}

/// The alphabet that most symbols of `row` are from.
fn alphabet_of(row: &str) -> &'static Alphabet {
    let digits = symbols(row).filter(|(symbol, _)| symbol.is_ascii_digit()).count();
    if 2 * digits >= symbols(row).count() { &NUMBERS } else { &CHARACTERS }
}

fn not_a_row(text: &Text, line: &str) -> Error {
    let read = alphabet_of(line).read_row(text, line, symbols(line).count(), |_, _| {});
    read.err().unwrap_or_else(|| text.error_at(line, "expected a row of the board"))
}

/// The size of the board, if the line `first` states it. Digits such as `10` could also be a row written
/// without spaces, so the `second` line helps to decide.
fn size_line(text: &Text, first: &str, second: Option<&str>) -> Result<Option<usize>> {
    let Some(number) = lone_number(first) else { return Ok(None) };
    let could_be_row = |digits: &str| {
        NUMBERS.fits(digits) || second.is_some_and(|second| second.trim().len() == digits.len())
    };
    let is_size = match second {
        None if number == "0" => {
            return Err(text.error_at(number, "this is either the size 0 or one blocked square; write a size line and then the rows"));
        }
        None => number != "1",
        // If the digits are a row, there are as many as the next row has symbols. If they are a size, there
        // are far fewer.
        Some(second) => {
            number.len() == 1 || !could_be_row(number) || symbols(second).count() > 2 * number.len()
        }
    };
    if !is_size {
        return Ok(None);
    }
    let too_large = |_| text.error_at(number, format!("the size {} is too large", excerpt(number)));
    Ok(Some(number.parse::<u32>().map_err(too_large)? as usize))
}
