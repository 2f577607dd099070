//! Reading a judge's input. Numbers may be spread over the lines in any way, but a grid has one row per line.

use std::ops::RangeInclusive;

use queenlab_core::board::Problem;
use queenlab_core::error::Result;
use queenlab_core::formats::grid::{Alphabet, filled_lines, is_caption, words};
use queenlab_core::formats::text::{Text, offset_in};

use super::case::Case;
use crate::formats::unexpected;

pub(super) struct Input<'a> {
    pub text: &'a Text,
    lines: Box<dyn Iterator<Item = &'a str> + 'a>,
    /// What is left of the current line.
    rest: &'a str,
    /// The text of the number that was read last, so that an error about its value can point to it.
    last: &'a str,
}

impl<'a> Input<'a> {
    pub fn new(text: &'a Text) -> Self {
        // Title lines are skipped only if something else follows them, so that a file with nothing but words
        // is an error.
        let titles = filled_lines(text).position(|line| !is_caption(line)).unwrap_or(0);
        let lines = Box::new(filled_lines(text).skip(titles));
        Self { text, lines, rest: text.end(), last: text.end() }
    }

    fn next_word(&mut self) -> Option<&'a str> {
        if words(self.rest).next().is_none() {
            self.rest = self.lines.next()?;
        }
        let word = words(self.rest).next()?;
        self.rest = &self.rest[offset_in(self.rest, word) + word.len()..];
        Some(word)
    }

    /// The next number, or `None` at the end of the input.
    pub fn next_number(&mut self, what: &str) -> Result<Option<usize>> {
        let Some(word) = self.next_word() else { return Ok(None) };
        self.last = word;
        let number: u32 = word.parse().map_err(|_| unexpected(self.text, word, what))?;
        Ok(Some(number as usize))
    }

    pub fn number(&mut self, what: &str) -> Result<usize> {
        self.number_in(0..=usize::MAX, what)
    }

    pub fn number_in(&mut self, range: RangeInclusive<usize>, what: &str) -> Result<usize> {
        match self.next_number(what)? {
            Some(number) if range.contains(&number) => Ok(number),
            Some(_) => Err(unexpected(self.text, self.last, what)),
            None => {
                let cause = format!("expected {what}, found the end of the input");
                Err(self.text.error_at(self.text.end(), cause))
            }
        }
    }

    /// One case for each size, until the size 0.
    pub fn cases_until_zero(
        &mut self,
        mut case: impl FnMut(&mut Self, usize) -> Result<Case>,
    ) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        while let Some(size @ 1..) = self.next_number("a size")? {
            cases.push(case(self, size)?);
        }
        // Whatever follows the 0 is ignored, as the judge would ignore it.
        self.lines = Box::new(std::iter::empty());
        self.rest = self.text.end();
        Ok(cases)
    }

    pub fn grid(&mut self, alphabet: &Alphabet, size: usize) -> Result<Problem> {
        if let Some(word) = words(self.rest).next() {
            return Err(unexpected(self.text, word, "the end of the line"));
        }
        alphabet.read_board(self.text, &mut self.lines, size)
    }

    pub fn finish(mut self) -> Result<()> {
        match self.next_word() {
            Some(word) => Err(unexpected(self.text, word, "the end of the input")),
            None => Ok(()),
        }
    }
}
