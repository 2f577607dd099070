//! Distinguishing lists of columns from other sequences of numbers.

use super::{SHORTEST_LIST, Scanner, label_of};
use crate::lines::Line;
use crate::notation::{Form, RawPlacement};
use crate::sequences::{self, Run, Spanned};
use crate::tokens::Token;

/// The number after this JSON key is the board's size, even at n = 1, where one number is a whole placement.
const JSON_SIZE: &str = "\"n\":";

impl Scanner<'_> {
    /// Reads the lists of columns on `line`, and says whether it has any.
    pub(super) fn read_columns(
        &mut self,
        line: Line<'_>,
        tokens: &[Token],
        runs: Vec<Run>,
    ) -> bool {
        let lists = self.lists_among(runs, line.text, tokens);
        let Some(last) = lists.last() else { return false };
        let rest = &tokens[last.tokens.end..];
        let label = if lists.len() == 1 { label_of(line, rest) } else { String::new() };
        let mut unread = 0;
        for list in lists {
            self.pass_text(line, &tokens[unread..list.tokens.start], false);
            unread = list.tokens.end;
            self.add_list(&list.value, line.number, &label);
        }
        self.pass_text(line, rest, true);
        true
    }

    fn lists_among(&self, runs: Vec<Run>, line: &str, tokens: &[Token]) -> Vec<Run> {
        let mut lists = Vec::new();
        for mut run in runs {
            if self.notation.numbers_its_squares && run.value.len() == self.size {
                // The squares are numbered row by row, so a column is what a number has beyond its row's start.
                for (square, start) in run.value.iter_mut().zip((0..).step_by(self.size)) {
                    *square = square.saturating_sub(start);
                }
            }
            if self.notation.has_digit_strings && run.value.len() < self.size {
                for index in run.tokens {
                    if let Some(value) = sequences::digit_string(line, tokens[index], self.size) {
                        lists.push(Spanned { value, tokens: index..index + 1 });
                    }
                }
            } else if self.is_list(&run.value)
                && !line[..tokens[run.tokens.start].start].ends_with(JSON_SIZE)
            {
                lists.push(run);
            }
        }
        lists
    }

    /// Whether `values` could be a list of columns. A list of the wrong length is accepted, so that it is
    /// judged as a wrong placement and not ignored.
    fn is_list(&self, values: &[i128]) -> bool {
        let after_ordinal = if values.len() > self.size { &values[1..] } else { values };
        values.len() >= SHORTEST_LIST.min(self.size)
            && after_ordinal.iter().all(|&value| sequences::is_small(value, self.size + 1))
    }

    /// Drops an extra first value from `values` if it could be the running number of the solution, or the
    /// unused element 0 of an array that is indexed from 1.
    fn without_ordinal<'v>(&self, values: &'v [i128]) -> &'v [i128] {
        if values.len() <= self.size || values.len() % self.size != 1 {
            return values;
        }
        let follows = |earlier: usize| (0..=1).contains(&values[0].saturating_sub(earlier as i128));
        let is_an_ordinal = (1..=self.notation.forms.len()).any(|it| follows(self.placements / it));
        if values[0] <= 0 || is_an_ordinal { &values[1..] } else { values }
    }

    fn add_list(&mut self, values: &[i128], line: usize, label: &str) {
        let size = self.size;
        let values = self.without_ordinal(values);
        let written = |columns: &[i128]| {
            let pairs = (0..).zip(columns).map(|(row, &column)| [row, column]).collect();
            RawPlacement { label: label.into(), ..RawPlacement::new(Form::Columns, line, pairs) }
        };
        // A list that is longer than the board is read as several placements if one of them uses every
        // column. Otherwise it is more likely an array of flags.
        let uses_every_column = |columns: &[i128]| sequences::are_distinct(columns.iter());
        let are_several = values.len().is_multiple_of(size)
            && (values.len() == size || values.chunks(size).any(uses_every_column));
        if !are_several && values.len() > size + 1 {
            return self.report(line, format!("expected {size} columns, found {}", values.len()));
        }
        for columns in values.chunks(if are_several { size } else { values.len() }) {
            self.end_ruler();
            if columns.len() < 2 || !sequences::is_ruler(columns) {
                self.emit(written(columns));
            } else if !self.follows_a_drawing {
                self.ruler = Some(written(columns));
            }
        }
    }

    /// Emits a list such as `1 2 3 4` that was held back, now that no drawing has followed it.
    pub(super) fn end_ruler(&mut self) {
        if let Some(written) = self.ruler.take() {
            self.emit(written);
        }
    }
}
