//! The overall verdict of a report: whether the answers can be trusted and, if not, which solver gave which.

use std::collections::{BTreeMap, BTreeSet};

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
    /// The verdict, in one line.
    pub conclusion: String,
    /// Whether every board has an answer, and something independent confirms it.
    pub is_confirmed: bool,
}

/// What went wrong, and how much went right, over all boards.
#[derive(Default)]
struct Tally<'a> {
    faults: Vec<String>,
    /// How often each kind of fault has occurred, by its description.
    kinds_of_fault: BTreeMap<String, usize>,
    /// The solvers that never gave an answer, so that nothing of theirs could be checked.
    silent: BTreeSet<&'a str>,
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
        *self.boards.entry(board.answer().map(|(verdict, _)| verdict)).or_default() += 1;
        self.has_outside_evidence |=
            experiment.cells(board).any(|(_, cell)| cell.has_outside_evidence);
        if experiment.cells(board).any(|(_, cell)| cell.verdict() >= Some(Verdict::Disputed)) {
            let wrong =
                experiment.cells(board).filter(|(_, cell)| cell.verdict() == Some(Verdict::Wrong));
            let kind = match joined(wrong.map(|(series, _)| &series.label), ", ") {
                nobody if nobody.is_empty() => "a dispute".into(),
                solvers => format!("a wrong answer from {solvers}"),
            };
            self.add_fault(kind, format!("{place}: {}", who_said_what(experiment, board)));
        }
        for (Series { label, .. }, cell) in experiment.cells(board) {
            self.timeouts += cell.count(Status::Timeout);
            if cell.verdict() == Some(Verdict::Wrong) {
                self.wrong.insert(label);
            }
            match cell.failure() {
                Some(Status::Crash) => {
                    self.crashed.insert(label);
                    self.add_fault(
                        format!("a crash of {label}"),
                        format!("{place}: {label} crashed: {}", cell.message),
                    );
                }
                Some(_) => {
                    self.unreadable.insert(label);
                    self.add_fault(
                        format!("bad output from {label}"),
                        format!("{place}: {label} gave bad output: {}", cell.message),
                    );
                }
                None => {}
            }
        }
    }

    fn add_fault(&mut self, kind: String, line: String) {
        let seen = self.kinds_of_fault.entry(kind).or_default();
        *seen += 1;
        self.faults.extend((*seen <= MOST_ALIKE).then_some(line));
    }

    /// Notes the solvers of `experiment` that never answered. A built-in or registered local search that gave
    /// up is not noted, since it may well give up on every board, and the tables already say so.
    fn add_silent_solvers(&mut self, experiment: &'a Experiment) {
        for (index, series) in experiment.series.iter().enumerate() {
            let is_excused = |cell: &Cell| {
                series.conditions.clock == Clock::Solver && cell.count(Status::GaveUp) > 0
            };
            if experiment.cells_of(index).all(|cell| cell.answers.is_empty() && !is_excused(cell)) {
                self.silent.insert(&series.label);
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
        !self.boards.is_empty() && self.silent.is_empty() && self.boards.keys().all(is_checked)
    }

    /// The conclusion when there is no fault. It says how well the answers were checked.
    fn assurance(&self) -> String {
        if self.boards.is_empty() {
            return "No samples.".into();
        }
        let parts = [
            self.problems(
                Some(Verdict::Correct),
                match self.has_outside_evidence {
                    false => "checked against a published count or by the validator",
                    true => "checked against a published answer, by the validator or by a proof",
                },
            ),
            self.problems(Some(Verdict::Agreed), "agreed by independent solvers"),
            self.problems(Some(Verdict::Unchecked), "with no independent check"),
            self.problems(None, "without an answer"),
            (self.timeouts > 0).then(|| counted(self.timeouts, "time-out")),
            (!self.silent.is_empty()).then(|| {
                format!("unchecked, for lack of any answer: {}", joined(&self.silent, ", "))
            }),
        ];
        let opening = if self.is_all_checked() {
            "OK, all answers agree"
        } else if self.boards.keys().all(Option::is_none) {
            "Nothing to check"
        } else {
            "No disagreement"
        };
        format!("{opening}: {}.", joined(parts.into_iter().flatten(), "; "))
    }

    /// The conclusion when there are faults. It names the solvers at fault.
    fn charges(&self) -> String {
        let charge = |deed: &str, solvers: &BTreeSet<&str>| {
            (!solvers.is_empty()).then(|| format!("{deed} {}", joined(solvers, ", ")))
        };
        let parts = [
            charge("wrong answers from", &self.wrong),
            charge("unreadable output from", &self.unreadable),
            charge("crashes of", &self.crashed),
            self.problems(Some(Verdict::Disputed), "on which the solvers disagree"),
        ];
        format!("FAILED: {}.", joined(parts.into_iter().flatten(), "; "))
    }
}

impl Finding {
    pub fn from_summary(summary: &Summary) -> Self {
        let mut tally = Tally::default();
        for experiment in &summary.experiments {
            for board in &experiment.boards {
                tally.add(experiment, board);
            }
            tally.add_silent_solvers(experiment);
        }
        for (kind, seen) in tally.kinds_of_fault.iter().filter(|(_, seen)| **seen > MOST_ALIKE) {
            tally
                .faults
                .push(format!("and {} with {kind}", counted(seen - MOST_ALIKE, "more problem")));
        }
        let conclusion = if tally.faults.is_empty() { tally.assurance() } else { tally.charges() };
        Self {
            faults: tally.faults.iter().map(|fault| printable(fault)).collect(),
            conclusion: printable(&conclusion),
            is_confirmed: tally.faults.is_empty() && tally.is_all_checked(),
        }
    }

    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }
}

fn who_said_what(experiment: &Experiment, board: &BoardResults) -> String {
    let mut claims: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (series, cell) in experiment.cells(board) {
        for &(verdict, answer) in &cell.answers {
            let is_wrong = verdict == Verdict::Wrong;
            claims
                .entry((!is_wrong, answer, if is_wrong { cell.message.as_str() } else { "" }))
                .or_default()
                .push(&series.label);
        }
    }
    let claims = claims.iter().map(|(&(not_wrong, answer, reason), solvers)| {
        // The answer in such a row only says that there was a placement. It is not the solver's count.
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
    claims.collect::<Vec<_>>().join("; ")
}
