//! What the words around a number make of it.

use regex::Regex;

use super::tokens::{Kind, Token};
use super::wording::{self, without_prompt};
use crate::sys::wording::joined;

/// The words beyond one of these say nothing about a number.
const CLAUSE_ENDS: [char; 6] = [',', ';', '.', '!', '|', '。'];
/// Nor do more than so many words after it.
const WORDS_AFTER: usize = 2;

/// From the least likely to be the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    /// A time, a statistic, or the size of the board.
    Other,
    Unknown,
    /// No words but a prompt.
    Bare,
    /// The line is about solutions, but not the words next to the number.
    NearSolutions,
    UpToSymmetry,
    Total,
    Solutions,
}

/// A number, and the text between it and its neighbours.
pub(super) struct Around<'a> {
    pub token: Token,
    pub before: &'a str,
    pub after: &'a str,
    /// The number before it on its line.
    pub previous: Option<Token>,
    pub is_last: bool,
}

impl<'a> Around<'a> {
    /// Each number among `tokens`, which are a stretch of `line`.
    pub fn each(line: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = Self> {
        let start = tokens.first().map_or(0, |first| first.start);
        let end = tokens.last().map_or(0, |last| last.end);
        let mut numbers = tokens.iter().copied().filter(|token| token.is_number()).peekable();
        let mut latest: Option<Token> = None;
        std::iter::from_fn(move || {
            let token = numbers.next()?;
            let previous = latest.replace(token);
            let next = numbers.peek();
            Some(Self {
                token,
                before: &line[previous.map_or(start, |previous| previous.end)..token.start],
                after: &line[token.end..next.map_or(end, |next| next.start)],
                previous,
                is_last: next.is_none(),
            })
        })
    }

    /// `line` is the whole line, in the output for a board of `size`.
    pub fn label(&self, line: &str, size: usize) -> Label {
        if self.is_no_count(size) {
            return Label::Other;
        }
        let before = without_prompt(self.before).rsplit(CLAUSE_ENDS).next().unwrap_or_default();
        let after = self.own_words_after();
        let is_near = |words: &Regex| words.is_match(before) || words.is_match(&after);
        let names_solutions = wording::SOLUTIONS.is_match(&after)
            || is_near(&wording::SOLUTIONS) && !is_near(&wording::STATISTIC);
        let has_other_words = before.contains(char::is_alphabetic)
            && !wording::PROMPT.is_match(before)
            || after.contains(char::is_alphabetic);

        if !names_solutions && is_near(&wording::STATISTIC) {
            Label::Other
        } else if is_near(&wording::UP_TO_SYMMETRY) {
            Label::UpToSymmetry
        } else if names_solutions {
            Label::Solutions
        } else if is_near(&wording::TOTAL) {
            Label::Total
        } else if wording::SOLUTIONS.is_match(line) && !wording::STATISTIC.is_match(line) {
            // "Solutions for n = 8: 92"
            if self.follows(size) && self.is_last { Label::Solutions } else { Label::NearSolutions }
        } else if has_other_words {
            Label::Unknown
        } else {
            Label::Bare
        }
    }

    fn follows(&self, size: usize) -> bool {
        self.previous.and_then(Token::integer) == Some(size as i128)
    }

    /// Whether it is a measurement, the size of the board, or a part of a prompt or a menu.
    fn is_no_count(&self, size: usize) -> bool {
        let before = without_prompt(self.before);
        // The size is named once, but for the second half of `8x8`.
        let may_be_size = !self.follows(size) || before.trim().chars().count() <= 1;
        let is_called_size = may_be_size && wording::BEFORE_SIZE.is_match(before)
            || wording::AFTER_SIZE.is_match(self.after);
        let is_in_prompt = wording::PROMPT.is_match(before) && self.after.contains(':');
        let numbers_an_item = self.previous.is_none()
            && !self.before.contains(char::is_alphabetic)
            && wording::AFTER_ITEM_NUMBER.is_match(self.after);
        self.token.kind == Kind::Decimal
            || numbers_an_item
            || wording::UNIT.is_match(self.after)
            || is_in_prompt
            || is_called_size && self.token.integer() == Some(size as i128)
    }

    fn own_words_after(&self) -> String {
        // In `nodes: 5 solutions: 92`, the words after a number belong to the next one.
        if !self.is_last && self.after.trim_end().ends_with([':', '=']) {
            return String::new();
        }
        let clause = self.after.split(CLAUSE_ENDS).next().unwrap_or_default();
        joined(clause.split_whitespace().take(WORDS_AFTER), " ")
    }
}

/// Whether `token` is a part of a file's path on `line`.
pub(super) fn is_in_a_path(line: &str, token: Token) -> bool {
    let start_of_word = line[..token.start].rsplit(char::is_whitespace).next().unwrap_or_default();
    start_of_word.contains(['/', '\\']) && start_of_word.contains(char::is_alphabetic)
}
