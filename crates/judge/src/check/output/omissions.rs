//! The rules for what an output lacks: some of its solutions, or any answer at all.

use std::collections::HashSet;

use queenlab_core::error::Result;
use queenlab_core::solvers::known::{known_count, known_solvable};
use queenlab_core::sys::wording::{counted, quoted};
use queenlab_reader::{Amount, Meaning, words};

use super::{Judge, Remark, Topic};
use crate::check::listing::Listing;
use crate::check::{Failure, LARGEST_USUAL, Ruling};

impl Judge<'_> {
    /// Whether a list with too few solutions may be short on purpose. It may end at a round number, or it may
    /// be a few examples from a program that solves only one size.
    pub(super) fn may_stop_on_purpose(&self) -> bool {
        let reading = self.inputs.reading;
        let listed = self.placements.solutions() as u128;
        let Some(count) = known_count(self.problem) else { return false };
        let is_round = listed == 20 || (listed > 0 && listed.is_multiple_of(50));
        let are_examples =
            reading.sizes_seen == 1 && matches!(listed, 1..=5 | 10) && 2 * listed < count;
        !reading.is_contract
            && reading.declared.amount.is_none()
            && listed < count
            && (is_round || are_examples)
    }

    /// The failure of an output that lacks some of the solutions or the count that this program is expected
    /// to print.
    pub(super) fn incomplete_list(&mut self) -> Result<Option<Failure>> {
        let reading = self.inputs.reading;
        let listed = self.placements.solutions();
        let total = self.parsed.counts.iter().find(|count| !count.is_up_to_symmetry);
        // A wrong total would already have failed in `wrong_count`, so `total` can be trusted here.
        let is_complete = known_count(self.problem) == Some(listed as u128)
            || total.is_some_and(|total| total.value == listed as i128);
        let lacks_its_count = reading.has_count() && self.parsed.counts.is_empty();
        if lacks_its_count && reading.amount < Amount::Classes && !is_complete {
            let cause = "the count is not where it is for other sizes; --answer REGEX finds it";
            return Ok(Some(Failure::unreadable(cause)));
        }
        if is_complete || reading.amount == Amount::None {
            return Ok(None);
        }
        if listed == 0 && reading.declared.amount.is_some() {
            return self.wrong_silence();
        }
        let has_a_limit = reading.amount == Amount::Some
            && !reading.is_local_search
            && reading.declared.amount.is_none();
        let total_suffices = total.is_some() && reading.declared.amount != Some(Amount::All);
        if has_a_limit || total_suffices {
            if reading.amount > Amount::One || listed == 0 {
                self.remarks.push(Remark::Shortened);
            }
            return Ok(None);
        }
        if reading.amount < Amount::Classes
            && reading.declared.amount.is_none()
            && let Some(line) = self.line_matching(&words::ALL_SOLUTIONS)
        {
            let warning =
                format!("it prints only {} under {}", counted(listed, "solution"), quoted(line));
            self.remarks.push(Remark::Warning(warning));
        }
        let nothing = Listing::new(self.problem);
        let listing = self.placements.longest().unwrap_or(&nothing);
        let missing = match reading.amount {
            _ if self.inputs.answers.is_none() && known_count(self.problem).is_none() => None,
            Amount::Classes => listing.missing_class(self.inputs.context)?,
            Amount::All => listing.missing(self.inputs.context)?,
            _ => None,
        };
        Ok(missing.map(|missing| match &self.parsed.unread {
            Some(unread) => Failure::unreadable(unread.to_string()),
            None if self.may_stop_on_purpose() => self.wrong(missing).with_doubt(&format!(
                "it lists {listed}, and `--prints some` or `--prints all` says whether that is meant"
            )),
            None => self.wrong(missing),
        }))
    }

    /// The failure of printing no answer, if the problem has a solution.
    pub(super) fn wrong_silence(&self) -> Result<Option<Failure>> {
        let cause = "it prints no answer, but there is a solution".into();
        Ok(self.wrong_denial()?.map(|failure| Failure { cause, ..failure }))
    }

    /// The ruling on an output with neither a solution nor a count.
    pub(super) fn rule_without_an_answer(&mut self) -> Result<Ruling> {
        let (parsed, reading, size) = (self.parsed, self.inputs.reading, self.problem.size());
        let meaning = self.meaning();
        let line = parsed.message.as_ref().map_or("", |message| &message.line);
        // After text that is not understood, a lone "None" may be only what a function has returned.
        let is_a_stray_word = ["None", "null", "nil", "false", "False"].contains(&line.trim())
            && parsed.lines_with_words > 1;
        let says_nothing = meaning < Some(Meaning::Denial) || is_a_stray_word;
        // If we cannot read any placement of a local search, its output is unreadable; we cannot say that it
        // gave up.
        let is_unread_search = reading.is_local_search && !reading.has_placements();
        let finds_nothing = reading.finds_nothing() || is_unread_search;
        if (finds_nothing && says_nothing) || self.is_nonsense() {
            let cause = match &parsed.unread {
                _ if self.text.trim().is_empty() => "it prints nothing".into(),
                Some(unread) => unread.to_string(),
                None => "found no count and no placement; --answer REGEX finds a count".into(),
            };
            return Ok(Failure::unreadable(cause).into());
        }
        if known_solvable(self.problem) == Some(false) {
            return Ok(Ruling::Right);
        }
        // If the user has declared that the program prints one solution, a message such as "stuck" can only
        // mean that its search gave up.
        let is_asked_for_one = reading.declared.amount == Some(Amount::One);
        let gives_up = meaning == Some(Meaning::Surrender);
        if reading.is_local_search || (is_asked_for_one && gives_up) {
            return Ok(Ruling::GaveUp);
        }
        if gives_up {
            let advice = "`--prints states` says that it is a local search";
            let cause = format!("it says {}, but is not seen to be random; {advice}", quoted(line));
            return Ok(Failure::unreadable(cause).into());
        }
        if let Some(unread) = &parsed.unread
            && meaning != Some(Meaning::Denial)
        {
            return Ok(Failure::unreadable(unread.to_string()).into());
        }

        let pieces = line.split(|c: char| !c.is_ascii_digit());
        let numbers: HashSet<usize> = pieces.filter_map(|digits| digits.parse().ok()).collect();
        // At these sizes, a message in place of an answer may say that the board is too small or too large.
        let is_at_the_edge = size == 1 || size > LARGEST_USUAL;
        let denies_a_solution = match meaning {
            Some(Meaning::AsWithoutSolution) => !is_at_the_edge,
            Some(Meaning::Unknown) => false,
            _ => true,
        };
        if denies_a_solution {
            let failure =
                if meaning.is_some() { self.wrong_denial()? } else { self.wrong_silence()? };
            return Ok(failure.map_or(Ruling::Right, Ruling::from));
        }
        // For n = 1, a singular such as "There is 1 way" is worded unlike the counts of other sizes, so it is
        // not recognized as the count. It is still a right answer.
        let is_a_count_of_one = reading.has_count() && numbers == [1].into();
        if size == 1 && is_a_count_of_one && meaning == Some(Meaning::Unknown) {
            return Ok(Ruling::Right);
        }
        // A message that mentions n - 1 states the program's size limit, unless it is an exception, such as
        // one about an index that is out of bounds.
        let states_a_limit = numbers.contains(&(size - 1)) && !words::EXCEPTION.is_match(line);
        if size == 1 || (is_at_the_edge && states_a_limit) {
            let what = format!("{}, which was taken for a refusal", quoted(line));
            self.not_judged(Topic::Refusal, what);
            return Ok(Ruling::Refused);
        }
        Ok(Failure::unreadable(format!("it prints {} in place of an answer", quoted(line))).into())
    }
}
