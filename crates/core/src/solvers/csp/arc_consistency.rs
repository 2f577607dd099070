//! The inference `mac`, for maintaining arc consistency, by AC-3 (Mackworth, 1977).
//!
//! After forward checking, a square is also removed if it attacks every square that another row has left.

use std::collections::VecDeque;

use super::forward_checking::ForwardChecking;
use super::network::{Network, Queen, Variable, WipeOut};
use super::search::Inference;

pub(super) struct ArcConsistency;

impl Inference for ArcConsistency {
    fn infer(&self, network: &mut Network, queen: Queen) -> Result<(), WipeOut> {
        ForwardChecking.infer(network, queen)?;

        // The queue holds the variables that may have stopped supporting the values of others.
        let mut queue = VecDeque::from(network.unassigned.clone());
        while let Some(supporter) = queue.pop_front() {
            for index in 0..network.unassigned.len() {
                let variable = network.unassigned[index];
                let has_shrunk =
                    network.are_linked(variable, supporter) && revise(network, variable, supporter);
                if !has_shrunk {
                    continue;
                }
                if network.domains[variable].is_empty() {
                    return Err(WipeOut(variable));
                }
                if !queue.contains(&variable) {
                    queue.push_back(variable);
                }
            }
        }
        Ok(())
    }
}

/// Removes each value of `variable` that conflicts with every value of `supporter`. Returns whether any was
/// removed.
fn revise(network: &mut Network, variable: Variable, supporter: Variable) -> bool {
    let before = network.domains[variable];
    for column in before.columns() {
        let queen = Queen { variable, column };
        let is_supported = network.domains[supporter]
            .columns()
            .any(|other| network.check(queen, Queen { variable: supporter, column: other }));
        if !is_supported {
            network.domains[variable].remove(column);
        }
    }
    network.domains[variable] != before
}
