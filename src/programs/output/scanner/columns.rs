//! Telling lists of columns from other numbers in a row.

use super::{SHORTEST_LIST, Scanner};
use crate::programs::output::lines::Line;
use crate::programs::output::sequences::{self, Run, Spanned};
use crate::programs::output::tokens::Token;
use crate::programs::output::{Form, wording};

/// What follows this is a size, even where one number is a whole placement.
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
        let Some(first) = lists.first() else { return false };
        let label = &line.text[..tokens[first.tokens.start].start];
        let mut unread = 0;
        for list in lists {
            self.read_label(line.text, &tokens[unread..list.tokens.start]);
            unread = list.tokens.end;
            let columns = self.without_ordinal(&list.value);
            let are_whole = columns.len().is_multiple_of(self.size);
            for placement in columns.chunks(if are_whole { self.size } else { columns.len() }) {
                self.add_columns(placement, line.number, label);
            }
        }
        self.read_label(line.text, &tokens[unread..]);
        true
    }

    fn lists_among(&self, runs: Vec<Run>, line: &str, tokens: &[Token]) -> Vec<Run> {
        let mut lists = Vec::new();
        for mut run in runs {
            if self.layout.numbers_its_squares && run.value.len() == self.size {
                run.value = sequences::within_their_rows(&run.value);
            }
            if self.layout.has_digit_strings && run.value.len() < self.size {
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

    /// A list of the wrong length is still a placement, and is judged as one.
    fn is_list(&self, values: &[i128]) -> bool {
        let after_ordinal = if values.len() > self.size { &values[1..] } else { values };
        let are_small =
            after_ordinal.iter().all(|&value| sequences::is_small(value, self.size + 1));
        let is_known = self.layout.has(Form::Columns);
        let is_long_enough = values.len() >= self.size
            || values.len() >= SHORTEST_LIST && (is_known || 2 * values.len() > self.size);
        self.expects(Form::Columns)
            && is_long_enough
            && (are_small || is_known && values.len() == self.size)
    }

    /// The number of the solution may come first, or the unused slot of an array that counts from 1.
    fn without_ordinal<'v>(&self, values: &'v [i128]) -> &'v [i128] {
        let has_one_more = values.len() > self.size && values.len() % self.size == 1;
        if has_one_more && self.could_be_an_ordinal(values[0]) { &values[1..] } else { values }
    }

    fn could_be_an_ordinal(&self, value: i128) -> bool {
        let comes_after = |earlier: usize| value == earlier as i128 || value == earlier as i128 + 1;
        let forms = self.layout.origins.len().max(1);
        (-1..=0).contains(&value)
            || self.layout.symbols.is_some()
            || comes_after(self.scanned.placements)
            || comes_after(self.scanned.placements / forms)
    }

    /// `label` is the text at the start of the line.
    fn add_columns(&mut self, columns: &[i128], line: usize, label: &str) {
        let pairs = (0..).zip(columns).map(|(row, &column)| [row, column]).collect();
        let raw = self.raw(Form::Columns, line, pairs);
        self.end_ruler();
        if columns.len() < 2 || !sequences::is_ruler(columns) {
            self.emit(raw);
        } else if !self.follows_a_drawing && !is_axis_label(label) {
            self.ruler = Some(raw);
        }
    }

    pub(super) fn end_ruler(&mut self) {
        if let Some(raw) = self.ruler.take() {
            self.emit(raw);
        }
    }
}

/// Whether `label` names an axis, as in `Row: 1 2 3 4`, and does not just ask for the number of queens.
fn is_axis_label(label: &str) -> bool {
    let label = wording::without_prompt(label);
    label.split_whitespace().count() <= 2 && wording::AXIS.is_match(label)
}
