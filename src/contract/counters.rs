//! What a solve reports about its work, besides its answer.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy)]
pub(crate) enum Counter {
    /// Search nodes: one for the root of a search, and one for each queen that is placed.
    Nodes,
    /// Constraint checks, each of which tests whether queens on two squares are compatible.
    Checks,
    /// The moves or generations of a local search.
    Steps,
    Variables,
    Clauses,
    EncodeNs,
    Decisions,
    Conflicts,
    /// The solve time that an outside engine itself reports, in nanoseconds.
    ReportedNs,
}

/// A total for each [`Counter`] that the solver keeps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counters([Option<u64>; Counter::ReportedNs as usize + 1]);

impl Counters {
    pub fn get(&self, counter: Counter) -> Option<u64> {
        self.0[counter as usize]
    }

    pub fn add(&mut self, counter: Counter, amount: u64) {
        let total = self.0[counter as usize].get_or_insert(0);
        *total = total.saturating_add(amount);
    }

    /// The counters of one solve, if these are the totals of `solves` equal solves.
    pub fn divided_by(self, solves: u64) -> Self {
        Self(self.0.map(|total| total.map(|total| total / solves)))
    }
}

pub(crate) fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}
