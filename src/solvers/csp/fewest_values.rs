//! The order `mrv`, for minimum remaining values: fail first, where the tree is narrow.
//!
//! Only an inference takes values away. Without one, this order is fixed before the search begins.

use super::network::{Network, Variable};

/// The row with the fewest columns left, and of several the first.
pub(super) fn choose(network: &Network) -> Option<Variable> {
    network.unassigned.iter().copied().min_by_key(|&variable| network.domains[variable].len())
}
