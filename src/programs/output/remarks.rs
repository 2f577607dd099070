//! What a line of text says about the placements around it, or about a missing answer.

use super::wording::{self, without_prompt};

/// So much of the start or the end of an output shows how it began or ended.
const BYTES_LOOKED_AT: usize = 4096;

/// How a program says that it has no placement, from the boldest claim to the most modest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Denial {
    /// "There is no solution."
    Impossible,
    /// "No solution found", which a complete search and a local one both say.
    NotFound,
    /// "Stuck in a local minimum."
    GaveUp,
    /// "N must be at least 4."
    Refused,
}

/// What the text above a placement calls it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Caption {
    /// "Board:", or no text at all.
    #[default]
    Neutral,
    /// "Step 3:"
    Unfinished,
    /// "Current solution:", which in a local search is only a step.
    Candidate,
    /// "Final state:"
    Final,
    /// "Solution:"
    Solution,
}

/// One kind of line: all that differ only in their numbers.
pub(super) struct Remark {
    /// `None` for a statistic, which may stand between a caption and its placement.
    pub caption: Option<Caption>,
    pub denial: Option<Denial>,
    /// Whether it says beyond doubt that there is no solution.
    pub denies_flatly: bool,
    pub claims_success: bool,
    /// Whether it says how many conflicts a placement has.
    pub counts_conflicts: bool,
    pub speaks_of_local_search: bool,
    pub times: usize,
    /// How many placements came before the first one.
    pub placements_before: usize,
}

impl Remark {
    pub fn of(line: &str, placements_before: usize) -> Self {
        let denial = denial(line);
        let caption = caption(line, denial);
        Self {
            caption,
            denial,
            denies_flatly: wording::FLAT_DENIAL.is_match(line),
            claims_success: caption == Some(Caption::Solution),
            counts_conflicts: wording::CONFLICTS.is_match(line),
            speaks_of_local_search: wording::LOCAL_SEARCH.is_match(line),
            times: 0,
            placements_before,
        }
    }

    /// Whether it says that the search has failed. Any "no" is a denial, but this takes more.
    pub fn admits_failure(&self) -> bool {
        self.denies_flatly || matches!(self.denial, Some(Denial::NotFound | Denial::GaveUp))
    }
}

fn caption(line: &str, denial: Option<Denial>) -> Option<Caption> {
    let is_unfinished = wording::UNFINISHED.is_match(line);
    let is_final = wording::FINAL.is_match(line);
    let is_solved = wording::SOLVED.is_match(line);
    if wording::FIRST_GUESS.is_match(line) {
        Some(Caption::Unfinished)
    } else if denial.is_none() && claims_success(line) {
        Some(Caption::Solution)
    } else if is_unfinished && !is_final && !is_solved {
        Some(Caption::Unfinished)
    } else if is_unfinished || wording::CANDIDATE.is_match(line) {
        Some(Caption::Candidate)
    } else if is_final {
        Some(Caption::Final)
    } else if is_solved && denial.is_none() {
        Some(Caption::Solution)
    } else if wording::STATISTIC.is_match(line) && !is_solved {
        None
    } else {
        Some(Caption::Neutral)
    }
}

fn claims_success(line: &str) -> bool {
    wording::SUCCESS.is_match(line) && !wording::CANDIDATE.is_match(line)
}

/// What `line` says about a missing answer, if anything.
fn denial(line: &str) -> Option<Denial> {
    let line = wording::NO_CONFLICTS.replace_all(without_prompt(line), "");
    // "Solution found after 12 steps" has the words of a search that gave up.
    if claims_success(&line)
        && !wording::NOT_FOUND.is_match(&line)
        && !wording::NEGATION.is_match(&line)
    {
        return None;
    }
    let kinds = [
        (&wording::SURRENDER, Denial::GaveUp),
        (&wording::REFUSAL, Denial::Refused),
        (&wording::NOT_FOUND, Denial::NotFound),
        (&wording::NEGATION, Denial::Impossible),
    ];
    kinds.into_iter().find(|(words, _)| words.is_match(&line)).map(|(_, denial)| denial)
}

/// Whether `line`, which counts conflicts, says that there are some.
pub(super) fn has_conflicts(line: &str) -> bool {
    wording::CONFLICTS.captures(line).is_some_and(|found| {
        let (_, [number]) = found.extract();
        number.bytes().any(|digit| digit != b'0')
    })
}

/// Whether the end of `text` says that a search has failed.
pub(crate) fn ends_in_failure(text: &str) -> bool {
    let end = &text[text.floor_char_boundary(text.len().saturating_sub(BYTES_LOOKED_AT))..];
    end.lines().any(|line| matches!(denial(line), Some(Denial::NotFound | Denial::GaveUp)))
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(BYTES_LOOKED_AT)]
}

/// How often the start of `text` asks the user for something.
pub(crate) fn prompts_in(text: &str) -> usize {
    let start = start_of(text);
    wording::PROMPT.find_iter(start).count() + start.matches('?').count()
}

/// Whether the start of `text` tells which arguments the program takes.
pub(crate) fn shows_usage(text: &str) -> bool {
    wording::USAGE.is_match(start_of(text))
}

/// Whether the start of `text` offers numbered choices.
pub(crate) fn shows_menu(text: &str) -> bool {
    let start = start_of(text);
    wording::NUMBERED_ITEMS.is_match(start) && wording::MENU.is_match(start)
}

/// Whether a message on standard error says that the program does not take this size.
pub(crate) fn is_refusal(message: &str) -> bool {
    wording::PLAIN_REFUSAL.is_match(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn good_news_is_no_denial() {
        for line in ["Solution found after 12 steps", "No conflicts found", "failures: 31"] {
            assert_eq!(denial(line), None, "{line}");
        }
        assert_eq!(denial("No solution found after 12 steps"), Some(Denial::GaveUp));
        assert_eq!(denial("Not solved"), Some(Denial::Impossible));
    }

    #[test]
    fn conflicts_are_found_before_or_after_their_word() {
        assert!(has_conflicts("Attacking pairs: 2") && has_conflicts("left with 10 conflicts"));
        assert!(!has_conflicts("h(n) = 0") && !has_conflicts("non-attacking pairs: 28"));
    }
}
