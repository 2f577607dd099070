//! What `dpll` and `cdcl` tell about their search: its counters and, for `trace`, its steps.

use crate::cnf::Literal;
use crate::contract::trace::{SatStep, Trace, Worth};
use crate::contract::{Context, Counter};
use crate::error::Result;

/// Reading the clock is slow, so it is read only once in this many decisions.
const DECISIONS_PER_CHECK: u64 = 256;

/// Adds its counters to the context when it is dropped.
pub(super) struct SearchLog<'a> {
    context: &'a Context,
    trace: Option<&'a mut Trace>,
    decisions: u64,
    propagations: u64,
    conflicts: u64,
}

impl<'a> SearchLog<'a> {
    pub fn new(context: &'a Context, trace: Option<&'a mut Trace>) -> Self {
        Self { context, trace, decisions: 0, propagations: 0, conflicts: 0 }
    }

    /// Counts a decision. Fails if the search must stop.
    pub fn count_decision(&mut self) -> Result<()> {
        self.decisions += 1;
        if self.decisions.is_multiple_of(DECISIONS_PER_CHECK) {
            self.context.check()
        } else {
            Ok(())
        }
    }

    pub fn propagation(&mut self, literal: Literal, reason: &[Literal]) {
        self.propagations += 1;
        let others = reason.iter().copied().filter(|&other| other != literal);
        self.step(|| SatStep::Propagate([literal].into_iter().chain(others).collect()));
    }

    pub fn conflict(&mut self, clause: &[Literal]) {
        self.conflicts += 1;
        self.step(|| SatStep::Conflict(clause.into()));
    }

    pub fn model(&mut self) {
        if let Some(trace) = &mut self.trace {
            let _ = trace.solved(Worth::One);
        }
    }

    /// Records a step, which is only made if the search is traced.
    pub fn step(&mut self, step: impl FnOnce() -> SatStep) {
        if let Some(trace) = &mut self.trace {
            trace.sat_step(step());
        }
    }
}

impl Drop for SearchLog<'_> {
    fn drop(&mut self) {
        self.context.add(Counter::Decisions, self.decisions);
        self.context.add(Counter::Propagations, self.propagations);
        self.context.add(Counter::Conflicts, self.conflicts);
    }
}
