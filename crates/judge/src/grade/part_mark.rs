//! The result of one part of a hand-in: its verdict, its share of the points, and a remark.

use queenlab_core::sys::wording::printable;
use queenlab_reader::patterns::pattern;

use crate::check::FailureKind;
use crate::gradebook::RIGHT;
use crate::verify::{Examination, Job};

pub enum PartResult {
    Examined(Box<Examination>),
    /// The part was not handed in: every program of the hand-in is for another part.
    Missing,
    /// A person must decide, for this reason.
    NeedsALook(String),
    /// This computer lacks a toolchain or a library.
    NoTool(String),
}

impl PartResult {
    pub fn examination(&self) -> Option<&Examination> {
        if let Self::Examined(examination) = self { Some(examination) } else { None }
    }

    pub(super) fn failure_kind(&self) -> Option<FailureKind> {
        self.examination()?.failure_kind()
    }

    /// The share of the points, from 0 to 1. `None` if the part could not be judged.
    pub fn share(&self) -> Option<f64> {
        match self {
            Self::Examined(examination) => examination.share(),
            Self::Missing => Some(0.0),
            Self::NeedsALook(_) | Self::NoTool(_) => None,
        }
    }

    pub fn is_right(&self) -> bool {
        self.examination().is_some_and(|examination| examination.failure.is_none())
    }

    pub(super) fn is_at_fault(&self) -> bool {
        !self.is_right() && self.share().is_some()
    }

    /// Whether the program gave a wrong answer, as opposed to only being slow or giving up.
    pub(super) fn has_a_wrong_answer(&self) -> bool {
        let Some(Examination { failure: Some(failure), contest, job, .. }) = self.examination()
        else {
            return false;
        };
        let is_exact = contest.is_some() || *job == Some(Job::Formula);
        failure.kind == FailureKind::Wrong && (failure.fault.is_some() || is_exact)
    }

    /// Whether the program fails to build, crashes or prints unreadable output without being right at any
    /// size, as happens when one of its files is missing.
    pub(super) fn may_lack_a_file(&self) -> bool {
        use FailureKind::{BuildFailed, Crash, Unreadable};
        matches!(self.failure_kind(), Some(BuildFailed | Crash | Unreadable))
            && self.examination().is_some_and(|examination| examination.right_at.is_empty())
    }

    pub fn verdict(&self) -> &'static str {
        match (self, self.failure_kind()) {
            (Self::NeedsALook(_), _) => "needs-a-look",
            (Self::Missing, _) => "incomplete",
            _ if self.share().is_none() => "unreadable",
            (_, kind) => kind.map_or(RIGHT, FailureKind::keyword),
        }
    }

    /// One line with the cause of the failure or, for a correct program, with what it was tested on.
    pub fn remark(&self) -> String {
        let examination = match self {
            Self::Examined(examination) => examination,
            Self::Missing => return "INCOMPLETE: no program does this task".into(),
            Self::NeedsALook(cause) => return format!("NEEDS A LOOK: {}", printable(cause)),
            Self::NoTool(cause) => return format!("NOT GRADED: {}", printable(cause)),
        };
        let Some(failure) = &examination.failure else {
            return examination.coverage.replace('\n', " ");
        };
        match failure.kind {
            FailureKind::BuildFailed if !failure.tool_output.is_empty() => {
                format!("BUILD FAILED: {}", printable(&first_error(&failure.tool_output)))
            }
            FailureKind::Unreadable => failure.headline(),
            _ if self.share().is_none() => {
                format!("{}; its output for other cases cannot be read", failure.headline())
            }
            _ => failure.headline(),
        }
    }

    /// Whether the program might do further tasks if it got more input or an argument, as one with a menu
    /// does.
    pub(super) fn may_have_a_menu(&self) -> bool {
        let Some(Examination { program: Some(program), not_judged, .. }) = self.examination()
        else {
            return false;
        };
        let facts = program.facts();
        let reads_both = !facts.ignores_arguments && !facts.ignores_standard_input;
        !not_judged.is_empty() || reads_both
    }
}

/// The line of the compiler's `output` that names the cause of the error. Python prints the file and the
/// line number on a separate line, so those are put in front.
fn first_error(output: &str) -> String {
    let lines = || output.lines().map(str::trim).filter(|line| !line.is_empty());
    // A linker's errors and those of Go's compiler lack the word "error".
    let error_line = pattern(r"(?i:error)\b|undefined reference|multiple definition|\.go:\d+");
    let cause =
        lines().find(|line| error_line.is_match(line)).or(lines().next_back()).unwrap_or_default();
    match pattern(r#"File "([^"]+)", line (\d+)"#).captures(output) {
        Some(found) => format!("{}:{}: {cause}", &found[1], &found[2]),
        None => cause.into(),
    }
}

pub struct PartMark {
    /// The path of the program that was graded, within the hand-in.
    pub program: Option<String>,
    pub result: PartResult,
}

impl PartMark {
    pub(super) fn needing_a_look(cause: String) -> Self {
        Self { program: None, result: PartResult::NeedsALook(cause) }
    }
}
