//! The numbers and remarks in the text around the placements.

use std::collections::{BTreeMap, HashMap};

use super::labels::{self, Around, Label};
use super::remarks::{self, Caption, Remark};
use super::tokens::{Token, skeleton};
use super::wording::{self, without_prompt};

/// A flood of ever new text is followed only this far.
const MAX_PLACES: usize = 4096;
const MAX_VALUES: usize = 64;
/// So much of a line is kept to show it, and is searched for words.
const MAX_SHOWN: usize = 200;

/// Where a number stands: on which kind of line, and as which of its numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub skeleton: String,
    pub index: usize,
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

/// A line which says that the search has failed, or that a placement has conflicts.
pub(super) struct Admission {
    pub skeleton: String,
    /// Whether all that it does is to count conflicts.
    pub is_only_a_number: bool,
    pub placements_before: usize,
}

/// What a line means for the placements after it.
#[derive(Default)]
pub(super) struct Introduction {
    pub skeleton: String,
    /// `None` if the caption before it still holds.
    pub caption: Option<Caption>,
}

#[derive(Default)]
pub(super) struct Prose {
    pub mentions: BTreeMap<Place, Mention>,
    /// By skeleton. Most lines repeat, and this spares reading them again.
    pub remarks: HashMap<String, Remark>,
    /// The latest, unless a claim of success came after it.
    pub admission: Option<Admission>,
    /// Whether any line says beyond doubt that there is no solution.
    pub denies_flatly: bool,
    pub lines: usize,
    /// If the last line was one like "Time in ms:", how many placements came before it.
    statistic_is_due: Option<usize>,
}

/// The tokens of a line that are neither a placement nor a prompt.
struct Stretch<'a> {
    line: &'a str,
    tokens: &'a [Token],
    /// The start of their text.
    text: &'a str,
    skeleton: String,
    placements_before: usize,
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
        let has_words = tokens.iter().any(|token| token.is_prose());
        self.lines += usize::from(has_words);
        let is_a_statistic = self.statistic_is_due.take() == Some(placements_before) && !has_words;
        let tokens = after_prompt(line, tokens);
        if tokens.is_empty() || is_a_statistic {
            return Introduction::default();
        }
        let stretch = Stretch {
            line,
            tokens,
            text: text_of(line, tokens),
            skeleton: skeleton(line, &tokens[..tokens.len().min(MAX_SHOWN)]),
            placements_before,
        };
        self.read_numbers(&stretch, size);
        let caption = self.read_words(&stretch);
        if stretch.text.ends_with([':', '='])
            && !stretch.skeleton.contains('#')
            && caption.is_none()
            && !wording::SOLUTIONS.is_match(stretch.text)
        {
            self.statistic_is_due = Some(placements_before);
        }
        Introduction { skeleton: stretch.skeleton, caption }
    }

    fn read_numbers(&mut self, stretch: &Stretch<'_>, size: usize) {
        let Stretch { line, tokens, text, placements_before, .. } = *stretch;
        for (index, around) in Around::each(line, tokens).take(MAX_VALUES).enumerate() {
            let place = Place { skeleton: stretch.skeleton.clone(), index };
            let value = around.token.whole_value();
            if let Some(mention) = self.mentions.get_mut(&place) {
                mention.add(value, placements_before);
                continue;
            }
            let label = if labels::is_in_a_path(line, around.token) {
                Label::Other
            } else {
                around.label(text, size)
            };
            // A total may still come at the end of a flood.
            let room = if label >= Label::Total { 2 * MAX_PLACES } else { MAX_PLACES };
            if self.mentions.len() < room {
                let mention = Mention {
                    label,
                    says_total: wording::TOTAL.is_match(text),
                    values: vec![value],
                    last: value,
                    times: 1,
                    placements_before,
                    line: text.into(),
                };
                self.mentions.insert(place, mention);
            }
        }
    }

    /// Returns the caption that the words are.
    fn read_words(&mut self, stretch: &Stretch<'_>) -> Option<Caption> {
        let Stretch { text, placements_before, .. } = *stretch;
        let has_room = self.remarks.len() < MAX_PLACES;
        let mut unkept = None;
        let remark = match self.remarks.get_mut(&stretch.skeleton) {
            Some(known) => known,
            None => unkept.insert(Remark::of(text, placements_before)),
        };
        remark.times += 1;
        self.denies_flatly |= remark.denies_flatly;
        if remark.admits_failure() || remark.counts_conflicts && remarks::has_conflicts(text) {
            // "Stuck", and then the conflicts of the same placement, is still more than a number.
            let adds_nothing = !remark.admits_failure()
                && self.admission.as_ref().is_some_and(|earlier| {
                    !earlier.is_only_a_number && earlier.placements_before + 1 >= placements_before
                });
            if !adds_nothing {
                self.admission = Some(Admission {
                    skeleton: stretch.skeleton.clone(),
                    is_only_a_number: !remark.admits_failure(),
                    placements_before,
                });
            }
        } else if remark.claims_success || remark.counts_conflicts {
            self.admission = None;
        }
        let caption = remark.caption;
        if let Some(remark) = unkept.filter(|_| has_room) {
            self.remarks.insert(stretch.skeleton.clone(), remark);
        }
        caption
    }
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

/// The tokens that follow a prompt, so that the first line of an answer reads like the others.
fn after_prompt<'a>(line: &str, tokens: &'a [Token]) -> &'a [Token] {
    let Some(first) = tokens.first() else { return tokens };
    let text = text_of(line, tokens);
    let prompt = &text[..text.len() - without_prompt(text).len()];
    // "Solutions for the input 8: 92" has the word, but is no prompt.
    if prompt.is_empty() || wording::SOLUTIONS.is_match(prompt) {
        return tokens;
    }
    &tokens[tokens.partition_point(|token| token.start < first.start + prompt.len())..]
}

/// The start of the text that `tokens`, of which there is at least one, take on `line`.
fn text_of<'a>(line: &'a str, tokens: &[Token]) -> &'a str {
    let text = &line[tokens[0].start..tokens[tokens.len() - 1].end];
    &text[..text.floor_char_boundary(MAX_SHOWN)]
}
