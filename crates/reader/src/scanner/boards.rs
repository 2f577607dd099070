//! Putting drawn rows together into boards.

use super::{Item, ParseError, Scanner};
use crate::drawings::Content;
use crate::lines::Line;
use crate::notation::{Form, MIN_LEARNABLE_SIZE, RawPlacement};
use crate::sequences::Pair;
use crate::tokens::{has_words, tokens};

/// A drawing whose rows are still being read.
pub(super) struct PartialBoard {
    line: usize,
    /// The squares so far, row by row.
    squares: Vec<Content>,
    starts_in_prose: bool,
}

impl PartialBoard {
    fn into_written(self, size: usize) -> RawPlacement {
        let queens_of = |color: Content| -> Vec<Pair> {
            let indices = (0..self.squares.len()).filter(|&index| self.squares[index] == color);
            indices.map(|index| [(index / size) as i128, (index % size) as i128]).collect()
        };
        let mut written = RawPlacement::new(Form::Drawing, self.line, queens_of(Content::White));
        if self.squares.contains(&Content::Black) {
            written.queens.push(queens_of(Content::Black));
        }
        written
    }
}

impl Scanner<'_> {
    /// Reads the rows that are drawn on `line`, and says whether it has any.
    pub(super) fn read_rows(&mut self, line: Line<'_>) -> bool {
        let Some(symbols) = &self.notation.symbols else { return false };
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
            let empty = PartialBoard { line: line.number, squares: Vec::new(), starts_in_prose };
            self.board.get_or_insert(empty).squares.extend(row);
            if let Some(whole) = self.board.take_if(|it| it.squares.len() / self.size == self.size)
            {
                self.emit(whole.into_written(self.size));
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
        let rows = board.squares.len() / self.size;
        // A single row within a sentence is a chance match, such as the decimals of a time, and is not
        // reported.
        let is_an_accident = rows == 1 && board.starts_in_prose;
        if !is_an_accident && self.size >= MIN_LEARNABLE_SIZE {
            let cause = format!("expected {} rows in this board, found {rows}", self.size);
            let error = ParseError { line: board.line, cause, is_a_partial_board: true };
            (self.found)(Item::Unread(error));
        }
    }
}
