//! The one reader of what programs print, for `verify`, `grade`, `check` and `compare`.
//!
//! A *slot* is one place in the output, such as the number after `Total:` or the boards under `Solution 1:`.
//! The reader decides what each slot is from how it behaves across sizes and repeated runs. It may compare a
//! slot with the known counts. Words only break a tie.
//!
//! A *sample* is the output of one run that the reader learns from. The *skeleton* of a line is its text with
//! `#` for each number, which identifies the lines that one print statement writes.
//!
//! | Step | Module |
//! |---|---|
//! | Parse an output that keeps the contract, which needs none of the other steps | `contract` |
//! | Cut the text into lines and tokens | `lines`, `tokens` |
//! | Find the placements in a known `notation` | `scanner`, `drawings`, `sequences` |
//! | Learn a program's notation | `learn`, `queen_lines` |
//! | Sort one output into slots | `survey` |
//! | Decide what each slot is | `numbers` and `counts`, `roles`, `messages`, with `words` on a tie |
//! | Keep these decisions for every size | `reading` |
//! | Find the sizes, if nobody gave them | `sizes`, `sections` |
//!
//! Only queenlab itself uses this crate, so its names may change in any release.
#![allow(missing_docs, reason = "only queenlab itself uses this crate")]

pub mod contract;
mod counts;
mod drawings;
mod learn;
mod lines;
mod messages;
mod notation;
mod numbers;
pub mod patterns;
mod placement;
mod queen_lines;
pub mod ranking;
mod reading;
mod roles;
mod scanner;
pub mod sections;
mod sequences;
pub mod sizes;
mod survey;
mod tokens;
pub mod words;

pub use counts::CountClaim;
pub use messages::{Meaning, Message};
pub use notation::Form;
pub use placement::Placement;
use queenlab_core::board::{Problem, Rules};
use queenlab_core::formats::text::{Text, decode};
use queenlab_core::solvers::known::{known_classes, known_count};
pub use reading::{FoundPlacement, ParsedOutput, Reading};
use regex::Regex;
pub use roles::Role;
pub use scanner::ParseError;

/// What a program printed for one size.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SizedOutput<'a> {
    pub size: usize,
    /// The rules that the program is meant to keep.
    pub rules: Rules,
    pub text: &'a str,
}

impl<'a> SizedOutput<'a> {
    pub fn new(problem: &Problem, text: &'a str) -> Self {
        Self { size: problem.size(), rules: problem.rules(), text }
    }

    fn problem(self) -> Problem {
        Problem::open_with(self.size, self.rules)
    }

    /// The number of solutions of its board, if that is known.
    fn count(self) -> Option<i128> {
        known_count(&self.problem())?.try_into().ok()
    }

    /// The same up to rotation and reflection.
    fn classes(self) -> Option<i128> {
        known_classes(&self.problem())?.try_into().ok()
    }
}

/// How many of the solutions a program prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Amount {
    #[default]
    None,
    One,
    /// Any number of them.
    Some,
    /// One of each class under rotation and reflection.
    Classes,
    All,
}

/// What is known about an output beforehand, mostly from the user's flags.
#[derive(Clone, Default)]
pub struct Declared {
    pub amount: Option<Amount>,
    pub has_count: Option<bool>,
    /// The count is the last match of this pattern, or of its first group.
    pub count_pattern: Option<Regex>,
    pub is_local_search: bool,
    pub counts_from_one: bool,
    pub has_two_colors: bool,
}

/// `bytes` as text, without the escape sequences that color it or move the cursor.
pub fn clean(name: &str, bytes: &[u8]) -> Text {
    Text::from_decoded(name, &anstream::adapter::strip_str(&decode(bytes)).collect::<String>())
}
