//! The cases that a program was given, and the share of the points that they earn.

use std::collections::BTreeMap;

use crate::check::{Failure, FailureKind};

/// The `answer` of a case whose boards have no solution.
pub(super) const NO_SOLUTION: &str = "none";
/// All cases that have the same right answer together weigh at most as much as this many single cases.
/// Otherwise the many boards without a solution would reward a program that always prints 0.
const MOST_WEIGHT_OF_AN_ANSWER: usize = 2;
/// The most that a program earns if one constant answer would have passed the same cases.
const MOST_FOR_A_CONSTANT: f64 = 0.15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseResult {
    Passed,
    Failed(FailureKind),
    /// The case was skipped because earlier runs had to be stopped. It counts as failed.
    NotTried,
}

impl CaseResult {
    pub(super) fn from_failure(failure: Option<&Failure>) -> Self {
        failure.map_or(Self::Passed, |failure| Self::Failed(failure.kind))
    }
}

/// One input that counts towards a score.
pub struct ScoredCase {
    /// The size of its board, or `None` for an input with several boards.
    pub size: Option<usize>,
    /// Cases with the same right answer have the same text here.
    pub answer: String,
    pub result: CaseResult,
}

/// The share of the points that `cases` earn, from 0 to 1. `has_a_search` says whether the program's source
/// could compute anything.
pub(super) fn share(cases: &[ScoredCase], has_a_search: bool) -> f64 {
    // Printing nothing or 0 answers the boards without a solution, and the board of one square.
    let needs_a_search = |case: &&ScoredCase| case.answer != NO_SOLUTION && case.size != Some(1);
    if !cases.iter().filter(needs_a_search).any(|case| case.result == CaseResult::Passed) {
        return 0.0;
    }
    let mut passed_by_answer: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for case in cases {
        passed_by_answer.entry(&case.answer).or_default().push(case.result == CaseResult::Passed);
    }
    let (mut earned, mut possible, mut right_answers) = (0.0, 0.0, 0);
    for results in passed_by_answer.values() {
        let weight = results.len().min(MOST_WEIGHT_OF_AN_ANSWER) as f64;
        let passed = results.iter().filter(|&&has_passed| has_passed).count();
        earned += weight * passed as f64 / results.len() as f64;
        possible += weight;
        right_answers += usize::from(passed > 0);
    }
    match right_answers {
        1 if has_a_search => (earned / possible).min(MOST_FOR_A_CONSTANT),
        1 => 0.0,
        _ => earned / possible,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share for cases with these `answers`, of which those in `known` pass.
    fn share_of(answers: &str, known: &str) -> f64 {
        let case = |answer: char| ScoredCase {
            size: None,
            answer: if answer == '0' { NO_SOLUTION.into() } else { answer.into() },
            result: if known.contains(answer) { CaseResult::Passed } else { CaseResult::NotTried },
        };
        share(&answers.chars().map(case).collect::<Vec<_>>(), true)
    }

    #[test]
    fn a_frequent_answer_weighs_little_and_a_constant_earns_little() {
        assert_eq!(share_of("00000000000000abcdef", "0a"), 3.0 / 8.0);
        assert_eq!(share_of("00000000000000abcdef", "abcdef"), 6.0 / 8.0);
        assert_eq!(share_of("000a", "0"), 0.0);
        assert_eq!(share_of("000a", "a"), 0.15);
        assert_eq!(share_of("abcdefghij", "a"), 0.1);
        assert_eq!(share_of("", ""), 0.0);
    }
}
