//! The rules for an output that keeps the contract. Every line says what it is, so there is no doubt to weigh.

use queenlab_core::error::Result;
use queenlab_core::solvers::known::{known_count, known_solvable};
use queenlab_reader::{Amount, Meaning};

use super::{Judge, Remark};
use crate::check::{Failure, Ruling};

impl Judge<'_> {
    pub(super) fn rule_by_the_contract(&mut self) -> Result<Ruling> {
        if let Some(unread) = &self.parsed.unread {
            return Ok(Failure::unreadable(unread.to_string()).into());
        }
        if let Some(flaw) = self.placements.flaws.first() {
            return Ok(self.wrong(flaw.fault.clone()).into());
        }
        if let Some(failure) = self.wrong_count()? {
            return Ok(failure.into());
        }
        let (listed, has_a_count) = (self.placements.solutions(), !self.parsed.counts.is_empty());
        let has_an_answer = listed > 0 || has_a_count;
        if !has_an_answer && self.meaning() == Some(Meaning::Surrender) {
            let is_unsolvable = known_solvable(self.problem) == Some(false);
            return Ok(if is_unsolvable { Ruling::Right } else { Ruling::GaveUp });
        }
        let reading = self.inputs.reading;
        let lacks_a_placement = listed == 0 && reading.declared.amount > Some(Amount::None);
        let says_no = self.meaning() == Some(Meaning::Denial);
        if says_no || lacks_a_placement || !has_an_answer {
            let failure = if says_no { self.wrong_denial()? } else { self.wrong_silence()? };
            return Ok(failure.map_or(Ruling::Right, Ruling::from));
        }
        if known_count(self.problem) == Some(listed as u128) {
            return Ok(Ruling::Right);
        }

        // The contract asks for one solution or all. A shorter list passes only beside the right count.
        let must_be_whole = match reading.declared.amount {
            Some(Amount::All) => true,
            None | Some(Amount::None) => listed > 1 && !has_a_count,
            Some(_) => false,
        };
        if must_be_whole
            && let Some(listing) = self.placements.longest()
            && let Some(missing) = listing.missing(self.inputs.context)?
        {
            return Ok(self.wrong(missing).into());
        }
        if reading.declared.has_count == Some(true) && !has_a_count {
            return Ok(Failure::wrong("it prints no count").into());
        }
        if reading.amount == Amount::All {
            self.remarks.push(Remark::Shortened);
        }
        Ok(Ruling::Right)
    }
}
