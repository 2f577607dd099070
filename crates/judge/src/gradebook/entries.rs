//! The teacher's entries in a row: finding them, keeping them, and making the other marks agree with them.

use std::collections::BTreeSet;

use queenlab_core::formats::cells::or_empty;
use queenlab_core::sys::digest::short_digest;

use super::record::{PartPoints, Record, hundredths, percentage};
use super::row::{GradeRow, POINTS, RIGHT, SCORE, parse_mark, part_column};

/// Besides the marks, the teacher may rewrite these cells of ours.
const TEXT_COLUMNS: [&str; 4] = ["name", "verdict", "remark", "late"];
/// A longer cell is remembered by its digest.
const MAX_REMEMBERED: usize = 20;
const FLAG_SEPARATOR: &str = "; ";
/// The flags that a row without a record may have from queenlab.
const RELEASED_FLAGS: [&str; 3] =
    ["published counts in the source", "solutions in the source", "time does not grow with n"];

impl Record {
    fn mark_columns(&self) -> Vec<String> {
        let mut columns = vec![SCORE.to_string()];
        columns.extend(self.most_points().map(|_| POINTS.into()));
        columns.extend(self.parts.iter().map(|part| part_column(&part.name)));
        columns
    }

    /// The most points that `column` can have.
    fn most_in(&self, column: &str) -> Option<f64> {
        let part = self.parts.iter().find(|part| part_column(&part.name) == column);
        if column == POINTS { self.most_points() } else { part.map(|part| part.most) }
    }

    fn marks_by_hand(&self) -> impl Iterator<Item = &String> {
        self.by_hand.iter().filter(|column| !TEXT_COLUMNS.contains(&column.as_str()))
    }

    /// Whether the teacher has given points for a part, or a total, that the assignment no longer has.
    fn has_orphaned_points(&self) -> bool {
        let columns = self.mark_columns();
        self.marks_by_hand().any(|column| !columns.contains(column))
    }
}

impl GradeRow {
    pub fn is_marked_by_hand(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.marks_by_hand().next().is_some())
    }

    /// The cell in `column`, in a form that does not change when a spreadsheet saves it.
    fn remembered(&self, column: &str) -> String {
        match self.get(column) {
            text if text.len() > MAX_REMEMBERED => short_digest([text]),
            text => parse_mark(text).map_or(text.into(), |number| number.to_string()),
        }
    }

    /// What this row's marks are about: the code, and the assignment or else the flags.
    fn subject(&self, record: &Record) -> [String; 2] {
        let assignment = self.get("assignment");
        [self.get("digest"), if assignment.is_empty() { &record.test } else { assignment }]
            .map(String::from)
    }

    /// Notes which cells the teacher has changed since queenlab last wrote them, and lets the others follow.
    pub(super) fn take_entries(&mut self) {
        let Some(mut record) = self.record.take() else { return };
        let mut columns: BTreeSet<_> = record.written.keys().cloned().collect();
        columns.extend(record.mark_columns());
        columns.retain(|column| self.remembered(column) != or_empty(record.written.get(column)));
        // An emptied cell is given back to queenlab.
        let (emptied, entered): (Vec<_>, Vec<_>) =
            columns.into_iter().partition(|column| self.get(column).is_empty());
        if entered.iter().any(|column| !TEXT_COLUMNS.contains(&column.as_str())) {
            // A new mark replaces the teacher's earlier total, whichever column each is in.
            record.by_hand.retain(|column| column != SCORE && column != POINTS);
            record.marked_for = self.subject(&record);
        }
        record.by_hand.retain(|column| !emptied.contains(column));
        for column in entered {
            record
                .entered_out_of
                .extend(record.most_in(&column).map(|most| (column.clone(), most)));
            record.by_hand.insert(column);
        }

        let cell = self.get("flag");
        let deleted = record.flags.extract_if(.., |flag| !cell.contains(flag.as_str()));
        record.dismissed.extend(deleted);
        self.settle(record);
    }

    /// Puts the results of a `new` grading in the place of ours. The teacher's entries stay.
    pub(super) fn update(&mut self, mut new: Self) {
        let fresh = new.record.take().unwrap_or_default();
        if self.record.is_none() {
            self.record = Some(self.record_of_a_released_row(&fresh));
            self.take_entries();
        }
        let old = self.record.take().unwrap_or_default();
        let is_same_subject = self.subject(&old) == new.subject(&fresh);
        for column in new.columns().filter(|column| !old.by_hand.contains(*column)) {
            self.set(column, new.get(column));
        }
        let Record {
            folder,
            written,
            by_hand,
            marked_for,
            entered_out_of,
            flags,
            mut dismissed,
            ..
        } = old;
        if !is_same_subject {
            dismissed.clear();
        }
        let mut record = Record {
            folder,
            written,
            by_hand,
            marked_for,
            entered_out_of,
            flags,
            dismissed,
            ..fresh
        };
        // The teacher may have made a column that the assignment gets only now.
        for column in record.mark_columns() {
            if !record.written.contains_key(&column) && !self.get(&column).is_empty() {
                record.by_hand.insert(column);
            }
        }
        self.settle(record);
    }

    /// The record that a row without one would have had. What cannot be shown to be computed counts as the
    /// teacher's. `fresh` is the record of the new grading.
    fn record_of_a_released_row(&self, fresh: &Record) -> Record {
        let mut record = Record { parts: fresh.parts.clone(), ..Record::default() };
        let flags = self.get("flag").split(FLAG_SEPARATOR);
        record.flags =
            flags.filter(|flag| RELEASED_FLAGS.contains(flag)).map(String::from).collect();
        let mut computed = self.get("computed_score");
        if self.get("digest").is_empty() && self.get("verdict") == RIGHT {
            computed = "100";
        }
        let computed = parse_mark(computed);
        record.score = computed;
        record.written.insert(SCORE.into(), or_empty(computed));
        if fresh.parts.is_empty() {
            return record;
        }

        let in_cell = |part: &PartPoints| PartPoints {
            points: self.number(&part_column(&part.name)),
            ..part.clone()
        };
        let in_cells: Vec<_> = fresh.parts.iter().map(in_cell).collect();
        let (total, most) = (self.number(POINTS), fresh.most_points().unwrap_or_default());
        // Points that give the computed score are computed too. Otherwise only those are that the new
        // grading gives again.
        let mut is_our_total = total.map(|total| percentage(total, most)) == computed;
        let mut are_our_parts = PartPoints::score(&in_cells) == computed;
        if is_our_total && are_our_parts && PartPoints::total(&in_cells) != total {
            (is_our_total, are_our_parts) = (false, false);
        }
        let our_total = if is_our_total { total } else { PartPoints::total(&fresh.parts) };
        record.written.insert(POINTS.into(), or_empty(our_total));
        let ours = if are_our_parts { &in_cells } else { &fresh.parts };
        for part in ours {
            record.written.insert(part_column(&part.name), or_empty(part.points));
        }
        record
    }

    /// Fills the marks that are not the teacher's, and makes `record` this row's.
    fn settle(&mut self, mut record: Record) {
        // Without the part that they are for, the teacher's points cannot be added up anew. So all stay.
        if !record.has_orphaned_points() {
            let marks = self.marks_that_agree(&record);
            let is_a_mark = |column: &&String| !TEXT_COLUMNS.contains(&column.as_str());
            for column in record.written.keys().filter(is_a_mark) {
                if !record.by_hand.contains(column) {
                    self.set(column, "");
                }
            }
            for (column, mark) in
                marks.iter().filter(|(column, _)| !record.by_hand.contains(column))
            {
                self.set(column, or_empty(*mark));
            }
            record.written.clear();
        }
        let mut columns = record.mark_columns();
        columns.extend(record.written.keys().cloned().chain(TEXT_COLUMNS.map(String::from)));
        record.written = columns.into_iter().map(|it| (it.clone(), self.remembered(&it))).collect();
        self.record = Some(record);
    }

    /// The mark for each column, given those that the teacher has entered.
    fn marks_that_agree(&self, record: &Record) -> Vec<(String, Option<f64>)> {
        let is_entered = |column: &str| record.by_hand.contains(column);
        let computed = record.score;
        let Some(most) = record.most_points() else { return vec![(SCORE.into(), computed)] };
        let mut parts = record.parts.clone();
        for part in &mut parts {
            if is_entered(&part_column(&part.name)) {
                part.points = self.number(&part_column(&part.name));
            } else if is_entered(SCORE) || is_entered(POINTS) {
                // The parts would not add up to the teacher's total.
                part.points = None;
            }
        }
        let points = if is_entered(POINTS) {
            self.number(POINTS)
        } else if is_entered(SCORE) {
            self.number(SCORE).map(|score| hundredths(score * most / 100.0))
        } else {
            PartPoints::total(&parts)
        };
        let is_by_hand = record.marks_by_hand().next().is_some();
        let score =
            if is_by_hand { points.map(|points| percentage(points, most)) } else { computed };
        let parts = parts.iter().map(|part| (part_column(&part.name), part.points));
        [(SCORE.into(), score), (POINTS.into(), points)].into_iter().chain(parts).collect()
    }

    /// Whether the teacher has entered both a score and points, and they are different marks.
    pub(super) fn has_conflicting_marks(&self) -> bool {
        let most = self.record.as_ref().and_then(Record::most_points);
        let (Some(score), Some(points), Some(most)) =
            (self.number(SCORE), self.number(POINTS), most)
        else {
            return false;
        };
        let is_rounded = (hundredths(score * most / 100.0) - points).abs() < 0.01;
        !is_rounded && (100.0 * points / most - score).abs() > 1.0
    }

    /// Writes this row's own flags and those of `class` into the cell `flag`. What the teacher has added to
    /// that cell stays, and what the teacher has deleted from it does not come back.
    pub(super) fn set_flags(&mut self, class: Vec<String>) {
        let Some(record) = &self.record else { return };
        let mut flags = [record.suspicions.clone(), class].concat();
        let [code, assignment] = self.subject(record);
        let is_by_hand = self.is_marked_by_hand();
        let reasons = [
            (is_by_hand && record.marked_for[0] != code, "marked by hand before the work changed"),
            (
                is_by_hand && record.marked_for[1] != assignment,
                "marked by hand before the assignment changed",
            ),
            (
                record.has_orphaned_points(),
                "has points by hand that the assignment has no place for",
            ),
            (self.has_conflicting_marks(), "the score and the points disagree"),
            (
                self.number(SCORE).is_some_and(|it| !(0.0..=100.0).contains(&it)),
                "the score is not from 0 to 100",
            ),
            (record.has_stale_feedback, "the edited feedback is out of date"),
        ];
        flags.extend(reasons.iter().filter(|(applies, _)| *applies).map(|(_, it)| it.to_string()));
        for column in record.marks_by_hand() {
            if let (Some(&then), Some(now)) =
                (record.entered_out_of.get(column), record.most_in(column))
                && then != now
            {
                flags.push(format!(
                    "\"{column}\" was entered out of {then}, and is now out of {now}"
                ));
            }
        }
        flags.retain(|flag| !record.dismissed.contains(flag));

        let rest = record
            .flags
            .iter()
            .fold(self.get("flag").into(), |it: String, ours| it.replace(ours, ""));
        let theirs = rest
            .split(FLAG_SEPARATOR)
            .map(|it| it.trim_matches([';', ' ']))
            .filter(|it| !it.is_empty());
        let all: Vec<_> = flags.iter().map(String::as_str).chain(theirs).collect();
        self.set("flag", all.join(FLAG_SEPARATOR));
        if let Some(record) = &mut self.record {
            record.flags = flags;
        }
    }
}
