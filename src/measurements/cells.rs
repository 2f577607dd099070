//! The kinds of cell in the measurements CSV.

use queenlab_core::contract::Task;
use queenlab_core::formats::cells::{
    Read, escape_formula, exact, unescape_formula, unexpected, unquoted,
};
use queenlab_core::sys::wording::joined;

use super::{Clock, Status, Verdict};

/// A value that can be written as a cell of the CSV.
pub(super) trait ToCell {
    fn to_cell(&self) -> String;
}

impl ToCell for String {
    fn to_cell(&self) -> String {
        escape_formula(self)
    }
}

/// A spreadsheet would translate the words "true" and "false" into its own language.
impl ToCell for bool {
    fn to_cell(&self) -> String {
        u8::from(*self).to_string()
    }
}

impl<T: ToCell> ToCell for Option<T> {
    fn to_cell(&self) -> String {
        self.as_ref().map(T::to_cell).unwrap_or_default()
    }
}

macro_rules! written_as_displayed {
    ($($type:ty),*) => {$(
        impl ToCell for $type {
            fn to_cell(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
written_as_displayed!(u32, u64, u128, usize, Task, Status, Verdict, Clock);

/// Reads free text. Quotes around it are kept, since they may be part of the text.
pub(super) fn prose(cell: &str) -> Read<String> {
    Ok(unescape_formula(cell).into())
}

pub(super) fn text(cell: &str) -> Read<String> {
    prose(unquoted(cell))
}

pub(super) fn name(cell: &str) -> Read<String> {
    if unquoted(cell).is_empty() { Err(unexpected(cell, "a name")) } else { text(cell) }
}

pub(super) fn keyword<T: Copy>(cell: &str, words: &[(&str, T)]) -> Read<T> {
    let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(unquoted(cell)));
    let choices = || joined(words.iter().map(|(word, _)| word), ", ");
    found.map(|(_, value)| *value).ok_or_else(|| unexpected(cell, &format!("one of {}", choices())))
}

pub(super) fn number<T: TryFrom<u128>>(cell: &str) -> Read<T> {
    exact(cell)?.ok_or_else(|| unexpected(cell, "a whole number"))
}

/// Reads 1 for yes, and 0 or nothing for no.
pub(super) fn flag(cell: &str) -> Read<bool> {
    match exact::<u8>(cell)? {
        None | Some(0) => Ok(false),
        Some(1) => Ok(true),
        Some(_) => Err(unexpected(cell, "0 or 1")),
    }
}
