//! Putting drawn rows together into boards.

use super::partial_board::PartialBoard;
use super::{Item, ParseError, Scanner};
use crate::programs::output::lines::Line;
use crate::programs::output::notation::{Form, LEAST_TELLING_SIZE};
use crate::programs::output::tokens::tokens;

impl Scanner<'_> {
    /// Reads the rows that are drawn on `line`, and says whether it has any.
    pub(super) fn read_rows(&mut self, line: Line<'_>) -> bool {
        let symbols = self.notation.symbols.as_ref().filter(|_| self.expects(Form::Drawing));
        let Some(symbols) = symbols else { return false };
        let Some(drawn) = symbols.rows_on(line.text, self.size, self.board.is_some()) else {
            return false;
        };
        if self.board.is_none() && (2..self.size).contains(&(drawn.squares.len() / self.size)) {
            self.report(line.number, "boards that stand side by side are not read".into());
            return true;
        }
        self.ruler = None;
        self.strange_rows = 0;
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
        let has_words = tokens.iter().any(|token| token.is_prose());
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
        if !is_an_accident && self.size >= LEAST_TELLING_SIZE {
            let cause = format!("expected {} rows in this board, found {}", self.size, board.rows);
            (self.found)(Item::Unread(ParseError {
                line: board.line,
                cause,
                is_a_partial_board: true,
            }));
        }
    }
}
