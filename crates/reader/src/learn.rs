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
use super::{Amount, Declared, SizedOutput, queen_lines};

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

/// What one notation finds in the start and the end of an output.
#[derive(Default)]
pub(crate) struct Trial {
    pub notation: Notation,
    pub placements: Vec<RawPlacement>,
    /// How many of the placements are valid.
    pub solutions: usize,
    /// The forms in which the output shows placements.
    forms: BTreeSet<Form>,
}

impl Trial {
    fn new(notation: Notation, output: SizedOutput<'_>) -> Self {
        let (size, text) = (output.size, abridged(output.text, output.size));
        let mut trial = Self::default();
        let slack = usize::from(size > MIN_LEARNABLE_SIZE);
        scanner::scan(&text, size, &notation, &mut |item| match item {
            Item::Placement(written) => {
                // A list of columns counts only if it has about as many queens as the board has rows, since
                // "4 2 0" may be a size, a count and a time.
                if written.form != Form::Columns || written.queens[0].len().abs_diff(size) <= slack
                {
                    trial.forms.insert(written.form);
                }
                trial.solutions += usize::from(written.origin_as_solution(output).is_some());
                trial.placements.push(written);
            }
            Item::Unread(error) if error.is_a_partial_board && text.contains('Q') => {
                trial.forms.insert(Form::Drawing);
            }
            _ => {}
        });
        Self { notation, ..trial }
    }
}

/// Learns the notation of `samples`. Its set of forms is empty if they show no placement.
pub(crate) fn notation_of(samples: &[SizedOutput<'_>], declared: &Declared) -> Notation {
    if let [SizedOutput { size: ..MIN_LEARNABLE_SIZE, text, .. }] = samples
        && declared.amount > Some(Amount::None)
    {
        return usual_notation(text);
    }
    let mut usable: Vec<_> = samples.iter().filter(|it| it.size >= MIN_LEARNABLE_SIZE).collect();
    // The larger the board, the less other text looks like a placement.
    usable.sort_by_key(|sample| Reverse(sample.size));
    usable.dedup();
    let try_on_all =
        |notation: Notation| usable.iter().map(move |&&it| Trial::new(notation.clone(), it));
    let mut best = Trial::default();
    for &&sample in &usable {
        let mut trial = guess(sample);
        // A time of 13524 microseconds reads as a solution for n = 5, so such a solution must not be the only
        // one in several outputs.
        let may_be_chance = sample.size < MIN_SIZE_BEYOND_CHANCE && usable.len() > 1;
        if trial.notation.has_digit_strings && may_be_chance {
            let solutions: usize = try_on_all(trial.notation.clone()).map(|it| it.solutions).sum();
            trial.notation.has_digit_strings = solutions > 1;
            trial = Trial::new(trial.notation, sample);
        }
        if trial.solutions > 0 || (best.forms.is_empty() && !trial.forms.is_empty()) {
            best = trial;
        }
        if best.solutions > 0 {
            break;
        }
    }
    let forms: BTreeSet<_> = try_on_all(best.notation.clone()).flat_map(|it| it.forms).collect();
    let symbols = if forms.contains(&Form::Drawing) { best.notation.symbols } else { None };
    Notation { forms, symbols, ..best.notation }
}

/// The trial of the notation that `output` seems to have, with all forms allowed.
pub(crate) fn guess(output: SizedOutput<'_>) -> Trial {
    let (size, sample) = (output.size, abridged(output.text, output.size));
    let entries = queen_lines::entries(&sample, size);
    let notation = Notation {
        forms: Form::ALL.into(),
        symbols: Symbols::learn(&sample, size),
        queen_line: queen_lines::square_skeleton(&entries, size),
        column_line: queen_lines::column_skeleton(&entries, size),
        ..Notation::default()
    };
    let plain = Trial::new(notation.clone(), output);
    // Any long number could be read as columns without spaces, and any rising list as numbered squares. So
    // these two readings are used only if they give a valid solution and the plain reading gives none.
    if !has_a_digit(&sample) || plain.solutions > 0 {
        return plain;
    }
    let rare = [
        Notation { has_digit_strings: true, ..notation.clone() },
        Notation { numbers_its_squares: true, ..notation },
    ];
    let mut trials = rare.into_iter().map(|rare| Trial::new(rare, output));
    trials.find(|trial| trial.solutions > 0).unwrap_or(plain)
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
