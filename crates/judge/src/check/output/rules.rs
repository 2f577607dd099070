//! Applies, in order, the rules that make an output right, wrong or unreadable, and holds their shared
//! helpers.

use queenlab_core::board::Problem;
use queenlab_core::contract::Context;
use queenlab_core::error::Result;
use queenlab_core::solvers::known::known_solvable;
use queenlab_core::sys::wording::quoted;
use queenlab_reader::{Meaning, ParsedOutput, Reading};

use super::{Flaw, Placements};
use crate::check::reference::Answers;
use crate::check::{Failure, Fault, Ruling, reference};

/// An output with more different lines of text than this is not a plausible report on a search.
const MOST_KINDS_OF_LINE: usize = 200;

/// What a ruling rests on, besides the output.
#[derive(Clone, Copy)]
pub(crate) struct JudgeInputs<'a> {
    pub reading: &'a Reading,
    /// The cache of reference answers. If it is `None`, only published values and the validator are evidence,
    /// and no board is solved to learn an answer that is not published.
    pub answers: Option<&'a Answers>,
    pub context: &'a Context,
}

/// A note for the user about an answer that does not fail.
#[derive(Clone)]
pub(crate) enum Remark {
    /// Text that could be an answer, but was not judged.
    NotJudged { topic: Topic, what: String },
    /// The answer passes, but the output shows signs of a bug.
    Warning(String),
    /// The program lists only some of the solutions, and any total that it states is right.
    Shortened,
}

/// What a piece of unjudged text is. A topic is the same at every board size, so that it can be reported only
/// once.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// A message that was taken as a refusal of the board size.
    Refusal,
    /// A count on a board that is too large to check.
    LargeCount,
    PossibleDenial,
    UnreadText,
    /// The placements, or the number, in this slot of the output.
    Placements(usize),
    Number(String),
}

pub(super) struct Judge<'a> {
    pub problem: &'a Problem,
    pub text: &'a str,
    pub placements: &'a Placements<'a>,
    pub parsed: &'a ParsedOutput,
    pub inputs: JudgeInputs<'a>,
    pub remarks: Vec<Remark>,
}

impl Judge<'_> {
    pub fn rule(&mut self) -> Result<Ruling> {
        self.quote_what_is_not_judged();
        if let Some(failure) = self.invalid_placement().or_else(|| self.repeated_placement()) {
            return Ok(failure.into());
        }
        let has_solution = self.placements.solutions() > 0;
        let claims_none = !has_solution && self.parsed.counts.iter().all(|count| count.value == 0);
        if claims_none && self.meaning() == Some(Meaning::Refusal) && !self.is_nonsense() {
            return Ok(Ruling::Refused);
        }
        if let Some(failure) = self.wrong_count()? {
            return Ok(failure.into());
        }
        if !has_solution && self.parsed.counts.is_empty() {
            return self.rule_without_an_answer();
        }
        if let Some(Flaw { line, .. }) = &self.placements.last_state
            && has_solution
            && !self.inputs.reading.is_local_search
        {
            let warning = format!("its last placement, in line {line}, is no solution");
            self.remarks.push(Remark::Warning(warning));
        }
        let failure = if claims_none { None } else { self.denial_beside_an_answer()? };
        Ok(failure.or(self.incomplete_list()?).map_or(Ruling::Right, Ruling::from))
    }

    pub(super) fn meaning(&self) -> Option<Meaning> {
        self.parsed.message.as_ref().map(|message| message.meaning)
    }

    /// Whether the output is a mass of text from a program that was never seen to give a right answer. In so
    /// much text, some words look like "no solution" or a refusal by chance, so they must not be trusted.
    pub(super) fn is_nonsense(&self) -> bool {
        !self.inputs.reading.has_right_answers && self.parsed.lines.len() > MOST_KINDS_OF_LINE
    }

    pub(super) fn wrong(&self, fault: Fault) -> Failure {
        Failure::from_fault(fault, self.problem)
    }

    pub(super) fn line_matching(&self, words: &regex::Regex) -> Option<&String> {
        self.parsed.lines.iter().find(|line| words.is_match(line))
    }

    pub(super) fn not_judged(&mut self, topic: Topic, what: String) {
        self.remarks.push(Remark::NotJudged { topic, what });
    }

    pub(super) fn quote_placement(&mut self, slot: usize, line: usize) {
        let start = quoted(self.text.lines().nth(line - 1).unwrap_or_default().trim());
        let what = format!("a placement in line {line} that was not taken for an answer: {start}");
        self.not_judged(Topic::Placements(slot), what);
    }

    fn quote_what_is_not_judged(&mut self) {
        for (&slot, &line) in &self.placements.unjudged_lines {
            self.quote_placement(slot, line);
        }
        if let Some(unread) = &self.parsed.unread {
            self.not_judged(Topic::UnreadText, unread.to_string());
        }
        for (slot, line) in &self.parsed.other_numbers {
            self.not_judged(Topic::Number(slot.clone()), format!("the number in {}", quoted(line)));
        }
    }

    /// The failure of saying that the problem has no solution, if it has one.
    pub(super) fn wrong_denial(&self) -> Result<Option<Failure>> {
        if self.inputs.answers.is_none() && known_solvable(self.problem) != Some(true) {
            return Ok(None);
        }
        reference::wrong_denial(self.problem, self.inputs.context)
    }
}
