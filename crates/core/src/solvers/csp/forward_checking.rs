//! The inference `fc`: a new queen removes the squares that it attacks from the other rows.

use super::network::{Network, Queen, WipeOut};
use super::search::Inference;

pub(super) struct ForwardChecking;

impl Inference for ForwardChecking {
    fn infer(&self, network: &mut Network, queen: Queen) -> Result<(), WipeOut> {
        for index in 0..network.unassigned.len() {
            let variable = network.unassigned[index];
            if !network.are_linked(queen.variable, variable) {
                continue;
            }
            for column in network.domains[variable].columns() {
                if !network.check(queen, Queen { variable, column }) {
                    network.domains[variable].remove(column);
                }
            }
            if network.domains[variable].is_empty() {
                return Err(WipeOut(variable));
            }
        }
        Ok(())
    }
}
