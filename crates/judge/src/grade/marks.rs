//! The verdict and the score of a whole hand-in, from those of its parts.

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;

use super::assignment::Assignment;
use super::choice;
use super::download::{Download, HandIn};
use super::part_mark::{PartMark, PartResult, RIGHT};

/// A bound on the floating-point error in points. It is added before rounding down, so that the error cannot
/// cost a whole point.
const ROUNDING_ERROR: f64 = 1e-9;

/// The marks of one hand-in.
pub struct Marks<'a> {
    pub assignment: &'a Assignment<'a>,
    /// One for each part of the assignment.
    pub parts: Vec<PartMark>,
    pub digest: String,
    /// The signs that a program looks its answers up instead of computing them.
    pub flags: Vec<&'static str>,
    /// The number of files in the hand-in that could be the entry point of a program.
    pub programs: usize,
}

impl<'a> Marks<'a> {
    /// Unpacks and marks `hand_in`. Both `grade` and a student's `verify --assignment` get their score from
    /// this function alone.
    pub fn award(
        hand_in: &HandIn,
        download: &Download,
        assignment: &'a Assignment<'a>,
    ) -> Result<Self> {
        let unpacked = match download.unpack(hand_in) {
            // What is wrong with one hand-in must not stop the others.
            Err(Error::Input(cause)) => {
                let parts =
                    assignment.parts.iter().map(|_| PartMark::needing_a_look(cause.clone()));
                let (parts, digest) = (parts.collect(), String::new());
                return Ok(Self { assignment, parts, digest, flags: Vec::new(), programs: 0 });
            }
            result => result?,
        };
        let parts = choice::mark_parts(&unpacked, assignment)?;
        let mut flags: Vec<_> = parts.iter().filter_map(|part| part.result.flag()).collect();
        flags.sort_unstable();
        flags.dedup();
        let programs = unpacked.candidates.len();
        Ok(Self { assignment, parts, digest: unpacked.digest, flags, programs })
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

    /// The points for part number `part`, rounded down to hundredths.
    pub fn points_of(&self, part: usize) -> Option<f64> {
        let points = self.parts[part].result.share()? * self.assignment.parts[part].points;
        Some((100.0 * points + ROUNDING_ERROR).floor() / 100.0)
    }

    pub fn points(&self) -> Option<f64> {
        let sum: Option<f64> = (0..self.parts.len()).map(|part| self.points_of(part)).sum();
        Some((100.0 * sum?).round() / 100.0)
    }

    /// The percentage of the points, rounded down. Only a hand-in that is right in every part has 100.
    pub fn score(&self) -> Option<usize> {
        let percentage =
            (100.0 * self.points()? / self.assignment.points() + ROUNDING_ERROR) as usize;
        Some(if self.verdict() == RIGHT { 100 } else { percentage.min(99) })
    }

    /// The verdict and the score, as in "wrong, 87 of 100".
    pub fn summary(&self) -> String {
        let score = self.score().map_or("no score".into(), |score| format!("{score} of 100"));
        format!("{}, {score}", self.verdict())
    }

    /// The message about a toolchain or library that this computer lacks for grading the hand-in, if there is
    /// one.
    pub fn missing_tool(&self) -> Option<&str> {
        self.parts.iter().find_map(|part| {
            if let PartResult::NoTool(cause) = &part.result { Some(cause.as_str()) } else { None }
        })
    }
}
