//! What must be known about a modelling language to run a user's model in it.

use std::collections::BTreeMap;
use std::ops::Range;

use queenlab_core::board::Square;
use queenlab_core::contract::Task;
use queenlab_core::error::Result;

use super::queens::{Queens, QueensLayout};
use crate::engines::Reply;
use crate::engines::languages::Language;

/// The name of the variable or predicate that we add to a copy of the model, to output its queens.
pub(super) const SHOWN: &str = "queenlab_queens";

/// In the pattern of an atom, this stands for an integer.
pub(super) const SLOT: char = '#';

/// One solution: the integers in each variable, or in all atoms of each pattern such as `queen(#,#)`.
pub(super) type Values = BTreeMap<String, Vec<i64>>;

/// A name in a model that may stand for the size.
#[derive(Clone)]
pub(super) struct Parameter {
    pub name: String,
    pub definition: Definition,
}

#[derive(Clone)]
pub(super) enum Definition {
    /// The model assigns `value` to the parameter, and `place` is the byte range of that number in the
    /// model's text.
    Assigned { value: usize, place: Range<usize> },
    /// The model gives the parameter no value. This statement defines it, once `{n}` is replaced by the size.
    Open(String),
}

impl Parameter {
    /// The parameter that gets its value from `digits`, which stand at `offset` in the model.
    pub fn assigned(name: &str, digits: &str, offset: usize) -> Option<Self> {
        let (value, place) = (digits.parse().ok()?, offset..offset + digits.len());
        Some(Self { name: name.into(), definition: Definition::Assigned { value, place } })
    }

    pub fn value(&self) -> Option<usize> {
        if let Definition::Assigned { value, .. } = self.definition { Some(value) } else { None }
    }
}

pub(super) struct Listing {
    pub solutions: Vec<Values>,
    /// Whether the engine has shown that there is no other solution.
    pub is_complete: bool,
}

/// The fixed texts of a modelling language and of its engines.
pub(super) struct Conventions {
    pub language: Language,
    pub default_engine: &'static str,
    /// A regular expression for a comment or a string.
    pub comments_and_strings: &'static str,
    /// A regular expression that matches if the model has an objective to minimize or maximize.
    pub objective: &'static str,
    /// A regular expression for the statements that would hide the queens from us.
    pub hiding_statements: &'static str,
    /// A regular expression for the model's own output statements.
    pub output_statements: &'static str,
    /// A regular expression for the engine's message about an argument that it does not take. Its only group
    /// is that argument.
    pub refused_argument: &'static str,
    /// The arguments with which the engine only checks a model, and says which inputs it needs.
    pub interface_arguments: Option<&'static [&'static str]>,
    /// The arguments for a second try with the standard library, in case the engine's own library is what
    /// fails.
    pub plain_library_arguments: Option<&'static [&'static str]>,
    /// The arguments for listing all solutions, for an engine that refuses a limit on their number.
    pub unlimited_listing_arguments: Option<&'static [&'static str]>,
}

/// Everything that differs between the modelling languages. In these methods, `code` is the model's text with
/// its comments and strings replaced by spaces.
pub(super) trait Dialect: Sync {
    fn conventions(&self) -> &'static Conventions;
    /// The parameters that are found in `code`, and those that the engine names in `interface`, which is its
    /// reply to `interface_arguments`.
    fn parameters(&self, code: &str, interface: &str) -> Vec<Parameter>;

    /// What must stand between `code` and any statements that are added to it.
    fn separator(&self, code: &str) -> &'static str;
    /// The statements that make the engine show only `queens`, under the name [`SHOWN`].
    fn show_only(&self, queens: &Queens, size: usize) -> String;
    /// The layout in which the statements of `show_only` output the queens.
    fn shown_layout(&self, queens: &Queens) -> QueensLayout;
    /// A constraint that forces `square` to have a queen, or to have none. It relies on the statements of
    /// `show_only`.
    fn fix(&self, square: Square, has_a_queen: bool) -> String;

    /// The engine's arguments for listing at most `limit` solutions, or for finding the optimum if `limit` is
    /// `None`. With `is_projected`, an engine that can do so lists solutions with the same queens only once.
    fn listing_arguments(&self, limit: Option<usize>, is_projected: bool) -> Vec<String>;
    fn listing_in(&self, reply: &Reply<'_>) -> Result<Listing>;

    /// The arguments for a timed `task`, which leave the engine's statistics readable.
    fn timed_arguments(&self, task: Task) -> &'static [&'static str];
    /// Reads the queens from the reply to a timed search for one solution, or returns `None` if there is no
    /// solution.
    fn first_in(&self, reply: &Reply<'_>) -> Result<Option<Values>>;
    /// The number of placements that a timed count has found.
    fn count_in(&self, reply: &Reply<'_>) -> Result<u128>;
}
