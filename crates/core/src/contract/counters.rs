//! What a solve reports about its work, besides its answer.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A measure of the work of a solve. A solver keeps only those that suit its method.
#[derive(Clone, Copy)]
pub enum Counter {
    /// Search nodes: one for the root of a search, and one for each queen that is placed.
    Nodes,
    /// Constraint checks, each of which tests whether queens on two squares are compatible.
    Checks,
    /// The moves or generations of a local search.
    Steps,
    /// The variables of the CNF formula, including the auxiliary ones.
    Variables,
    /// The clauses of the CNF formula.
    Clauses,
    /// The time to produce the CNF formula, in nanoseconds.
    EncodeNs,
    /// The values that a SAT solver chose, as opposed to those that propagation forced.
    Decisions,
    /// The times that a SAT solver found a clause false, and had to backtrack.
    Conflicts,
    /// The values that unit propagation forced.
    Propagations,
    /// The time that a user's program took to write the formula, in nanoseconds.
    EncoderNs,
    /// The solve time that an outside engine itself reports, in nanoseconds.
    ReportedNs,
}

/// A total for each [`Counter`] that the solver keeps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Counters([Option<u64>; Counter::ReportedNs as usize + 1]);

impl Counters {
    /// The total of `counter`, or `None` if the solver does not keep it.
    pub fn get(&self, counter: Counter) -> Option<u64> {
        self.0[counter as usize]
    }

    /// Adds `amount` to the total of `counter`, which stops at `u64::MAX`.
    pub fn add(&mut self, counter: Counter, amount: u64) {
        let total = self.0[counter as usize].get_or_insert(0);
        *total = total.saturating_add(amount);
    }

    /// The counters of one solve, if these are the totals of `solves` equal solves.
    pub fn divided_by(self, solves: u64) -> Self {
        Self(self.0.map(|total| total.map(|total| total / solves)))
    }
}

/// `duration` as an amount for a [`Counter`], at most `u64::MAX`.
pub fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// What a whole process cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The time from its start to its end.
    pub wall_time: Duration,
    /// The CPU time of all its threads and children.
    pub cpu_time: Option<Duration>,
    /// The most bytes that it held, if that is known.
    pub peak_memory: Option<u64>,
    /// The peak memory as the system reports it. On Unix a child starts with the peak of its parent, so for a
    /// small program this is the parent's size and not its own.
    pub reported_peak_memory: Option<u64>,
}
