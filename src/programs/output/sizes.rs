//! The sizes that an output is about, when nobody has said.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::drawings::{self, Symbols};
use super::layout::{LEAST_TELLING_SIZE, sample_of};
use super::lines::lines;
use super::tokens::{self, Token, skeleton, tokens};
use super::{Form, Layout, Reading, Sampled, scanner, sequences, wording};

/// So many lines are looked at for sizes to try, and so many sizes are tried.
const LINES_LOOKED_AT: usize = 200;
const SIZES_TRIED: usize = 24;
const HUGE_LINE: usize = 1 << 14;
/// No program solves larger boards one after the other, or prints their counts.
const LARGEST_ANNOUNCED: i128 = 64;
/// So many lines with rising first numbers are a table of sizes.
const SHORTEST_TABLE: usize = 3;

/// The size under which most of `text` reads as whole placements.
pub(crate) fn of_placements(text: &str) -> Option<usize> {
    let sample = sample_of(text, 0);
    if let Some(size) = lines(text)
        .take(LINES_LOOKED_AT)
        .find(|line| line.text.len() > HUGE_LINE)
        .and_then(|line| of_huge_list(line.text))
    {
        return Some(size);
    }
    let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
    for line in lines(sample).take(LINES_LOOKED_AT) {
        let tokens: Vec<_> = tokens(line.text, usize::MAX).collect();
        let numbers = tokens.iter().filter(|token| token.is_number()).count();
        let lengths = sequences::runs(&tokens)
            .into_iter()
            .flat_map(|run| [run.value.len(), run.value.len() / 2, run.value.len() - 1]);
        let largest = tokens
            .iter()
            .filter_map(|token| usize::try_from(token.integer()?).ok())
            .max()
            .unwrap_or(0);
        let sizes = lengths.chain(drawings::widths(line.text)).chain([
            numbers,
            numbers / 2,
            largest,
            largest.saturating_add(1),
        ]);
        for size in sizes
            .filter(|size| (LEAST_TELLING_SIZE..=HUGE_LINE.min(text.len())).contains(size))
            .collect::<BTreeSet<_>>()
        {
            *votes.entry(size).or_default() += 1;
        }
    }
    let mut sizes: Vec<_> = votes.keys().copied().collect();
    sizes.sort_by_key(|size| Reverse(votes[size]));
    sizes.truncate(SIZES_TRIED);

    let has_drawings = sizes
        .iter()
        .any(|&size| Symbols::learn(sample, size).is_some_and(|symbols| symbols.has_a_queen("Q")));
    let merit = |size: usize| {
        let mut layout = Layout::learn(sample, size);
        // One long array is more likely that than several short placements.
        layout.shows_arrays |= has_drawings;
        let mut whole = 0;
        let mut spanning = 0;
        scanner::scan_raw(sample_of(text, size), size, &layout, &mut |raw| {
            let queens = &raw.queens[0];
            // A list of 8 columns also reads as two of 4, but not as two that stay on the board.
            let is_on_board =
                queens.iter().flatten().all(|&value| sequences::is_small(value, size));
            let columns: HashSet<_> = queens.iter().map(|pair| pair[1]).collect();
            let reaches_the_edge = raw.form == Form::Drawing
                || columns.len() == size
                    && columns.iter().any(|&column| column >= size as i128 - 1);
            if is_on_board && (queens.len() == size || raw.form == Form::Drawing) {
                // How much of the text it explains.
                let symbols = if raw.form == Form::Drawing { size * size } else { size };
                whole += symbols;
                spanning += if reaches_the_edge && queens.len() == size { symbols } else { 0 };
            }
        });
        (spanning, whole)
    };
    let best = sizes.into_iter().map(|size| (merit(size), size)).max()?;
    (best.0 > (0, 0)).then_some(best.1)
}

/// The size of a board with thousands of queens on `line`. Trying several sizes would take too long.
fn of_huge_list(line: &str) -> Option<usize> {
    let mut numbers: usize = 0;
    let mut largest = 0;
    for value in tokens(line, usize::MAX).filter_map(|token| token.integer()) {
        numbers += 1;
        largest = value.max(largest);
    }
    let largest =
        usize::try_from(largest).ok().filter(|&largest| largest > LARGEST_ANNOUNCED as usize)?;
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
        let scanned =
            scanner::scan_raw(text, size, &Layout::of_placements(text, size), &mut |raw| {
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

/// The size that `line` names, as in `n = 8`, `8x8` or `8 queens`.
fn announced(line: &str, tokens: &[Token]) -> Option<usize> {
    let numbers: Vec<_> = tokens.iter().filter(|token| token.is_number()).collect();
    numbers.iter().enumerate().find_map(|(index, token)| {
        let before =
            &line[index.checked_sub(1).map_or(0, |previous| numbers[previous].end)..token.start];
        let after = &line[token.end..numbers.get(index + 1).map_or(line.len(), |next| next.start)];
        // "Solutions for 8 queens: 92" names 8, and not 92.
        let follows_a_size = index > 0 && wording::AFTER_SIZE.is_match(before);
        let starts_a_list = index + 2 < numbers.len() && !after.contains(char::is_alphabetic);
        let is_labelled = wording::BEFORE_SIZE.is_match(wording::without_prompt(before))
            && !follows_a_size
            && !starts_a_list;
        let is_named = wording::AFTER_SIZE.is_match(after) || is_labelled;
        let size =
            token.integer().filter(|size| is_named && (1..=LARGEST_ANNOUNCED).contains(size))?;
        Some(size as usize)
    })
}

/// The output of a program that takes no size, cut into one part for each size that it solves.
/// It is empty if the output does not show the size.
pub(crate) fn sections(text: &str) -> Vec<Sampled<'_>> {
    let offset = |line: &str| line.as_ptr() as usize - text.as_ptr() as usize;
    let mut starts: Vec<(usize, usize)> = Vec::new();
    let mut tables: BTreeMap<String, Vec<Sampled<'_>>> = BTreeMap::new();
    for line in lines(text).filter(|line| line.text.len() < LINES_LOOKED_AT) {
        let tokens: Vec<_> = tokens(line.text, usize::MAX).collect();
        let has_words = tokens.iter().any(|token| token.kind == tokens::Kind::Word);
        if let Some(size) = has_words.then(|| announced(line.text, &tokens)).flatten()
            && starts.last().is_none_or(|(_, last)| *last != size)
        {
            starts.push((offset(line.text), size));
        }
        let numbers: Vec<_> = tokens.iter().filter(|token| token.is_number()).collect();
        if let [first, _, ..] = numbers[..]
            && let Some(size @ 1..=LARGEST_ANNOUNCED) = first.integer()
            && tables.len() < LINES_LOOKED_AT
        {
            let rows = tables.entry(skeleton(line.text, &tokens)).or_default();
            if rows.len() <= LARGEST_ANNOUNCED as usize {
                rows.push(Sampled { size: size as usize, text: line.text });
            }
        }
    }

    let drawn = of_placements(text);
    if starts.len() > 1 && drawn.is_none_or(|drawn| starts.iter().any(|(_, size)| *size == drawn)) {
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
        let parts = starts
            .iter()
            .zip(ends)
            .map(|(&(start, size), end)| Sampled { size, text: &text[start..end] });
        // A title such as "The 8 queens problem" starts no answer.
        let says_something = |part: &Sampled<'_>| {
            let said = Reading::settle(&[*part]).read(*part, &mut |_, _| {});
            said.has_answer()
                || said.denial.is_some()
                || said.oddity.is_some()
                || part.size < LEAST_TELLING_SIZE
        };
        return parts.filter(says_something).collect();
    }
    let is_table = |rows: &Vec<Sampled<'_>>| {
        rows.len() >= SHORTEST_TABLE && rows.windows(2).all(|pair| pair[1].size == pair[0].size + 1)
    };
    match (drawn.or(starts.first().map(|(_, size)| *size)), tables.into_values().find(is_table)) {
        (None, Some(rows)) => rows,
        (size, _) => Vec::from_iter(size.map(|size| Sampled { size, text })),
    }
}
