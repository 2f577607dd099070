//! Learning which symbols a program uses to draw a board, from the lines of its output that could be rows.

use std::collections::BTreeSet;

use super::cut::Cut;
use super::{BLACK, BLANKS, Content, QUEENS, RULES, Symbols, WHITE, is_number, is_numbered_queen};
use crate::lines::lines;
use crate::ranking::commonest_first;

/// The most different symbols in one row. That allows for light and dark squares, attacked or blocked ones,
/// and two kinds of queen.
const MAX_SYMBOLS: usize = 5;
/// Up to this size, symbols are learned even from a sample that is too short for a whole board. Of a larger
/// board, this many rows are enough.
const LARGEST_PARTIAL: usize = 64;

type Row<'a> = &'a [&'a str];

impl Symbols {
    /// The symbols of the boards of `size` in `sample`, if it has any.
    pub fn learn(sample: &str, size: usize) -> Option<Self> {
        // If the board is large and the sample is too short for a few dozen rows, the sample must be a list
        // of numbers. Splitting it into squares would only waste time.
        if size > LARGEST_PARTIAL && size > sample.len() / LARGEST_PARTIAL {
            return None;
        }
        let mut candidates = Vec::new();
        for cut in [Cut::Tabs, Cut::Frames, Cut::Characters, Cut::Words] {
            let pieces = lines(sample).flat_map(|line| long_pieces(line.text, cut, size));
            let pieces: Vec<_> = pieces.collect();
            for labels_follow in [true, false] {
                // A row with a label on its right has one square too many.
                if labels_follow && !pieces.iter().any(|squares| squares.len() == size + 1) {
                    continue;
                }
                let rows =
                    pieces.iter().flat_map(|piece| plausible_rows(piece, size, labels_follow));
                let rows: Vec<_> = rows.collect();
                // Other lists may look like rows too, and spoil the symbols of the real ones.
                let commonest = commonest_kind(&rows);
                let narrowed = Some(&commonest).filter(|commonest| commonest.len() < rows.len());
                for chosen in narrowed.into_iter().chain([&rows]) {
                    let Some(symbols) = Self::from_rows(chosen, cut, size) else { continue };
                    let symbols = Self { has_labels_on_the_right: labels_follow, ..symbols };
                    candidates.push((symbols.score(&rows), symbols));
                }
            }
        }
        // Among candidates of equal score, `max_by_key` picks the last, so the order of the loops breaks
        // ties.
        candidates.into_iter().max_by_key(|(score, _)| *score).map(|(_, symbols)| symbols)
    }

    /// How well these symbols explain `rows`: the number of readable rows with exactly one queen, and then
    /// the number of all readable rows.
    fn score(&self, rows: &[Row<'_>]) -> (usize, usize) {
        let is_known = |row: &&Row<'_>| row.iter().all(|square| self.content(square).is_some());
        let has_one_queen = |row: &&Row<'_>| {
            row.iter().filter(|square| self.content(square) == Some(Content::White)).count() == 1
        };
        let known = rows.iter().filter(is_known);
        (known.clone().filter(has_one_queen).count(), known.count())
    }

    fn from_rows(rows: &[Row<'_>], cut: Cut, size: usize) -> Option<Self> {
        let mixed: Vec<_> = rows.iter().copied().filter(|row| is_mixed(row)).collect();
        let ranked: Vec<_> =
            commonest_first(mixed.concat()).into_iter().map(|(symbol, _)| symbol).collect();
        let has_any = |known: &[&str]| ranked.iter().any(|symbol| known.contains(symbol));
        let has_usual_queens = has_any(&QUEENS);
        // One row fewer than a whole board is enough, because the first row may be joined to an input prompt.
        if rows.len() < (size - 1).min(LARGEST_PARTIAL) && !has_usual_queens {
            return None;
        }
        if mixed.is_empty() {
            // Every row is empty or full.
            let blanks: BTreeSet<_> = rows.iter().map(|row| row[0]).collect();
            let blanks: Vec<_> = blanks.into_iter().collect();
            return Some(Self::new(cut, &blanks, &[&QUEENS[..], &["1"]].concat()));
        }
        let has_two_colors =
            has_any(&WHITE) && has_any(&BLACK) && has_any(&BLANKS) && !has_usual_queens;
        if ranked.len() > 3 && ranked[1..].iter().all(|symbol| is_numbered_queen(symbol)) {
            // Lists of columns that repeat a number are not boards.
            let blank = ranked[0];
            let is_mostly_blank = |row: &Row<'_>| row.len() - occurrences(row, blank) <= 1;
            let symbols = Self { numbers_queens: true, ..Self::new(cut, &[blank], &[]) };
            mixed.iter().all(is_mostly_blank).then_some(symbols)
        } else if has_usual_queens || has_two_colors {
            Some(Self { has_two_colors, ..Self::new(cut, &ranked, &QUEENS) })
        } else {
            // The queen is the symbol that the most rows have just once.
            let rows_with_one =
                |symbol: &str| mixed.iter().filter(|row| occurrences(row, symbol) == 1).count();
            let queen = ranked.iter().copied().max_by_key(|symbol| rows_with_one(symbol))?;
            // Reject lists of columns, which use more different numbers than a board drawn in digits does,
            // even one that marks the attacked squares.
            let max_digits = if rows_with_one(queen) == mixed.len() { 3 } else { 2 };
            let are_lists = ranked.len() > max_digits && ranked.iter().all(|word| is_number(word));
            (!are_lists).then(|| Self::new(cut, &ranked, &[&QUEENS[..], &[queen]].concat()))
        }
    }
}

fn occurrences(row: &[&str], symbol: &str) -> usize {
    row.iter().filter(|square| **square == symbol).count()
}

fn is_mixed(row: &[&str]) -> bool {
    row.iter().any(|square| *square != row[0])
}

/// The blank and the queen of a row in which one square differs from all others.
fn blank_and_queen<'a>(row: &[&'a str]) -> Option<[&'a str; 2]> {
    let blank = if row[0] == row[1] { row[0] } else { *row.get(2)? };
    let mut others = row.iter().filter(|square| **square != blank);
    let queen = others.next()?;
    others.next().is_none().then_some([blank, queen])
}

/// Groups `rows` by their symbols for a blank and a queen, and returns the largest group.
fn commonest_kind<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let kinds = commonest_first(rows.iter().filter_map(|row| blank_and_queen(row)));
    let Some(&(commonest, _)) = kinds.first() else { return Vec::new() };
    rows.iter().copied().filter(|row| blank_and_queen(row) == Some(commonest)).collect()
}

/// The parts of `line` that are long enough to hold a row of the board, each split into its squares.
fn long_pieces(line: &str, cut: Cut, size: usize) -> impl Iterator<Item = Vec<&str>> {
    let is_boundary = move |c: char| match c {
        ':' | '?' | '=' | '>' => true,
        '[' | ']' | '(' | ')' | '{' | '}' => cut != Cut::Frames,
        _ => false,
    };
    // Each square may have brackets of its own.
    let whole_line = (line.matches(is_boundary).count() >= size).then_some(line);
    let max_squares = size.saturating_mul(size).saturating_add(1);
    line.split(is_boundary)
        .chain(whole_line)
        .filter(move |piece| piece.len() >= size)
        .map(move |piece| cut.squares(piece).take(max_squares).collect::<Vec<_>>())
        .filter(move |squares| squares.len() >= size)
}

/// The rows of a board that the squares of `piece` could be, in whatever symbols.
fn plausible_rows<'a>(
    piece: &'a [&'a str],
    size: usize,
    labels_follow: bool,
) -> impl Iterator<Item = Row<'a>> {
    let squares = without_margins(piece, size, labels_follow);
    let are_whole_rows = squares.len() == size || squares.len() == size.saturating_mul(size);
    squares.chunks(size).filter(move |row| are_whole_rows && is_plausible(row))
}

/// `squares` without what stands beside the row. Any row may have its number or letter on either side, and a
/// row with a queen may have other text there. `labels_follow` allows a label on the right only.
fn without_margins<'a, 'b>(
    squares: &'a [&'b str],
    size: usize,
    labels_follow: bool,
) -> &'a [&'b str] {
    let is_label = |word: &str| match word.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'p'] => usize::from(letter - b'a') < size,
        _ => is_number(word),
    };
    let is_row_beside = |row: &[&str], neighbour: &str| {
        blank_and_queen(row).is_some_and(|[_, queen]| QUEENS.contains(&queen) || queen == "X")
            && !row.contains(&neighbour)
    };
    let margin = squares.len().saturating_sub(size);
    match squares {
        _ if margin == 0 => squares,
        [row @ .., name] if labels_follow && row.len() == size && is_label(name) => row,
        [name, row @ ..] if row.len() == size && is_label(name) => row,
        [name, row @ .., again] if row.len() == size && is_label(name) && is_label(again) => row,
        _ if is_row_beside(&squares[..size], squares[size]) => &squares[..size],
        _ if is_row_beside(&squares[margin..], squares[margin - 1]) => &squares[margin..],
        _ => squares,
    }
}

fn is_plausible(row: &[&str]) -> bool {
    let symbols: BTreeSet<_> = row.iter().copied().collect();
    let is_text = |symbol: &&str| {
        let is_a_piece = QUEENS.contains(symbol) || "xXWB".contains(symbol);
        symbol.contains(char::is_alphanumeric) && !is_a_piece
    };
    let is_frame = |symbol: &&str| symbol.contains(|c| c == '+' || ('─'..='╿').contains(&c));
    let is_border = symbols.iter().any(is_frame)
        && symbols.iter().all(|symbol| is_frame(symbol) || RULES.contains(symbol));
    // A sentence has many different words, and a list many different numbers.
    let max_symbols = if symbols.iter().any(is_text) { 2 } else { MAX_SYMBOLS };
    !is_border && symbols.len() <= max_symbols
}

/// Whether `line` could be a row of one board or of several, in unknown symbols.
pub fn could_be_a_row(line: &str, size: usize) -> bool {
    let has_squares = |cut: Cut| {
        let squares: Vec<_> = cut.squares(line).collect();
        squares.len() >= size && is_mixed(&squares) && is_plausible(&squares)
    };
    // A queen may stand among bare spaces.
    QUEENS.iter().any(|queen| line.contains(queen))
        || has_squares(Cut::Words)
        || has_squares(Cut::Characters)
}

/// The board sizes for which `line` could be a drawn row, or a whole board.
pub fn widths(line: &str) -> impl Iterator<Item = usize> {
    let pieces = line.split(|c| ":?=>[](){}".contains(c)).chain([line]);
    let counts = pieces.flat_map(|piece| {
        [Cut::Words, Cut::Characters, Cut::Frames].map(|cut| cut.squares(piece).count())
    });
    // One of the pieces may be the row's label and not a square, and one line may hold a whole board.
    counts.flat_map(|count| [count, count.saturating_sub(1), count.isqrt()])
}
