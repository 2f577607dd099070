//! How one program writes its placements, learned from a sample of its output.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::drawings::Symbols;
use super::lines::{Line, lines};
use super::scanner::{self, Raw};
use super::sequences::{self, Pair};
use super::tokens::{skeleton, tokens};
use super::wording;

/// Below this size, any few words or numbers look like a placement, so nothing can be learned.
pub(super) const LEAST_TELLING_SIZE: usize = 4;
/// So much of an output is enough to learn from, unless its boards are huge.
const SAMPLE_BYTES: usize = 1 << 17;
const MAX_SAMPLE_BYTES: usize = 1 << 22;
/// Enough for one placement of a huge board, in any form but a drawing.
const BYTES_PER_QUEEN: usize = 32;
/// A search that is shown step by step has unfinished boards with at least so many different
/// numbers of queens, and starts with no more than that.
const STAGES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    Drawing,
    Columns,
    Pairs,
    Chess,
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
    /// Whether the program shows its search, so that boards with too few queens are no answers.
    pub(super) shows_steps: bool,
    /// Whether a placement has a second set of queens.
    pub(super) has_two_colors: bool,
}

/// The start of `text`, in whole lines unless one is endless.
pub(super) fn sample_of(text: &str, size: usize) -> &str {
    // Two drawn boards of several bytes per square.
    let wanted = size.saturating_mul(size).saturating_mul(8).clamp(SAMPLE_BYTES, MAX_SAMPLE_BYTES);
    let start =
        &text[..text.floor_char_boundary(2 * wanted.max(size.saturating_mul(BYTES_PER_QUEEN)))];
    let offset = |line: Line<'_>| line.text.as_ptr() as usize - text.as_ptr() as usize;
    lines(start).map(offset).find(|&offset| offset > wanted).map_or(start, |end| &text[..end])
}

impl Layout {
    /// The layout of `text`, which is the output for a board of `size`. It may have no form at all.
    pub fn learn(text: &str, size: usize) -> Self {
        if size < LEAST_TELLING_SIZE {
            return Self::default();
        }
        let sample = sample_of(text, size);
        let mut layout = Self { symbols: Symbols::learn(sample, size), ..Self::default() };
        layout.queen_line = queen_line(sample, size, sample.len() < text.len());
        layout.column_line = column_line(sample, size);
        layout.shows_arrays = layout.symbols.as_ref().is_some_and(|symbols| {
            let mut others =
                lines(sample).filter(|line| symbols.rows_on(line.text, size, false).is_none());
            others.any(|line| {
                sequences::runs(&Vec::from_iter(tokens(line.text, size)))
                    .iter()
                    .any(|run| run.value.len() > size + 1)
            })
        });
        layout.has_digit_strings = lines(sample).any(|line| {
            let answer = line.text.rsplit([':', '?']).next().unwrap_or_default();
            let is_columns = |token| {
                sequences::digit_string(answer, token, size)
                    .is_some_and(|columns| columns.iter().any(|&column| column > 1))
            };
            let tokens: Vec<_> = tokens(answer, size).collect();
            tokens.iter().copied().any(is_columns)
                && !tokens.iter().any(|token| token.is_prose())
                && !wording::STATISTIC.is_match(line.text)
        });
        layout.learn_numbering(sample, size);
        layout
    }

    /// The layouts in which `list` writes, for a text that is known to hold placements of `size`.
    pub fn of_placements(text: &str, size: usize) -> Self {
        if size >= LEAST_TELLING_SIZE {
            return Self::learn(text, size);
        }
        let is_drawn = !text.contains(|c: char| c.is_ascii_digit())
            || text.contains(['Q', '.']) && !text.contains('{');
        let form = match text.contains('(') {
            _ if is_drawn => Form::Drawing,
            true => Form::Pairs,
            false => Form::Columns,
        };
        let mut layout = Self {
            symbols: is_drawn.then(|| Symbols::usual(text)),
            origins: [(form, [0, 0])].into(),
            ..Self::default()
        };
        layout.learn_numbering(sample_of(text, size), size);
        layout
    }

    /// Finds the forms in `sample`, what they count from, and whether they show a search.
    fn learn_numbering(&mut self, sample: &str, size: usize) {
        let mut values: BTreeMap<Form, [BTreeSet<i128>; 2]> = BTreeMap::new();
        let mut stages = BTreeSet::new();
        let scanned = scanner::scan_raw(sample, size, self, &mut |Raw { form, queens, .. }| {
            let placed = queens[0].iter().filter(|pair| pair[1] >= 0).count();
            stages.extend(Some(placed).filter(|placed| (1..size).contains(placed)));
            let [rows, columns] = values.entry(form).or_default();
            for [row, column] in queens.into_iter().flatten() {
                rows.insert(row);
                columns.insert(column);
            }
        });
        for (skeleton, remark) in scanned.prose.remarks {
            let is_between = (1..scanned.placements).contains(&remark.placements_before);
            if remark.times == 1 && is_between && skeleton.contains(char::is_alphabetic) {
                self.headings.insert(skeleton);
            }
        }
        self.shows_steps = stages.len() >= STAGES && stages.first() <= Some(&STAGES);
        for (form, axes) in values {
            let is_written = matches!(form, Form::Columns | Form::Pairs);
            self.has_a_zero |= is_written && axes[1].contains(&0);
            let origin = |axis: &BTreeSet<i128>| {
                i128::from(is_written && !axis.contains(&0) && axis.contains(&(size as i128)))
            };
            let mut origins = axes.each_ref().map(origin);
            // A wrong placement may miss the last column, but its rows still show how it counts.
            if form == Form::Pairs
                && origins.contains(&1)
                && !axes.iter().any(|axis| axis.contains(&0))
            {
                origins = [1, 1];
            }
            self.origins.insert(form, origins);
        }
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

/// The skeleton of lines that give one column each, and come in unbroken runs of one for each row.
fn column_line(sample: &str, size: usize) -> Option<String> {
    let read = |line: Line<'_>| {
        let tokens: Vec<_> = tokens(line.text, size).take(SAMPLE_BYTES).collect();
        Some((skeleton(line.text, &tokens), sequences::lone_number(&tokens)?))
    };
    let lines: Vec<_> = lines(sample).map(read).collect();
    // The first line may follow a prompt.
    let runs =
        lines.chunk_by(|a, b| a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| a.0.ends_with(&b.0)));
    let run: Vec<_> = runs.into_iter().find(|run| run.len() >= size)?.iter().flatten().collect();
    let columns: Vec<_> = run.iter().map(|(_, column)| *column).collect();
    let is_a_countdown = sequences::is_ruler(&columns);
    let fits = columns.len().is_multiple_of(size)
        && columns.iter().all(|&column| sequences::is_small(column, size));
    (fits && !is_a_countdown).then(|| run[1].0.clone())
}

/// The skeleton of the lines that give one queen each. A trace of the search has such lines too, but
/// they do not come in runs of one for each row.
fn queen_line(sample: &str, size: usize, is_cut_off: bool) -> Option<String> {
    let mut candidates: Vec<(String, Pair)> = Vec::new();
    for line in lines(sample).filter(|line| line.text.len() < SAMPLE_BYTES) {
        let tokens: Vec<_> = tokens(line.text, size).collect();
        candidates
            .extend(sequences::lone_pair(&tokens).map(|pair| (skeleton(line.text, &tokens), pair)));
    }
    let mut tally = BTreeMap::new();
    for (skeleton, _) in &candidates {
        *tally.entry(skeleton).or_insert(0) += 1;
    }
    let fits = |wanted: &&String| {
        // The first line may follow a prompt.
        let own = candidates.iter().filter(|(skeleton, _)| skeleton.ends_with(*wanted));
        let pairs: Vec<_> = own.map(|(_, pair)| *pair).collect();
        let are_whole = (is_cut_off || pairs.len().is_multiple_of(size))
            && pairs.chunks(size).all(sequences::is_indexed);
        // A loop that is off by one prints placements too, and they must be judged.
        let is_off_by_one = |axis: usize| {
            pairs
                .chunk_by(|a, b| a[axis].checked_add(1) == Some(b[axis]))
                .all(|run| run.len().abs_diff(size) <= 1)
        };
        pairs.iter().flatten().all(|&value| sequences::is_small(value, size))
            && (are_whole || is_off_by_one(0) || is_off_by_one(1))
    };
    tally
        .into_iter()
        .filter(|(_, lines)| lines + 2 >= size)
        .map(|(skeleton, _)| skeleton)
        .find(fits)
        .cloned()
}
