//! The order `mrv`, for minimum remaining values. It takes the row that is likeliest to fail first, which
//! keeps the search tree narrow.
//!
//! Only an inference takes values away. Without one, this order is fixed before the search begins.

use super::network::{Network, Variable};

/// The row with the fewest columns left. The first one wins a tie.
pub(super) fn choose(network: &Network) -> Option<Variable> {
    network.unassigned.iter().copied().min_by_key(|&variable| network.domains[variable].len())
}
