//! Putting drawn rows together into boards.

use super::{Item, ParseError, Scanner};
use crate::drawings::Content;
use crate::lines::Line;
use crate::notation::{Form, MIN_LEARNABLE_SIZE, RawPlacement};
use crate::sequences::Pair;
use crate::tokens::{has_words, tokens};

/// A drawing whose rows are still being read.
#[derive(Default)]
pub(super) struct PartialBoard {
    line: usize,
    rows: usize,
    white: Vec<Pair>,
    black: Vec<Pair>,
    starts_in_prose: bool,
}

impl PartialBoard {
    fn add(&mut self, row: &[Content]) {
        for (column, content) in row.iter().enumerate() {
            let square = [self.rows as i128, column as i128];
            match content {
                Content::Blank => {}
                Content::White => self.white.push(square),
                Content::Black => self.black.push(square),
            }
        }
        self.rows += 1;
    }

    fn into_written(self) -> RawPlacement {
        let mut written = RawPlacement::new(Form::Drawing, self.line, self.white);
        if !self.black.is_empty() {
            written.queens.push(self.black);
        }
        written
    }
}

impl Scanner<'_> {
    /// Reads the rows that are drawn on `line`, and says whether it has any.
    pub(super) fn read_rows(&mut self, line: Line<'_>) -> bool {
        let Some(symbols) = self.notation.drawing_symbols() else { return false };
        let Some(drawn) = symbols.rows_on(line.text, self.size, self.board.is_some()) else {
            return false;
        };
        if self.board.is_none() && (2..self.size).contains(&(drawn.squares.len() / self.size)) {
            self.report(line.number, "boards that stand side by side are not read".into());
            return true;
        }
        self.ruler = None;
        self.unknown_rows = 0;
        self.end_squares();
        let starts_in_prose = self.read_margin(Line { text: drawn.before, ..line }, false);
        for row in drawn.squares.chunks(self.size) {
            let empty = PartialBoard { line: line.number, starts_in_prose, ..Default::default() };
            self.board.get_or_insert(empty).add(row);
            if let Some(whole) = self.board.take_if(|board| board.rows == self.size) {
                self.emit(whole.into_written());
            }
        }
        self.read_margin(Line { text: drawn.after, ..line }, true);
        self.follows_a_drawing = true;
        true
    }

    /// Passes on the text beside a row if it has words, and so is more than the row's number. Returns whether
    /// it did.
    fn read_margin(&mut self, margin: Line<'_>, is_on_the_right: bool) -> bool {
        let tokens: Vec<_> = tokens(margin.text, self.size).collect();
        let has_words = has_words(&tokens);
        if has_words {
            self.pass_text(margin, &tokens, is_on_the_right);
        }
        has_words
    }

    /// Ends the drawing that is being read, if there is one, and reports that it lacks rows.
    pub(super) fn end_board(&mut self) {
        let Some(board) = self.board.take() else { return };
        // A single row within a sentence is a chance match, such as the decimals of a time, and is not
        // reported.
        let is_an_accident = board.rows == 1 && board.starts_in_prose;
        if !is_an_accident && self.size >= MIN_LEARNABLE_SIZE {
            let cause = format!("expected {} rows in this board, found {}", self.size, board.rows);
            let error = ParseError { line: board.line, cause, is_a_partial_board: true };
            (self.found)(Item::Unread(error));
        }
    }
}
