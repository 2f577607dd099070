//! Whether the answers can be trusted, and who said what if not.

use std::collections::{BTreeMap, BTreeSet};

use super::summary::{BoardResults, Experiment, Series, Summary};
use crate::formats::measurements::{Status, Verdict};
use crate::sys::wording::{counted, joined, printable};

pub(super) struct Finding {
    /// One line for each wrong answer, dispute and crash.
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
    wrong: BTreeSet<&'a str>,
    unreadable: BTreeSet<&'a str>,
    crashed: BTreeSet<&'a str>,
    /// The number of boards by the verdict on their answer, if they have one.
    boards: BTreeMap<Option<Verdict>, usize>,
    timeouts: usize,
}

impl<'a> Tally<'a> {
    fn add(&mut self, experiment: &'a Experiment, board: &'a BoardResults) {
        let place = board.description();
        *self.boards.entry(board.answer().map(|(verdict, _)| verdict)).or_default() += 1;
        if experiment.cells(board).any(|(_, cell)| cell.verdict() >= Some(Verdict::Disputed)) {
            self.faults.push(format!("{place}: {}", who_said_what(experiment, board)));
        }
        for (Series { label, .. }, cell) in experiment.cells(board) {
            self.timeouts += cell.count(Status::Timeout);
            if cell.verdict() == Some(Verdict::Wrong) {
                self.wrong.insert(label);
            }
            match cell.failure() {
                Some(Status::Crash) => {
                    self.crashed.insert(label);
                    self.faults.push(format!("{place}: {label} crashed: {}", cell.message));
                }
                Some(_) => {
                    self.unreadable.insert(label);
                    self.faults.push(format!("{place}: {label} gave bad output: {}", cell.message));
                }
                None => {}
            }
        }
    }

    /// "3 problems" and `text`, if any has `verdict`.
    fn problems(&self, verdict: Option<Verdict>, text: &str) -> Option<String> {
        self.boards.get(&verdict).map(|&count| format!("{} {text}", counted(count, "problem")))
    }

    fn is_all_checked(&self) -> bool {
        let is_checked =
            |verdict: &Option<Verdict>| matches!(verdict, Some(Verdict::Correct | Verdict::Agreed));
        !self.boards.is_empty() && self.boards.keys().all(is_checked)
    }

    fn assurance(&self) -> String {
        if self.boards.is_empty() {
            return "No samples.".into();
        }
        let parts = [
            self.problems(
                Some(Verdict::Correct),
                "checked against a published count or by the validator",
            ),
            self.problems(Some(Verdict::Agreed), "agreed by independent solvers"),
            self.problems(Some(Verdict::Unchecked), "with no independent check"),
            self.problems(None, "without an answer"),
            (self.timeouts > 0).then(|| counted(self.timeouts, "time-out")),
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
    pub fn of(summary: &Summary) -> Self {
        let mut tally = Tally::default();
        for experiment in &summary.experiments {
            for board in &experiment.boards {
                tally.add(experiment, board);
            }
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
        let objection = match (not_wrong, reason) {
            (true, _) => String::new(),
            (false, "") => ", which is wrong".into(),
            (false, reason) => format!(", which is wrong ({reason})"),
        };
        format!("{} said {}{objection}", solvers.join(", "), experiment.answer_text(answer))
    });
    claims.collect::<Vec<_>>().join("; ")
}
