//! The record of a search: its nodes per depth, and its first steps.

use std::ops::ControlFlow;

use super::Context;
use crate::board::{Problem, Square};
use crate::error::Result;

/// The most placements that are recorded.
const MAX_STEPS: usize = 20_000;

/// A solver whose search can be recorded.
pub(crate) trait Traceable {
    /// Runs the search into `trace`, on a problem that the solver supports.
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()>;
}

/// A search puts down a queen.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The queens that the search has on the board before this one.
    pub depth: usize,
    pub color: usize,
    pub square: Square,
    /// Whether propagation left no other choice.
    pub forced: bool,
}

pub(crate) struct Trace {
    /// The nodes at each depth, from the root.
    pub profile: Vec<u64>,
    /// How often the board was full. A search with symmetry or repeats finds another number of solutions.
    pub full_boards: u64,
    /// Each with whether it fills the board.
    pub steps: Vec<(Step, bool)>,
    stop_at_first: bool,
}

impl Trace {
    pub fn new(stop_at_first: bool) -> Self {
        Self { profile: vec![1], full_boards: 0, steps: Vec::new(), stop_at_first }
    }

    pub fn place(&mut self, step: Step) {
        if self.profile.len() == step.depth + 1 {
            self.profile.push(0);
        }
        self.profile[step.depth + 1] += 1;
        if self.steps.len() < MAX_STEPS {
            self.steps.push((step, false));
        }
    }

    pub fn solved(&mut self) -> ControlFlow<()> {
        self.full_boards += 1;
        if !self.is_capped()
            && let Some((_, solves)) = self.steps.last_mut()
        {
            *solves = true;
        }
        if self.stop_at_first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn nodes(&self) -> u64 {
        self.profile.iter().sum()
    }

    /// Whether there were more placements than are recorded.
    pub fn is_capped(&self) -> bool {
        self.nodes() > MAX_STEPS as u64 + 1
    }

    /// Whether the steps are the whole search tree.
    pub fn is_whole(&self) -> bool {
        !(self.is_capped() || self.stop_at_first && self.full_boards > 0)
    }
}
