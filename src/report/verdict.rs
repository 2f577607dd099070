//! Whether the answers can be trusted, and who said what if not.

use std::collections::{BTreeMap, BTreeSet};

use super::summary::{Board, Experiment, Summary};
use super::units::counted;
use crate::formats::text::printable;
use crate::measure::row::{Status, Verdict};

pub(crate) struct Finding {
    /// One line for each wrong answer, dispute and crash.
    pub faults: Vec<String>,
    /// The verdict, in one line.
    pub conclusion: String,
}

impl Finding {
    pub fn of(summary: &Summary) -> Self {
        let (mut faults, mut culprits) = (Vec::new(), BTreeMap::<&str, BTreeSet<&str>>::new());
        let (mut boards, mut timeouts) = (BTreeMap::<Option<Verdict>, usize>::new(), 0);
        for (experiment, board) in summary
            .experiments
            .iter()
            .flat_map(|experiment| experiment.boards.iter().map(move |board| (experiment, board)))
        {
            *boards.entry(board.answer().map(|(verdict, _)| verdict)).or_default() += 1;
            if experiment.cells(board).any(|(_, cell)| cell.verdict() >= Some(Verdict::Disputed)) {
                faults.push(format!(
                    "{}: {}",
                    board.description(),
                    who_said_what(experiment, board)
                ));
            }
            for (series, cell) in experiment.cells(board) {
                timeouts += cell.count(Status::Timeout);
                if cell.verdict() == Some(Verdict::Wrong) {
                    culprits.entry("wrong answers from").or_default().insert(&series.label);
                }
                if let Some(failure) = cell.failure() {
                    let (charge, deed) = if failure == Status::Crash {
                        ("crashes of", "crashed")
                    } else {
                        ("unreadable output from", "gave bad output")
                    };
                    culprits.entry(charge).or_default().insert(&series.label);
                    faults.push(format!(
                        "{}: {} {deed}: {}",
                        board.description(),
                        series.label,
                        cell.message
                    ));
                }
            }
        }

        let with = |verdict, text: &str| {
            boards.get(&verdict).map(|&count| format!("{} {text}", counted(count, "problem")))
        };
        let conclusion = if faults.is_empty() {
            let parts = [
                with(
                    Some(Verdict::Correct),
                    "checked against a published count or by the validator",
                ),
                with(Some(Verdict::Agreed), "agreed by independent solvers"),
                with(Some(Verdict::Unchecked), "with no independent check"),
                with(None, "without an answer"),
                (timeouts > 0).then(|| counted(timeouts, "time-out")),
            ];
            let all_checked = !boards.is_empty()
                && boards
                    .keys()
                    .all(|verdict| matches!(verdict, Some(Verdict::Correct | Verdict::Agreed)));
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            match (all_checked, parts.is_empty()) {
                (_, true) => "No samples.".into(),
                (true, _) => format!("OK, all answers agree: {}.", parts.join("; ")),
                (false, _) => format!("No disagreement: {}.", parts.join("; ")),
            }
        } else {
            let charges = culprits.iter().rev().map(|(charge, solvers)| {
                format!("{charge} {}", Vec::from_iter(solvers.iter().copied()).join(", "))
            });
            let parts: Vec<_> = charges
                .chain(with(Some(Verdict::Disputed), "on which the solvers disagree"))
                .collect();
            format!("FAILED: {}.", parts.join("; "))
        };
        Self {
            faults: faults.iter().map(|fault| printable(fault)).collect(),
            conclusion: printable(&conclusion),
        }
    }

    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }
}

fn who_said_what(experiment: &Experiment, board: &Board) -> String {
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
