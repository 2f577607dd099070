//! Inferring the board size from the placements in an output, when the size is not given.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use queenlab_core::board::Rules;

use super::learn::{self, abridged};
use super::lines::lines;
use super::notation::{Form, MIN_LEARNABLE_SIZE, RawPlacement};
use super::scanner::{self, Item};
use super::tokens::{skeleton, tokens};
use super::{SizedOutput, drawings, sequences};
use crate::ranking::commonest_first;

/// The number of lines that are searched for candidate sizes. The `SIZES_TRIED` likeliest candidates are
/// tried.
const LINES_LOOKED_AT: usize = 200;
const SIZES_TRIED: usize = 12;
const HUGE_LINE: usize = 1 << 14;
/// If no number on a huge line exceeds this, the line holds many small placements and not one huge placement.
const LARGEST_LISTED: usize = 64;

/// A valid solution counts this many times as much as an invalid whole placement, because it is far less
/// likely to appear by chance.
const SOLUTION_WEIGHT: usize = 1000;

/// The size under which most of `text` reads as whole placements.
pub fn infer_size(text: &str, rules: Rules) -> Option<usize> {
    let huge_line = lines(text).take(LINES_LOOKED_AT).find(|line| line.text.len() > HUGE_LINE);
    if let Some(size) = huge_line.and_then(|line| estimate_from_huge_list(line.text)) {
        return Some(size);
    }
    let score = |size: usize| -> usize {
        let output = SizedOutput { size, rules, text };
        let all = learn::guess(output).placements;
        // Lists that are too long speak against a size, even if a few are solutions without their first number.
        let fitting = all.iter().filter(|written| written.queens[0].len() <= size).count();
        all.iter().map(|it| score_of(it, output)).sum::<usize>() * (fitting + 1) / (all.len() + 1)
    };
    let sizes = likeliest_sizes(&abridged(text, 0), HUGE_LINE.min(text.len()));
    let (best, size) = sizes.into_iter().map(|size| (score(size), size)).max()?;
    (best > 0).then_some(size)
}

/// A score for how much of `output` the placement explains, if the size of `output` is right.
fn score_of(written: &RawPlacement, output: SizedOutput<'_>) -> usize {
    let (queens, size) = (&written.queens[0], output.size);
    let weight = if written.origin_as_solution(output).is_some() { SOLUTION_WEIGHT } else { 1 };
    // A list of 8 columns could also be read as two lists of 4, but then some queens would be off the board.
    let is_whole = queens.len() == size
        && queens.iter().flatten().all(|&value| sequences::is_small(value, size));
    match written.form {
        Form::Drawing | Form::Literals if is_whole => 2 * weight * size * size,
        Form::Drawing | Form::Literals => weight * size * size,
        _ if is_whole => weight * size,
        _ => 0,
    }
}

/// The sizes up to `largest` that the most lines of `sample` suggest.
fn likeliest_sizes(sample: &str, largest: usize) -> Vec<usize> {
    let first = || lines(sample).take(LINES_LOOKED_AT).map(|line| line.text);
    let last = sample.lines().rev().take(LINES_LOOKED_AT);
    let mut votes: Vec<_> = first().chain(last).flat_map(suggested_by).collect();
    // With one queen on each line, the size is the number of lines of that kind.
    let skeletons = first().map(|line| skeleton(line, &tokens(line, 0).collect::<Vec<_>>()));
    for (_, lines) in commonest_first(skeletons) {
        votes.extend(repeat_n(lines, lines));
    }
    votes.retain(|size| (MIN_LEARNABLE_SIZE..=largest).contains(size));
    commonest_first(votes).into_iter().map(|(size, _)| size).take(SIZES_TRIED).collect()
}

fn suggested_by(line: &str) -> BTreeSet<usize> {
    let tokens: Vec<_> = tokens(line, usize::MAX).collect();
    let mut sizes: BTreeSet<_> = drawings::widths(line).collect();
    // A queen is written as one number or two, and the running number of the placement may come first.
    for run in sequences::runs(&tokens) {
        let length = run.value.len();
        sizes.extend([length, length / 2, length - 1, length.isqrt()]);
    }
    let numbers = tokens.iter().filter(|token| token.is_number()).count();
    sizes.extend([numbers, numbers / 2]);
    // The largest column equals the size if columns count from 1, and is one less if they count from 0.
    let integers = tokens.iter().filter_map(|token| usize::try_from(token.integer()?).ok());
    sizes.extend(integers.max().into_iter().flat_map(|most| [most, most.saturating_add(1)]));
    sizes
}

/// Estimates the size of a board with thousands of queens on `line`, from how many numbers it has and from
/// the largest. Parsing the line for several sizes would take too long.
fn estimate_from_huge_list(line: &str) -> Option<usize> {
    let mut numbers: usize = 0;
    let mut largest = 0;
    for value in tokens(line, usize::MAX).filter_map(|token| token.integer()) {
        numbers += 1;
        largest = value.max(largest);
    }
    let largest = usize::try_from(largest).ok().filter(|&largest| largest > LARGEST_LISTED)?;
    // Each row gives 1, 2 or 4 numbers, since a queen is one number or two and there are one or two colors.
    // JSON has one more number, the size.
    let sizes =
        [1, 2, 4].into_iter().flat_map(|per_row| [numbers / per_row, (numbers - 1) / per_row]);
    let is_json = line.contains("\"n\"");
    sizes.min_by_key(|size| size.abs_diff(largest + usize::from(!is_json)))
}

/// The size of placements that are too small to be told from other text, if `text` has nothing else.
pub fn infer_tiny_size(text: &str) -> Option<usize> {
    let text = abridged(text, 0);
    let notation = learn::usual_notation(&text);
    // In JSON, the keys and the size always stand beside the placements.
    let is_json = text.contains('{');
    (1..MIN_LEARNABLE_SIZE).rev().find(|&size| {
        let output = SizedOutput { size, rules: Rules::QUEENS, text: &text };
        let (mut has_a_placement, mut has_anything_else) = (false, false);
        scanner::scan(&text, size, &notation, &mut |item| match item {
            Item::Placement(written) if score_of(&written, output) > 0 => has_a_placement = true,
            Item::Text { .. } | Item::Unread(_) if is_json => {}
            _ => has_anything_else = true,
        });
        has_a_placement && !has_anything_else
    })
}

/// Whether some squares of the boards in `output` are drawn as blocked.
pub fn draws_blocked_squares(output: SizedOutput<'_>) -> bool {
    // A single square is too little to learn symbols from.
    output.size > 1 && learn::guess(output).notation.symbols.is_some_and(|it| it.shows_blocked())
}

/// Whether the first placement has queens of two colors, as `queenlab list` writes them.
pub fn shows_two_colors(output @ SizedOutput { size, text, .. }: SizedOutput<'_>) -> bool {
    let notation = match size {
        MIN_LEARNABLE_SIZE.. => learn::guess(output).notation,
        _ => learn::usual_notation(text),
    };
    if notation.symbols.is_some_and(|symbols| symbols.has_two_colors) {
        return true;
    }
    let numbers = |part: &str| tokens(part, size).filter(|token| token.is_number()).count();
    let Some(line) = text.lines().take(LINES_LOOKED_AT).find(|line| numbers(line) >= 2 * size)
    else {
        return false;
    };
    let parts: Vec<_> = line.split('|').collect();
    let has_two_lists = parts.len() == 2 && parts.iter().all(|part| numbers(part) >= size);
    has_two_lists || line.contains("\"black\"")
}
