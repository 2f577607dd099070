//! Learning a program's notation from samples of its output.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use queenlab_core::formats::text::offset_in;

use super::drawings::Symbols;
use super::lines::lines;
use super::notation::{Form, MIN_LEARNABLE_SIZE, Notation, RawPlacement};
use super::scanner::{self, Item};
use super::tokens::has_a_digit;
use super::{SizedOutput, queen_lines};

/// The number of bytes at the start of an output that are enough to learn from, unless its boards are huge.
const START_BYTES: usize = 1 << 15;
const MAX_START_BYTES: usize = 1 << 22;
/// With this many bytes per queen, a sample holds one placement of a huge board, in any form but a drawing.
const BYTES_PER_QUEEN: usize = 32;
/// From this board size on, hardly any number is by chance a solution written without spaces.
const MIN_SIZE_BEYOND_CHANCE: usize = 7;

/// The start and the end of `text`, which are enough to learn its notation from.
pub(crate) fn abridged(text: &str, size: usize) -> Cow<'_, str> {
    abridged_to(START_BYTES, text, size)
}

/// `text` without its middle, if it is long. About `bytes` bytes of the start are kept, or more for a large
/// board, in whole lines unless a line is too long. A quarter of `bytes` is kept of the end, because a long
/// log ends with the answer.
pub(crate) fn abridged_to(bytes: usize, text: &str, size: usize) -> Cow<'_, str> {
    // The start must hold two drawn boards of several bytes per square.
    let wanted = size.saturating_mul(size).saturating_mul(8).clamp(bytes, MAX_START_BYTES);
    let limit = 2 * wanted.max(size.saturating_mul(BYTES_PER_QUEEN));
    if text.len() <= limit {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(limit)];
    let mut line_starts = lines(start).map(|line| offset_in(text, line.text));
    let start = line_starts.find(|&offset| offset > wanted).map_or(start, |end| &text[..end]);
    let end = &text[text.floor_char_boundary(text.len() - bytes / 4)..];
    let (_, whole_lines) = end.split_once('\n').unwrap_or_default();
    // The inserted words end a board that was cut short, so that it is not continued by rows from the end.
    format!("{start}\nand so on\n{whole_lines}").into()
}

/// Learns the notation of `samples`. Its set of forms is empty if they show no placement.
pub(crate) fn notation_of(samples: &[SizedOutput<'_>]) -> Notation {
    let mut usable: Vec<_> = samples
        .iter()
        .filter(|sample| sample.size >= MIN_LEARNABLE_SIZE)
        .map(|sample| (sample.size, abridged(sample.text, sample.size)))
        .collect();
    // The larger the board, the less other text looks like a placement.
    usable.sort_by_key(|(size, _)| Reverse(*size));
    usable.dedup();
    let mut best = None;
    for (size, text) in &usable {
        let mut notation = guess(text, *size);
        // A time of 13524 microseconds reads as a solution for n = 5, so such a solution must not be the only
        // one in several outputs.
        if notation.has_digit_strings && *size < MIN_SIZE_BEYOND_CHANCE && usable.len() > 1 {
            let solutions = usable.iter().map(|(size, text)| solutions_in(&notation, text, *size));
            notation.has_digit_strings = solutions.sum::<usize>() > 1;
        }
        if solutions_in(&notation, text, *size) > 0 {
            best = Some(notation);
            break;
        }
        if best.is_none() && !forms_in(&notation, text, *size).is_empty() {
            best = Some(notation);
        }
    }
    let best = best.unwrap_or_default();
    let forms = usable.iter().flat_map(|(size, text)| forms_in(&best, text, *size)).collect();
    Notation { forms, ..best }
}

/// The notation that `text` seems to have, with all forms allowed.
pub(crate) fn guess(text: &str, size: usize) -> Notation {
    let plain = Notation {
        forms: Form::ALL.into(),
        symbols: Symbols::learn(text, size),
        queen_line: queen_lines::square_skeleton(text, size),
        column_line: queen_lines::column_skeleton(text, size),
        ..Notation::default()
    };
    // Any long number could be read as columns without spaces, and any rising list as numbered squares. So
    // these two readings are used only if they give a valid solution and the plain reading gives none.
    if !has_a_digit(text) || solutions_in(&plain, text, size) > 0 {
        return plain;
    }
    let rare = [
        Notation { has_digit_strings: true, ..plain.clone() },
        Notation { numbers_its_squares: true, ..plain.clone() },
    ];
    rare.into_iter().find(|rare| solutions_in(rare, text, size) > 0).unwrap_or(plain)
}

/// The notation of `queenlab list`, for a board that is too small to learn from.
pub(crate) fn usual_notation(text: &str) -> Notation {
    let is_json = text.contains('{');
    let (form, symbols) = if !has_a_digit(text) || (text.contains(['Q', '.']) && !is_json) {
        (Form::Drawing, Some(Symbols::usual(text)))
    } else if text.contains('(') {
        (Form::Pairs, None)
    } else {
        (Form::Columns, None)
    };
    Notation { forms: [form].into(), symbols, ..Notation::default() }
}

/// Applies `value` to each placement in `text`, and adds up the results.
pub(crate) fn sum_over(
    notation: &Notation,
    text: &str,
    size: usize,
    value: impl Fn(&RawPlacement) -> usize,
) -> usize {
    let mut sum = 0;
    scanner::scan(text, size, notation, &mut |item| {
        if let Item::Placement(written) = item {
            sum += value(&written);
        }
    });
    sum
}

pub(crate) fn solutions_in(notation: &Notation, text: &str, size: usize) -> usize {
    sum_over(notation, text, size, |written| written.origin_as_solution(size).is_some().into())
}

/// The forms in which `text` shows placements. A list of columns counts only if it has about as many queens
/// as the board has rows, since "4 2 0" may be a size, a count and a time.
fn forms_in(notation: &Notation, text: &str, size: usize) -> BTreeSet<Form> {
    let mut forms = BTreeSet::new();
    let slack = usize::from(size > MIN_LEARNABLE_SIZE);
    scanner::scan(text, size, notation, &mut |item| {
        forms.insert(match item {
            Item::Placement(RawPlacement { form: Form::Columns, queens, .. })
                if queens[0].len().abs_diff(size) > slack =>
            {
                return;
            }
            Item::Placement(written) => written.form,
            Item::Unread(error) if error.is_a_partial_board && text.contains('Q') => Form::Drawing,
            _ => return,
        });
    });
    forms
}
