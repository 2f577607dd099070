//! Counting the nodes of a search, and noticing when it should stop.

use super::Context;
use crate::error::Result;

/// Counts search nodes in a plain integer, and now and then asks the context whether the search must stop.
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
        !self.nodes.is_multiple_of(Self::NODES_PER_CHECK) || self.check_context()
    }

    #[cold]
    fn check_context(&mut self) -> bool {
        self.stopped = self.context.check();
        self.stopped.is_ok()
    }

    /// Reports the nodes, and fails if the search was stopped.
    pub fn finish(self) -> Result<()> {
        self.context.add_nodes(self.nodes);
        self.stopped
    }
}
