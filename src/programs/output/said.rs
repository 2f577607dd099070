//! What goes into the reader, and what comes out of it besides the placements.

use std::collections::BTreeMap;

use super::{Denial, Form};

/// What a program printed for one size.
#[derive(Clone, Copy)]
pub(crate) struct Sampled<'a> {
    pub size: usize,
    pub text: &'a str,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Said {
    /// How many are answers.
    pub placements: BTreeMap<Form, usize>,
    /// How many were shown as a start or a step of the search.
    pub unfinished: usize,
    pub counts: Vec<Stated>,
    pub denial: Option<Denial>,
    /// Whether it says beyond doubt that there is no solution, whatever else it prints.
    pub denies_flatly: bool,
    /// The skeleton of the line which admits that its one placement is no solution.
    pub admission: Option<String>,
    /// Whether it says that it stopped looking, which is not the same as that there is nothing to find.
    pub has_given_up: bool,
    pub oddity: Option<Oddity>,
    pub lines_of_text: usize,
}

impl Said {
    pub fn has_answer(&self) -> bool {
        !self.placements.is_empty() || !self.counts.is_empty()
    }
}

/// A number that is taken for the count.
#[derive(Clone, Debug)]
pub(crate) struct Stated {
    pub value: i128,
    /// With all the values in that place, for a run with several cases.
    pub all: Vec<Option<i128>>,
    pub line: String,
}

/// Something that looks like a placement, and cannot be read as one.
#[derive(Clone, Debug)]
pub(crate) struct Oddity {
    pub line: usize,
    pub cause: String,
}
