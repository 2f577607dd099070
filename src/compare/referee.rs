//! Evidence from outside a comparison: a file of published answers, and proofs of "no solution".

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use queenlab_core::contract::{Context, Task};
use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::sat::refute::{Refutation, refute};
use queenlab_core::sys::wording::printable;

use crate::compare::expected::{self, Expected, ExpectedRow};
use crate::instances::Instance;
use crate::measurements::{OPEN, Row, Verdict};

/// A proof takes longer than a solve, so its time limit is this multiple of the limit of a solve, and at
/// least `LEAST_PROOF_TIME`.
const LIMITS_FOR_A_PROOF: u32 = 20;
const LEAST_PROOF_TIME: Duration = Duration::from_secs(60);

/// The known answer for a board, with the source that it comes from.
#[derive(Clone)]
pub(super) struct Known {
    answer: Expected,
    source: String,
}

impl Known {
    /// Whether the answer in `row` matches the known answer. `None` if the row has no answer, or if it has a
    /// positive count and all that is known is that the board is solvable.
    fn agrees_with(&self, row: &Row) -> Option<bool> {
        let answer = row.answer?;
        match (self.answer, row.task) {
            (Expected::Count(count), Task::Count) => Some(answer == count),
            (Expected::Solvable, Task::Count) => (answer == 0).then_some(false),
            (expected, _) => Some((answer == 0) == (expected == Expected::Count(0))),
        }
    }

    /// Whether `row` contradicts the known answer, and the validator or a published count has proved `row`
    /// correct.
    fn is_refuted_by(&self, row: &Row) -> bool {
        row.verdict == Verdict::Correct && self.agrees_with(row) == Some(false)
    }

    /// Marks `row` as correct or wrong by the known answer, and gives the reason. A row that is already
    /// proved correct or wrong keeps its verdict.
    pub fn judge(&self, row: &mut Row) {
        (row.verdict, row.message) = match (row.verdict, self.agrees_with(row)) {
            (Verdict::Correct | Verdict::Wrong, _) | (_, None) => return,
            (_, Some(true)) => (Verdict::Correct, format!("confirmed by {}", self.source)),
            (_, Some(false)) => {
                (Verdict::Wrong, format!("by {}, {}", self.source, self.describe()))
            }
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
pub(crate) struct Referee {
    /// The answers from the file, by the index of the board in the comparison.
    expected: BTreeMap<usize, Known>,
    /// The flag that cancels a running proof. `None` if no proofs were asked for.
    pub proving: Option<Arc<AtomicBool>>,
}

impl Referee {
    /// Reads the expected answers for `boards` from the CSV at `path`, and returns the number of boards that
    /// have one.
    pub fn expect(&mut self, path: &Path, boards: &[Instance]) -> Result<usize> {
        let file = path.display();
        let source = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut by_name: BTreeMap<String, Vec<&ExpectedRow>> = BTreeMap::new();
        let rows = expected::read(path)?;
        for row in &rows {
            for name in names_for(row) {
                by_name.entry(name).or_default().push(row);
            }
        }
        for (place, Instance { name, problem, .. }) in boards.iter().enumerate() {
            let is_for_it = |row: &&&ExpectedRow| name != OPEN || row.size == Some(problem.size());
            for row in by_name.get(name).into_iter().flatten().filter(is_for_it) {
                let error =
                    |cause: String| Err(Error::Input(format!("{file}:{}: {cause}", row.line)));
                if let Some(size) = row.size.filter(|&size| size != problem.size()) {
                    return error(format!("n is {size}, but {name} has n = {}", problem.size()));
                }
                let Some(answer) = row.by_colors[problem.colors() - 1] else { continue };
                let earlier = self.expected.insert(place, Known { answer, source: source.clone() });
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

    /// What the file says about board number `board`, unless one of its `rows` proves the file wrong.
    pub(super) fn expected<'r>(
        &self,
        board: usize,
        mut rows: impl Iterator<Item = &'r Row>,
    ) -> Option<&Known> {
        self.expected.get(&board).filter(|known| !rows.any(|row| known.is_refuted_by(row)))
    }

    /// Decides `board` with a SAT solver and checks the result, if proofs were asked for and one of `rows`
    /// has an unchecked or disputed "no solution". `None` if no proof is needed, or none is found within the
    /// limits.
    pub(super) fn proved<'r>(
        &self,
        board: &Instance,
        mut rows: impl Iterator<Item = &'r Row>,
        timeout: Duration,
    ) -> Result<Option<Known>> {
        let is_doubtful = |row: &Row| {
            row.answer == Some(0) && matches!(row.verdict, Verdict::Unchecked | Verdict::Disputed)
        };
        let Some(cancel) = self.proving.clone().filter(|_| rows.any(is_doubtful)) else {
            return Ok(None);
        };
        let time = timeout.saturating_mul(LIMITS_FOR_A_PROOF).max(LEAST_PROOF_TIME);
        let (answer, source) = match refute(
            &board.problem,
            false,
            &Context::new().with_cancel_flag(cancel).with_timeout(time),
        ) {
            Ok(Refutation::Proved { .. }) => (Expected::Count(0), "a checked proof"),
            Ok(Refutation::Solvable(_)) => (Expected::Solvable, "a valid placement from varisat"),
            Err(Error::TimedOut | Error::Limit(_) | Error::Cancelled) => return Ok(None),
            Err(error) => return Err(error),
        };
        Ok(Some(Known { answer, source: source.into() }))
    }

    /// A message for each answer in the file that one of `rows` proves wrong.
    pub fn mistakes_of_the_file(&self, boards: &[Instance], rows: &[Row]) -> Vec<String> {
        let mut proved: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
        for row in rows.iter().filter(|row| row.verdict == Verdict::Correct) {
            proved.entry(&row.problem_id).or_default().push(row);
        }
        let mistake = |(&place, known): (&usize, &Known)| {
            let Instance { name, problem, .. } = &boards[place];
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

/// The names that the board of `row` may have in a comparison.
fn names_for(row: &ExpectedRow) -> Vec<String> {
    if row.board.is_empty() {
        return vec![OPEN.into()];
    }
    let file = row.board.rsplit(['/', '\\']).next().unwrap_or_default();
    // A random board has the name of the file that `generate` writes for it, without the extension.
    let mut names = vec![&*row.board, file, file.strip_suffix(".txt").unwrap_or(file)];
    names.dedup();
    let diagonals = row.diagonals.map(|diagonals| format!(":{diagonals}")).unwrap_or_default();
    names.iter().map(|name| format!("{name}{diagonals}")).collect()
}
