//! Narrowing down and ordering candidates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Keeps only the `candidates` that pass `test`, unless none does. Returns whether any passed.
pub fn prefer<T>(candidates: &mut Vec<T>, test: impl Fn(&T) -> bool) -> bool {
    let any_passes = candidates.iter().any(&test);
    if any_passes {
        candidates.retain(test);
    }
    any_passes
}

/// Each different item with how often it occurs, the commonest first. Equally common items are in rising order.
pub(crate) fn commonest_first<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    ranked
}
