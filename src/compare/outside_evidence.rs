//! Evidence from outside a comparison: a file of published answers, and proofs of "no solution".

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use queenlab_core::board::Problem;
use queenlab_core::contract::{Context, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::instances::Instance;
use queenlab_core::solvers::sat::refute::{Refutation, refute};
use queenlab_core::sys::wording::printable;

use super::expected::{self, Expected};
use crate::measurements::evidence::{CHECKED_PLACEMENT, CHECKED_PROOF, CONFIRMED_BY, REFUTED_BY};
use crate::measurements::{Basis, Evidence, Row, Verdict};

/// A proof takes longer than a solve, so its time limit is this multiple of the limit of a solve, and at
/// least `LEAST_PROOF_TIME`.
const PROOF_TIME_FACTOR: u32 = 20;
const LEAST_PROOF_TIME: Duration = Duration::from_secs(60);

/// The known answer for a board, with the source that it comes from.
#[derive(Clone)]
struct KnownAnswer {
    answer: Expected,
    source: String,
}

impl KnownAnswer {
    /// Whether the answer in `row` matches the known answer. `None` if the row has no answer, or if it has a
    /// positive count and all that is known is that the board is solvable.
    fn agrees_with(&self, row: &Row) -> Option<bool> {
        let answer = row.answer?;
        match (self.answer, row.task) {
            (Expected::Count(count), Task::Count) => Some(answer == count),
            (Expected::Solvable, Task::Count) if answer > 0 => None,
            (expected, _) => Some((answer == 0) == (expected == Expected::Count(0))),
        }
    }

    /// Whether `row` contradicts the known answer, and the validator or a published count has proved `row`
    /// correct.
    pub fn is_refuted_by(&self, row: &Row) -> bool {
        let is_proved = row.verdict == Verdict::Correct && row.basis() == Basis::Proof;
        is_proved && self.agrees_with(row) == Some(false)
    }

    /// Marks `row` as correct or wrong by the known answer, and gives the reason. A row that is already
    /// proved correct or wrong keeps its verdict.
    pub fn judge(&self, row: &mut Row) {
        if row.basis() == Basis::Proof {
            return;
        }
        let source = &self.source;
        (row.verdict, row.message) = match self.agrees_with(row) {
            Some(true) => (Verdict::Correct, format!("{CONFIRMED_BY}{source}")),
            Some(false) => (Verdict::Wrong, format!("{REFUTED_BY}{source}, {}", self.describe())),
            None => return,
        };
    }

    fn describe(&self) -> String {
        match self.answer {
            Expected::Solvable => "it has a solution".into(),
            Expected::Count(0) => "it has no solution".into(),
            Expected::Count(count) => format!("the count is {count}"),
        }
    }
}

/// Judges answers by evidence that does not come from the compared solvers.
#[derive(Clone, Default)]
pub(crate) struct OutsideEvidence {
    /// The answers from the file, by the index of the board in the comparison.
    expected: BTreeMap<usize, KnownAnswer>,
    /// The flag that cancels a running proof. `None` if no proofs were asked for.
    pub cancel_proof: Option<Arc<AtomicBool>>,
}

impl OutsideEvidence {
    /// Reads the expected answers for `boards` from the CSV at `path`, and returns the number of boards that
    /// have one.
    pub fn read_expected(&mut self, path: &Path, boards: &[Instance]) -> Result<usize> {
        let file = path.display();
        let source = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, board) in boards.iter().enumerate() {
            by_name.entry(expected::without_folder(&board.name)).or_default().push(index);
        }
        for row in expected::read(path)? {
            let namesakes = row.names().into_iter().filter_map(|name| by_name.get(&*name));
            let namesakes: Vec<_> = namesakes.flatten().copied().collect();
            for board in row.boards_meant(path, namesakes, boards)? {
                let Instance { name, problem, .. } = &boards[board];
                let error =
                    |cause: String| Err(Error::Input(format!("{file}:{}: {cause}", row.line)));
                if let Some(size) = row.size.filter(|&size| size != problem.size()) {
                    return error(format!("n is {size}, but {name} has n = {}", problem.size()));
                }
                let Some(answer) = row.by_colors[problem.colors() - 1] else { continue };
                let earlier =
                    self.expected.insert(board, KnownAnswer { answer, source: source.clone() });
                if earlier.is_some_and(|earlier| earlier.answer != answer) {
                    return error(format!("an earlier row has another answer for {name}"));
                }
            }
        }
        if self.expected.is_empty() {
            let first = boards.first().map_or("", |board| &board.name);
            return Err(Error::Input(format!(
                "{file} has an answer for none of the boards, of which the first is called {first}"
            )));
        }
        Ok(self.expected.len())
    }

    /// Gives `rows`, which are all that there are about board number `board`, their verdicts. Only a verdict
    /// that rests on a proof is final, so that a corrected file of answers takes effect.
    pub(super) fn judge(
        &self,
        board: usize,
        problem: &Problem,
        timeout: Duration,
        rows: &mut [Row],
    ) -> Result<()> {
        for row in rows.iter_mut().filter(|row| row.answer.is_some()) {
            let is_outdated = match row.basis() {
                Basis::Proof => false,
                Basis::File => !self.expected.is_empty(),
                Basis::Solvers => true,
            };
            if is_outdated {
                (row.verdict, row.message) = (Verdict::Unchecked, String::new());
            }
        }
        self.judge_by_file(board, rows);

        let is_settled = |row: &Row| {
            row.verdict == Verdict::Correct
                && (row.basis() == Basis::Proof || row.answer == Some(0))
        };
        let is_unproved_no = |row: &Row| row.answer == Some(0) && row.basis() != Basis::Proof;
        if rows.iter().any(is_unproved_no)
            && !rows.iter().any(is_settled)
            && let Some(known) = self.prove(problem, timeout)?
        {
            rows.iter_mut().for_each(|row| known.judge(row));
        }

        let mut evidence = Evidence::default();
        rows.iter().for_each(|row| evidence.add_row(row));
        for row in rows {
            let verdict = row.claim().map_or(row.verdict, |claim| evidence.judge(claim));
            if verdict != row.verdict {
                (row.verdict, row.message) = (verdict, String::new());
            }
        }
        Ok(())
    }

    fn judge_by_file(&self, board: usize, rows: &mut [Row]) {
        // The file is not believed if a checked answer proves it wrong.
        if let Some(known) = self.expected.get(&board)
            && !rows.iter().any(|row| known.is_refuted_by(row))
        {
            rows.iter_mut().for_each(|row| known.judge(row));
        }
    }

    /// Decides `problem` with a SAT solver and checks the result. `None` if no proofs were asked for, or none
    /// is found within the limits. `timeout` is the limit of one solve.
    fn prove(&self, problem: &Problem, timeout: Duration) -> Result<Option<KnownAnswer>> {
        let Some(cancel) = self.cancel_proof.clone() else { return Ok(None) };
        let limit = timeout.saturating_mul(PROOF_TIME_FACTOR).max(LEAST_PROOF_TIME);
        let context = Context::new().with_cancel_flag(cancel).with_timeout(limit);
        let (answer, source) = match refute(problem, false, &context) {
            Ok(Refutation::Proved { .. }) => (Expected::Count(0), CHECKED_PROOF),
            Ok(Refutation::Solvable(_)) => (Expected::Solvable, CHECKED_PLACEMENT),
            Err(Error::TimedOut | Error::Limit(_) | Error::Cancelled) => return Ok(None),
            Err(error) => return Err(error),
        };
        Ok(Some(KnownAnswer { answer, source: source.into() }))
    }

    /// A message for each answer in the file that one of `rows` proves wrong.
    pub fn refuted_expectations(&self, boards: &[Instance], rows: &[Row]) -> Vec<String> {
        let mut proved: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
        for row in rows.iter().filter(|row| row.verdict == Verdict::Correct) {
            proved.entry(&row.problem_id).or_default().push(row);
        }
        let mistake = |(&board, known): (&usize, &KnownAnswer)| {
            let Instance { name, problem, .. } = &boards[board];
            let row =
                proved.get(&*problem.digest())?.iter().find(|row| known.is_refuted_by(row))?;
            Some(format!(
                "{} says of {name}, n = {}, that {}, but the checked answer of {} shows otherwise",
                known.source,
                problem.size(),
                known.describe(),
                row.solver
            ))
        };
        self.expected.iter().filter_map(mistake).collect()
    }
}
