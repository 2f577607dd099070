//! The slots that hold numbers: how each behaves across sizes and repeated runs, and what the words beside it
//! say that it is.

use std::collections::{BTreeMap, BTreeSet};

use queenlab_core::sys::wording::joined;
use regex::Regex;

use super::survey::{Numbers, Survey};
use super::{SizedOutput, words};

/// The counts of smaller boards are 0, 1 and 2, which any number may equal by chance.
const MIN_PROVING_SIZE: usize = 5;
/// A slot that has the predicted value at this many sizes does not have it by chance. One size fewer is
/// enough if one of the values is at least `PROVING_VALUE`.
const PROVING_SIZES: usize = 3;
const PROVING_VALUE: i128 = 40;
/// If the same words come with a number equally often in every output, and at most this many times, each
/// occurrence is a slot of its own.
pub(crate) const MAX_OCCURRENCES: usize = 8;
/// These marks end a clause. Words on the far side of one say nothing about a number.
const CLAUSE_ENDS: [char; 7] = [',', ';', '.', '!', '?', '|', '。'];

/// One place in the output where the program prints a number.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    /// The key of [`Survey::numbers`].
    pub key: String,
    /// The index among the numbers with that key in one output, or `None` for the last of them.
    pub occurrence: Option<usize>,
}

/// How the values of a slot behave across sizes and repeated runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behavior {
    /// They run from 1 to k within one output.
    Ordinal,
    /// They are the published counts.
    Count,
    /// They are the published counts up to rotation and reflection.
    Classes,
    /// They are fractions, or differ between two runs at one size.
    Varying,
    /// They are n itself or a simple function of it, such as n + 1 or n * n.
    Echo,
    /// They are the same at every size.
    Constant,
    /// They are twice, half, one off, or a running sum of the published counts.
    NearCount,
    Other,
}

/// What the words around a number say that it is, ordered from the least likely to be the count to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Label {
    /// A time, a statistic, or the size of the board.
    NoCount,
    Unknown,
    /// There are no words.
    Bare,
    Total,
    Solutions,
}

/// The value of a slot in one output.
#[derive(Clone)]
pub(crate) struct Observation<'a> {
    /// The index of the output among the samples.
    pub sample: usize,
    pub output: SizedOutput<'a>,
    pub value: Option<i128>,
    pub numbers: &'a Numbers<'a>,
}

/// The values of one slot, across all the samples that have that slot.
pub(crate) struct Series<'a> {
    pub slot: Slot,
    pub seen: Vec<Observation<'a>>,
    pub behavior: Behavior,
    pub label: Label,
    /// Whether at least half of the samples have this slot, as they must if it holds the count.
    pub is_usual: bool,
}

/// The slots of `surveys`, each with its behavior.
pub(crate) fn series_of<'a>(surveys: &'a [Survey<'a>]) -> Vec<Series<'a>> {
    let mut by_key: BTreeMap<&String, Vec<_>> = BTreeMap::new();
    for (sample, survey) in surveys.iter().enumerate() {
        for (key, numbers) in &survey.numbers {
            let seen = Observation { sample, output: survey.output, value: numbers.last, numbers };
            by_key.entry(key).or_default().push(seen);
        }
    }
    let sizes = surveys.iter().map(|survey| survey.output.size).collect::<BTreeSet<_>>().len();
    let mut all = Vec::new();
    for (key, found) in by_key {
        let times = found[0].numbers.times;
        let is_regular = (2..=MAX_OCCURRENCES).contains(&times)
            && found.iter().all(|seen| seen.numbers.times == times)
            && found.iter().any(|seen| !seen.numbers.count_up);
        let occurrences = if is_regular { (0..times).map(Some).collect() } else { vec![None] };
        for occurrence in occurrences {
            let slot = Slot { key: key.clone(), occurrence };
            let mut seen = found.clone();
            seen.iter_mut().for_each(|seen| seen.value = slot.value_in(seen.numbers));
            let largest = seen.iter().max_by_key(|it| it.output.size).unwrap_or(&seen[0]);
            let label = label(largest.numbers, largest.output.size);
            let is_usual = 2 * seen.len() >= surveys.len();
            all.push(Series { behavior: behavior(&seen, sizes), label, is_usual, slot, seen });
        }
    }
    all
}

impl Slot {
    pub fn value_in(&self, numbers: &Numbers<'_>) -> Option<i128> {
        *self.occurrence.and_then(|index| numbers.values.get(index)).unwrap_or(&numbers.last)
    }
}

/// Classifies the values `seen` in one slot. `sizes` is the number of different sizes among all samples.
fn behavior(seen: &[Observation<'_>], sizes: usize) -> Behavior {
    let always = |predicted: &dyn Fn(i128) -> i128| {
        seen.iter().all(|seen| seen.value == Some(predicted(seen.output.size as i128)))
    };
    let count_of = |size| SizedOutput { size, ..seen[0].output }.count();
    let classes_of = |size| SizedOutput { size, ..seen[0].output }.classes();
    let follows = |predicted: &dyn Fn(usize) -> Option<i128>| follows(seen, sizes, predicted);
    let sizes_seen: BTreeSet<_> = seen.iter().map(|it| it.output.size).collect();
    let values_by_size: BTreeSet<_> = seen.iter().map(|it| (it.output.size, it.value)).collect();
    let near_counts: [fn(i128) -> i128; 4] = [|c| 2 * c, |c| c / 2, |c| c - 1, |c| c + 1];
    let running_sum = |from: usize| follows(&|size| (from..=size).map(count_of).sum());
    let echoes: [fn(i128) -> i128; 5] =
        [|n| n, |n| n * n, |n| n - 1, |n| n + 1, |n| n * (n - 1) / 2];
    // At a single size, only n and n * n are unlikely to match by chance.
    let echoes = if sizes > 1 { &echoes[..] } else { &echoes[..2] };
    let first = seen[0].value.unwrap_or_default();
    let is_repeated = seen.iter().any(|seen| seen.numbers.times > 1);

    if is_repeated && seen.iter().all(|seen| seen.numbers.count_up) {
        Behavior::Ordinal
    } else if follows(&count_of) {
        Behavior::Count
    } else if follows(&classes_of) {
        Behavior::Classes
    } else if values_by_size.len() > sizes_seen.len() || seen.iter().any(|it| it.value.is_none()) {
        Behavior::Varying
    } else if echoes.iter().any(|echo| always(echo)) {
        Behavior::Echo
    } else if sizes_seen.len() > 1 && always(&|_| first) {
        Behavior::Constant
    } else if near_counts.iter().any(|near| follows(&|size| count_of(size).map(near)))
        || (1..=MIN_PROVING_SIZE).any(running_sum)
    {
        Behavior::NearCount
    } else {
        Behavior::Other
    }
}

/// Whether `seen` has the `predicted` values at enough sizes to rule out chance. `sizes` is the number of
/// different sizes among all samples.
fn follows(
    seen: &[Observation<'_>],
    sizes: usize,
    predicted: &dyn Fn(usize) -> Option<i128>,
) -> bool {
    // A number that varies may equal the prediction in one of many runs, so a size counts only if most of its
    // runs have the predicted value.
    let is_hit = |size: &usize| {
        let runs = seen.iter().filter(|seen| seen.output.size == *size);
        let hits =
            runs.clone().filter(|seen| seen.value.is_some() && seen.value == predicted(*size));
        *size >= MIN_PROVING_SIZE && 2 * hits.count() > runs.count()
    };
    let hits: BTreeSet<_> = seen.iter().map(|seen| seen.output.size).filter(is_hit).collect();
    let has_a_large_value = hits.iter().any(|&size| predicted(size) >= Some(PROVING_VALUE));
    let needs_one_fewer = has_a_large_value || hits.len() == sizes;
    hits.len() >= if needs_one_fewer { PROVING_SIZES - 1 } else { PROVING_SIZES }
}

/// The label of the first of `numbers`, in the output for a board of `size`.
pub(crate) fn label(numbers: &Numbers<'_>, size: usize) -> Label {
    let before = numbers.before.rsplit(CLAUSE_ENDS).next().unwrap_or_default();
    // In `nodes: 5 solutions: 92`, the words after a number belong to the next one.
    let ends_in_a_label = |text: &str| text.trim_end().ends_with([':', '=']);
    let after = if ends_in_a_label(before) || ends_in_a_label(numbers.after) {
        String::new()
    } else {
        let clause = numbers.after.split(CLAUSE_ENDS).next().unwrap_or_default();
        joined(clause.split_whitespace().take(2), " ")
    };
    let side = size as i128;
    // In "Solutions for n = 8: 92", the words that matter stand before the size.
    let follows_the_size = numbers.previous == Some(side);
    let is_near = |words: &Regex| words.is_match(before) || words.is_match(&after);
    let is_on_the_line = |words: &Regex| {
        let line = numbers.line.text;
        follows_the_size && words.is_match(line) && !words::STATISTIC.is_match(line)
    };
    // "Solutions: 8" is a count even at n = 8, and "Solutions for 8:" is not.
    let is_stated = ends_in_a_label(before) || words::SOLUTIONS.is_match(&after);
    let is_named_the_size =
        words::BEFORE_SIZE.is_match(before) || (!is_stated && before.contains(char::is_alphabetic));
    let stands_as_the_size =
        words::BEFORE_SIDE.is_match(before) || (is_named_the_size && !follows_the_size);
    let is_the_size = numbers.last == Some(side)
        && (stands_as_the_size || words::AFTER_SIZE.is_match(numbers.after));
    let is_in_a_path =
        numbers.before.rsplit(' ').next().is_some_and(|word| word.contains(['/', '\\']));

    if is_the_size || is_in_a_path || words::UNIT.is_match(numbers.after) {
        Label::NoCount
    } else if words::SOLUTIONS.is_match(&after) && !words::STATISTIC.is_match(&after) {
        Label::Solutions
    } else if is_near(&words::STATISTIC) {
        Label::NoCount
    } else if is_near(&words::SOLUTIONS) || is_on_the_line(&words::SOLUTIONS) {
        Label::Solutions
    } else if is_near(&words::TOTAL) || is_on_the_line(&words::TOTAL) {
        Label::Total
    } else if before.contains(char::is_alphabetic) || after.contains(char::is_alphabetic) {
        Label::Unknown
    } else {
        Label::Bare
    }
}

impl Series<'_> {
    pub fn always(&self, test: impl Fn(i128, &Observation<'_>) -> bool) -> bool {
        self.seen.iter().all(|seen| seen.value.is_some_and(|value| test(value, seen)))
    }

    /// Whether the words present the number as a value, as in "Solutions: 0" or "0 solutions". The numbers in
    /// "Solutions with columns 0 to 7" only stand near such a word.
    pub fn is_stated(&self) -> bool {
        let Numbers { before, after, .. } = self.seen[0].numbers;
        // In "8-row solutions", the number is a part of a word.
        let following = after.split_whitespace().take(if after.starts_with('-') { 0 } else { 2 });
        let mut neighbors = following.chain(before.split_whitespace().next_back());
        words::BEFORE_VALUE.is_match(before)
            || neighbors.any(|word| words::SOLUTIONS.is_match(word) || words::TOTAL.is_match(word))
    }

    /// Whether the slot has the right count for some board that is larger than `size`.
    pub fn is_right_once_above(&self, size: usize) -> bool {
        self.seen.iter().any(|seen| seen.output.size > size && seen.value == seen.output.count())
    }

    pub fn equals_the_count(&self) -> bool {
        self.always(|value, seen| Some(value) == seen.output.count())
    }

    /// Whether this slot holds the right count, and is unlikely to do so by chance.
    pub fn is_right_count(&self) -> bool {
        let is_large =
            self.label != Label::NoCount && self.always(|value, _| value >= PROVING_VALUE);
        let is_convincing = self.is_usual && (self.label >= Label::Total || is_large);
        match self.behavior {
            Behavior::Count => true,
            Behavior::Ordinal => false,
            _ => is_convincing && self.equals_the_count(),
        }
    }
}
