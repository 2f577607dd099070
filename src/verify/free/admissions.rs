//! Whether a program means it when it says that a placement is no solution.
//!
//! "Conflicts: 2" excuses an invalid placement. But a program that prints the same beside a valid one
//! is counting something else, and then nothing excuses the invalid one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::board::Problem;
use crate::check::output::{Grounds, OutputJudge, Ruling};
use crate::error::Result;
use crate::programs::Ran;
use crate::verify::Failure;

/// An admission is known by the skeleton of its line.
#[derive(Default)]
pub(super) struct Admissions {
    /// For each, the first failure that it has excused.
    excused: BTreeMap<String, Failure>,
    false_alarms: BTreeSet<String>,
}

impl Admissions {
    /// The ruling on `text`, which `ran` printed. Any admission in it is noted.
    pub fn judge(
        &mut self,
        problem: &Problem,
        ran: &Arc<Ran>,
        text: &str,
        grounds: Grounds<'_>,
    ) -> Result<Ruling> {
        let (judge, said) = OutputJudge::of(problem, text, grounds.reading);
        if let Some(admission) = said.admission.clone() {
            if let Some(fault) = judge.fault() {
                let failure = Failure::of_fault(fault.describe(0), fault, problem);
                self.excused.entry(admission).or_insert(failure.in_run(ran, problem.size()));
            } else if said.has_answer() {
                self.false_alarms.insert(admission);
            }
        }
        judge.finish(&said, grounds)
    }

    /// A failure whose excuse has proved to be empty.
    pub fn take_unexcused(&mut self) -> Option<Failure> {
        self.false_alarms.iter().find_map(|admission| self.excused.remove(admission))
    }
}
