//! The numbers and remarks in the text around the placements.

use std::collections::{BTreeMap, HashMap};

use regex::Regex;

use super::tokens::{Kind, Token, skeleton};
use super::wording::{self, Denial, without_prompt};
use crate::sys::wording::joined;

/// A flood of ever new text is followed only this far.
const MAX_PLACES: usize = 4096;
const MAX_VALUES: usize = 64;
/// So much of a line is kept to show it, and so much around a number is read as its label.
const MAX_SHOWN: usize = 200;

/// Where a number stands: on which kind of line, and as which of its numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub skeleton: String,
    pub index: usize,
}

/// What the words around a number make of it, from the least likely to be the count.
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

/// The numbers that were printed in one place.
pub(super) struct Mention {
    pub label: Label,
    /// Whether the words say that this is all of something.
    pub says_total: bool,
    /// The first few, and the last. `None` is a number that is not whole.
    pub values: Vec<Option<i128>>,
    pub last: Option<i128>,
    pub times: usize,
    /// How many placements came before the last one.
    pub placements_before: usize,
    /// The first line that has it.
    pub line: String,
}

#[derive(Default)]
pub(super) struct Prose {
    pub mentions: BTreeMap<Place, Mention>,
    /// By skeleton.
    pub denials: BTreeMap<String, Denial>,
    /// Whether a line says beyond doubt that there is no solution.
    pub denies_flatly: bool,
    pub lines: usize,
    /// By skeleton. Most lines repeat, and this spares reading them again.
    pub remarks: HashMap<String, Remark>,
}

/// One kind of line.
pub(super) struct Remark {
    /// Whether it says that the next placement is not the answer yet.
    introduces_unfinished: bool,
    pub times: usize,
    /// How many placements came before the first one.
    pub placements_before: usize,
}

/// What a line means for the placements after it.
#[derive(Default)]
pub(super) struct Introduction {
    pub skeleton: String,
    pub is_unfinished: bool,
}

impl Prose {
    /// Reads the `tokens` of `line` that are no part of a placement.
    pub fn read(
        &mut self,
        line: &str,
        tokens: &[Token],
        size: usize,
        placements_before: usize,
    ) -> Introduction {
        self.lines += usize::from(tokens.iter().any(|token| token.is_prose()));
        let tokens = after_prompt(line, tokens);
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
            return Introduction::default();
        };
        let text = start_of(&line[first.start..last.end]);
        let skeleton = skeleton(line, &tokens[..tokens.len().min(MAX_SHOWN)]);

        let numbers: Vec<_> =
            tokens.iter().filter(|token| token.is_number()).take(MAX_VALUES).collect();
        for (index, token) in numbers.iter().enumerate() {
            let place = Place { skeleton: skeleton.clone(), index };
            if !self.mentions.contains_key(&place) {
                let before = &line[index
                    .checked_sub(1)
                    .map_or(first.start, |previous| numbers[previous].end)
                    ..token.start];
                let after =
                    &line[token.end..numbers.get(index + 1).map_or(last.end, |next| next.start)];
                let follows_the_size =
                    index > 0 && numbers[index - 1].integer() == Some(size as i128);
                let around = Around {
                    line: text,
                    before,
                    after,
                    follows_the_size,
                    is_last: index + 1 == numbers.len(),
                };
                let label = around.label(**token, size);
                if self.mentions.len() >= MAX_PLACES && label < Label::Total
                    || self.mentions.len() >= 2 * MAX_PLACES
                {
                    continue;
                }
                let says_total = wording::TOTAL.is_match(text);
                let mention = Mention {
                    label,
                    says_total,
                    values: Vec::new(),
                    last: None,
                    times: 0,
                    placements_before,
                    line: text.into(),
                };
                self.mentions.insert(place.clone(), mention);
            }
            if let Some(mention) = self.mentions.get_mut(&place) {
                mention.add(token.whole_value(), placements_before);
            }
        }

        if let Some(remark) = self.remarks.get_mut(&skeleton) {
            remark.times += 1;
            return Introduction { is_unfinished: remark.introduces_unfinished, skeleton };
        }
        let is_unfinished = wording::UNFINISHED.is_match(text) && !wording::FINISHED.is_match(text);
        self.denies_flatly |= wording::FLAT_DENIAL.is_match(text);
        if self.remarks.len() < MAX_PLACES {
            self.denials.extend(wording::denial(text).map(|denial| (skeleton.clone(), denial)));
            let remark =
                Remark { introduces_unfinished: is_unfinished, times: 1, placements_before };
            self.remarks.insert(skeleton.clone(), remark);
        }
        Introduction { skeleton, is_unfinished }
    }
}

/// The tokens that follow a prompt, so that the first line of an answer reads like the others.
fn after_prompt<'a>(line: &str, tokens: &'a [Token]) -> &'a [Token] {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return tokens };
    let text = start_of(&line[first.start..last.end]);
    let prompt_end = first.start + text.len() - without_prompt(text).len();
    // "Solutions for the input 8: 92" has the word, but is no prompt.
    if wording::SOLUTIONS.is_match(&line[first.start..prompt_end]) {
        return tokens;
    }
    &tokens[tokens.partition_point(|token| token.start < prompt_end)..]
}

impl Mention {
    fn add(&mut self, value: Option<i128>, placements_before: usize) {
        if self.values.len() < MAX_VALUES {
            self.values.push(value);
        }
        self.last = value;
        self.times += 1;
        self.placements_before = placements_before;
    }
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_SHOWN)]
}

/// The text between a number and its neighbours.
struct Around<'a> {
    line: &'a str,
    before: &'a str,
    after: &'a str,
    follows_the_size: bool,
    is_last: bool,
}

impl Around<'_> {
    fn label(&self, token: Token, size: usize) -> Label {
        let before = without_prompt(self.before);
        // The size is named once, but for the second half of `8x8`.
        let may_be_size = !self.follows_the_size || before.trim().chars().count() <= 1;
        let is_size = may_be_size && wording::BEFORE_SIZE.is_match(before)
            || wording::AFTER_SIZE.is_match(self.after);
        let is_in_prompt = wording::PROMPT.is_match(before) && self.after.contains(':');
        if token.kind == Kind::Decimal
            || wording::UNIT.is_match(self.after)
            || is_in_prompt
            || is_size && token.integer() == Some(size as i128)
        {
            return Label::Other;
        }
        const CLAUSE_ENDS: [char; 6] = [',', ';', '.', '!', '|', '。'];
        let before = before.rsplit(CLAUSE_ENDS).next().unwrap_or_default();
        // In `nodes: 5 solutions: 92`, the words after a number belong to the next one.
        let labels_the_next = !self.is_last && self.after.trim_end().ends_with([':', '=']);
        let after = if labels_the_next {
            ""
        } else {
            self.after.split(CLAUSE_ENDS).next().unwrap_or_default()
        };
        const WORDS_AFTER: usize = 2;
        let after = joined(after.split_whitespace().take(WORDS_AFTER), " ");
        let near = |words: &Regex| words.is_match(before) || words.is_match(&after);

        if wording::SOLUTIONS.is_match(&after)
            || near(&wording::SOLUTIONS) && !near(&wording::STATISTIC)
        {
            if near(&wording::UP_TO_SYMMETRY) { Label::UpToSymmetry } else { Label::Solutions }
        } else if near(&wording::STATISTIC) {
            Label::Other
        } else if near(&wording::UP_TO_SYMMETRY) {
            Label::UpToSymmetry
        } else if near(&wording::TOTAL) {
            Label::Total
        } else if wording::SOLUTIONS.is_match(self.line) && !wording::STATISTIC.is_match(self.line)
        {
            // "Solutions for n = 8: 92"
            if self.follows_the_size && self.is_last {
                Label::Solutions
            } else {
                Label::NearSolutions
            }
        } else if before.contains(char::is_alphabetic) && !wording::PROMPT.is_match(before)
            || after.contains(char::is_alphabetic)
        {
            Label::Unknown
        } else {
            Label::Bare
        }
    }
}
