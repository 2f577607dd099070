//! Cutting the output of a program that takes no size into one part for each size that it solves.
//!
//! The size is printed in some slot, as in `n = 8`. That slot is recognized because its values fit the text
//! that comes with them, which has a solution of that size or its published count.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use queenlab_core::formats::text::offset_in;

use super::learn::{self, abridged};
use super::lines::lines;
use super::notation::LEAST_TELLING_SIZE;
use super::numbers::count_of;
use super::tokens::{Token, extend_skeleton, has_a_digit, tokens};
use super::{SizedOutput, words};

/// The most sizes that a program is assumed to solve in one run, and (`LARGEST`) the largest such size.
const MOST_SIZES: usize = 64;
const LARGEST: usize = 10_000;
/// A longer line is neither a heading nor a row of a table.
const LONGEST_LINE: usize = 400;
/// The most slots that are tracked. Of those whose values rise, `SLOTS_TRIED` are tried as the size.
const MOST_SLOTS: usize = 1000;
const MOST_BYTES: usize = 1 << 20;
const ENDS_BYTES: usize = 2048;
const SLOTS_TRIED: usize = 6;
const PARTS_TRIED: usize = 8;

/// A line at which the value in a slot changes, and at which the part for a new size may therefore start or
/// end.
struct Mark {
    start: usize,
    end: usize,
    size: usize,
}

/// The slots that could hold the size, by key. Each has a flag for whether its words call it the size, and
/// its marks.
type Slots = BTreeMap<String, (bool, Vec<Mark>)>;

/// Splits `text` into one part for each size. `placed` is the size of most of its placements, if it has any.
/// The result is empty if the text does not show a size.
pub(crate) fn split(text: &str, placed: Option<usize>) -> Vec<SizedOutput<'_>> {
    let mut slots: Vec<_> = slots_in(text, placed).into_values().collect();
    slots.sort_by_key(|(is_named, marks)| (!is_named, marks[0].start));
    let rises = |marks: &[Mark]| {
        (2..=MOST_SIZES).contains(&marks.len()) && marks.is_sorted_by_key(|mark| mark.size)
    };
    let rising = || slots.iter().filter(|(_, marks)| rises(marks)).take(SLOTS_TRIED);
    // The line with the size may be a heading before its answer, or a summary after it, so both cuts are
    // tried.
    let cuts = rising().flat_map(|(_, marks)| [cut_before(marks, text), cut_after(marks, text)]);
    // Among many placements and their running numbers, the published count may appear by chance. So in an
    // output with placements, a part of three or more lines must show a solution.
    let fits = |part: SizedOutput<'_>| match placed.is_some() && part.text.lines().nth(2).is_some()
    {
        true => shows_a_solution(part),
        false => part.size != 6 && shows_an_answer(part) || shows_a_solution(part),
    };
    let fitting = |parts: &Vec<SizedOutput<'_>>| {
        let telling = parts.iter().filter(|part| part.size >= LEAST_TELLING_SIZE).take(PARTS_TRIED);
        let fitting = telling.clone().filter(|&&part| fits(part)).count();
        (fitting >= 2 && 2 * fitting >= telling.count()).then_some(Reverse(fitting))
    };
    let confirmed = cuts.filter_map(|parts| Some((fitting(&parts)?, parts)));
    if let Some((_, parts)) = confirmed.min_by_key(|(fitting, _)| *fitting) {
        return parts;
    }

    // No slot is confirmed by right answers, perhaps because the program is wrong. So the words beside the
    // numbers, or the shape of a table, must decide.
    let is_a_table = |marks: &[Mark]| marks.len() > 2 && marks[2].size == marks[0].size + 2;
    let by_words = rising().find(|(is_named, marks)| match placed {
        Some(size) => *is_named && marks.iter().any(|mark| mark.size == size),
        None => *is_named || is_a_table(marks) && marks[0].size > 1,
    });
    if let Some((_, marks)) = by_words {
        return cut_before(marks, text);
    }
    let named = slots.iter().find(|(is_named, marks)| *is_named && marks.len() == 1);
    let size = placed.or(named.map(|(_, marks)| marks[0].size));
    size.map(|size| SizedOutput { size, text }).into_iter().collect::<Vec<_>>()
}

fn slots_in(text: &str, placed: Option<usize>) -> Slots {
    let mut slots = Slots::new();
    for line in lines(text).map(|line| line.text).filter(|line| line.len() < LONGEST_LINE) {
        // A long output that keeps producing new kinds of line is not a report on several sizes.
        if slots.len() >= MOST_SLOTS && offset_in(text, line) > MOST_BYTES {
            break;
        }
        let mut key = String::new();
        // The size is one of the first two numbers of its line.
        let mut numbers_left = 2;
        for token in tokens(line, usize::MAX) {
            extend_skeleton(&mut key, line, token);
            let size = token.integer().and_then(|value| usize::try_from(value).ok());
            if let Some(size) = size.filter(|size| (1..=LARGEST).contains(size))
                && (slots.len() < MOST_SLOTS || slots.contains_key(&key))
            {
                let (_, marks) = slots
                    .entry(key.clone())
                    .or_insert_with(|| (is_named(line, token, placed), Vec::new()));
                if marks.len() <= MOST_SIZES && marks.last().is_none_or(|last| last.size != size) {
                    let start = offset_in(text, line);
                    marks.push(Mark { start, end: start + line.len(), size });
                }
            }
            numbers_left -= usize::from(token.is_number());
            if numbers_left == 0 {
                break;
            }
        }
    }
    slots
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
    let up_to_itself =
        after.split_once(&line[number.start..number.end]).map(|(between, _)| between);
    // "Solutions for 8 queens: 92" names 8, and not 92.
    words::AFTER_SIZE.is_match(up_to_itself.unwrap_or(&format!("{after}.")))
        || words::BEFORE_SIZE.is_match(before) && !has_a_digit(before)
}

/// The parts of `text` between `bounds`, each with the size of one of `marks`.
fn cut<'a>(marks: &[Mark], bounds: &[usize], text: &'a str) -> Vec<SizedOutput<'a>> {
    let texts = bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]);
    marks.iter().zip(texts).map(|(mark, text)| SizedOutput { size: mark.size, text }).collect()
}

fn cut_before<'a>(marks: &[Mark], text: &'a str) -> Vec<SizedOutput<'a>> {
    cut(marks, &marks.iter().map(|mark| mark.start).chain([text.len()]).collect::<Vec<_>>(), text)
}

fn cut_after<'a>(marks: &[Mark], text: &'a str) -> Vec<SizedOutput<'a>> {
    cut(marks, &[0].into_iter().chain(marks.iter().map(|mark| mark.end)).collect::<Vec<_>>(), text)
}

/// Whether `output` has a solution of its size.
pub(crate) fn shows_a_solution(SizedOutput { size, text }: SizedOutput<'_>) -> bool {
    let text = abridged(text, size);
    size >= LEAST_TELLING_SIZE && learn::solutions_in(&learn::guess(&text, size), &text, size) > 0
}

/// Whether `output` has a solution of its size, or the published count near its start or end. This only shows
/// which size the output is about, and does not judge the program.
pub(crate) fn shows_an_answer(output: SizedOutput<'_>) -> bool {
    let count = count_of(output.size).filter(|_| output.size > LEAST_TELLING_SIZE);
    let text = learn::abridged_to(ENDS_BYTES, output.text, 0);
    let mut numbers = text.lines().flat_map(|line| tokens(line, output.size));
    count.is_some() && numbers.any(|token| token.whole_value() == count) || shows_a_solution(output)
}
