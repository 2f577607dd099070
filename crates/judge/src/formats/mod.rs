//! Reading and writing what users' programs exchange with us: formulas, the formats of online
//! judges, and grades.

pub mod contests;
pub mod diagram;
pub(crate) mod dimacs;
pub mod numbering;
pub mod sizes;
pub mod toml_file;

#[cfg(test)]
mod mutation_tests;

use queenlab_core::error::Error;
use queenlab_core::formats::text::Text;
use queenlab_core::sys::wording::excerpt;

/// The error for a `word` of `text` that is not what was `expected`.
fn unexpected(text: &Text, word: &str, expected: &str) -> Error {
    text.error_at(word, format_args!("expected {expected}, found {}", excerpt(word)))
}
