//! Recognizing placements that are printed with one line for each queen, such as `Queen 1: row 0, column 1`.

use super::lines::{Line, lines};
use super::sequences::{self, Pair};
use super::tokens::{has_a_digit, has_words, skeleton, tokens};
use super::words;
use crate::ranking::commonest_first;

/// A line of more bytes than this is not taken to describe a single queen.
const MAX_LINE_BYTES: usize = 1 << 10;
/// The number of different skeletons that are tried as the line of a queen, the commonest first.
const KINDS_TRIED: usize = 8;
const PLACEMENTS_TRIED: usize = 20;

/// A line that may describe one queen. It is left empty if it is too long or has a fraction.
#[derive(Default)]
pub(crate) struct Entry {
    skeleton: String,
    numbers: Vec<i128>,
    /// Whether it has words and exactly one number, as `Queen in column 3` does.
    has_a_lone_number: bool,
}

pub(crate) fn entries(sample: &str, size: usize) -> Vec<Entry> {
    lines(sample).map(|line| Entry::read(line, size).unwrap_or_default()).collect()
}

impl Entry {
    fn read(line: Line<'_>, size: usize) -> Option<Self> {
        if line.text.len() > MAX_LINE_BYTES || !has_a_digit(line.text) {
            return None;
        }
        let tokens: Vec<_> = tokens(line.text, size).collect();
        let numbers = sequences::integers(&tokens)?;
        let has_a_lone_number = numbers.len() == 1 && has_words(&tokens);
        Some(Self { skeleton: skeleton(line.text, &tokens), numbers, has_a_lone_number })
    }

    /// Whether this line has `skeleton`. Only the end is compared, because the first line may follow a
    /// prompt.
    fn is_like(&self, skeleton: &str) -> bool {
        self.skeleton.ends_with(skeleton)
    }
}

/// The skeleton of the lines that each give the column of one queen, if there are such lines. They must
/// come in unbroken runs, with one line for each row of the board.
pub(crate) fn column_skeleton(entries: &[Entry], size: usize) -> Option<String> {
    let mut runs = entries.chunk_by(|earlier, later| {
        earlier.has_a_lone_number && later.has_a_lone_number && earlier.is_like(&later.skeleton)
    });
    let run = runs.find(|run| run.len() >= size.max(2))?;
    let columns: Vec<_> = run.iter().map(|entry| entry.numbers[0]).collect();
    let is_a_countdown = sequences::is_ruler(&columns);
    let fits = columns.len().is_multiple_of(size)
        && columns.iter().all(|&column| sequences::is_small(column, size));
    (fits && !is_a_countdown).then(|| run[1].skeleton.clone())
}

/// The skeleton of the lines that each give the row and the column of one queen, if there are such lines.
/// A trace of the search has similar lines, but those do not come in runs of one for each row.
pub(crate) fn square_skeleton(entries: &[Entry], size: usize) -> Option<String> {
    // The square is the last two of two or three numbers. The first queen's line may have more, since a
    // prompt such as `n (4-12)?` is not followed by a line break.
    let plain_entries = entries.iter().filter(|entry| matches!(entry.numbers.len(), 2 | 3));
    let mut kinds = commonest_first(plain_entries.map(|entry| &entry.skeleton));
    // Allow two lines fewer than the board has rows: a placement may lack a queen, and its first line may
    // have a different skeleton because it follows a prompt.
    kinds.retain(|(_, lines)| lines + 2 >= size);
    // A line such as "n = 4: 2 solutions" has two numbers too, but is a row of a table and not a queen.
    kinds.retain(|(skeleton, _)| !words::SOLUTIONS.is_match(skeleton));
    let fits = |skeleton: &&String| {
        let alike = entries.iter().filter(|entry| entry.is_like(skeleton));
        let pairs = alike.filter_map(|entry| entry.numbers.last_chunk().copied());
        // A long sample is cut in the middle, so only its first placements are whole.
        are_placements(&pairs.take(PLACEMENTS_TRIED * size).collect::<Vec<_>>(), size)
    };
    kinds.into_iter().take(KINDS_TRIED).map(|(skeleton, _)| skeleton).find(fits).cloned()
}

fn are_placements(pairs: &[Pair], size: usize) -> bool {
    let are_whole =
        pairs.len().is_multiple_of(size) && pairs.chunks(size).all(sequences::is_indexed);
    // A program whose loop is off by one prints a queen too many or too few. Such placements must be
    // recognized, so that they can be judged.
    let is_off_by_one = |axis: usize| {
        let loops = pairs.chunk_by(|a, b| a[axis].checked_add(1) == Some(b[axis]));
        loops.take(PLACEMENTS_TRIED / 2).all(|squares| squares.len().abs_diff(size) <= 1)
    };
    pairs.iter().flatten().all(|&value| sequences::is_small(value, size))
        && (are_whole || is_off_by_one(0) || is_off_by_one(1))
}
