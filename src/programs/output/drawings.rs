//! Boards that are drawn square by square, in any symbols.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::lines::{Line, lines};

const FRAMES: &str = "|│┃║";
/// Besides white space and frames, these never stand for a square.
const SEPARATORS: &str = ",;'\"[](){}:?=>";
const QUEENS: [&str; 6] = ["Q", "q", "♛", "♕", "👑", "👸"];
/// Of two colors, as `list` draws them.
const WHITE: [&str; 2] = ["W", "w"];
const BLACK: [&str; 2] = ["B", "b"];
const BLANKS: [&str; 4] = [".", "_", "-", "0"];
/// A line of only one of these is more likely a rule between boards than a row.
const RULES: &str = "-_=*#~+─━═";
/// Light and dark squares, attacked or blocked ones, and two kinds of queen.
const MOST_SYMBOLS: usize = 5;

/// Up to this size, a sample may be too short for a whole board.
const LARGEST_PARTIAL: usize = 64;

/// How a line falls into squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cut {
    /// At spaces and commas: `False True False`.
    Words,
    /// Each character is one: `.Q..`.
    Characters,
    /// At frames, so that a square may be empty: `|   | Q |`, `[ ][Q]`.
    Frames,
}

impl Cut {
    fn squares(self, line: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        let is_separator =
            |c: char| c.is_whitespace() || SEPARATORS.contains(c) || FRAMES.contains(c);
        match self {
            Self::Words => Box::new(line.split(is_separator).filter(|word| !word.is_empty())),
            Self::Characters => Box::new(line.matches(move |c| !is_separator(c))),
            Self::Frames => {
                let pieces = line.trim().trim_start_matches(|c| FRAMES.contains(c));
                let pieces =
                    pieces.split_terminator(|c| FRAMES.contains(c) || c == ']' || c == ',');
                let inner = pieces
                    .map(|piece| piece.rsplit('[').next().unwrap_or(piece))
                    .filter(|piece| !piece.is_empty());
                Box::new(inner.map(|piece| piece.trim_matches([' ', '\t', '\n', '\'', '"'])))
            }
        }
    }
}

/// What a square holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Blank,
    White,
    Black,
}

/// The symbols in which one program draws.
#[derive(Clone, Debug)]
pub(super) struct Symbols {
    cut: Cut,
    blanks: Vec<String>,
    queens: Vec<String>,
    /// Whether each queen is drawn as its own number, as in `3` or `Q3`.
    numbers_queens: bool,
    has_two_colors: bool,
}

/// The squares that a line draws, a whole number of rows.
pub(super) struct Drawn<'a> {
    pub squares: Vec<Content>,
    /// The text before and after them.
    pub before: &'a str,
    pub after: &'a str,
}

fn is_number(word: &str) -> bool {
    word.parse::<i64>().is_ok()
}

fn is_numbered_queen(word: &str) -> bool {
    word.trim_start_matches(['Q', 'q']).parse::<u32>().is_ok()
}

impl Symbols {
    /// As `list` draws. It serves for boards too small to learn from.
    pub fn usual(text: &str) -> Self {
        let owned = |symbols: &[&str]| symbols.iter().map(|symbol| symbol.to_string()).collect();
        Self {
            cut: Cut::Characters,
            blanks: owned(&[".", "_", "-", "x", "X", "#"]),
            queens: owned(&QUEENS),
            numbers_queens: false,
            has_two_colors: text.contains('W') && text.contains('B'),
        }
    }

    /// The symbols of the boards of `size` in `sample`, if it has any.
    pub fn learn(sample: &str, size: usize) -> Option<Self> {
        // A sample that is too short for a few dozen rows is a list, and cutting it up would be slow.
        if size > LARGEST_PARTIAL && size > sample.len() / LARGEST_PARTIAL {
            return None;
        }
        let learn = |cut| {
            let rows: Vec<_> =
                lines(sample).flat_map(|line| plausible_rows(line, cut, size)).collect();
            let symbols = Self::of_rows(&rows, cut, size)?;
            let has_queen = |row: &&Vec<&str>| {
                row.iter().any(|square| symbols.content(square) == Some(Content::White))
            };
            let merit = (rows.iter().filter(has_queen).count(), rows.len());
            Some((merit, symbols))
        };
        // Of equal merits, the last wins.
        let learned = [Cut::Frames, Cut::Characters, Cut::Words].into_iter().filter_map(learn);
        learned.max_by_key(|(merit, _)| *merit).map(|(_, symbols)| symbols)
    }

    fn of_rows(rows: &[Vec<&str>], cut: Cut, size: usize) -> Option<Self> {
        let is_mixed = |row: &&Vec<&str>| row.iter().any(|square| *square != row[0]);
        let mixed: Vec<_> = rows.iter().filter(is_mixed).collect();
        // The first row may be lost in a prompt.
        let least = size - 1;
        let mut symbols = Self {
            cut,
            blanks: Vec::new(),
            queens: Vec::new(),
            numbers_queens: false,
            has_two_colors: false,
        };
        let has_a_queen = |row: &Vec<&str>| row.iter().any(|square| QUEENS.contains(square));
        if rows.len() < least.min(LARGEST_PARTIAL) && !mixed.iter().any(|row| has_a_queen(row)) {
            return None;
        }
        if mixed.is_empty() {
            let blank = rows.iter().map(|row| row[0]).find(|symbol| BLANKS.contains(symbol))?;
            symbols.blanks.push(blank.into());
            symbols.queens.extend(["Q".into(), "1".into()]);
            return Some(symbols);
        }

        let mut tally = BTreeMap::new();
        for square in mixed.iter().copied().flatten() {
            *tally.entry(*square).or_insert(0) += 1;
        }
        let mut ranked: Vec<&str> = tally.keys().copied().collect();
        ranked.sort_by_key(|symbol| Reverse(tally[symbol]));
        let has_any = |known: &[&str]| ranked.iter().any(|symbol| known.contains(symbol));
        symbols.has_two_colors =
            has_any(&WHITE) && has_any(&BLACK) && has_any(&BLANKS) && !has_any(&QUEENS);
        symbols.numbers_queens =
            ranked.len() > 3 && ranked[1..].iter().all(|symbol| is_numbered_queen(symbol));
        if symbols.numbers_queens {
            // Lists of columns that repeat a number are not boards.
            let is_mostly_blank = |row: &&Vec<&str>| {
                row.iter().filter(|square| **square == ranked[0]).count() >= least
            };
            if !mixed.iter().all(is_mostly_blank) {
                return None;
            }
            ranked.truncate(1);
        } else if has_any(&QUEENS) || symbols.has_two_colors {
            symbols.queens = QUEENS.map(String::from).into();
        } else if ranked.len() == 2 || !ranked.iter().all(|symbol| is_number(symbol)) {
            symbols.queens.extend(ranked.pop().map(String::from));
        } else {
            return None;
        }
        symbols.blanks = ranked.into_iter().map(String::from).collect();
        Some(symbols)
    }

    pub fn has_two_colors(&self) -> bool {
        self.has_two_colors
    }

    /// Whether some squares are drawn as blocked.
    pub fn shows_blocked(&self) -> bool {
        let has =
            |symbols: &[&str]| self.blanks.iter().any(|blank| symbols.contains(&blank.as_str()));
        has(&["x", "X", "#"]) && has(&BLANKS)
    }

    fn content(&self, square: &str) -> Option<Content> {
        let is_in = |symbols: &[String]| symbols.iter().any(|symbol| symbol == square);
        if self.has_two_colors && BLACK.contains(&square) {
            Some(Content::Black)
        } else if is_in(&self.queens) || self.has_two_colors && WHITE.contains(&square) {
            Some(Content::White)
        } else if is_in(&self.blanks) {
            Some(Content::Blank)
        } else {
            (self.numbers_queens && is_numbered_queen(square)).then_some(Content::White)
        }
    }

    /// Whether a word of `text` is a queen.
    pub fn has_a_queen(&self, text: &str) -> bool {
        Cut::Words.squares(text).any(|square| self.content(square) == Some(Content::White))
    }

    /// Whether `line` has nearly a row's worth of these symbols, of more than one kind.
    pub fn nearly_fits(&self, line: &str, size: usize) -> bool {
        let known: Vec<_> =
            self.cut.squares(line).filter_map(|square| self.content(square)).collect();
        known.len() + 1 >= size && known.iter().any(|content| *content != known[0])
    }

    /// The rows of `size` squares on `line`. `is_mid_board` says whether rows are expected.
    pub fn rows_on<'a>(&self, line: &'a str, size: usize, is_mid_board: bool) -> Option<Drawn<'a>> {
        let bare = line.trim();
        let is_rule =
            bare.starts_with(|c| RULES.contains(c)) && bare.chars().all(|c| bare.starts_with(c));
        if is_rule && !(is_mid_board && bare.chars().count() == size) {
            return None;
        }
        let offset = |square: &str| square.as_ptr() as usize - line.as_ptr() as usize;
        let mut drawn: Option<Drawn<'a>> = None;
        let mut squares = self.cut.squares(line).peekable();
        while let Some(&first) = squares.peek() {
            let mut run = Vec::new();
            let mut last = first;
            while let Some(content) = squares.peek().and_then(|square| self.content(square)) {
                run.push(content);
                last = squares.next()?;
            }
            squares.next();
            let before = &line[..offset(first)];
            let after = &line[offset(last) + last.len()..];
            if !self.trim_to_rows(&mut run, size, first, before) {
                continue;
            }
            // Dots in a sentence are no row.
            let is_in_prose =
                before.ends_with(char::is_alphabetic) || after.starts_with(char::is_alphabetic);
            if is_in_prose && run.iter().all(|content| *content == Content::Blank) {
                continue;
            }
            let drawn = drawn.get_or_insert(Drawn { squares: Vec::new(), before, after });
            drawn.squares.extend(run);
            drawn.after = after;
        }
        drawn
    }

    /// Drops a row number or the end of a prompt from `run`, and says whether whole rows remain.
    fn trim_to_rows(&self, run: &mut Vec<Content>, size: usize, first: &str, before: &str) -> bool {
        let excess = run.len().saturating_sub(size);
        let has_label = is_number(first) && excess == 1;
        let follows_a_prompt = before.ends_with(char::is_alphabetic) && excess < size;
        if has_label || follows_a_prompt || excess == 1 && first.is_empty() {
            run.drain(..excess);
        }
        !run.is_empty() && run.len().is_multiple_of(size)
    }
}

/// The parts of `line` that could be rows of a board, in whatever symbols.
fn plausible_rows(line: Line<'_>, cut: Cut, size: usize) -> Vec<Vec<&str>> {
    let is_boundary = |c: char| ":?=>".contains(c) || cut != Cut::Frames && "[](){}".contains(c);
    let mut pieces: Vec<_> = line.text.split(is_boundary).collect();
    if pieces.len() > size {
        // Each square may have brackets of its own.
        pieces.push(line.text);
    }
    let mut rows = Vec::new();
    for piece in pieces {
        let mut squares: Vec<_> = cut.squares(piece).take(size.saturating_mul(size) + 1).collect();
        if (size + 1..=size + 2).contains(&squares.len()) && is_number(squares[0]) {
            squares.remove(0);
            if squares.len() > size && squares.last().is_some_and(|last| is_number(last)) {
                squares.pop();
            }
        }
        if squares.len() == size || squares.len() == size.saturating_mul(size) {
            rows.extend(squares.chunks(size).filter(|row| is_plausible(row)).map(<[&str]>::to_vec));
        }
    }
    rows
}

fn is_plausible(row: &[&str]) -> bool {
    let symbols: BTreeSet<_> = row.iter().copied().collect();
    let is_text = |symbol: &&str| {
        symbol.contains(char::is_alphanumeric)
            && !QUEENS.contains(symbol)
            && !"xXWB".contains(symbol)
    };
    let is_frame = |symbol: &&str| symbol.contains(|c| c == '+' || ('─'..='╿').contains(&c));
    let is_border = symbols.iter().any(is_frame)
        && symbols.iter().all(|symbol| is_frame(symbol) || RULES.contains(symbol));
    !is_border && symbols.len() <= if symbols.iter().any(is_text) { 2 } else { MOST_SYMBOLS }
}

/// Whether `line` could be a row of a board in unknown symbols.
pub(super) fn could_be_a_row(line: Line<'_>, size: usize) -> bool {
    let rows =
        [Cut::Words, Cut::Characters].into_iter().flat_map(|cut| plausible_rows(line, cut, size));
    rows.into_iter().any(|row| row.iter().any(|square| *square != row[0]))
}

/// The widths that boards on `line` could have.
pub(super) fn widths(line: &str) -> impl Iterator<Item = usize> {
    let pieces = line.split(|c| ":?=>[](){}".contains(c)).chain([line]);
    let counts = pieces.flat_map(|piece| {
        [Cut::Words, Cut::Characters, Cut::Frames].map(|cut| cut.squares(piece).count())
    });
    counts.flat_map(|count| [count, count.saturating_sub(1), count.isqrt()])
}
