//! Getting all solutions back from a formula that breaks symmetry.

use std::collections::HashSet;

use crate::board::Solution;
use crate::board::symmetry::{Symmetry, class_of};

/// The classes of solutions that were met so far. A formula that breaks symmetry has at least one model for
/// each class, so the first of them can stand for the whole class.
pub(super) struct Classes<'a> {
    symmetries: &'a [Symmetry],
    /// The key of the smallest solution of each class.
    met: HashSet<u128>,
}

impl<'a> Classes<'a> {
    pub fn new(symmetries: &'a [Symmetry]) -> Self {
        Self { symmetries, met: HashSet::new() }
    }

    /// The class of `solution`, or nothing if it was met before.
    pub fn if_new(&mut self, solution: &Solution) -> Vec<Solution> {
        let class = class_of(solution, self.symmetries);
        if self.met.insert(class[0].key()) { class } else { Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.met.len()
    }

    /// What `solution` adds to the count of all solutions.
    pub fn weight_of(&mut self, solution: &Solution) -> u128 {
        if self.symmetries.is_empty() { 1 } else { self.if_new(solution).len() as u128 }
    }
}
