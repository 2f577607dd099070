//! How one program writes its placements, learned from a sample of its output.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::drawings::Symbols;
use super::lines::{Line, lines};
use super::sequences::{self, Pair};
use super::steps::{Signs, Steps};
use super::tokens::tokens;
use super::{Sampled, queen_lines, scanner, wording};
use crate::board::Square;
use crate::formats::text::offset_in;

/// Below this size, any few words or numbers look like a placement, so nothing can be learned.
pub(super) const LEAST_TELLING_SIZE: usize = 4;
/// So much of an output is enough to learn from, unless its boards are huge.
const SAMPLE_BYTES: usize = 1 << 17;
const MAX_SAMPLE_BYTES: usize = 1 << 22;
/// Enough for one placement of a huge board, in any form but a drawing.
const BYTES_PER_QUEEN: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    Drawing,
    Columns,
    Pairs,
    Chess,
}

impl Form {
    /// Whether the program chooses what rows and columns count from.
    fn has_own_numbers(self) -> bool {
        matches!(self, Self::Columns | Self::Pairs)
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Drawing => "drawn as a board",
            Self::Columns => "as columns",
            Self::Pairs => "as squares",
            Self::Chess => "in chess notation",
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(super) symbols: Option<Symbols>,
    /// The forms that were seen, each with what its rows and its columns count from.
    pub(super) origins: BTreeMap<Form, Pair>,
    /// The skeleton of a line that gives one queen.
    pub(super) queen_line: Option<String>,
    /// The same for a line that gives only the column, row after row.
    pub(super) column_line: Option<String>,
    /// Whether it draws boards and also dumps an array that is longer than a row, which is no placement.
    pub(super) shows_arrays: bool,
    /// The skeletons of lines that come once, between placements: "Now by branch and bound:".
    pub(super) headings: BTreeSet<String>,
    /// Whether a written row or column is 0.
    has_a_zero: bool,
    /// Whether columns are written without spaces.
    pub(super) has_digit_strings: bool,
    /// Whether a queen is the number of its square, as in `2 8 9 15` for the columns `2 4 1 3`.
    pub(super) numbers_its_squares: bool,
    pub(super) steps: Steps,
    /// Whether it would be taken for a local search that shows its states, if it proved to be random.
    pub(super) may_show_states: bool,
    /// Whether a placement has a second set of queens.
    pub(super) has_two_colors: bool,
}

/// The start of `text`, in whole lines unless one is endless.
pub(super) fn sample_of(text: &str, size: usize) -> &str {
    // Two drawn boards of several bytes per square.
    let wanted = size.saturating_mul(size).saturating_mul(8).clamp(SAMPLE_BYTES, MAX_SAMPLE_BYTES);
    let most = 2 * wanted.max(size.saturating_mul(BYTES_PER_QUEEN));
    let start = &text[..text.floor_char_boundary(most)];
    let mut line_starts = lines(start).map(|line| offset_in(text, line.text));
    line_starts.find(|&offset| offset > wanted).map_or(start, |end| &text[..end])
}

impl Layout {
    /// The layout of `text`, which is the output for a board of `size`. It may have no form at all.
    pub fn learn(text: &str, size: usize) -> Self {
        if size < LEAST_TELLING_SIZE {
            return Self::default();
        }
        let sample = sample_of(text, size);
        let mut layout = Self { symbols: Symbols::learn(sample, size), ..Self::default() };
        layout.queen_line = queen_lines::of_squares(sample, size, sample.len() < text.len());
        layout.column_line = queen_lines::of_columns(sample, size);
        layout.shows_arrays = lines(sample).any(|line| layout.is_an_array(line, size));
        layout.has_digit_strings = lines(sample).any(|line| has_a_digit_string(line, size));
        layout.learn_from_placements(sample, size);
        if layout.origins.is_empty() && lines(sample).any(|line| has_square_numbers(line, size)) {
            layout.numbers_its_squares = true;
            layout.learn_from_placements(sample, size);
        }
        layout
    }

    /// The layouts in which `list` writes, for a text that is known to hold placements of `size`.
    pub fn of_placements(text: &str, size: usize) -> Self {
        if size >= LEAST_TELLING_SIZE {
            return Self::learn(text, size);
        }
        let is_drawn = !text.contains(|c: char| c.is_ascii_digit())
            || text.contains(['Q', '.']) && !text.contains('{');
        let form = if is_drawn {
            Form::Drawing
        } else if text.contains('(') {
            Form::Pairs
        } else {
            Form::Columns
        };
        let mut layout = Self {
            symbols: is_drawn.then(|| Symbols::usual(text)),
            origins: [(form, [0, 0])].into(),
            ..Self::default()
        };
        layout.learn_from_placements(sample_of(text, size), size);
        layout
    }

    fn is_an_array(&self, line: Line<'_>, size: usize) -> bool {
        let Some(symbols) = &self.symbols else { return false };
        let tokens: Vec<_> = tokens(line.text, size).collect();
        sequences::has_an_array(&sequences::runs(&tokens), size)
            && symbols.rows_on(line.text, size, false).is_none()
    }

    /// Finds the forms in `sample`, what they count from, and whether they show a search.
    fn learn_from_placements(&mut self, sample: &str, size: usize) {
        let mut written: BTreeMap<Form, Numbers> = BTreeMap::new();
        let mut signs = Signs::new(size);
        let scanned = scanner::scan(sample, size, self, &mut |raw| {
            signs.add(&raw);
            let numbers = written.entry(raw.form).or_default();
            for [row, column] in raw.queens.into_iter().flatten() {
                numbers.rows.insert(row);
                numbers.columns.insert(column);
            }
        });
        for (form, numbers) in written {
            self.has_a_zero |= form.has_own_numbers() && numbers.columns.contains(&0);
            self.origins.insert(form, numbers.origins(form, size));
        }
        for (skeleton, remark) in &scanned.prose.remarks {
            let is_between = (1..scanned.placements).contains(&remark.placements_before);
            if remark.times == 1 && is_between && skeleton.contains(char::is_alphabetic) {
                self.headings.insert(skeleton.clone());
            }
        }
        self.steps = signs.steps(&scanned.prose);
        self.may_show_states = signs.allow_states(&scanned.prose);
    }

    /// The same for outputs that start with the same placements, in whatever order and role.
    pub fn digest_of(&self, sample: Sampled<'_>) -> u128 {
        let mut sum = 0u128;
        scanner::scan(sample_of(sample.text, sample.size), sample.size, self, &mut |raw| {
            sum = sum.wrapping_add(raw.digest());
        });
        sum
    }

    /// The squares that `pairs` name. A number below the first row or column stands for a queen that
    /// is not placed.
    pub(super) fn squares_of(&self, form: Form, pairs: &[Pair]) -> impl Iterator<Item = Square> {
        let [first_row, first_column] = self.origins.get(&form).copied().unwrap_or_default();
        let index = |value: i128, first: i128| {
            usize::try_from(value.clamp(-1, u32::MAX.into()) - first).ok()
        };
        pairs.iter().filter_map(move |&[row, column]| {
            Some(Square::new(index(row, first_row)?, index(column, first_column)?))
        })
    }

    pub fn forms(&self) -> impl Iterator<Item = Form> {
        self.origins.keys().copied()
    }

    pub(super) fn has(&self, form: Form) -> bool {
        self.origins.contains_key(&form)
    }

    pub fn counts_from_one(&self) -> bool {
        self.origins.values().any(|[_, column]| *column == 1)
    }

    pub fn has_a_zero(&self) -> bool {
        self.has_a_zero
    }

    /// Takes written numbers to count from 1, whatever they look like.
    pub fn count_from_one(&mut self) {
        for (form, origins) in [(Form::Columns, [0, 1]), (Form::Pairs, [1, 1])] {
            self.origins.entry(form).and_modify(|old| *old = origins);
        }
    }

    pub fn set_two_colors(&mut self, has_two_colors: bool) {
        self.has_two_colors = has_two_colors;
    }

    pub fn draws_two_colors(&self) -> bool {
        self.symbols.as_ref().is_some_and(Symbols::has_two_colors)
    }

    pub fn shows_blocked(&self) -> bool {
        self.symbols.as_ref().is_some_and(Symbols::shows_blocked)
    }
}

/// The different numbers in the placements of one form.
#[derive(Default)]
struct Numbers {
    rows: BTreeSet<i128>,
    columns: BTreeSet<i128>,
}

impl Numbers {
    /// What the rows and the columns count from.
    fn origins(&self, form: Form, size: usize) -> Pair {
        let axes = [&self.rows, &self.columns];
        let are_from_one = axes.map(|axis| {
            form.has_own_numbers() && !axis.contains(&0) && axis.contains(&(size as i128))
        });
        // A wrong placement may miss the last column, but its rows still show how it counts.
        let has_a_zero = axes.iter().any(|axis| axis.contains(&0));
        if form == Form::Pairs && are_from_one.contains(&true) && !has_a_zero {
            return [1, 1];
        }
        are_from_one.map(i128::from)
    }
}

/// Whether `line` has the number of one square of each row.
fn has_square_numbers(line: Line<'_>, size: usize) -> bool {
    let tokens: Vec<_> = tokens(line.text, size).collect();
    let is_a_column = |column: &i128| (0..=size as i128).contains(column);
    sequences::runs(&tokens).iter().any(|run| {
        run.value.len() == size && sequences::within_their_rows(&run.value).iter().all(is_a_column)
    })
}

/// Whether `line` ends in columns without spaces. Zeros and ones alone are a drawn row.
fn has_a_digit_string(line: Line<'_>, size: usize) -> bool {
    let answer = line.text.rsplit([':', '?']).next().unwrap_or_default();
    let tokens: Vec<_> = tokens(answer, size).collect();
    let strings = tokens.iter().filter_map(|&token| sequences::digit_string(answer, token, size));
    strings.flatten().any(|column| column > 1)
        && !tokens.iter().any(|token| token.is_prose())
        && !wording::STATISTIC.is_match(line.text)
}
