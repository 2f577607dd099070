//! The overall verdict of a report: whether the answers can be trusted and, if not, which solver gave which.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use queenlab_core::contract::Task;
use queenlab_core::sys::wording::{counted, joined, printable};

use super::cell::Cell;
use super::summary::{BoardResults, Experiment, Series, Summary};
use crate::measurements::{Clock, INVALID_PLACEMENT, Status, Verdict};

/// The most faults of one kind that get a line each. The rest are summed up in one line.
const MOST_ALIKE: usize = 3;

pub(super) struct Finding {
    /// The wrong answers, disputes and crashes, in a line each.
    pub faults: Vec<String>,
    /// What the run was to measure and has not, in a phrase each.
    pub gaps: Vec<String>,
    /// The verdict, in one line.
    pub conclusion: String,
    /// Whether every board has an answer, and something independent confirms it.
    pub is_confirmed: bool,
}

/// A kind of fault, with the labels of the solvers at fault.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum FaultKind<'a> {
    Crash(&'a str),
    Dispute,
    WrongAnswer { solvers: String },
    BadOutput(&'a str),
}

impl fmt::Display for FaultKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crash(solver) => write!(f, "a crash of {solver}"),
            Self::Dispute => write!(f, "a dispute"),
            Self::WrongAnswer { solvers } => write!(f, "a wrong answer from {solvers}"),
            Self::BadOutput(solver) => write!(f, "bad output from {solver}"),
        }
    }
}

/// What went wrong, and how much went right, over all boards.
#[derive(Default)]
struct Tally<'a> {
    faults: Vec<String>,
    /// How often each kind of fault has occurred.
    kinds_of_fault: BTreeMap<FaultKind<'a>, usize>,
    /// The solvers that never gave an answer, so that nothing of theirs could be checked.
    unanswered: BTreeSet<&'a str>,
    wrong: BTreeSet<&'a str>,
    unreadable: BTreeSet<&'a str>,
    crashed: BTreeSet<&'a str>,
    /// The number of boards for each verdict on their answer. `None` counts the boards without an answer, or
    /// with only wrong ones.
    boards: BTreeMap<Option<Verdict>, usize>,
    /// Whether a file of answers or a proof has confirmed any answer.
    has_outside_evidence: bool,
    timeouts: usize,
}

impl<'a> Tally<'a> {
    fn add(&mut self, experiment: &'a Experiment, board: &'a BoardResults) {
        let place = board.description();
        *self.boards.entry(board.answer.map(|(verdict, _)| verdict)).or_default() += 1;
        self.has_outside_evidence |=
            experiment.cells(board).any(|(_, cell)| cell.has_outside_evidence);
        if experiment.cells(board).any(|(_, cell)| cell.verdict() >= Some(Verdict::Disputed)) {
            let wrong =
                experiment.cells(board).filter(|(_, cell)| cell.verdict() == Some(Verdict::Wrong));
            let solvers = joined(wrong.map(|(series, _)| &series.label), ", ");
            let kind = if solvers.is_empty() {
                FaultKind::Dispute
            } else {
                FaultKind::WrongAnswer { solvers }
            };
            self.add_fault(kind, format!("{place}: {}", describe_answers(experiment, board)));
        }
        for (Series { label, .. }, cell) in experiment.cells(board) {
            self.timeouts += cell.count(Status::Timeout);
            if cell.verdict() == Some(Verdict::Wrong) {
                self.wrong.insert(label);
            }
            match cell.failure() {
                Some(Status::Crash) => {
                    self.crashed.insert(label);
                    let line = format!("{place}: {label} crashed: {}", cell.message);
                    self.add_fault(FaultKind::Crash(label), line);
                }
                Some(_) => {
                    self.unreadable.insert(label);
                    let line = format!("{place}: {label} gave bad output: {}", cell.message);
                    self.add_fault(FaultKind::BadOutput(label), line);
                }
                None => {}
            }
        }
    }

    fn add_fault(&mut self, kind: FaultKind<'a>, line: String) {
        let seen = self.kinds_of_fault.entry(kind).or_default();
        *seen += 1;
        if *seen <= MOST_ALIKE {
            self.faults.push(line);
        }
    }

    /// Notes the solvers of `experiment` that never answered. A built-in or registered local search that gave
    /// up is not noted, since it may well give up on every board, and the tables already say so.
    fn add_unanswering_solvers(&mut self, experiment: &'a Experiment) {
        for (index, series) in experiment.series.iter().enumerate() {
            let is_excused = |cell: &Cell| {
                series.conditions.clock == Clock::Solver && cell.count(Status::GaveUp) > 0
            };
            if experiment.cells_of(index).all(|cell| cell.answers.is_empty() && !is_excused(cell)) {
                self.unanswered.insert(&series.label);
            }
        }
    }

    /// A phrase such as "3 problems" followed by `text`, for the boards with `verdict`. `None` if there are
    /// no such boards.
    fn problems(&self, verdict: Option<Verdict>, text: &str) -> Option<String> {
        self.boards.get(&verdict).map(|&count| format!("{} {text}", counted(count, "problem")))
    }

    fn is_all_checked(&self) -> bool {
        let is_checked =
            |verdict: &Option<Verdict>| matches!(verdict, Some(Verdict::Correct | Verdict::Agreed));
        !self.boards.is_empty() && self.unanswered.is_empty() && self.boards.keys().all(is_checked)
    }

    /// The conclusion when there is no fault. It says how well the answers were checked.
    fn conclusion_without_faults(&self, is_finished: bool) -> String {
        if self.boards.is_empty() {
            return "No samples.".into();
        }
        let how_checked = if self.has_outside_evidence {
            "checked against a published answer, by the validator or by a proof"
        } else {
            "checked against a published count or by the validator"
        };
        let parts = [
            self.problems(Some(Verdict::Correct), how_checked),
            self.problems(Some(Verdict::Agreed), "agreed by independent solvers"),
            self.problems(Some(Verdict::Unchecked), "with no independent check"),
            self.problems(None, "without an answer"),
            (self.timeouts > 0).then(|| counted(self.timeouts, "time-out")),
            naming("unchecked, for lack of any answer:", &self.unanswered),
        ];
        let opening = if is_finished && self.is_all_checked() {
            "OK, all answers agree"
        } else if self.boards.keys().all(Option::is_none) {
            "Nothing to check"
        } else {
            "No disagreement"
        };
        format!("{opening}: {}.", joined(parts.into_iter().flatten(), "; "))
    }

    /// The conclusion when there are faults. It names the solvers at fault.
    fn conclusion_with_faults(&self) -> String {
        let parts = [
            naming("wrong answers from", &self.wrong),
            naming("unusable output from", &self.unreadable),
            naming("crashes of", &self.crashed),
            self.problems(Some(Verdict::Disputed), "on which the solvers disagree"),
        ];
        format!("FAILED: {}.", joined(parts.into_iter().flatten(), "; "))
    }
}

/// `text` followed by the labels of `solvers`. `None` if there are no solvers.
fn naming(text: &str, solvers: &BTreeSet<&str>) -> Option<String> {
    (!solvers.is_empty()).then(|| format!("{text} {}", joined(solvers, ", ")))
}

impl Finding {
    pub fn from_summary(summary: &Summary) -> Self {
        let mut tally = Tally::default();
        for experiment in &summary.experiments {
            for board in &experiment.boards {
                tally.add(experiment, board);
            }
            tally.add_unanswering_solvers(experiment);
        }
        for (kind, seen) in tally.kinds_of_fault.iter().filter(|(_, seen)| **seen > MOST_ALIKE) {
            let more = counted(seen - MOST_ALIKE, "more problem");
            tally.faults.push(format!("and {more} with {kind}"));
        }
        let gaps = summary.studies.gaps(&summary.experiments);
        let mut conclusion = if tally.faults.is_empty() {
            tally.conclusion_without_faults(gaps.is_empty())
        } else {
            tally.conclusion_with_faults()
        };
        if !gaps.is_empty() {
            conclusion += &format!(" The run is unfinished: {}.", gaps.join("; "));
        }
        Self {
            faults: tally.faults.iter().map(|fault| printable(fault)).collect(),
            conclusion: printable(&conclusion),
            is_confirmed: tally.faults.is_empty() && gaps.is_empty() && tally.is_all_checked(),
            gaps,
        }
    }

    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }
}

fn describe_answers(experiment: &Experiment, board: &BoardResults) -> String {
    let mut claims: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (series, cell) in experiment.cells(board) {
        for &(verdict, answer) in &cell.answers {
            let is_wrong = verdict == Verdict::Wrong;
            let reason = if is_wrong { cell.message.as_str() } else { "" };
            claims.entry((!is_wrong, answer, reason)).or_default().push(&series.label);
        }
    }
    let claims = claims.iter().map(|(&(not_wrong, answer, reason), solvers)| {
        // The answer in such a row only says that there was a placement. It is not the solver's count.
        // The CSV has no column for this, so it is recognized by the row's message.
        if experiment.task == Task::Count && reason.starts_with(INVALID_PLACEMENT) {
            return format!("{} is wrong ({reason})", solvers.join(", "));
        }
        let objection = match (not_wrong, reason) {
            (true, _) => String::new(),
            (false, "") => ", which is wrong".into(),
            (false, reason) => format!(", which is wrong ({reason})"),
        };
        format!("{} said {}{objection}", solvers.join(", "), experiment.answer_text(answer))
    });
    joined(claims, "; ")
}
