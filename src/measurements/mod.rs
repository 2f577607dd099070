//! The measurements CSV, which is the only link between the code that measures and the code that reports.

mod cells;
pub(crate) mod evidence;
mod keywords;
pub(crate) mod read;
mod row;
pub(crate) mod schemas;

use std::path::Path;

pub(crate) use evidence::{Basis, Claim, Evidence};
pub(crate) use keywords::Clock;
pub use keywords::{Status, Verdict};
use queenlab_core::error::Result;
use queenlab_core::formats::records::to_csv;
use queenlab_core::sys::files;
use row::COLUMNS;
pub use row::Row;
pub(crate) use row::{INVALID_PLACEMENT, PLAIN_RULES, SCHEMA};

/// Timed samples, from a [`Comparison`](crate::Comparison) or from its CSV.
#[derive(Clone, Debug, Default)]
pub struct Measurements {
    pub(crate) rows: Vec<Row>,
}

impl Measurements {
    /// Reads a CSV of any version, also after a spreadsheet has saved it.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) with the line and the cause.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self { rows: read::parse(&files::name_of(path), &files::read(path, read::MAX_BYTES)?)? })
    }

    /// One row per sample, in the order in which they were taken.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The CSV that `queenlab report` reads.
    pub fn to_csv(&self) -> String {
        header() + &lines(&self.rows)
    }
}

/// The first line of the CSV.
pub(crate) fn header() -> String {
    to_csv([COLUMNS.iter().map(ToString::to_string)])
}

/// The lines of the CSV for `rows`.
pub(crate) fn lines<'a>(rows: impl IntoIterator<Item = &'a Row>) -> String {
    to_csv(rows.into_iter().map(Row::cells))
}
