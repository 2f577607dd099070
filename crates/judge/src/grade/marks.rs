//! The verdict and the score of a whole hand-in, from those of its parts.

use std::io::Write;

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;

use super::part_mark::{PartMark, PartResult};
use super::{Assignment, HandIn, choice};
use crate::gradebook::{PartPoints, RIGHT};

/// A temporary folder without room for this many bytes is full.
const LEAST_ROOM: usize = 1 << 20;

/// The marks of one hand-in.
pub struct Marks<'a> {
    pub assignment: &'a Assignment<'a>,
    /// One for each part of the assignment.
    pub parts: Vec<PartMark>,
    pub digest: String,
    /// The number of files in the hand-in that could be the entry point of a program.
    pub programs: usize,
}

impl<'a> Marks<'a> {
    /// Unpacks and marks `hand_in`. Both `grade` and a student's `verify --assignment` get their score from
    /// this function alone.
    pub fn award(hand_in: &HandIn, assignment: &'a Assignment<'a>) -> Result<Self> {
        let unpacked = match hand_in.unpack() {
            // What is wrong with one hand-in must not stop the others.
            Err(Error::Input(cause)) => {
                let parts =
                    assignment.parts.iter().map(|_| PartMark::needing_a_look(cause.clone()));
                return Ok(Self {
                    assignment,
                    parts: parts.collect(),
                    digest: String::new(),
                    programs: 0,
                });
            }
            result => result?,
        };
        let parts = choice::mark_parts(&unpacked, assignment)?;
        if !parts.iter().all(|part| part.result.is_right()) {
            // A program or a compiler may have failed on a full disk without saying so.
            let written =
                tempfile::tempfile().and_then(|mut file| file.write_all(&vec![0; LEAST_ROOM]));
            written.map_err(Error::io("write in the temporary folder"))?;
        }
        Ok(Self { assignment, parts, digest: unpacked.digest, programs: unpacked.candidates.len() })
    }

    /// The index of the part whose verdict is that of the whole hand-in: the first part without a score, or
    /// else the first that fails, or else the first part.
    fn deciding_part(&self) -> usize {
        let first =
            |test: fn(&PartResult) -> bool| self.parts.iter().position(|part| test(&part.result));
        first(|result| result.share().is_none()).or(first(|result| !result.is_right())).unwrap_or(0)
    }

    pub fn verdict(&self) -> &'static str {
        self.parts[self.deciding_part()].result.verdict()
    }

    pub fn remark(&self) -> String {
        let remarks: Vec<_> = self.parts.iter().map(|part| part.result.remark()).collect();
        if remarks.iter().all(|remark| *remark == remarks[0]) {
            return remarks[0].clone();
        }
        let is_relevant =
            |part: &usize| self.verdict() == RIGHT || !self.parts[*part].result.is_right();
        let with_name =
            |part: usize| format!("{}: {}", self.assignment.parts[part].name, remarks[part]);
        joined((0..remarks.len()).filter(is_relevant).map(with_name), ". ")
    }

    /// What each part earns.
    pub(super) fn points(&self) -> Vec<PartPoints> {
        let parts = self.assignment.parts.iter().zip(&self.parts);
        parts
            .map(|(part, mark)| {
                PartPoints::new(part.name.clone(), part.points, mark.result.share())
            })
            .collect()
    }

    /// The points for part number `part`, rounded down to hundredths.
    pub fn points_of(&self, part: usize) -> Option<f64> {
        self.points()[part].points
    }

    /// The percentage of the points, rounded down. Only a hand-in that is right in every part has 100.
    pub(super) fn score(&self) -> Option<f64> {
        let percentage = PartPoints::score(&self.points())?;
        Some(if self.verdict() == RIGHT { 100.0 } else { percentage.min(99.0) })
    }

    /// The message about a toolchain or library that this computer lacks for grading the hand-in, if there is
    /// one.
    pub(super) fn missing_tool(&self) -> Option<&str> {
        self.parts.iter().find_map(|part| {
            if let PartResult::NoTool(cause) = &part.result { Some(cause.as_str()) } else { None }
        })
    }
}
