//! Cutting the output of a program that takes no size into one part for each size that it solves.
//!
//! The size is printed in some slot, as in `n = 8`. That slot is recognized because its values fit the text
//! that comes with them, which has a solution of that size or its published count.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::{once, zip};

use queenlab_core::board::Rules;
use queenlab_core::formats::text::offset_in;

use super::lines::lines;
use super::notation::MIN_LEARNABLE_SIZE;
use super::tokens::{Token, extend_skeleton, has_a_digit, tokens};
use super::{SizedOutput, learn, words};

/// The most sizes that a program is assumed to solve in one run, and (`LARGEST_SIZE`) the largest such size.
const MAX_SIZES: usize = 64;
const LARGEST_SIZE: usize = 10_000;
/// A longer line is neither a heading nor a row of a table.
const MAX_LINE_BYTES: usize = 400;
/// The most slots that are tracked. Of those whose values rise, `SLOTS_TRIED` are tried as the size.
const MAX_SLOTS: usize = 1000;
const MAX_BYTES: usize = 1 << 20;
const ENDS_BYTES: usize = 2048;
const SLOTS_TRIED: usize = 6;
const PARTS_TRIED: usize = 8;
/// The count for this size is 4, which an output may well have by chance.
const SIZE_WITH_A_COMMON_COUNT: usize = 6;

/// A line at which the value in a slot changes, and at which the part for a new size may therefore start or
/// end.
struct Change {
    start: usize,
    end: usize,
    size: usize,
}

/// A slot that could hold the size.
struct SizeSlot {
    /// Whether the words beside the number call it the size.
    is_named: bool,
    changes: Vec<Change>,
}

impl SizeSlot {
    fn rises(&self) -> bool {
        (2..=MAX_SIZES).contains(&self.changes.len())
            && self.changes.is_sorted_by_key(|change| change.size)
    }

    /// Whether the values rise in steps of one, and do not start at 1 as the numbers of a list do.
    fn is_a_table(&self) -> bool {
        matches!(&self.changes[..], [first, _, third, ..] if first.size > 1 && third.size == first.size + 2)
    }

    /// The two ways to cut `text` into a part for each size: before each line with a new size, and after it.
    fn cuts<'a>(&self, text: &'a str, rules: Rules) -> [Vec<SizedOutput<'a>>; 2] {
        let before = self.changes.iter().map(|change| change.start).chain([text.len()]).collect();
        let after = once(0).chain(self.changes.iter().map(|change| change.end)).collect();
        [before, after].map(|bounds: Vec<usize>| {
            let texts = bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]);
            let parts = zip(&self.changes, texts);
            parts.map(|(change, text)| SizedOutput { size: change.size, rules, text }).collect()
        })
    }
}

/// Splits `text` into one part for each size. `placed` is the size of most of its placements, if it has any.
/// The result is empty if the text does not show a size.
pub fn split(text: &str, rules: Rules, placed: Option<usize>) -> Vec<SizedOutput<'_>> {
    let mut slots = slots_in(text, placed);
    slots.sort_by_key(|slot| (!slot.is_named, slot.changes[0].start));
    let rising = || slots.iter().filter(|slot| slot.rises()).take(SLOTS_TRIED);
    // The line with the size may be a heading before its answer, or a summary after it, so both cuts are
    // tried.
    let cuts = rising().flat_map(|slot| slot.cuts(text, rules));
    let confirmed = cuts.filter_map(|parts| Some((right_parts(&parts, placed.is_some())?, parts)));
    if let Some((_, parts)) = confirmed.min_by_key(|(right, _)| Reverse(*right)) {
        return parts;
    }

    // No slot is confirmed by right answers, perhaps because the program is wrong. So the words beside the
    // numbers, or the shape of a table, must decide.
    let by_words = rising().find(|slot| match placed {
        Some(size) => slot.is_named && slot.changes.iter().any(|change| change.size == size),
        None => slot.is_named || slot.is_a_table(),
    });
    if let Some(slot) = by_words {
        let [before, _] = slot.cuts(text, rules);
        return before;
    }
    let named = slots.iter().find(|slot| slot.is_named && slot.changes.len() == 1);
    let size = placed.or(named.map(|slot| slot.changes[0].size));
    size.map(|size| SizedOutput { size, rules, text }).into_iter().collect()
}

/// How many of the first `parts` have a right answer for their size, or `None` if too few do to confirm them.
fn right_parts(parts: &[SizedOutput<'_>], has_placements: bool) -> Option<usize> {
    let is_right = |part: SizedOutput<'_>| {
        // Among many placements and their running numbers, the published count may appear by chance. So in an
        // output with placements, a part of three or more lines must show a solution.
        let is_a_listing = has_placements && part.text.lines().nth(2).is_some();
        let needs_a_solution = is_a_listing || part.size == SIZE_WITH_A_COMMON_COUNT;
        if needs_a_solution { shows_a_solution(part) } else { shows_an_answer(part) }
    };
    let tried = parts.iter().filter(|part| part.size >= MIN_LEARNABLE_SIZE).take(PARTS_TRIED);
    let right = tried.clone().filter(|&&part| is_right(part)).count();
    (right >= 2 && 2 * right >= tried.count()).then_some(right)
}

fn slots_in(text: &str, placed: Option<usize>) -> Vec<SizeSlot> {
    let mut slots = BTreeMap::new();
    for line in lines(text).map(|line| line.text).filter(|line| line.len() < MAX_LINE_BYTES) {
        // A long output that keeps producing new kinds of line is not a report on several sizes.
        if slots.len() >= MAX_SLOTS && offset_in(text, line) > MAX_BYTES {
            break;
        }
        let mut key = String::new();
        // The size is one of the first two numbers of its line.
        let mut numbers_left = 2;
        for token in tokens(line, usize::MAX) {
            extend_skeleton(&mut key, line, token);
            let size = token.integer().and_then(|value| usize::try_from(value).ok());
            if let Some(size) = size.filter(|size| (1..=LARGEST_SIZE).contains(size))
                && (slots.len() < MAX_SLOTS || slots.contains_key(&key))
            {
                let new = || SizeSlot { is_named: is_named(line, token, placed), changes: vec![] };
                let changes = &mut slots.entry(key.clone()).or_insert_with(new).changes;
                let has_changed = changes.last().is_none_or(|last| last.size != size);
                if has_changed && changes.len() <= MAX_SIZES {
                    let start = offset_in(text, line);
                    changes.push(Change { start, end: start + line.len(), size });
                }
            }
            numbers_left -= usize::from(token.is_number());
            if numbers_left == 0 {
                break;
            }
        }
    }
    slots.into_values().collect()
}

/// Whether the words on `line` call `number` the size, as in `n = 8`, `8x8` or `8 queens`.
fn is_named(line: &str, number: Token, placed: Option<usize>) -> bool {
    // In "Queens: 2 4 1 3", the number after the word is the start of a placement.
    let list = tokens(&line[number.start..], usize::MAX).filter(|token| !token.is_mark(",;"));
    if Some(list.take_while(|token| token.is_number()).count()) == placed {
        return false;
    }
    let before = &line[..number.start];
    let after = &line[number.end..];
    // A sign of multiplication counts only if the same number follows it.
    let up_to_itself = after.split_once(number.text(line)).map(|(between, _)| between);
    // "Solutions for 8 queens: 92" names 8, and not 92.
    words::AFTER_SIZE.is_match(up_to_itself.unwrap_or(&format!("{after}.")))
        || (words::BEFORE_SIZE.is_match(before) && !has_a_digit(before))
}

/// Whether `output` has a solution of its size.
pub fn shows_a_solution(output: SizedOutput<'_>) -> bool {
    output.size >= MIN_LEARNABLE_SIZE && learn::guess(output).solutions > 0
}

/// Whether `output` has a solution of its size, or the published count near its start or end. This only shows
/// which size the output is about, and does not judge the program.
pub fn shows_an_answer(output: SizedOutput<'_>) -> bool {
    // A 0, or the count of a tiny board, is too common to show anything.
    let count = output.count().filter(|&count| count > 0 && output.size > MIN_LEARNABLE_SIZE);
    let text = learn::abridged_to(ENDS_BYTES, output.text, 0);
    let mut numbers = text.lines().flat_map(|line| tokens(line, output.size));
    let shows_the_count = count.is_some() && numbers.any(|token| token.whole_value() == count);
    shows_the_count || shows_a_solution(output)
}
