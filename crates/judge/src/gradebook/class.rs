//! What shows only when the rows are compared: copied code, the size that is timed, and the order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use queenlab_core::formats::cells::or_empty;
use queenlab_core::sys::wording::{counted, joined};

use super::row::{GradeRow, RIGHT, SCORE};
use super::{Gradebook, Record};

/// Code that more hand-ins than this share, and more than a third of the class, is taken for starter code.
const MOST_COPIES: usize = 5;
/// The most students that a flag names.
const MAX_NAMED: usize = 4;

impl Gradebook {
    /// Brings the flags, the times and the order of the rows up to date.
    pub(super) fn compare_rows(&mut self) {
        let flags = self.flags_for_copies();
        for (row, flags) in self.rows.iter_mut().zip(flags) {
            row.set_flags(flags);
        }
        self.choose_timed_sizes();
        // Moving a row would make a formula of the teacher's read the cells of another student.
        if self.rows.iter().any(GradeRow::has_a_formula) {
            return;
        }
        self.rows.sort_by_cached_key(|row| {
            let is_right = row.get("verdict") == RIGHT;
            // The teacher's own rows stay at the end, in their order.
            let place = (!row.get("verdict").is_empty()).then(|| {
                (
                    // The rows without a score come first, since a person must look at them.
                    !row.get(SCORE).is_empty(),
                    Reverse(row.number(SCORE).map(|score| (100.0 * score) as i64)),
                    !is_right,
                    is_right.then(|| (row.get("task").to_string(), row.is_suspected())),
                    row.measurement("time_ns").unwrap_or(u64::MAX),
                    row.get("name").to_string(),
                )
            });
            (place.is_none(), place)
        });
    }

    /// For each shape of code, the rows that have it.
    fn rows_by_shape(&self) -> Vec<Vec<usize>> {
        let mut by_shape: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, row) in self.rows.iter().enumerate() {
            for shape in row.record.iter().flat_map(|record| &record.shapes) {
                by_shape.entry(shape).or_default().push(index);
            }
        }
        by_shape.into_values().collect()
    }

    fn is_starter_code(&self, rows: &[usize]) -> bool {
        rows.len() > MOST_COPIES && 3 * rows.len() > self.rows.len()
    }

    /// For each program that is too common to be flagged, the number of hand-ins that have it.
    pub fn common_programs(&self) -> Vec<usize> {
        let shapes = self.rows_by_shape();
        shapes.iter().filter(|rows| self.is_starter_code(rows)).map(Vec::len).collect()
    }

    fn flags_for_copies(&self) -> Vec<Vec<String>> {
        let mut others: Vec<Vec<(&str, usize)>> = vec![Vec::new(); self.rows.len()];
        for rows in self.rows_by_shape().iter().filter(|rows| !self.is_starter_code(rows)) {
            for &row in rows {
                let rest = rows.iter().filter(|&&other| other != row);
                others[row].extend(rest.map(|&other| (self.rows[other].get("name"), other)));
            }
        }
        let flag = |mut others: Vec<(&str, usize)>| {
            others.sort_unstable();
            others.dedup();
            let names = joined(others.iter().take(MAX_NAMED).map(|(name, _)| name), ", ");
            match others.len() {
                0 => Vec::new(),
                1..=MAX_NAMED => vec![format!("same code as {names}")],
                all => {
                    vec![format!("same code as {names} and {}", counted(all - MAX_NAMED, "other"))]
                }
            }
        };
        others.into_iter().map(flag).collect()
    }

    /// Shows the times of the right programs with the same task at one size: the one that most of them reach,
    /// and the largest if there is a tie.
    fn choose_timed_sizes(&mut self) {
        let mut votes: BTreeMap<String, BTreeMap<usize, (usize, usize)>> = BTreeMap::new();
        for row in &self.rows {
            let Some(Record { times, .. }) = &row.record else { continue };
            for &size in times.keys() {
                let (free, all) =
                    votes.entry(row.get("task").into()).or_default().entry(size).or_default();
                // A program with one fixed size must not force that size on the others.
                *free += usize::from(times.len() > 1);
                *all += 1;
            }
        }
        for row in &mut self.rows {
            let Some(record) = &row.record else { continue };
            let sizes = votes.get(row.get("task")).into_iter().flatten();
            let size = sizes.max_by_key(|&(size, votes)| (votes, size)).map(|(size, _)| size);
            let timed = size.and_then(|size| Some((*size, *record.times.get(size)?)));
            let (size, time) = timed.unzip();
            row.set("n", or_empty(size));
            row.set("time_ns", or_empty(time));
        }
    }
}

impl GradeRow {
    /// Whether the row is flagged because its program seems to look its answers up.
    pub fn is_suspected(&self) -> bool {
        match &self.record {
            Some(record) => record.suspicions.iter().any(|flag| !record.dismissed.contains(flag)),
            None => !self.get("flag").is_empty(),
        }
    }
}
