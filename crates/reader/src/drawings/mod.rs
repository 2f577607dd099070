//! Boards that are drawn square by square, in any symbols.

mod cut;
mod learn;

use queenlab_core::formats::text::offset_in;

use cut::Cut;
pub(super) use learn::{could_be_a_row, widths};

const QUEENS: [&str; 6] = ["Q", "q", "♛", "♕", "👑", "👸"];
/// The symbols for white and black queens on a board with two colors, as `queenlab list` draws them.
const WHITE: [&str; 2] = ["W", "w"];
const BLACK: [&str; 2] = ["B", "b"];
const BLANKS: [&str; 4] = [".", "_", "-", "0"];
/// A line that repeats just one of these characters is more likely a separator between boards than a row.
const RULES: &str = "-_=*#~+─━═";

/// What a square holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Blank,
    White,
    Black,
}

/// The symbols with which one program draws its boards.
#[derive(Clone, Debug, Default)]
pub(super) struct Symbols {
    cut: Cut,
    blanks: Vec<String>,
    queens: Vec<String>,
    /// Whether each queen is drawn as its own number, as in `3` or `Q3`.
    numbers_queens: bool,
    pub has_two_colors: bool,
    /// Whether each row is followed by its number. This matters if that number could be taken for a square.
    has_labels_on_the_right: bool,
}

/// The squares that are drawn on one line. They always make up one or more whole rows.
pub(super) struct Drawn<'a> {
    pub squares: Vec<Content>,
    /// The text of the line before the squares, and after them.
    pub before: &'a str,
    pub after: &'a str,
}

fn is_number(word: &str) -> bool {
    word.parse::<i64>().is_ok()
}

fn is_numbered_queen(word: &str) -> bool {
    word.trim_start_matches(['Q', 'q', ' ']).parse::<u32>().is_ok()
}

impl Symbols {
    /// A symbol that is in both `blanks` and `queens` is read as a queen.
    fn new(cut: Cut, blanks: &[&str], queens: &[&str]) -> Self {
        let owned = |symbols: &[&str]| symbols.iter().map(|symbol| symbol.to_string()).collect();
        Self { cut, blanks: owned(blanks), queens: owned(queens), ..Self::default() }
    }

    /// The symbols that `queenlab list` draws with. They are assumed for boards too small to learn symbols
    /// from.
    pub fn usual(text: &str) -> Self {
        let symbols = Self::new(Cut::Characters, &[".", "_", "-", "x", "X", "#"], &QUEENS);
        Self { has_two_colors: text.contains('W') && text.contains('B'), ..symbols }
    }

    /// Whether some squares are drawn as blocked.
    pub fn shows_blocked(&self) -> bool {
        let is_blank = |symbol| self.content(symbol) == Some(Content::Blank);
        ["x", "X", "#"].into_iter().any(is_blank) && BLANKS.into_iter().any(is_blank)
    }

    fn content(&self, square: &str) -> Option<Content> {
        let is_in = |symbols: &[String]| symbols.iter().any(|symbol| symbol == square);
        if self.has_two_colors && BLACK.contains(&square) {
            Some(Content::Black)
        } else if is_in(&self.queens) || (self.has_two_colors && WHITE.contains(&square)) {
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

    /// Whether `line` is nearly a row: it has at least `size - 1` known symbols, and not all mean the same.
    pub fn nearly_fits(&self, line: &str, size: usize) -> bool {
        let known: Vec<_> =
            self.cut.squares(line).filter_map(|square| self.content(square)).collect();
        known.len() + 1 >= size && known.iter().any(|content| *content != known[0])
    }

    /// The rows of `size` squares on `line`. `is_mid_board` says that a board has begun and still lacks rows,
    /// in which case a line such as `----` may be an empty row and not a separator.
    pub fn rows_on<'a>(&self, line: &'a str, size: usize, is_mid_board: bool) -> Option<Drawn<'a>> {
        let bare = line.trim();
        let is_rule =
            bare.starts_with(|c| RULES.contains(c)) && bare.chars().all(|c| bare.starts_with(c));
        if is_rule && !(is_mid_board && bare.chars().count() == size) {
            return None;
        }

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
            let before = &line[..offset_in(line, first)];
            let after = &line[offset_in(line, last) + last.len()..];
            if !self.trim_to_rows(&mut run, size, first, before) {
                continue;
            }
            // Blank symbols that touch a word, such as the dots in "Solving....", are not a row.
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

    /// Drops row numbers or the end of a prompt from `run`, and says whether whole rows remain.
    /// `first` is the text of its first square, and `before` the text before that.
    fn trim_to_rows(&self, run: &mut Vec<Content>, size: usize, first: &str, before: &str) -> bool {
        let excess = run.len().saturating_sub(size);
        let starts_with_a_label = is_number(first) || first.is_empty();
        let follows_a_prompt = before.ends_with(char::is_alphabetic) && excess < size;
        if excess == 1 && self.has_labels_on_the_right {
            run.pop();
        } else if follows_a_prompt || (excess == 1 && starts_with_a_label) {
            run.drain(..excess);
        } else if excess == 2 && starts_with_a_label && size > 2 {
            run.pop();
            run.remove(0);
        }
        !run.is_empty() && run.len().is_multiple_of(size)
    }
}
