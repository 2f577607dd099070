//! What must be known about a modelling language to run a user's model in it.

use std::ops::Range;

use super::queens::{Queens, QueensLayout};
use super::values::Values;
use crate::board::Square;
use crate::contract::Task;
use crate::error::Result;
use crate::model::Language;
use crate::solvers::external::Reply;

/// The variable or predicate that we derive from the model's queens.
pub(super) const SHOWN: &str = "queenlab_queens";

/// A name in a model that may stand for the size.
#[derive(Clone)]
pub(super) struct Parameter {
    pub name: String,
    pub definition: Definition,
}

#[derive(Clone)]
pub(super) enum Definition {
    /// The model gives it this value, at this place in its text.
    Assigned { value: usize, place: Range<usize> },
    /// The model leaves it open. It is defined by this text, with the size in place of `{n}`.
    Open(String),
}

impl Parameter {
    /// The parameter that gets its value from `digits`, which stand at `offset` in the model.
    pub fn assigned(name: &str, digits: &str, offset: usize) -> Option<Self> {
        let definition = Definition::Assigned {
            value: digits.parse().ok()?,
            place: offset..offset + digits.len(),
        };
        Some(Self { name: name.into(), definition })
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

/// A model's `code` is its text with spaces for its comments and strings.
pub(super) trait Dialect: Sync {
    fn language(&self) -> Language;
    fn default_engine(&self) -> &'static str;

    /// A regular expression for a comment or a string.
    fn comments_and_strings(&self) -> &'static str;
    /// A regular expression for the sign of an objective.
    fn objective(&self) -> &'static str;
    /// A regular expression for the statements that would hide the queens from us.
    fn hiding_statements(&self) -> &'static str;
    /// A regular expression for the statements that say what the model's author gets to see.
    fn output_statements(&self) -> &'static str;

    /// The arguments with which the engine only checks a model, and says which inputs it needs.
    fn interface_arguments(&self) -> Option<&'static [&'static str]>;
    /// The arguments for a second try, if the engine's own library may be what fails.
    fn plain_library_arguments(&self) -> Option<&'static [&'static str]>;
    /// The parameters in `code`, and those that the engine has named in its `interface`.
    fn parameters(&self, code: &str, interface: &str) -> Vec<Parameter>;

    /// What must stand between `code` and any statements that are added to it.
    fn separator(&self, code: &str) -> &'static str;
    /// The statements that make the engine show only `queens`, under the name [`SHOWN`].
    fn show_only(&self, queens: &Queens, size: usize) -> String;
    fn shown_layout(&self, queens: &Queens) -> QueensLayout;
    /// The statement that `square` has a queen, or that it has none. It needs those of `show_only`.
    fn fix(&self, square: Square, has_a_queen: bool) -> String;

    /// The arguments for a list of at most `limit` solutions, or for the optimum without a limit.
    fn listing_arguments(&self, limit: Option<usize>, is_projected: bool) -> Vec<String>;
    fn listing_in(&self, reply: &Reply<'_>) -> Result<Listing>;

    /// The arguments for a timed `task`, which leave the engine's statistics readable.
    fn timed_arguments(&self, task: Task) -> &'static [&'static str];
    /// The queens of the solution that a timed search for one has found.
    fn first_in(&self, reply: &Reply<'_>) -> Result<Option<Values>>;
    /// The number of placements that a timed count has found.
    fn count_in(&self, reply: &Reply<'_>) -> Result<u128>;
}
