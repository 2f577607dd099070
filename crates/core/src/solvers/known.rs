//! What is known about an open board without a long search, for reading and judging other programs' output.
//!
//! That is what is published. Most mixes of rules have no published counts, so their small boards are counted.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{default_solver, unique};
use crate::board::published::{published_classes, published_count, published_solvable};
use crate::board::{Problem, Rules};
use crate::contract::Context;

/// Up to this size a count takes less than a second, whatever the rules.
const LARGEST_COUNTED: usize = 12;

/// The number of solutions of `problem`, if that is known.
pub fn known_count(problem: &Problem) -> Option<u128> {
    static COUNTS: Mutex<BTreeMap<(Rules, usize), Option<u128>>> = Mutex::new(BTreeMap::new());
    published_count(problem).or_else(|| {
        if !problem.is_open() || problem.colors() > 1 || problem.size() > LARGEST_COUNTED {
            return None;
        }
        let mut counts = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
        let count = || default_solver().count(problem, &Context::new()).ok();
        *counts.entry((problem.rules(), problem.size())).or_insert_with(count)
    })
}

/// The number of solutions of `problem` up to rotation and reflection, if that is known.
pub fn known_classes(problem: &Problem) -> Option<u128> {
    published_classes(problem).or_else(|| {
        let all = known_count(problem).filter(|_| problem.size() <= LARGEST_COUNTED)?;
        unique::classes(all, problem, &Context::new()).ok()
    })
}

/// Whether `problem` has a solution, if that is known.
pub fn known_solvable(problem: &Problem) -> Option<bool> {
    published_solvable(problem).or_else(|| Some(known_count(problem)? > 0))
}
