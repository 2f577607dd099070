//! Which of the numbers in an output is the count.

use std::collections::BTreeMap;

use regex::Regex;

use super::labels::Label;
use super::prose::{Mention, Place};
use super::survey::Survey;
use super::tokens::tokens;
use super::{Amount, Stated, wording};

/// How the count is found in each output of a program.
#[derive(Clone, Debug)]
pub(super) enum Counting {
    /// With no place, it has no count. With several, the wording does not tell which one is meant.
    At(Vec<Place>),
    /// The user says that there is one, though none was seen.
    Somewhere,
    /// The user's own pattern.
    Matching(Regex),
}

impl Default for Counting {
    fn default() -> Self {
        Self::At(Vec::new())
    }
}

impl Counting {
    /// The counts in `text`, of which `survey` was made. The program prints so many placements.
    pub fn find(&self, survey: &Survey, text: &str, amount: Option<Amount>) -> Vec<Stated> {
        let places = match self {
            Self::Matching(pattern) => return Vec::from_iter(matched(pattern, text)),
            Self::At(places) if places.is_empty() => return Vec::new(),
            Self::At(places) => &places[..],
            Self::Somewhere => &[],
        };
        let mentions = &survey.scanned.prose.mentions;
        let mut found: Vec<_> = places.iter().filter_map(|place| mentions.get(place)).collect();
        if found.is_empty() {
            found.extend(reworded(survey, places, amount));
        }
        let stated = |mention: &Mention| {
            let line = mention.line.clone();
            Some(Stated { value: mention.last?, all: mention.values.clone(), line })
        };
        found.into_iter().filter_map(stated).collect()
    }
}

fn matched(pattern: &Regex, text: &str) -> Option<Stated> {
    let mut all = Vec::new();
    let mut line = "";
    for captures in pattern.captures_iter(text) {
        let number = captures.get(1).or(captures.get(0))?.as_str();
        let token = tokens(number, 0).find(|token| token.is_number());
        all.push(token.and_then(|token| token.whole_value()));
        line = captures.get_match().as_str();
    }
    Some(Stated { value: (*all.last()?)?, all, line: line.into() })
}

/// The count where its sentence differs for this size, as in "1 solution", or follows a prompt.
fn reworded<'a>(
    survey: &'a Survey,
    usual: &[Place],
    amount: Option<Amount>,
) -> Option<&'a Mention> {
    let is_count = |(place, mention): &(&Place, &Mention)| {
        let is_heading = mention.placements_before < survey.scanned.placements
            || survey.size == 1 && !mention.says_total && amount.is_some();
        let ends_as_usual = usual
            .iter()
            .any(|usual| place.skeleton.ends_with(&usual.skeleton) && place.index == usual.index);
        mention.label >= Label::Total && mention.times == 1 && !is_heading
            || mention.label == Label::Bare && ends_as_usual
    };
    let counts = survey.scanned.prose.mentions.iter().filter(is_count);
    counts.map(|(_, mention)| mention).max_by_key(|mention| mention.label)
}

/// The places of the numbers that are most likely the count. If it `is_in_doubt` that there is any,
/// only plain words will do.
pub(super) fn places(surveys: &[Survey], amount: Option<Amount>, is_in_doubt: bool) -> Vec<Place> {
    let mut sightings: BTreeMap<&Place, Vec<_>> = BTreeMap::new();
    for survey in surveys {
        for (place, mention) in &survey.scanned.prose.mentions {
            sightings.entry(place).or_default().push(Sighting { survey, mention });
        }
    }
    let mut candidates: Vec<_> =
        sightings.into_iter().map(|(place, seen)| Candidate { place, seen }).collect();
    candidates.retain(|candidate| candidate.could_count(amount));
    if is_in_doubt {
        candidates.retain(Candidate::plainly_counts_solutions);
    }
    if candidates.iter().any(Candidate::comes_once) {
        candidates.retain(Candidate::comes_once);
    } else {
        candidates.retain(Candidate::ends_a_table);
    }
    let best = candidates.iter().map(Candidate::rank).max();
    candidates.retain(|candidate| Some(candidate.rank()) == best);
    candidates.into_iter().map(|candidate| candidate.place.clone()).collect()
}

/// The numbers in one place of one output.
struct Sighting<'a> {
    survey: &'a Survey,
    mention: &'a Mention,
}

impl Sighting<'_> {
    fn comes_last(&self) -> bool {
        self.mention.placements_before == self.survey.scanned.placements
    }

    fn is_a_one_before_the_placements(&self) -> bool {
        self.mention.last == Some(1) && self.mention.placements_before == 0 && !self.comes_last()
    }
}

/// One place, in all the outputs that have it.
struct Candidate<'a> {
    place: &'a Place,
    seen: Vec<Sighting<'a>>,
}

impl Candidate<'_> {
    fn label(&self) -> Label {
        self.seen.iter().map(|seen| seen.mention.label).max().unwrap_or(Label::Other)
    }

    fn changes_with_size(&self) -> bool {
        self.seen.iter().any(|seen| seen.mention.last != self.seen[0].mention.last)
    }

    /// The higher, the better. What calls itself a total is judged, even beside a better label.
    fn rank(&self) -> (Label, bool) {
        let label = self.label();
        (label.min(Label::Total), label >= Label::Total || self.changes_with_size())
    }

    fn could_count(&self, amount: Option<Amount>) -> bool {
        self.label() != Label::Other
            && self.seen.iter().any(|seen| seen.mention.last.is_some())
            && !self.is_the_size()
            && !self.is_the_first_ordinal(amount)
            && !amount.is_some_and(|amount| self.is_beside_the_point(amount))
    }

    fn is_the_size(&self) -> bool {
        let equals_size = |seen: &Sighting<'_>| seen.mention.last == Some(seen.survey.size as i128);
        // In a single output, a bare number may equal the size by chance.
        let is_by_chance = self.seen.len() == 1 && self.label() == Label::Bare;
        self.label() < Label::Total && self.seen.iter().all(equals_size) && !is_by_chance
    }

    /// As in "Solution 1:".
    fn is_the_first_ordinal(&self, amount: Option<Amount>) -> bool {
        let is_at_most_one = |seen: &Sighting<'_>| {
            !seen.mention.says_total && seen.mention.last.is_some_and(|value| value <= 1)
        };
        let heads_the_first = self.seen.iter().all(Sighting::is_a_one_before_the_placements);
        (amount == Some(Amount::One) || heads_the_first) && self.seen.iter().all(is_at_most_one)
    }

    /// Beside placements, a number that nothing calls a total must stand and behave like one.
    fn is_beside_the_point(&self, amount: Amount) -> bool {
        let is_constant = self.seen.len() > 1 && !self.changes_with_size();
        let ends_a_list = amount != Amount::One && self.seen.iter().all(Sighting::comes_last);
        self.label() == Label::Unknown && (is_constant || !ends_a_list)
    }

    fn plainly_counts_solutions(&self) -> bool {
        self.label() >= Label::UpToSymmetry
            && self.seen.iter().any(|seen| wording::MANY_SOLUTIONS.is_match(&seen.mention.line))
    }

    /// A number that comes with each placement is its ordinal, but one more after them all is a total.
    fn comes_once(&self) -> bool {
        self.seen.iter().all(|seen| {
            let times = seen.mention.times;
            let is_one_more = seen.survey.answers.values().any(|answers| times == answers + 1);
            times == 1 || seen.comes_last() && is_one_more
        })
    }

    /// Whether it stands in a table with a row for each size, up to the one that was asked for.
    fn ends_a_table(&self) -> bool {
        let sizes = Place { skeleton: self.place.skeleton.clone(), index: 0 };
        self.seen.iter().all(|seen| {
            let Some(column) = seen.survey.scanned.prose.mentions.get(&sizes) else { return false };
            let downwards = (1..=seen.survey.size as i128).rev().map(Some);
            self.place.index > 0
                && column.values.iter().rev().copied().eq(downwards.take(column.times))
        })
    }
}
