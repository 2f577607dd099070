//! The inference `none`: look back at the earlier queens, and never ahead.

use super::network::{Network, Queen, WipeOut};
use super::search::Inference;

pub(super) struct NoInference;

impl Inference for NoInference {
    fn admits(&self, network: &mut Network, queen: Queen) -> bool {
        for index in 0..network.queens.len() {
            let earlier = network.queens[index];
            if network.are_linked(earlier.variable, queen.variable)
                && !network.check(earlier, queen)
            {
                return false;
            }
        }
        true
    }

    fn infer(&self, _network: &mut Network, _queen: Queen) -> Result<(), WipeOut> {
        Ok(())
    }
}
