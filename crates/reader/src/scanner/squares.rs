//! Putting squares together into placements, from one line or from many.

use super::{SHORTEST_LIST, Scanner, label_of};
use crate::lines::Line;
use crate::notation::{Form, RawPlacement};
use crate::sequences::{self, Pair, Run, Spanned, is_small};
use crate::tokens::{Token, has_words, skeleton};

impl Scanner<'_> {
    /// Reads the squares on `line`, and says whether it has any.
    pub(super) fn read_squares(&mut self, line: Line<'_>, tokens: &[Token], runs: &[Run]) -> bool {
        if let Some((form, pair)) = self.lone_queen(line.text, tokens) {
            self.add_squares(RawPlacement::new(form, line.number, vec![pair]));
            return true;
        }
        let Some((form, squares)) = self.squares_on(line.text, tokens, runs) else { return false };
        self.pass_text(line, &tokens[..squares.tokens.start], false);
        let rest = &tokens[squares.tokens.end..];
        let is_wrapped = line.text.trim_end().ends_with(',');
        let is_one_placement = squares.value.len() == self.size
            || (!is_wrapped && !squares.value.len().is_multiple_of(self.size));
        let written = RawPlacement::new(form, line.number, squares.value);
        if self.squares.is_none() && is_one_placement {
            // A list with too few or too many squares is still a placement, and is judged as one.
            self.emit(RawPlacement { label: label_of(line, rest), ..written });
        } else {
            self.add_squares(written);
        }
        self.pass_text(line, rest, true);
        true
    }

    /// Reads the part of a SAT solver's model that is on `line`, and says whether it has one. A model
    /// names the variables in order, and the first of them are the squares, row by row.
    pub(super) fn read_literals(&mut self, line: Line<'_>, tokens: &[Token], runs: &[Run]) -> bool {
        let size = self.size as i128;
        let mut has_literals = false;
        for run in runs {
            // A model may end with a 0, as a clause does.
            let literals = run.value.strip_suffix(&[0]).unwrap_or(&run.value);
            let variables = || literals.iter().map(|literal| literal.unsigned_abs());
            let start_at = |first: usize| variables().eq((first as u128..).take(literals.len()));
            let has_a_negation = literals.iter().any(|&literal| literal < 0);
            if literals.len() > SHORTEST_LIST && has_a_negation && start_at(1) {
                self.literals.clear();
                let start = if has_literals { run.tokens.start } else { 0 };
                self.pass_text(line, &tokens[start..run.tokens.start], false);
            } else if self.literals.is_empty() || !start_at(self.literals.len() + 1) {
                self.literals.clear();
                continue;
            }
            has_literals = true;
            let lacked_squares = (self.literals.len() as i128) < size * size;
            self.literals.extend(literals);
            if lacked_squares && self.literals.len() as i128 >= size * size {
                let queens =
                    self.literals.iter().filter(|literal| (1..=size * size).contains(literal));
                let queens = queens.map(|literal| [(literal - 1) / size, (literal - 1) % size]);
                self.emit(RawPlacement::new(Form::Literals, line.number, queens.collect()));
            }
        }
        has_literals
    }

    /// The square on `line`, if the program gives each queen a line like this one.
    fn lone_queen(&self, line: &str, tokens: &[Token]) -> Option<(Form, Pair)> {
        let is_like = |wanted: &Option<String>| {
            wanted.as_ref().is_some_and(|wanted| skeleton(line, tokens).ends_with(wanted))
        };
        match sequences::integers(tokens)?[..] {
            [.., row, column] if is_like(&self.notation.queen_line) => {
                Some((Form::Pairs, [row, column]))
            }
            [column] if has_words(tokens) && is_like(&self.notation.column_line) => {
                let row = self.squares.as_ref().map_or(0, |written| written.queens[0].len());
                Some((Form::Columns, [row as i128, column]))
            }
            _ => None,
        }
    }

    fn squares_on(
        &self,
        line: &str,
        tokens: &[Token],
        runs: &[Run],
    ) -> Option<(Form, Spanned<Vec<Pair>>)> {
        let min_squares = if self.squares.is_some() { 1 } else { SHORTEST_LIST.min(self.size) };
        if self.expects(Form::Pairs) {
            let pairs = sequences::bracketed_pairs(tokens, runs, self.size);
            if pairs.len() >= min_squares {
                return Some((Form::Pairs, Spanned::joined(pairs)));
            }
        }
        if self.expects(Form::Chess) {
            let chess = sequences::chess_squares(line, tokens, self.size);
            // Squares that are all in one file, as in `a1=2 a2=4`, are names of variables and not chess
            // notation.
            let is_one_name =
                chess.len() > 1 && chess.iter().all(|square| square.value[1] == chess[0].value[1]);
            if chess.len() >= min_squares && !is_one_name {
                return Some((Form::Chess, Spanned::joined(chess)));
            }
        }
        let is_a_list =
            |run: &Run| run.value.len() == self.size && is_small(run.value[0], self.size);
        let has_columns = self.size > 2 && runs.iter().any(is_a_list);
        if has_columns || !self.expects(Form::Pairs) {
            return None;
        }
        Some((Form::Pairs, sequences::mapping(tokens, runs, self.size)?))
    }

    /// Adds the squares of `part` to the unfinished placement. Each placement is emitted as soon as it has a
    /// queen for every row, and the remaining squares start the next one.
    fn add_squares(&mut self, part: RawPlacement) {
        for &pair in &part.queens[0] {
            let empty = || RawPlacement::new(part.form, part.line, Vec::new());
            let queens = &mut self.squares.get_or_insert_with(empty).queens[0];
            queens.push(pair);
            if queens.len() == self.size {
                self.end_squares();
            }
        }
    }

    pub(super) fn end_squares(&mut self) {
        if let Some(written) = self.squares.take() {
            self.emit(written);
        }
    }
}
