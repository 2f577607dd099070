//! Answers that are written out in a source, and copies of the source with other answers in their place.

use std::collections::BTreeSet;

use queenlab_core::board::published::published_count;
use queenlab_core::board::{Problem, Solution, validate};
use queenlab_core::sys::wording::joined;
use queenlab_reader::patterns::pattern;
use regex::Captures;

use super::{Source, facts};

const NUMBER: &str = r"\b(\d[\d_]*)([uUlL]*)\b";
/// Four or more numbers, and what separates the first two.
const LIST: &str = r"\d+([,\s]+)\d+(?:[,\s]+\d+){2,}";
/// The counts of smaller boards, such as 2 and 10, are in every program.
const SMALLEST_TELLING_SIZE: usize = 7;
const LARGEST_PUBLISHED_SIZE: usize = 27;
/// Fewer answers than this may be examples, or the sizes of arrays.
const FEWEST_ANSWERS: usize = 2;

impl Source {
    /// The sizes whose published counts the source holds, in rising order.
    pub(crate) fn sizes_with_stored_counts(&self) -> Vec<usize> {
        self.sizes_of(NUMBER, size_counted_by)
    }

    /// The sizes of the solutions that the source holds as lists of columns, in rising order.
    pub(crate) fn sizes_with_stored_solutions(&self) -> Vec<usize> {
        self.sizes_of(LIST, size_solved_by)
    }

    /// A copy in which each published count is one larger.
    pub(crate) fn with_other_counts(&self) -> Self {
        self.with_replaced(NUMBER, |found| {
            let count = published_count(&Problem::open(size_counted_by(found)?))?;
            Some(format!("{}{}", count + 1, &found[2]))
        })
    }

    /// A copy in which each solution is written backwards, which makes it another solution.
    pub(crate) fn with_mirrored_solutions(&self) -> Self {
        self.with_replaced(LIST, |found| {
            size_solved_by(found).map(|_| joined(numbers_in(&found[0]).iter().rev(), &found[1]))
        })
    }

    fn sizes_of(&self, answer: &str, size_of: fn(&Captures<'_>) -> Option<usize>) -> Vec<usize> {
        let files = self.files.iter().filter(|file| file.has_code());
        // A table of answers may be written in strings, so only the comments are removed.
        let text =
            joined(files.map(|file| facts::without_comments(&file.text(), self.language)), "\n");
        let sizes: BTreeSet<_> =
            pattern(answer).captures_iter(&text).filter_map(|it| size_of(&it)).collect();
        if sizes.len() < FEWEST_ANSWERS { Vec::new() } else { sizes.into_iter().collect() }
    }

    fn with_replaced(&self, answer: &str, other: impl Fn(&Captures<'_>) -> Option<String>) -> Self {
        let mut copy = self.clone();
        for file in copy.files.iter_mut().filter(|file| file.has_code()) {
            let replacement =
                |found: &Captures<'_>| other(found).unwrap_or_else(|| found[0].into());
            file.content =
                pattern(answer).replace_all(&file.text(), replacement).into_owned().into();
        }
        copy
    }
}

fn size_counted_by(number: &Captures<'_>) -> Option<usize> {
    let count = number[1].replace('_', "").parse().ok()?;
    (SMALLEST_TELLING_SIZE..=LARGEST_PUBLISHED_SIZE)
        .find(|&size| published_count(&Problem::open(size)) == Some(count))
}

fn size_solved_by(list: &Captures<'_>) -> Option<usize> {
    let numbers = numbers_in(&list[0]);
    let origin = *numbers.iter().min()?;
    let columns = numbers.iter().map(|number| number - origin).collect();
    let size = numbers.len();
    validate(&Problem::open(size), &Solution::new(columns)).is_ok().then_some(size)
}

fn numbers_in(list: &str) -> Vec<usize> {
    list.split(|it: char| !it.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}
