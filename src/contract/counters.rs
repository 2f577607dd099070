//! What a solve reports about its work, besides its answer.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Context;
use crate::error::Result;

#[derive(Clone, Copy)]
pub(crate) enum Counter {
    /// The root of a search, and each queen put down.
    Nodes,
    /// Tests of one pair of squares.
    Checks,
    /// The moves or generations of a local search.
    Steps,
    Variables,
    Clauses,
    EncodeNs,
    Decisions,
    Conflicts,
    /// The solve time by an outside engine's own account.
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

    /// The share of each of `solves` equal solves.
    pub fn divided_by(self, solves: u64) -> Self {
        Self(self.0.map(|total| total.map(|total| total / solves)))
    }
}

pub(crate) fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// Counts search nodes in a plain integer, and asks the context whether to stop now and then.
pub(crate) struct NodeCounter<'a> {
    context: &'a Context,
    nodes: u64,
    stopped: Result<()>,
}

impl<'a> NodeCounter<'a> {
    const NODES_PER_CHECK: u64 = 1 << 13;

    /// Starts at one node, the root.
    pub fn start(context: &'a Context) -> Result<Self> {
        context.check()?;
        Ok(Self { context, nodes: 1, stopped: Ok(()) })
    }

    /// Counts a node. After `false` the search must unwind and call [`finish`](Self::finish).
    #[inline]
    #[must_use]
    pub fn tick(&mut self) -> bool {
        self.nodes += 1;
        !self.nodes.is_multiple_of(Self::NODES_PER_CHECK) || self.may_go_on()
    }

    #[cold]
    fn may_go_on(&mut self) -> bool {
        self.stopped = self.context.check();
        self.stopped.is_ok()
    }

    /// Reports the nodes, and fails if the search was stopped.
    pub fn finish(self) -> Result<()> {
        self.context.add_nodes(self.nodes);
        self.stopped
    }
}
