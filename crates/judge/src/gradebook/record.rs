//! What queenlab remembers about a row, in the row's own cell `record`.
//!
//! It is kept in the table, and not beside it, so that it survives when the table is copied or renamed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// A bound on the floating-point error in points. It is added before rounding down, so that the error cannot
/// cost a whole point.
const ROUNDING_ERROR: f64 = 1e-9;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    /// A digest of all files of the hand-in, with their names.
    pub files: String,
    /// A digest of the assignment, the flags and the version of queenlab.
    pub test: String,
    /// The score that the tests gave, if they could tell.
    pub score: Option<f64>,
    /// The parts of the assignment. There are none without an assignment file.
    pub parts: Vec<PartPoints>,
    /// The signs that the program looks its answers up.
    pub suspicions: Vec<String>,
    /// For each program that is long enough, a digest that ignores its names, comments and layout.
    pub shapes: Vec<String>,
    /// The nanoseconds that a right program took at each size.
    pub times: BTreeMap<usize, u64>,
    /// A digest of the feedback that the tests gave.
    pub feedback: String,
    pub given: Option<Given>,

    /// The folder of the feedback file, from the folder of the table.
    pub folder: String,
    /// Whether the feedback file was kept for the teacher's edits, and differs from what the tests gave.
    pub has_stale_feedback: bool,
    /// What queenlab last left in the cells that the teacher may change. A cell that differs is an entry.
    pub written: BTreeMap<String, String>,
    /// The columns that hold entries of the teacher's.
    pub by_hand: BTreeSet<String>,
    /// The digests of the code and the assignment when the teacher last entered a mark.
    pub marked_for: [String; 2],
    /// What each column of points was out of when the teacher filled it.
    pub entered_out_of: BTreeMap<String, f64>,
    /// Our flags in the cell `flag`, and those that the teacher has deleted from it.
    pub flags: Vec<String>,
    pub dismissed: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PartPoints {
    pub name: String,
    pub most: f64,
    /// What the tests gave, if they could tell.
    pub points: Option<f64>,
}

/// Files that the teacher has given with `--as`, in place of those in the download.
#[derive(Clone, Serialize, Deserialize)]
pub struct Given {
    /// Where they are, from the folder of the table.
    pub path: String,
    /// The digest of the student's files in the download at that time, if there were any.
    pub replaces: Option<String>,
}

impl Record {
    /// The record without its empty fields, which would only lengthen the cell.
    pub(super) fn to_json(&self) -> String {
        let mut json = serde_json::json!(self);
        let empty = serde_json::json!(Self::default());
        if let Some(fields) = json.as_object_mut() {
            fields.retain(|name, value| *value != empty[name]);
        }
        json.to_string()
    }

    /// The points of a hand-in that is right in every part. `None` without an assignment file.
    pub fn most_points(&self) -> Option<f64> {
        (!self.parts.is_empty()).then(|| hundredths(self.parts.iter().map(|part| part.most).sum()))
    }
}

impl PartPoints {
    /// A part that earns this `share` of its `most` points, rounded down to hundredths.
    pub fn new(name: String, most: f64, share: Option<f64>) -> Self {
        let points = share.map(|share| (100.0 * share * most + ROUNDING_ERROR).floor() / 100.0);
        Self { name, most, points }
    }

    /// The sum of the points of `parts`, if each has some.
    pub fn total(parts: &[Self]) -> Option<f64> {
        parts.iter().map(|part| part.points).sum::<Option<f64>>().map(hundredths)
    }

    /// The points of `parts` as a percentage, rounded down.
    pub fn score(parts: &[Self]) -> Option<f64> {
        Some(percentage(Self::total(parts)?, parts.iter().map(|part| part.most).sum()))
    }
}

pub(super) fn hundredths(number: f64) -> f64 {
    (100.0 * number).round() / 100.0
}

/// `points` out of `most` as a percentage, rounded down.
pub(super) fn percentage(points: f64, most: f64) -> f64 {
    (100.0 * points / most + ROUNDING_ERROR).floor()
}
