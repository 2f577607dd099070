//! Cutting the output of a program that takes no size into one part for each size that it solves.

use std::collections::BTreeMap;

use super::labels::Around;
use super::layout::LEAST_TELLING_SIZE;
use super::lines::lines;
use super::steps::Steps;
use super::tokens::{Kind, Token, skeleton, tokens};
use super::{Layout, Reading, Sampled, sizes, wording};
use crate::formats::text::offset_in;

/// No program solves larger boards one after the other, or prints their counts.
const LARGEST: usize = 64;
/// A longer line is neither a heading nor a row of a table.
const LONGEST_LINE: usize = 200;
/// So many lines with rising first numbers are a table of sizes.
const SHORTEST_TABLE: usize = 3;
/// So many kinds of line are followed in case they are one.
const MOST_TABLES: usize = 200;

/// A line that names another size than the one before.
struct Heading {
    offset: usize,
    size: usize,
}

/// The parts of `text`. There are none if it does not show a size.
pub(crate) fn of(text: &str) -> Vec<Sampled<'_>> {
    let headings = headings(text);
    let table = table(text);
    let placed = sizes::of_placements(text).filter(|&size| !are_counts_in(&table, size, text));
    let names_the_placed_size =
        placed.is_none_or(|size| headings.iter().any(|heading| heading.size == size));
    if headings.len() > 1 && names_the_placed_size {
        let parts = cut_at(&headings, text);
        let shows_its_size =
            |part: &Sampled<'_>| sizes::of_placements(part.text) == Some(part.size);
        // In the log of a local search, "3 queens attack" is no heading.
        let are_headings = placed.is_none_or(|size| {
            Layout::learn(text, size).steps != Steps::States
                || parts.len() > 1 && parts.iter().all(shows_its_size)
        });
        if are_headings {
            return parts;
        }
    }
    match placed.or(headings.first().map(|heading| heading.size)) {
        Some(size) => vec![Sampled { size, text }],
        None => table,
    }
}

/// Whether the placements of `size` in `text` are only an accident in a few rows of its `table`. The
/// count 73712 also reads as five columns.
fn are_counts_in(table: &[Sampled<'_>], size: usize, text: &str) -> bool {
    let [first, .., last] = table else { return false };
    let has_placements = |part: &str| sizes::of_placements(part).is_some();
    let before = &text[..offset_in(text, first.text)];
    let after = &text[offset_in(text, last.text) + last.text.len()..];
    let is_unbroken = lines(&text[before.len()..text.len() - after.len()]).count() == table.len();
    let could_be_a_placement = |row: &&Sampled<'_>| {
        let numbers = tokens(row.text, size).filter(|token| token.is_number()).count();
        numbers > size || has_placements(row.text)
    };
    // A placement with one queen on each line looks like a table of `size` rows.
    table.len() > size
        && is_unbroken
        && 2 * table.iter().filter(could_be_a_placement).count() < table.len()
        && !has_placements(before)
        && !has_placements(after)
}

fn short_lines(text: &str) -> impl Iterator<Item = (&str, Vec<Token>)> {
    let short = lines(text).filter(|line| line.text.len() < LONGEST_LINE);
    short.map(|line| (line.text, tokens(line.text, usize::MAX).collect()))
}

fn as_size(token: Token) -> Option<usize> {
    usize::try_from(token.integer()?).ok().filter(|size| (1..=LARGEST).contains(size))
}

fn headings(text: &str) -> Vec<Heading> {
    let mut headings: Vec<Heading> = Vec::new();
    for (line, tokens) in short_lines(text) {
        if let Some(size) = announced(line, &tokens)
            && headings.last().is_none_or(|last| last.size != size)
        {
            headings.push(Heading { offset: offset_in(text, line), size });
        }
    }
    headings
}

/// The size that `line` names, as in `n = 8`, `8x8` or `8 queens`.
fn announced(line: &str, tokens: &[Token]) -> Option<usize> {
    if !tokens.iter().any(|token| token.kind == Kind::Word) {
        return None;
    }
    let numbers: Vec<_> = Around::each(line, tokens).collect();
    numbers.iter().enumerate().find_map(|(index, number)| {
        let size = as_size(number.token)?;
        // "Solutions for 8 queens: 92" names 8, and not 92.
        let follows_a_size = index > 0 && wording::AFTER_SIZE.is_match(number.before);
        // In "queens: 1, 3, 0, 2" the same separator comes again, and in "n=4: 1, 3, 0, 2" it does not.
        let starts_a_list = index + 2 < numbers.len()
            && !number.after.contains(char::is_alphabetic)
            && numbers[index + 1..].iter().any(|later| later.after.trim() == number.after.trim());
        let is_labelled = wording::BEFORE_SIZE.is_match(wording::without_prompt(number.before))
            && !follows_a_size
            && !starts_a_list;
        (is_labelled || wording::AFTER_SIZE.is_match(number.after)).then_some(size)
    })
}

fn cut_at<'a>(headings: &[Heading], text: &'a str) -> Vec<Sampled<'a>> {
    let ends = headings.iter().skip(1).map(|next| next.offset).chain([text.len()]);
    let parts = headings
        .iter()
        .zip(ends)
        .map(|(heading, end)| Sampled { size: heading.size, text: &text[heading.offset..end] });
    parts.filter(|part| says_something(*part)).collect()
}

/// A title such as "The 8 queens problem" starts no answer.
fn says_something(part: Sampled<'_>) -> bool {
    if part.size < LEAST_TELLING_SIZE {
        return true;
    }
    let said = Reading::settle(&[part]).read(part, &mut |_, _| {});
    said.has_answer() || said.denial.is_some() || said.oddity.is_some()
}

/// The rows of a table whose first column is the size.
fn table(text: &str) -> Vec<Sampled<'_>> {
    let mut tables: BTreeMap<String, Vec<Sampled<'_>>> = BTreeMap::new();
    for (line, tokens) in short_lines(text) {
        let mut numbers = tokens.iter().copied().filter(|token| token.is_number());
        if let Some(size) = numbers.next().and_then(as_size)
            && numbers.next().is_some()
            && tables.len() < MOST_TABLES
        {
            let rows = tables.entry(skeleton(line, &tokens)).or_default();
            if rows.len() <= LARGEST {
                rows.push(Sampled { size, text: line });
            }
        }
    }
    // It starts with sizes in a row, and may go on in larger steps.
    let is_table = |rows: &Vec<Sampled<'_>>| {
        rows.len() >= SHORTEST_TABLE
            && rows[SHORTEST_TABLE - 1].size == rows[0].size + SHORTEST_TABLE - 1
            && rows.is_sorted_by(|earlier, later| earlier.size < later.size)
    };
    tables.into_values().find(is_table).unwrap_or_default()
}
