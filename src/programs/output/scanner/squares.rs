//! Putting squares together into placements, from one line or from many.

use super::{SHORTEST_LIST, Scanner};
use crate::programs::output::Form;
use crate::programs::output::lines::Line;
use crate::programs::output::sequences::{self, Pair, Run, Spanned};
use crate::programs::output::tokens::{Token, skeleton};

impl Scanner<'_> {
    /// Reads the squares on `line`, and says whether it has any.
    pub(super) fn read_squares(&mut self, line: Line<'_>, tokens: &[Token], runs: &[Run]) -> bool {
        if let Some((form, pair)) = self.lone_queen(line.text, tokens) {
            self.add_squares(form, line.number, vec![pair]);
            return true;
        }
        let Some((form, squares)) = self.squares_on(line.text, tokens, runs) else { return false };
        self.read_label(line.text, &tokens[..squares.tokens.start]);
        let is_wrapped = line.text.trim_end().ends_with(',');
        let has_wrong_length = !squares.value.len().is_multiple_of(self.size);
        if self.squares.is_none() && !is_wrapped && has_wrong_length {
            // It is still a placement, and is judged as one.
            self.emit(self.raw(form, line.number, squares.value));
        } else {
            self.add_squares(form, line.number, squares.value);
        }
        self.read_label(line.text, &tokens[squares.tokens.end..]);
        true
    }

    /// The square on `line`, if the program gives each queen a line like this one.
    fn lone_queen(&self, line: &str, tokens: &[Token]) -> Option<(Form, Pair)> {
        let is_like = |wanted: &Option<String>| {
            wanted.as_ref().is_some_and(|wanted| skeleton(line, tokens).ends_with(wanted))
        };
        if is_like(&self.layout.queen_line)
            && let Some(pair) = sequences::lone_pair(tokens)
        {
            Some((Form::Pairs, pair))
        } else if is_like(&self.layout.column_line)
            && let Some(column) = sequences::lone_number(tokens)
        {
            let row = self.squares.as_ref().map_or(0, |raw| raw.queens[0].len());
            Some((Form::Columns, [row as i128, column]))
        } else {
            None
        }
    }

    fn squares_on(
        &self,
        line: &str,
        tokens: &[Token],
        runs: &[Run],
    ) -> Option<(Form, Spanned<Vec<Pair>>)> {
        let least = if self.squares.is_some() { 1 } else { SHORTEST_LIST.min(self.size) };
        let pairs = sequences::bracketed_pairs(tokens, runs);
        if self.expects(Form::Pairs) && pairs.len() >= least {
            return Some((Form::Pairs, Spanned::joined(pairs)));
        }
        let chess = sequences::chess_squares(line, tokens, self.size);
        // `a1=2 a2=4` names variables, not squares.
        let is_one_name =
            chess.len() > 1 && chess.iter().all(|square| square.value[1] == chess[0].value[1]);
        if self.expects(Form::Chess) && chess.len() >= least && !is_one_name {
            return Some((Form::Chess, Spanned::joined(chess)));
        }
        let has_columns = self.size > 2 && runs.iter().any(|run| run.value.len() == self.size);
        if has_columns || !self.expects(Form::Pairs) {
            return None;
        }
        Some((Form::Pairs, sequences::mapping(tokens, runs, self.size)?))
    }

    fn add_squares(&mut self, form: Form, line: usize, pairs: Vec<Pair>) {
        for pair in pairs {
            let mut raw = self.squares.take().unwrap_or_else(|| self.raw(form, line, Vec::new()));
            raw.queens[0].push(pair);
            if raw.queens[0].len() == self.size {
                self.emit(raw);
            } else {
                self.squares = Some(raw);
            }
        }
    }

    pub(super) fn end_squares(&mut self) {
        if let Some(raw) = self.squares.take() {
            self.emit(raw);
        }
    }
}
