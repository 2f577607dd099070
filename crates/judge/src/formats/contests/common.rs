//! The pieces of input and output that several judges have in common.

use super::case::Case;

/// Each of `items` on a line of its own.
pub(super) fn lines(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string() + "\n").collect()
}

pub(super) fn write_sizes(cases: &[Case]) -> String {
    lines(cases.iter().map(|case| case.problem.size()))
}

pub(super) fn write_sizes_and_zero(cases: &[Case]) -> String {
    write_sizes(cases) + "0\n"
}
