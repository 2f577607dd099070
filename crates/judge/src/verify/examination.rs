//! The result of examining a program: its verdict, what was tested, and the remarks for its author.

use std::collections::BTreeMap;
use std::time::Duration;

use queenlab_core::sys::wording::{joined, ranges};

use super::Job;
use super::score::{self, CaseResult, ScoredCase};
use crate::check::{Failure, FailureKind};
use crate::formats::contests::Contest;
use crate::programs::{Call, Program};

/// The reason to leave out the sizes at which a random search neither clearly passes nor clearly fails.
pub(super) const TOO_CLOSE: &str =
    "at n = {n} its rate of success is so close to the threshold that the mark would be luck";

/// A run that gave the right answer.
pub struct RightRun {
    pub call: Call,
    pub time: Duration,
}

#[derive(Default)]
pub struct Examination {
    pub program: Option<Program>,
    /// A description of how the program takes its input and what it prints, if that was found out.
    pub understood: Option<String>,
    /// The online judge in whose format the program was tested.
    pub contest: Option<&'static Contest>,
    pub failure: Option<Failure>,
    /// What was tested, for a program that passes. This text is printed after "OK: ".
    pub coverage: String,
    /// The text that could be an answer, and was not judged.
    pub not_judged: Vec<String>,
    /// The evidence of a bug that does not make any answer wrong.
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    pub cases: Vec<ScoredCase>,
    /// The sizes that are neither right nor a failure, by the reason. `{n}` in a reason stands for them.
    pub left_out: BTreeMap<&'static str, Vec<usize>>,
    /// Whether too few boards were tried for a pass to show much.
    pub has_thin_evidence: bool,
    /// What the program was seen to do, such as counting or listing solutions.
    pub job: Option<Job>,
    /// The sizes at which every answer was right, each with its first run.
    pub right_at: BTreeMap<usize, RightRun>,
    /// The size at which the program was stopped, although it had answered the size before at once.
    pub hangs_at: Option<usize>,
    /// Whether the program counts or lists all solutions, which is work that must grow with n.
    pub searches_everything: bool,
    pub has_fixed_size: bool,
}

impl Examination {
    pub fn failed(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }

    pub fn failure_kind(&self) -> Option<FailureKind> {
        self.failure.as_ref().map(|failure| failure.kind)
    }

    /// The share of the points that the program earns, from 0 to 1. It is `None` if the output could not be
    /// read, because such output may be right or wrong.
    pub fn share(&self) -> Option<f64> {
        /// The highest share for a program that fails, so that it loses points even if every single case
        /// passed.
        const MOST_WITH_A_FAILURE: f64 = 0.99;
        match self.failure_kind() {
            None => Some(1.0),
            Some(FailureKind::Unreadable) => None,
            // An unreadable case leaves the score open only if the program was right at some size. A program
            // that was never right is at fault whatever else it prints.
            _ if !self.right_at.is_empty() && self.has_an_unreadable_case() => None,
            Some(_) => {
                let has_a_search = self.program.as_ref().is_none_or(|it| !it.facts().has_no_search);
                Some(score::share(&self.cases, has_a_search).min(MOST_WITH_A_FAILURE))
            }
        }
    }

    /// Why a score for these results could not be defended, if there is a reason.
    pub(crate) fn doubt_about_a_score(&self) -> Option<String> {
        if let Some(sizes) = self.left_out.get(TOO_CLOSE) {
            return Some(TOO_CLOSE.replace("{n}", &ranges(sizes)));
        }
        // Without named sizes, nothing says what share of the points such a program has earned.
        let size = self.hangs_at.filter(|_| self.failure.is_none())?;
        Some(format!("it answers n = {} at once, and seems to hang on n = {size}", size - 1))
    }

    pub(super) fn has_an_unreadable_case(&self) -> bool {
        self.cases.iter().any(|case| case.result == CaseResult::Failed(FailureKind::Unreadable))
    }

    pub(super) fn leave_out(&mut self, reason: &'static str, size: usize) {
        self.left_out.entry(reason).or_default().push(size);
    }

    /// Phrases that say which sizes were left out, and why, the smallest sizes first.
    pub(super) fn omissions(&self) -> Vec<String> {
        let mut all: Vec<_> = self.left_out.iter().collect();
        all.sort_by_key(|(_, sizes)| *sizes);
        all.iter().map(|(reason, sizes)| reason.replace("{n}", &ranges(sizes))).collect()
    }

    /// Sets the text after "OK: " to `right`, which says what was right, and what was left out.
    pub(super) fn set_coverage(&mut self, right: impl IntoIterator<Item = String>) {
        self.coverage = joined(right.into_iter().chain(self.omissions()), "; ");
    }

    /// All that a pass does not show.
    pub fn all_not_judged(&self) -> Vec<String> {
        let mut all = self.not_judged.clone();
        if self.has_thin_evidence && self.failure.is_none() {
            all.push("any other board, and one can be right by luck".into());
        }
        all
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.right_at.keys().copied().collect()
    }
}
