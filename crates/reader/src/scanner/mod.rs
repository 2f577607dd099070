//! One pass over an output, which cuts it into placements and text.
//!
//! A line is tried as [`boards`], then as [`squares`], then as [`columns`]. What remains is text.

mod boards;
mod columns;
mod squares;

use queenlab_core::sys::wording::excerpt;

use super::lines::{Line, lines};
use super::notation::{Form, MIN_LEARNABLE_SIZE, Notation, RawPlacement};
use super::tokens::{Token, has_words, skeleton, tokens};
use super::{drawings, sequences};
use boards::PartialBoard;

/// The longest line that is read, in bytes. All tokens of a line are held in memory, and a line without
/// brackets cannot be split into shorter ones.
const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_BYTES_PER_QUEEN: usize = 64;
/// A sequence of fewer numbers or squares than this is not taken for a placement, unless the board is that
/// small.
const SHORTEST_LIST: usize = 3;

/// Something that looks like a placement, and cannot be read as one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    pub line: usize,
    pub cause: String,
    /// Whether the unreadable text is a drawing that lacks rows.
    pub is_a_partial_board: bool,
}

pub(super) enum Item<'a> {
    Placement(RawPlacement),
    /// Tokens of `line` that are no part of a placement. They may be a label on the right of one.
    Text {
        line: Line<'a>,
        tokens: &'a [Token],
        is_on_the_right: bool,
    },
    Unread(ParseError),
}

/// Passes each part of `text`, which is the output for a board of `size`, to `found`.
pub(super) fn scan(text: &str, size: usize, notation: &Notation, found: &mut dyn FnMut(Item<'_>)) {
    let mut scanner = Scanner {
        size: size.max(1),
        notation,
        found,
        board: None,
        squares: None,
        literals: Vec::new(),
        ruler: None,
        white: None,
        placements: 0,
        follows_a_drawing: false,
        unknown_rows: 0,
    };
    for line in lines(text).filter(|line| !line.text.trim().is_empty()) {
        scanner.read(line);
    }
    scanner.end_board();
    scanner.end_squares();
    scanner.end_ruler();
    if let Some(white) = scanner.white.take() {
        (scanner.found)(Item::Placement(white));
    }
}

struct Scanner<'a> {
    size: usize,
    notation: &'a Notation,
    found: &'a mut dyn FnMut(Item<'_>),
    board: Option<PartialBoard>,
    /// A placement whose squares go on in the next line.
    squares: Option<RawPlacement>,
    /// The literals of a SAT solver's model so far.
    literals: Vec<i128>,
    /// A list such as `1 2 3 4`, which is held back. If a drawing follows, it only numbers that drawing's
    /// columns; otherwise it is a placement.
    ruler: Option<RawPlacement>,
    /// The white queens of a placement with two colors, held until the black ones have been read.
    white: Option<RawPlacement>,
    placements: usize,
    follows_a_drawing: bool,
    /// The number of consecutive lines that looked like rows of a drawing in unknown symbols.
    unknown_rows: usize,
}

impl Scanner<'_> {
    fn read(&mut self, line: Line<'_>) {
        if line.text.len() > MAX_LINE_BYTES.max(self.size.saturating_mul(MAX_BYTES_PER_QUEEN)) {
            return self.report(line.number, "the line is too long to be read".into());
        }
        if self.read_rows(line) {
            return;
        }
        let tokens: Vec<_> = tokens(line.text, self.size).collect();
        let has_words = has_words(&tokens);
        if !has_words && !tokens.iter().any(|token| token.is_number()) {
            // This is a border or a separator line, which may stand between the rows of a board.
            self.report_if_garbled(line, &tokens);
            return;
        }
        self.end_board();
        self.end_ruler();
        let runs = sequences::runs(&tokens);
        let has_literals = self.expects(Form::Literals) && self.read_literals(line, &tokens, &runs);
        if !has_literals && !self.read_squares(line, &tokens, &runs) {
            self.end_squares();
            let has_columns = self.expects(Form::Columns) && self.read_columns(line, &tokens, runs);
            if !has_columns && (has_words || !self.report_if_garbled(line, &tokens)) {
                self.pass_text(line, &tokens, false);
            }
        }
        self.follows_a_drawing = false;
    }

    fn pass_text(&mut self, line: Line<'_>, tokens: &[Token], is_on_the_right: bool) {
        if tokens.iter().any(|token| token.is_prose() || token.is_number()) {
            (self.found)(Item::Text { line, tokens, is_on_the_right });
        }
    }

    fn report(&mut self, line: usize, cause: String) {
        (self.found)(Item::Unread(ParseError { line, cause, is_a_partial_board: false }));
    }

    /// Reports a line without words as unreadable if it is nearly a row or a list. Returns whether it did.
    fn report_if_garbled(&mut self, line: Line<'_>, tokens: &[Token]) -> bool {
        let size = self.size;
        if size < MIN_LEARNABLE_SIZE {
            return false;
        }
        self.unknown_rows =
            if drawings::could_be_a_row(line.text, size) { self.unknown_rows + 1 } else { 0 };
        let symbols = self.notation.symbols.as_ref();
        let numbers = tokens.iter().filter(|token| token.is_number()).count();
        let has_lists = self.expects(Form::Columns) || self.expects(Form::Pairs);
        let expected = if has_lists && numbers + 1 >= size {
            format!("{size} columns or squares")
        } else if self.unknown_rows >= size
            || symbols.is_some_and(|symbols| symbols.nearly_fits(line.text, size))
        {
            format!("a row of {size} squares")
        } else {
            return false;
        };
        let found = excerpt(line.text.trim());
        self.report(line.number, format!("expected {expected}, found {found}"));
        true
    }

    fn expects(&self, form: Form) -> bool {
        self.notation.forms.contains(&form)
    }

    fn emit(&mut self, mut written: RawPlacement) {
        if self.notation.has_two_colors && written.form != Form::Drawing {
            let Some(mut white) = self.white.take() else {
                self.white = Some(written);
                return;
            };
            white.queens.append(&mut written.queens);
            written = white;
        }
        self.placements += 1;
        (self.found)(Item::Placement(written));
    }
}

/// The skeleton of `tokens`, which stand on the right of a placement, if they have a word.
fn label_of(line: Line<'_>, tokens: &[Token]) -> String {
    if has_words(tokens) { skeleton(line.text, tokens) } else { String::new() }
}
