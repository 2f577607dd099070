//! Deciding which number in a program's output is the count of solutions, and which other numbers could be an
//! answer too.

use std::collections::HashSet;

use regex::Regex;

use super::numbers::{Behavior, Label, MAX_OCCURRENCES, Observation, Series, Slot, label};
use super::survey::{Numbers, Survey};
use super::tokens::tokens;
use super::{Amount, Declared, words};
use crate::ranking::prefer;

/// An output with more slots for numbers than this is taken for a log. In a log some number is 0 by chance,
/// so such a value is no sign of a wrong count.
const MAX_REPORT_SLOTS: usize = 12;

/// What the samples show apart from their numbers. The more other answers a program prints, the stronger the
/// evidence must be before a number is taken for its count.
pub(crate) struct OtherAnswers<'a> {
    pub amount: Amount,
    /// For each sample, the number of placements that are answers.
    pub shown: &'a [usize],
    pub is_local_search: bool,
    /// Whether the samples have text that looks like a placement, and so may be an answer, but could not be
    /// read.
    pub has_unread_shapes: bool,
}

/// Why a slot is taken for the count, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// The number never changes, or only follows n, but the program prints no other answer.
    LastResort,
    /// Nothing else explains the number, and either the program prints no other answer, or the number is the
    /// published count and comes with a list of placements.
    LeftOver,
    /// As `LeftOver`, and the number equals the published count at one or more of several sizes.
    PartlyRight,
    /// The words beside the number suggest a total, as "Result:" does.
    CalledATotal,
    /// The words beside the number say that it counts solutions.
    CalledSolutions,
    NearThePublished,
    Published,
}

/// A number that is taken for the count.
#[derive(Clone, Debug)]
pub struct CountClaim {
    pub value: i128,
    /// The first few values in the count's slot, for a run that answers several sizes.
    pub all: Vec<Option<i128>>,
    pub line: String,
    pub is_up_to_symmetry: bool,
}

/// Where one program prints its count.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counting {
    /// The slots with the number of solutions, each with whether that is up to symmetry.
    slots: Vec<(Slot, bool)>,
    /// Whether several slots are equally likely to be the count, although only one of them can be it.
    pub are_rivals: bool,
    /// The user's own regular expression for the count. If there is one, it is used in place of `slots`.
    pattern: Option<Regex>,
    /// The keys of the slots that need no remark: their numbers are judged as counts, or cannot be an answer.
    explained: HashSet<String>,
}

impl Counting {
    pub fn choose(all: &[Series<'_>], others: &OtherAnswers<'_>, declared: &Declared) -> Self {
        let has_right_count = all.iter().any(Series::is_right_count);
        let (mut classes, rest): (Vec<_>, Vec<_>) =
            all.iter().partition(|series| counts_classes(series, has_right_count));
        let must_count = declared.has_count == Some(true);
        let has_no_other_answer =
            others.amount == Amount::None && classes.is_empty() && !others.has_unread_shapes;
        let is_the_only_answer = must_count || has_no_other_answer;
        let evidence = |series| evidence(series, others, is_the_only_answer, all.len());
        let best = rest.iter().filter_map(|&series| evidence(series)).max();
        let mut totals = rest;
        totals.retain(|&series| best.is_some() && evidence(series) == best);
        // Unless the published counts decide, prefer a line that is printed once to one that is printed
        // several times, because the single line is likely to be the sum of the others.
        let is_uncertain = best < Some(Evidence::NearThePublished);
        if is_uncertain {
            prefer(&mut totals, |series| series.slot.occurrence.is_none());
        }
        if must_count && best < Some(Evidence::CalledATotal) && !classes.is_empty() {
            // The user asks for the number of all solutions, so a count up to symmetry is judged as that
            // number, and will be found wrong.
            totals = std::mem::take(&mut classes);
        }
        if declared.has_count == Some(false) || declared.count_pattern.is_some() {
            totals.clear();
            classes.clear();
        }

        let mut explained: HashSet<_> = all.iter().map(|series| series.slot.key.clone()).collect();
        for series in all.iter().filter(|series| could_be_an_answer(series, others)) {
            if !totals.iter().chain(&classes).any(|&judged| std::ptr::eq(judged, series)) {
                explained.remove(&series.slot.key);
            }
        }
        let are_rivals = totals.len() > 1 && is_uncertain;
        let totals = totals.iter().map(|series| (series.slot.clone(), false));
        let slots =
            totals.chain(classes.iter().map(|series| (series.slot.clone(), true))).collect();
        Self { slots, are_rivals, pattern: declared.count_pattern.clone(), explained }
    }

    pub fn has_total(&self) -> bool {
        self.pattern.is_some() || self.slots.iter().any(|(_, is_up_to_symmetry)| !is_up_to_symmetry)
    }

    pub fn has_classes(&self) -> bool {
        self.slots.iter().any(|&(_, is_up_to_symmetry)| is_up_to_symmetry)
    }

    pub fn claims(&self, survey: &Survey<'_>) -> Vec<CountClaim> {
        let claim = |&(ref slot, is_up_to_symmetry): &(Slot, bool)| {
            let numbers = survey.numbers.get(&slot.key)?;
            // At n = 1 the placement `0` is a single number, so it may land in the same slot as a count that
            // is printed without words.
            let value = match survey.output.size {
                1 if numbers.values.contains(&Some(1)) => 1,
                1 => numbers.values.iter().copied().max()??,
                _ => slot.value_in(numbers)?,
            };
            let all = if slot.occurrence.is_none() { numbers.values.clone() } else { Vec::new() };
            Some(CountClaim { value, all, line: numbers.line.text.into(), is_up_to_symmetry })
        };
        let matched =
            self.pattern.as_ref().and_then(|pattern| matched(pattern, survey.output.text));
        matched.into_iter().chain(self.slots.iter().filter_map(claim)).collect()
    }

    /// The lines with a number that could be an answer and is not judged, each with its key.
    pub fn unexplained(&self, survey: &Survey<'_>) -> Vec<(String, String)> {
        let could_be_an_answer = |key: &String, numbers: &Numbers<'_>| {
            !self.explained.contains(key)
                && numbers
                    .last
                    .is_some_and(|value| value != survey.output.size as i128 && value != -1)
                && !self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(numbers.line.text))
                && label(numbers, survey.output.size) != Label::NoCount
        };
        let found = survey.numbers.iter().filter(|(key, numbers)| could_be_an_answer(key, numbers));
        let mut lines: Vec<_> = found.map(|(key, numbers)| (key, numbers.line)).collect();
        lines.sort_by_key(|&(key, line)| (line.number, key));
        lines.dedup_by_key(|(_, line)| line.number);
        lines.into_iter().map(|(key, line)| (key.clone(), line.text.into())).collect()
    }
}

/// The reason to take `series` for the count, or `None` if there is none. `slots` is the number of slots for
/// numbers in the samples.
fn evidence(
    series: &Series<'_>,
    others: &OtherAnswers<'_>,
    is_the_only_answer: bool,
    slots: usize,
) -> Option<Evidence> {
    let is_ordinal = series.behavior == Behavior::Ordinal;
    let is_a_final_ordinal = is_ordinal && is_the_only_answer && series.equals_the_count();
    if series.behavior == Behavior::Count || is_a_final_ordinal {
        return Some(Evidence::Published);
    }
    let is_one_number = series.always(|_, seen| seen.numbers.times <= MAX_OCCURRENCES);
    // A number that comes once with each of several placements labels them.
    let is_a_label = series.always(|_, seen| {
        seen.numbers.times > 1 && seen.numbers.times == others.shown[seen.sample]
    });
    let numbers_other_things = is_ordinal || is_a_label || !is_one_number;
    if numbers_other_things || !series.is_usual || series.label == Label::NoCount {
        return None;
    }
    // A local search cannot know the count, though it prints numbers of all kinds.
    let is_offered = is_the_only_answer && matches!(series.label, Label::Solutions | Label::Bare);
    let is_a_search_statistic = others.is_local_search && !is_offered;
    let is_called_the_total = words::TOTAL_OF_SOLUTIONS.is_match(series.seen[0].numbers.before);
    let only_describes_the_list =
        is_about_the_list(series, others) && !series.equals_the_count() && !is_called_the_total;
    if is_a_search_statistic || only_describes_the_list {
        return None;
    }
    let has_one_size = series.always(|_, seen| seen.output.size == series.seen[0].output.size);
    let is_a_miscount = slots <= MAX_REPORT_SLOTS && series.always(is_a_typical_miscount);
    let is_alone = series.label == Label::Solutions || (series.label == Label::Bare && slots == 1);
    let is_followed_by_words = series.seen[0].numbers.after.contains(char::is_alphabetic);
    let (evidence, holds) = match (series.behavior, series.label) {
        (Behavior::NearCount, _) => (Evidence::NearThePublished, true),
        (Behavior::Echo, Label::Solutions) if series.is_stated() => {
            (Evidence::CalledSolutions, true)
        }
        // If only one size was sampled, a number that seems to repeat n may be a count that equals n by
        // chance.
        (Behavior::Echo, _) => {
            (Evidence::LastResort, is_the_only_answer && is_alone && has_one_size)
        }
        (Behavior::Constant, Label::Solutions | Label::Total)
            if is_a_miscount || is_called_the_total =>
        {
            (Evidence::CalledATotal, is_the_only_answer || series.is_stated())
        }
        (Behavior::Constant, _) => (Evidence::LastResort, is_the_only_answer && is_alone),
        (_, Label::Solutions) => (Evidence::CalledSolutions, true),
        // If a number changes from run to run, the words after it probably name some statistic, even if they
        // are in no word list. So it is taken for the count only if it is a typical miscount.
        (Behavior::Varying, Label::Total) if is_followed_by_words => {
            (Evidence::CalledATotal, is_a_miscount)
        }
        (_, Label::Total) => (Evidence::CalledATotal, is_the_only_answer || is_a_miscount),
        (behavior, _) => {
            let ends_a_list = others.amount > Amount::One && series.equals_the_count();
            let is_partly_right = !has_one_size && series.is_right_once_above(4);
            let evidence = if is_partly_right { Evidence::PartlyRight } else { Evidence::LeftOver };
            (evidence, ends_a_list || (is_the_only_answer && behavior == Behavior::Other))
        }
    };
    holds.then_some(evidence)
}

/// A 1 is not taken for a slightly wrong count: it is more likely the ordinal in "Solution 1".
fn is_a_typical_miscount(value: i128, seen: &Observation<'_>) -> bool {
    let Some(count) = seen.output.count() else { return false };
    value != 1 && [0, count / 2, count - 1, count, count + 1, 2 * count].contains(&value)
}

/// Whether `series` is the count up to rotation and reflection. If too few sizes prove that, the words around
/// the number must suggest it too.
fn counts_classes(series: &Series<'_>, is_beside_the_count: bool) -> bool {
    let is_called_so = words::UP_TO_SYMMETRY.is_match(series.seen[0].numbers.line.text);
    let equals_classes = series.always(|value, seen| Some(value) == seen.output.classes());
    // The word "fundamental" has only this meaning, so such a number is judged even if it is wrong.
    let is_fundamental = words::FUNDAMENTAL.is_match(series.seen[0].numbers.before)
        && series.behavior == Behavior::Other;
    let is_a_second_count = is_beside_the_count && series.label == Label::Solutions;
    let is_suggested = is_fundamental || (equals_classes && (is_called_so || is_a_second_count));
    series.behavior == Behavior::Classes || (is_suggested && !series.equals_the_count())
}

/// Whether `series` says how many placements are shown, or how many are left out.
fn is_about_the_list(series: &Series<'_>, others: &OtherAnswers<'_>) -> bool {
    series.always(|value, seen| {
        let shown = others.shown[seen.sample] as i128;
        let is_the_rest = value.checked_add(shown) == seen.output.count();
        shown > 0 && value > 0 && (value == shown || is_the_rest)
    })
}

fn could_be_an_answer(series: &Series<'_>, others: &OtherAnswers<'_>) -> bool {
    match series.behavior {
        // A count that is wrong only in some runs varies as a time does.
        Behavior::Varying => series.is_right_once_above(6),
        Behavior::Ordinal | Behavior::Echo => false,
        // "Found 1 solutions" may be meant as the count, whereas "91 more solutions" cannot be.
        _ if is_about_the_list(series, others) => {
            series.label == Label::Solutions
                && series.always(|value, seen| value == others.shown[seen.sample] as i128)
        }
        // A faulty counter that is never incremented, or only once, stays the same at every size.
        Behavior::Constant => series.label >= Label::Bare || series.always(|value, _| value <= 1),
        _ => true,
    }
}

fn matched(pattern: &Regex, text: &str) -> Option<CountClaim> {
    let mut all = Vec::new();
    let mut line = "";
    for captures in pattern.captures_iter(text) {
        let number = captures.get(1).or(captures.get(0))?.as_str();
        let token = tokens(number, 0).find(|token| token.is_number());
        all.push(token.and_then(|token| token.whole_value()));
        line = captures.get_match().as_str();
    }
    Some(CountClaim { value: (*all.last()?)?, all, line: line.into(), is_up_to_symmetry: false })
}
