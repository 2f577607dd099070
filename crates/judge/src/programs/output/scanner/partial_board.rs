//! A drawing whose rows are still being read.

use crate::programs::output::drawings::Content;
use crate::programs::output::notation::{Form, Written};
use crate::programs::output::sequences::Pair;

/// A drawing that lacks rows.
#[derive(Default)]
pub(super) struct PartialBoard {
    pub(super) line: usize,
    pub(super) rows: usize,
    pub(super) white: Vec<Pair>,
    pub(super) black: Vec<Pair>,
    pub(super) starts_in_prose: bool,
}

impl PartialBoard {
    pub(super) fn add(&mut self, row: &[Content]) {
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

    pub(super) fn into_written(self) -> Written {
        let mut written = Written::new(Form::Drawing, self.line, self.white);
        if !self.black.is_empty() {
            written.queens.push(self.black);
        }
        written
    }
}
