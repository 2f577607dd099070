//! The size of the placements in an output, when nobody has said.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::drawings::{self, Symbols};
use super::layout::{LEAST_TELLING_SIZE, sample_of};
use super::lines::lines;
use super::scanner::{self, Raw};
use super::tokens::tokens;
use super::{Form, Layout, sequences};

/// So many lines are looked at for sizes to try, and so many sizes are tried.
const LINES_LOOKED_AT: usize = 200;
const SIZES_TRIED: usize = 24;
const HUGE_LINE: usize = 1 << 14;
/// A huge line whose numbers are no larger holds many placements, and not one.
const LARGEST_LISTED: usize = 64;

/// A placement that uses every row and column is so many times less likely to be an accident.
const SPANNING_WEIGHT: usize = 4;

/// The size under which most of `text` reads as whole placements.
pub(crate) fn of_placements(text: &str) -> Option<usize> {
    let huge_line = lines(text).take(LINES_LOOKED_AT).find(|line| line.text.len() > HUGE_LINE);
    if let Some(size) = huge_line.and_then(|line| of_huge_list(line.text)) {
        return Some(size);
    }
    let sample = sample_of(text, 0);
    let sizes = likeliest_sizes(sample, HUGE_LINE.min(text.len()));
    let has_drawings = sizes
        .iter()
        .any(|&size| Symbols::learn(sample, size).is_some_and(|symbols| symbols.has_a_queen("Q")));
    let merit = |size: usize| {
        let mut layout = Layout::learn(sample, size);
        // One long array is more likely that than several short placements.
        layout.shows_arrays |= has_drawings;
        let mut merit = 0;
        scanner::scan(sample_of(text, size), size, &layout, &mut |raw| {
            merit += merit_of(&raw, size)
        });
        merit
    };
    let (best, size) = sizes.into_iter().map(|size| (merit(size), size)).max()?;
    (best > 0).then_some(size)
}

/// How much of the text `raw` explains, if the board has that `size`.
fn merit_of(raw: &Raw, size: usize) -> usize {
    let queens = &raw.queens[0];
    let is_whole = queens.len() == size;
    if raw.form == Form::Drawing {
        return size * size * if is_whole { SPANNING_WEIGHT } else { 1 };
    }
    // A list of 8 columns also reads as two of 4, but not as two that stay on the board.
    if !is_whole || !queens.iter().flatten().all(|&value| sequences::is_small(value, size)) {
        return 0;
    }
    let spans = |axis: usize| {
        let lines: HashSet<_> = queens.iter().map(|pair| pair[axis]).collect();
        lines.len() == size && !(lines.contains(&0) && lines.contains(&(size as i128)))
    };
    size * if spans(0) && spans(1) { SPANNING_WEIGHT } else { 1 }
}

/// The sizes up to `largest` that the most lines of `sample` suggest.
fn likeliest_sizes(sample: &str, largest: usize) -> Vec<usize> {
    let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
    for line in lines(sample).take(LINES_LOOKED_AT) {
        for size in suggested_by(line.text) {
            *votes.entry(size).or_default() += 1;
        }
    }
    votes.retain(|size, _| (LEAST_TELLING_SIZE..=largest).contains(size));
    let mut sizes: Vec<_> = votes.keys().copied().collect();
    sizes.sort_by_key(|size| Reverse(votes[size]));
    sizes.truncate(SIZES_TRIED);
    sizes
}

fn suggested_by(line: &str) -> BTreeSet<usize> {
    let tokens: Vec<_> = tokens(line, usize::MAX).collect();
    let mut sizes: BTreeSet<_> = drawings::widths(line).collect();
    // A queen is one number or two, and the placement's own number may come first.
    for run in sequences::runs(&tokens) {
        sizes.extend([run.value.len(), run.value.len() / 2, run.value.len() - 1]);
    }
    let numbers = tokens.iter().filter(|token| token.is_number()).count();
    sizes.extend([numbers, numbers / 2]);
    // The last column is the size, or one less.
    let integers = tokens.iter().filter_map(|token| usize::try_from(token.integer()?).ok());
    if let Some(largest) = integers.max() {
        sizes.extend([largest, largest.saturating_add(1)]);
    }
    sizes
}

/// The size of a board with thousands of queens on `line`. Trying several sizes would take too long.
fn of_huge_list(line: &str) -> Option<usize> {
    let mut numbers: usize = 0;
    let mut largest = 0;
    for value in tokens(line, usize::MAX).filter_map(|token| token.integer()) {
        numbers += 1;
        largest = value.max(largest);
    }
    let largest = usize::try_from(largest).ok().filter(|&largest| largest > LARGEST_LISTED)?;
    // A queen is one number or two, there are one color or two, and JSON adds the size.
    let sizes =
        [1, 2, 4].into_iter().flat_map(|per_row| [numbers / per_row, (numbers - 1) / per_row]);
    let is_json = line.contains("\"n\"");
    sizes.min_by_key(|size| size.abs_diff(largest + usize::from(!is_json)))
}

/// The size of placements that are too small to be told from other text, if `text` has nothing else.
pub(crate) fn of_tiny_placements(text: &str) -> Option<usize> {
    let text = sample_of(text, 0);
    (1..LEAST_TELLING_SIZE).rev().find(|&size| {
        let mut is_whole = true;
        let scanned = scanner::scan(text, size, &Layout::of_placements(text, size), &mut |raw| {
            is_whole &= raw.form == Form::Drawing
                || raw.queens[0].len() == size
                    && raw.queens[0].iter().all(|pair| sequences::is_small(pair[1], size));
        });
        is_whole && scanned.placements > 0 && (scanned.prose.lines == 0 || text.contains('{'))
    })
}

/// Whether the first placement has two colors, as `list` writes them.
pub(crate) fn lists_two_colors(text: &str, size: usize) -> bool {
    let numbers = |part: &str| tokens(part, size).filter(|token| token.is_number()).count();
    let Some(line) = text.lines().take(LINES_LOOKED_AT).find(|line| numbers(line) >= 2 * size)
    else {
        return false;
    };
    let parts: Vec<_> = line.split('|').collect();
    line.contains("\"black\"") || parts.len() == 2 && parts.iter().all(|part| numbers(part) >= size)
}
