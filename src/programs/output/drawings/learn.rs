//! Finding out in which symbols a program draws, from the lines that could be rows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::cut::Cut;
use super::{BLACK, BLANKS, Content, QUEENS, RULES, Symbols, WHITE, is_number, is_numbered_queen};
use crate::programs::output::lines::lines;

/// Light and dark squares, attacked or blocked ones, and two kinds of queen.
const MOST_SYMBOLS: usize = 5;
/// Up to this size, a sample may be too short for a whole board.
const LARGEST_PARTIAL: usize = 64;

type Row<'a> = Vec<&'a str>;

impl Symbols {
    /// The symbols of the boards of `size` in `sample`, if it has any.
    pub fn learn(sample: &str, size: usize) -> Option<Self> {
        // A sample that is too short for a few dozen rows is a list, and cutting it up would be slow.
        if size > LARGEST_PARTIAL && size > sample.len() / LARGEST_PARTIAL {
            return None;
        }
        let learn = |cut| {
            let rows: Vec<_> =
                lines(sample).flat_map(|line| plausible_rows(line.text, cut, size)).collect();
            let symbols = Self::of_rows(&rows, cut, size)?;
            let has_queen = |row: &&Row<'_>| {
                row.iter().any(|square| symbols.content(square) == Some(Content::White))
            };
            let merit = (rows.iter().filter(has_queen).count(), rows.len());
            Some((merit, symbols))
        };
        // Of equal merits, the last wins.
        let learned = [Cut::Frames, Cut::Characters, Cut::Words].into_iter().filter_map(learn);
        learned.max_by_key(|(merit, _)| *merit).map(|(_, symbols)| symbols)
    }

    fn of_rows(rows: &[Row<'_>], cut: Cut, size: usize) -> Option<Self> {
        let mixed: Vec<_> = rows.iter().filter(|row| is_mixed(row)).collect();
        let mut ranked = by_frequency(&mixed);
        let has_any = |known: &[&str]| ranked.iter().any(|symbol| known.contains(symbol));
        let has_usual_queens = has_any(&QUEENS);
        // The first row may be lost in a prompt.
        if rows.len() < (size - 1).min(LARGEST_PARTIAL) && !has_usual_queens {
            return None;
        }
        if mixed.is_empty() {
            let blank = rows.iter().map(|row| row[0]).find(|symbol| BLANKS.contains(symbol))?;
            return Some(Self::new(cut, &[blank], &["Q", "1"]));
        }
        let has_two_colors =
            has_any(&WHITE) && has_any(&BLACK) && has_any(&BLANKS) && !has_usual_queens;
        if ranked.len() > 3 && ranked[1..].iter().all(|symbol| is_numbered_queen(symbol)) {
            // Lists of columns that repeat a number are not boards.
            let blank = ranked[0];
            let is_mostly_blank =
                |row: &&Row<'_>| row.iter().filter(|square| **square != blank).count() <= 1;
            let symbols = Self { numbers_queens: true, ..Self::new(cut, &[blank], &[]) };
            mixed.iter().all(is_mostly_blank).then_some(symbols)
        } else if has_usual_queens || has_two_colors {
            Some(Self { has_two_colors, ..Self::new(cut, &ranked, &QUEENS) })
        } else if ranked.len() == 2 || !ranked.iter().all(|symbol| is_number(symbol)) {
            let rarest = ranked.pop()?;
            Some(Self::new(cut, &ranked, &[rarest]))
        } else {
            None
        }
    }
}

fn is_mixed(row: &[&str]) -> bool {
    row.iter().any(|square| *square != row[0])
}

/// The symbols of `rows`, the commonest first.
fn by_frequency<'a>(rows: &[&Row<'a>]) -> Vec<&'a str> {
    let mut tally = BTreeMap::new();
    for square in rows.iter().copied().flatten() {
        *tally.entry(*square).or_insert(0) += 1;
    }
    let mut ranked: Vec<_> = tally.keys().copied().collect();
    ranked.sort_by_key(|symbol| Reverse(tally[symbol]));
    ranked
}

/// The parts of `line` that could be rows of a board, in whatever symbols.
fn plausible_rows(line: &str, cut: Cut, size: usize) -> Vec<Row<'_>> {
    let is_boundary = |c: char| ":?=>".contains(c) || cut != Cut::Frames && "[](){}".contains(c);
    let mut pieces: Vec<_> = line.split(is_boundary).collect();
    if pieces.len() > size {
        // Each square may have brackets of its own.
        pieces.push(line);
    }
    let whole_board = size.saturating_mul(size);
    let mut rows = Vec::new();
    for piece in pieces {
        let squares: Vec<_> = cut.squares(piece).take(whole_board.saturating_add(1)).collect();
        let squares = without_row_names(&squares, size);
        if squares.len() == size || squares.len() == whole_board {
            rows.extend(squares.chunks(size).filter(|row| is_plausible(row)).map(<[_]>::to_vec));
        }
    }
    rows
}

/// A row may have its number or letter before it, and again after it.
fn without_row_names<'a, 'b>(squares: &'a [&'b str], size: usize) -> &'a [&'b str] {
    let is_name = |word: &str| match word.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'p'] => usize::from(letter - b'a') < size,
        _ => is_number(word),
    };
    match squares {
        [name, row @ ..] if row.len() == size && is_name(name) => row,
        [name, row @ .., again] if row.len() == size && is_name(name) && is_name(again) => row,
        _ => squares,
    }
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
    // A sentence has many different words, and a list many different numbers.
    let most_symbols = if symbols.iter().any(is_text) { 2 } else { MOST_SYMBOLS };
    !is_border && symbols.len() <= most_symbols
}

/// Whether `line` could be a row of a board in unknown symbols.
pub fn could_be_a_row(line: &str, size: usize) -> bool {
    let cuts = [Cut::Words, Cut::Characters].into_iter();
    cuts.flat_map(|cut| plausible_rows(line, cut, size)).any(|row| is_mixed(&row))
}

/// The widths that boards on `line` could have.
pub fn widths(line: &str) -> impl Iterator<Item = usize> {
    let pieces = line.split(|c| ":?=>[](){}".contains(c)).chain([line]);
    let counts = pieces.flat_map(|piece| {
        [Cut::Words, Cut::Characters, Cut::Frames].map(|cut| cut.squares(piece).count())
    });
    // One square may be the row's name, and one line may be a whole board.
    counts.flat_map(|count| [count, count.saturating_sub(1), count.isqrt()])
}
