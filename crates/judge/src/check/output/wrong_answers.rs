//! The rules for what an output says wrongly: a placement, a count, or that there is no solution.

use queenlab_core::error::{Error, Result};
use queenlab_core::solvers::known::{known_classes, known_count, known_solvable};
use queenlab_core::sys::wording::{excerpt, quoted};
use queenlab_reader::{Amount, CountClaim, Form, Meaning, words};

use super::{Flaw, Judge, Remark, Topic};
use crate::check::{Failure, Fault};

impl Judge<'_> {
    /// The failure of an invalid placement that is given as an answer, or that is the last state of a search
    /// which shows no solution.
    pub(super) fn invalid_placement(&mut self) -> Option<Failure> {
        let (placements, parsed, reading) = (self.placements, self.parsed, self.inputs.reading);
        let has_solution = placements.solutions() > 0;
        let Flaw { fault, form, line, .. } = match placements.invalid() {
            Some(invalid) => invalid,
            None if has_solution => return None,
            None => placements.last_state.as_ref()?,
        };
        let queens = placements.invalid().and_then(Flaw::queens).unwrap_or(self.problem.size());
        let is_unsolvable = known_solvable(self.problem) == Some(false);
        let claims_success = self.line_matching(&words::SUCCESS).is_some();

        // A program that found no solution may print its best attempt, if its text shows that this is not
        // meant as a solution.
        let may_fail = reading.is_local_search || is_unsolvable;
        let admits_failure =
            self.meaning() > Some(Meaning::Unknown) || (may_fail && parsed.differs_from_answers);
        let means_none = queens == 0 && is_unsolvable && !claims_success;
        // A local search that was never seen to succeed may be reporting its failure in words that we do not
        // know.
        let may_have_given_up = reading.is_local_search
            && !reading.has_right_answers
            && reading.sizes_seen == 1
            && !claims_success;
        if !has_solution && (admits_failure || means_none || may_have_given_up) {
            if placements.invalid().is_some() && self.meaning() <= Some(Meaning::Unknown) {
                self.quote_placement(usize::MAX, *line);
            }
            return None;
        }

        let failure = self.wrong(fault.clone());
        if *form == Form::Literals && !reading.has_right_answers {
            let doubt = "that holds if variables 1 to n² are the squares, row by row, so print the placement too";
            return Some(failure.with_doubt(doubt));
        }
        // The invalid placement may be our own misreading: a stray row shifts the rows of all later
        // drawings, and text that we could not read may be the real answer.
        if let Some(unread) = &parsed.unread {
            let has_a_stray_row = *form == Form::Drawing && unread.is_a_partial_board;
            if has_a_stray_row || !reading.has_right_answers {
                return Some(Failure::unreadable(unread.to_string()));
            }
        }
        // If only one size was seen, there is no other output from which to learn what an empty or short
        // placement means.
        let is_a_short_list = *form == Form::Columns && queens < self.problem.size();
        Some(match reading.sizes_seen {
            1 if queens == 0 && !reading.has_right_answers => {
                failure.with_doubt("an empty board may be only the start of its search")
            }
            1 if is_a_short_list && has_solution => {
                failure.with_doubt("so short a list may be its answer for another n")
            }
            _ => failure,
        })
    }

    pub(super) fn repeated_placement(&mut self) -> Option<Failure> {
        let placements = self.placements;
        if placements.invalid().is_some() {
            return None;
        }
        let repeat = placements.flaws.first()?;
        let reading = self.inputs.reading;
        let failure = self.wrong(repeat.fault.clone());
        match (reading.declared.amount, reading.amount) {
            (Some(Amount::One), _) => None,
            // The one solution may be printed twice, by the function that finds it and by that function's
            // caller.
            (None, Amount::One) if placements.answers() == 2 && placements.solutions() == 1 => None,
            (None, Amount::One) => Some(
                failure.with_doubt("if it is meant to find one solution, `--prints one` says so"),
            ),
            (None, _) if placements.solutions() > 1 && placements.repeats_only_whole_lists() => {
                let warning = "it prints its whole list more than once";
                self.remarks.push(Remark::Warning(warning.into()));
                None
            }
            _ => Some(failure),
        }
    }

    /// The number of solutions, if it is published or may be computed.
    fn right_count(&self) -> Result<Option<u128>> {
        let Some(answers) = self.inputs.answers else { return Ok(known_count(self.problem)) };
        match answers.count(self.problem, self.inputs.context) {
            Err(Error::Limit(_)) => Ok(None),
            count => count.map(Some),
        }
    }

    pub(super) fn wrong_count(&mut self) -> Result<Option<Failure>> {
        let mut right: Option<&CountClaim> = None;
        let mut wrong = Vec::new();
        for count in &self.parsed.counts {
            let expected = if count.is_up_to_symmetry {
                known_classes(self.problem)
            } else {
                self.right_count()?
            };
            let Some(expected) = expected else {
                let what =
                    format!("the total of {}, for this board is too large to count", count.value);
                self.not_judged(Topic::LargeCount, what);
                continue;
            };
            match Fault::in_count(count.value, expected) {
                Some(fault) => wrong.push((count, fault)),
                None if count.is_up_to_symmetry => {}
                None => right = right.or(Some(count)),
            }
        }
        // A number such as that in "Showing 100" equals the count on small boards, but stops growing once the
        // list is cut short. Beside a right total, a number that equals the length of the list is not a wrong
        // count.
        let listed = self.placements.answers() as i128;
        wrong.retain(|(count, _)| right.is_none() || count.value != listed);
        let Some((count, fault)) = wrong.into_iter().next() else { return Ok(None) };
        let is_in_doubt = self.parsed.is_count_ambiguous && !count.is_up_to_symmetry;
        let rival = right.or(self.parsed.counts.iter().find(|other| other.value != count.value));
        let failure = self.wrong(fault);
        Ok(Some(match rival {
            Some(rival) if is_in_doubt => Failure::unreadable(format!(
                "the count could be {} (in {}), which is {}, or {} (in {}), which is wrong; --answer REGEX decides",
                rival.value,
                excerpt(&rival.line),
                if right.is_some() { "right" } else { "wrong" },
                count.value,
                excerpt(&count.line)
            )),
            _ if count.is_up_to_symmetry => {
                Failure { cause: format!("up to symmetry, {}", failure.cause), ..failure }
            }
            _ if count.value == listed && self.may_stop_on_purpose() => {
                failure.with_doubt("if it stops there on purpose, `--prints some` says so")
            }
            _ => failure,
        }))
    }

    /// The failure of an output that gives an answer and also says plainly that there is no solution. Less
    /// clear wording is only quoted in a remark.
    pub(super) fn denial_beside_an_answer(&mut self) -> Result<Option<Failure>> {
        // A local search may fail in one trial and succeed in the next.
        if self.inputs.reading.is_local_search {
            return Ok(None);
        }
        // A prompt may say that some other size has no solution.
        let mut said = self.parsed.lines.iter().filter(|line| **line != self.inputs.reading.prompt);
        if said.any(|line| words::FLAT_DENIAL.is_match(line)) {
            return self.wrong_denial();
        }
        let denies = |meaning| matches!(meaning, Meaning::AsWithoutSolution | Meaning::Denial);
        let line = match &self.parsed.message {
            Some(message) if denies(message.meaning) => Some(&message.line),
            _ => self.line_matching(&words::DENIAL),
        };
        if let Some(line) = line
            && self.problem.size() > 1
        {
            let what = format!("{}, which may deny its answer", quoted(line));
            self.not_judged(Topic::PossibleDenial, what);
        }
        Ok(None)
    }
}
