//! Putting drawn rows together into boards.

use super::{Raw, Scanner};
use crate::programs::output::Form;
use crate::programs::output::drawings::Content;
use crate::programs::output::layout::LEAST_TELLING_SIZE;
use crate::programs::output::lines::Line;
use crate::programs::output::sequences::Pair;
use crate::programs::output::tokens::tokens;

/// A drawing that lacks rows.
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
}

impl Scanner<'_> {
    /// Reads the rows that are drawn on `line`, and says whether it has any.
    pub(super) fn read_rows(&mut self, line: Line<'_>) -> bool {
        let Some(symbols) = &self.layout.symbols else { return false };
        let Some(drawn) = symbols.rows_on(line.text, self.size, self.board.is_some()) else {
            return false;
        };
        self.ruler = None;
        self.strange_rows = 0;
        self.end_squares();
        let starts_in_prose = self.read_margin(drawn.before);
        for row in drawn.squares.chunks(self.size) {
            let empty = PartialBoard { line: line.number, starts_in_prose, ..Default::default() };
            self.board.get_or_insert(empty).add(row);
            if let Some(whole) = self.board.take_if(|board| board.rows == self.size) {
                self.emit(self.raw_of(whole));
            }
        }
        self.read_margin(drawn.after);
        self.follows_a_drawing = true;
        true
    }

    fn read_margin(&mut self, text: &str) -> bool {
        self.read_label(text, &Vec::from_iter(tokens(text, self.size)))
    }

    fn raw_of(&self, board: PartialBoard) -> Raw {
        let mut raw = self.raw(Form::Drawing, board.line, board.white);
        if !board.black.is_empty() {
            raw.queens.push(board.black);
        }
        raw
    }

    pub(super) fn end_board(&mut self) {
        let Some(board) = self.board.take() else { return };
        // One row in a sentence is an accident, such as the decimals of a time.
        let is_an_accident = board.rows == 1 && board.starts_in_prose;
        if !is_an_accident && self.size >= LEAST_TELLING_SIZE {
            let cause = format!("expected {} rows in this board, found {}", self.size, board.rows);
            self.report(board.line, cause);
        }
    }
}
