//! Finding the message that a program prints instead of an answer, such as "No solution". A message is
//! recognized by comparing the output with those that have an answer, and with the output for a board without
//! a solution.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::survey::Survey;
use super::words;

/// What a message means, ordered from the least informative to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Unknown,
    /// The words are unknown, but the program prints them for a board without a solution too.
    AsWithoutSolution,
    /// "There is no solution."
    Denial,
    /// "Stuck in a local minimum."
    Surrender,
    /// "N must be at least 4."
    Refusal,
}

/// A line that the program does not print when it has an answer.
#[derive(Clone, Debug)]
pub struct Message {
    pub line: String,
    pub meaning: Meaning,
}

/// The text that a program normally prints along with its answers. Lines are stored as skeletons, in which
/// each number is replaced by `#`.
#[derive(Clone, Debug, Default)]
pub(crate) struct UsualText {
    with_any_answer: HashSet<String>,
    with_every_answer: Vec<String>,
    without_solution: HashSet<String>,
    largest_answered: Option<usize>,
    /// The keys of the numbers that rate a placement, such as a fitness, each with the value that a solution
    /// gets.
    scores: Vec<(String, Score)>,
}

/// The rating of a solution as a function of n. It is 0 conflicts, a full score of 1 or 100, or the number of
/// pairs of queens, since no pair attacks each other.
type Score = fn(i128) -> i128;
const SCORES: [Score; 4] = [|_| 0, |_| 1, |_| 100, |n| n * (n - 1) / 2];

fn has_score(survey: &Survey<'_>, key: &str, score: Score) -> bool {
    survey
        .numbers
        .get(key)
        .is_some_and(|numbers| numbers.last == Some(score(survey.output.size as i128)))
}

impl UsualText {
    pub fn learn(answered: &[&Survey<'_>], unsolvable: &[Survey<'_>]) -> Self {
        let Some(first) = answered.first() else { return Self::default() };
        let is_in_every_answer =
            |line: &&String| answered.iter().all(|survey| survey.lines.contains_key(*line));
        let score = |key: &String| {
            let fits = |&score: &Score| answered.iter().all(|survey| has_score(survey, key, score));
            Some((key.clone(), SCORES.into_iter().find(fits)?))
        };
        Self {
            with_any_answer: answered.iter().flat_map(|it| it.lines.keys()).cloned().collect(),
            with_every_answer: first.lines.keys().filter(is_in_every_answer).cloned().collect(),
            without_solution: unsolvable.iter().flat_map(|it| it.lines.keys()).cloned().collect(),
            largest_answered: answered.iter().map(|survey| survey.output.size).max(),
            scores: first.numbers.keys().filter_map(score).collect(),
        }
    }

    /// Whether the text of `survey` tells it apart from every output that has an answer.
    pub fn differs_from(&self, survey: &Survey<'_>) -> bool {
        survey.lines.keys().any(|line| !self.with_any_answer.contains(line))
            || self.with_every_answer.iter().any(|line| !survey.lines.contains_key(line))
            || self.scores.iter().any(|(key, score)| !has_score(survey, key, *score))
    }

    /// The most informative of the lines in `survey` that do not normally come with an answer.
    pub fn message_in(&self, survey: &Survey<'_>) -> Option<Message> {
        let mut lines: Vec<_> = survey.lines.iter().collect();
        lines.sort_by_key(|&(skeleton, line)| (Reverse(line.number), skeleton));
        // Of a board that is larger than any with an answer, "infeasible" may mean "too much work".
        let is_larger = self.largest_answered.is_some_and(|size| size < survey.output.size);
        let mut best: Option<Message> = None;
        for (skeleton, line) in lines {
            let conflicts =
                words::CONFLICTS.captures(line.text).map(|found| found.extract::<1>().1[0]);
            let has_conflicts = conflicts.map(|number| number.contains(|digit| digit != '0'));
            let claims_success =
                words::SUCCESS.is_match(line.text) && !words::DENIAL.is_match(line.text);
            let is_as_without_solution = self.without_solution.contains(skeleton);
            let may_skip = is_larger && !is_as_without_solution;
            let denial = if may_skip { &words::FLAT_DENIAL } else { &words::DENIAL };
            let meaning = if claims_success {
                Meaning::Unknown
            } else if words::REFUSAL.is_match(line.text) {
                Meaning::Refusal
            } else if words::SURRENDER.is_match(line.text) || has_conflicts == Some(true) {
                Meaning::Surrender
            } else if denial.is_match(line.text) {
                Meaning::Denial
            } else if is_as_without_solution && skeleton.contains(char::is_alphabetic) {
                Meaning::AsWithoutSolution
            } else {
                Meaning::Unknown
            };
            let is_unusual = !skeleton.is_empty() && !self.with_any_answer.contains(skeleton);
            if is_unusual && best.as_ref().is_none_or(|best| meaning > best.meaning) {
                best = Some(Message { line: line.text.into(), meaning });
            }
            // The lines are visited last first. Once a line reports success, earlier ones such as "stuck" no
            // longer count.
            if meaning == Meaning::Unknown && (has_conflicts.is_some() || claims_success) {
                break;
            }
        }
        best
    }
}
