//! Placements that are written as numbers: lists of columns, and squares as pairs or in chess notation.

use std::collections::HashSet;
use std::ops::Range;

use super::tokens::{Kind, Token};

/// A row and a column as they are written, whatever they count from.
pub(crate) type Pair = [i128; 2];

/// A value that was read from a line, and the range of tokens that it was read from.
pub(crate) struct Spanned<T> {
    pub value: T,
    pub tokens: Range<usize>,
}

impl<T> Spanned<Vec<T>> {
    /// Combines `parts`, which must not be empty, into one list that spans from the first part to the last.
    pub fn joined(parts: Vec<Spanned<T>>) -> Self {
        let tokens = parts[0].tokens.start..parts[parts.len() - 1].tokens.end;
        Self { value: parts.into_iter().map(|part| part.value).collect(), tokens }
    }
}

/// Integers with only separators between them.
pub(crate) type Run = Spanned<Vec<i128>>;

/// Whether `value` could be a row or a column, or the -1 of a queen that is not placed.
pub(crate) fn is_small(value: i128, size: usize) -> bool {
    (-1..=size as i128).contains(&value)
}

/// Whether `values` are the numbers of the rows or columns in order, up or down, from 0 or 1.
pub(crate) fn is_ruler(values: &[i128]) -> bool {
    let steps_by = |step| values.windows(2).all(|pair| pair[0].checked_add(step) == Some(pair[1]));
    (steps_by(1) || steps_by(-1))
        && values.iter().min().is_some_and(|least| (0..=1).contains(least))
}

/// The longest runs of integers with only separators between them.
pub(crate) fn runs(tokens: &[Token]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut is_open = false;
    for (index, token) in tokens.iter().enumerate() {
        // NumPy prints `[1. 3. 0. 2.]`, but in `1. 2 4 1 3` the dot ends a label.
        let has_another_dot = tokens.get(index + 2).is_some_and(|next| next.is_mark("."));
        let ends_several = is_open && runs.last().is_some_and(|run| run.value.len() > 1);
        let is_float_dot = token.is_mark(".") && (has_another_dot || ends_several);
        match (token.whole_value(), runs.last_mut()) {
            (Some(value), Some(run)) if is_open => {
                run.value.push(value);
                run.tokens.end = index + 1;
            }
            (Some(value), _) => {
                runs.push(Spanned { value: vec![value], tokens: index..index + 1 });
                is_open = true;
            }
            (None, _) => is_open &= token.is_mark(",;|->→'\"") || is_float_dot,
        }
    }
    runs
}

/// Pairs in brackets that are on the board or just beside it: `(0, 1)`, `[0, 1]`.
pub(crate) fn bracketed_pairs(tokens: &[Token], runs: &[Run], size: usize) -> Vec<Spanned<Pair>> {
    let is_mark = |index: usize, marks| tokens.get(index).is_some_and(|token| token.is_mark(marks));
    let pair = |Spanned { value, tokens: span }: &Run| {
        let pair = Pair::try_from(&value[..]).ok()?;
        let is_in_brackets =
            is_mark(span.start.checked_sub(1)?, "([{<") && is_mark(span.end, ")]}>");
        let is_a_square = is_in_brackets && pair.iter().all(|&value| is_small(value, size + 1));
        is_a_square.then(|| Spanned { value: pair, tokens: span.clone() })
    };
    runs.iter().filter_map(pair).collect()
}

/// Squares such as `d4` or `Qd4`. Rank 1 is the bottom row. The pairs count from 0.
pub(crate) fn chess_squares(line: &str, tokens: &[Token], size: usize) -> Vec<Spanned<Pair>> {
    let mut squares = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        if pair[0].kind == Kind::Word
            && pair[0].end == pair[1].start
            && let [file] | [b'Q', file] = pair[0].text(line).as_bytes()
            && let Some(rank) = pair[1].integer()
        {
            let column = i128::from(file.to_ascii_lowercase() - b'a');
            if column <= size as i128 && is_small(rank, size + 1) {
                let value = [size as i128 - rank, column];
                squares.push(Spanned { value, tokens: index..index + 2 });
            }
        }
    }
    squares
}

/// Whether the rows or the columns of `pairs` all differ, as those from a loop over the queens do.
pub(crate) fn is_indexed(pairs: &[Pair]) -> bool {
    [0, 1].into_iter().any(|axis| are_distinct(pairs.iter().map(|pair| &pair[axis])))
}

pub(crate) fn are_distinct<'a>(mut values: impl Iterator<Item = &'a i128>) -> bool {
    let mut seen = HashSet::new();
    values.all(|value| seen.insert(value))
}

/// A map from row to column in any punctuation: `{0: 1, 1: 3}`, `x[1]=2 x[2]=4`. A label may come first.
pub(crate) fn mapping(tokens: &[Token], runs: &[Run], size: usize) -> Option<Spanned<Vec<Pair>>> {
    // A log may put a time before the map.
    let start = tokens.iter().position(|token| token.is_mark("{")).unwrap_or(0);
    let indices: Vec<_> =
        (start..tokens.len()).filter(|&index| tokens[index].is_number()).collect();
    let indices = &indices[indices.len() % 2..];
    let span = *indices.first()?..indices.last()? + 1;
    let values = integers(&tokens[span.clone()])?;
    let pairs = values.as_chunks::<2>().0.to_vec();
    let is_plain_list = runs.iter().any(|run| run.value.len() > 2 && run.tokens.start >= start);
    let rows_are_in_order =
        |placement: &[Pair]| is_ruler(&placement.iter().map(|pair| pair[0]).collect::<Vec<_>>());
    let is_a_map = |part| if is_plain_list { rows_are_in_order(part) } else { is_indexed(part) };
    let are_whole = pairs.len().is_multiple_of(size) && pairs.chunks(size).all(is_a_map);
    // A program whose loop is off by one prints a queen too many or too few. Such a placement must be
    // recognized, so that it can be judged.
    let is_nearly_whole = pairs.len() > 2 && pairs.len().abs_diff(size) == 1;
    let is_off_by_one = is_nearly_whole && !is_plain_list && rows_are_in_order(&pairs);
    let are_small = values.iter().all(|&value| is_small(value, size));
    (are_small && (are_whole || is_off_by_one)).then_some(Spanned { value: pairs, tokens: span })
}

/// The numbers among `tokens`, if all of them are plain integers.
pub(crate) fn integers(tokens: &[Token]) -> Option<Vec<i128>> {
    tokens.iter().filter(|token| token.is_number()).map(|token| token.integer()).collect()
}

/// Reads columns that are written without spaces, such as `15863724`. This cannot be the count of solutions,
/// which never has as many digits as the board has rows.
pub(crate) fn digit_string(line: &str, token: Token, size: usize) -> Option<Vec<i128>> {
    let digits = token.text(line);
    if token.integer().is_none() || digits.len() != size || digits.starts_with('-') {
        return None;
    }
    let columns: Vec<_> = digits.bytes().map(|digit| i128::from(digit - b'0')).collect();
    columns.iter().all(|&column| is_small(column, size)).then_some(columns)
}
