//! The order `rows`: from the top down.

use super::network::{Network, Variable};

pub(super) fn choose(network: &Network) -> Option<Variable> {
    network.unassigned.first().copied()
}
