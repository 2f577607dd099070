//! One reading of a program's output, which is settled first and then kept for every size.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use regex::Regex;

use super::counts::count_places;
use super::prose::{Label, Mention, Place};
use super::scanner::{self, Raw, Scanned};
use super::tokens::tokens;
use super::{Denial, Form, Layout, Oddity};
use crate::board::Square;
use crate::formats::placements::Placement;
use crate::sys::digest::sha256_prefix;

/// How many of the solutions a program prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Amount {
    One,
    /// Any number of them.
    Some,
    All,
}

/// What a program printed for one size.
#[derive(Clone, Copy)]
pub(crate) struct Sampled<'a> {
    pub size: usize,
    pub text: &'a str,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub layout: Layout,
    pub amounts: BTreeMap<Form, Amount>,
    /// Where the count stands. With several, the wording does not tell which one is meant.
    count_places: Vec<Place>,
    /// Whether only one size was seen, so that nothing shows how the output changes with n.
    is_from_one_size: bool,
    /// The user's own pattern for the count.
    answer: Option<Regex>,
    /// Whether the user says that there is a count, and that placements are not to be looked for.
    needs_count: bool,
    ignores_placements: bool,
    /// The skeletons of negative remarks that are printed along with answers too, and so deny nothing.
    boilerplate: BTreeSet<String>,
}

/// A number that is taken for the count.
#[derive(Clone, Debug)]
pub(crate) struct Stated {
    pub value: i128,
    /// With all the values in that place, for a run with several cases.
    pub all: Vec<Option<i128>>,
    pub line: String,
}

/// What an output says, besides the placements themselves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Said {
    pub placements: BTreeMap<Form, usize>,
    /// Boards that were shown as a start or a step of the search.
    pub unfinished: usize,
    pub counts: Vec<Stated>,
    pub denial: Option<Denial>,
    /// Whether it says beyond doubt that there is no solution, whatever else it prints.
    pub denies_flatly: bool,
    pub oddity: Option<Oddity>,
    pub lines_of_text: usize,
}

impl Said {
    pub fn has_answer(&self) -> bool {
        !self.placements.is_empty() || !self.counts.is_empty()
    }

    /// Whether it says that it stopped looking. From a complete search, "not found" says more than that.
    pub fn has_given_up(&self, is_random: bool) -> bool {
        self.denial == Some(Denial::GaveUp) || is_random && self.denial == Some(Denial::NotFound)
    }
}

/// One sample, read with the layout alone.
pub(super) struct Survey {
    pub size: usize,
    pub said: Said,
    pub scanned: Scanned,
}

impl Reading {
    /// The reading of a program that printed `samples`. It may find no answer in them.
    pub fn settle(samples: &[Sampled<'_>]) -> Self {
        let mut by_size = samples.to_vec();
        by_size.sort_by_key(|sample| Reverse(sample.size));
        let mut layouts = by_size.iter().map(|sample| Layout::learn(sample.text, sample.size));
        Self::with_layout(
            layouts.find(|layout| layout.forms().next().is_some()).unwrap_or_default(),
            samples,
        )
    }

    /// The reading of a single output, for a board of so many `colors`.
    pub fn of_one(sample: Sampled<'_>, colors: usize) -> Self {
        // On a tiny board, a lone number is a count.
        let is_lone_number =
            tokens(sample.text, sample.size).filter(|token| token.is_number()).count() == 1;
        let mut layout = if is_lone_number {
            Layout::learn(sample.text, sample.size)
        } else {
            Layout::of_placements(sample.text, sample.size)
        };
        layout.set_two_colors(colors == 2);
        Self::with_layout(layout, &[sample])
    }

    pub fn with_layout(layout: Layout, samples: &[Sampled<'_>]) -> Self {
        let mut reading = Self { layout, is_from_one_size: samples.len() == 1, ..Self::default() };
        let mut surveys: Vec<_> =
            samples.iter().map(|sample| reading.survey(*sample, &mut |_, _| {})).collect();
        surveys.sort_by_key(|survey| survey.size);
        for form in surveys.iter().flat_map(|survey| survey.said.placements.keys()) {
            reading.amounts.insert(*form, amount_of(*form, &surveys));
        }
        reading.count_places = count_places(&surveys, reading.amount());
        let answered = surveys.iter().filter(|survey| {
            !survey.said.placements.is_empty()
                || reading.counts_in(survey).iter().any(|count| count.value > 0)
        });
        let answered: Vec<_> = answered.collect();
        if surveys.len() > 1
            && let Some(first) = answered.first()
        {
            let is_in_all = |skeleton: &&String| {
                answered.iter().all(|survey| survey.scanned.prose.denials.contains_key(*skeleton))
            };
            reading.boilerplate =
                first.scanned.prose.denials.keys().filter(is_in_all).cloned().collect();
        }
        reading
    }

    /// The most that is printed in any form.
    pub fn amount(&self) -> Option<Amount> {
        self.amounts.values().copied().max()
    }

    pub fn is_from_one_size(&self) -> bool {
        self.is_from_one_size
    }

    pub fn has_count(&self) -> bool {
        !self.count_places.is_empty() || self.answer.is_some() || self.needs_count
    }

    /// The count is the last match of `pattern`, or of its first group.
    pub fn set_answer(&mut self, pattern: Regex) {
        self.answer = Some(pattern);
    }

    /// The user says what is printed: so many solutions or none, and a count or none.
    pub fn insist_on(&mut self, amount: Option<Amount>, has_count: bool) {
        self.is_from_one_size = false;
        self.needs_count = has_count;
        if !has_count {
            self.count_places.clear();
        }
        self.ignores_placements = amount.is_none();
        let forms: Vec<_> = if self.amounts.is_empty() {
            vec![Form::Drawing]
        } else {
            self.amounts.keys().copied().collect()
        };
        self.amounts = forms.into_iter().filter_map(|form| Some((form, amount?))).collect();
    }

    /// Reads `sample`, and passes each placement to `found`.
    pub fn read(&self, sample: Sampled<'_>, found: &mut dyn FnMut(Form, Placement)) -> Said {
        let mut found = |form, placement| {
            if !self.ignores_placements {
                found(form, placement);
            }
        };
        let found = &mut found;
        let survey = if sample.size == 1 {
            self.survey_one_square(sample.text, found)
        } else {
            self.survey(sample, found)
        };
        let counts = match &self.answer {
            Some(pattern) => Vec::from_iter(matched(pattern, sample)),
            None => self.counts_in(&survey),
        };
        let Survey { said, scanned, .. } = survey;
        let denials = scanned
            .prose
            .denials
            .iter()
            .filter(|(skeleton, _)| !self.boilerplate.contains(*skeleton));
        // Contests ask for -1 where there is no solution.
        let (minus_ones, counts): (Vec<_>, Vec<_>) =
            counts.into_iter().partition(|count| count.value == -1);
        let by_number = minus_ones.first().map(|_| Denial::Impossible);
        Said {
            counts,
            denial: denials.map(|(_, denial)| *denial).chain(said.denial).chain(by_number).max(),
            denies_flatly: scanned.prose.denies_flatly,
            oddity: scanned.oddity.filter(|_| !self.ignores_placements),
            lines_of_text: scanned.prose.lines,
            ..said
        }
    }

    fn survey(
        &self,
        Sampled { size, text }: Sampled<'_>,
        found: &mut dyn FnMut(Form, Placement),
    ) -> Survey {
        let mut said = Said::default();
        let mut has_empty_board = false;
        // A solution may be shown again under a new heading, by another method or as an example.
        let mut first_part = HashMap::new();
        let scanned = scanner::scan_raw(text, size, &self.layout, &mut |raw| {
            let placement = self.placement(&raw);
            let queens = placement.queens[0].len();
            has_empty_board |= queens == 0;
            if queens == 0 || raw.is_called_unfinished || self.layout.shows_steps && queens < size {
                said.unfinished += 1;
            } else if self.layout.headings.is_empty()
                || *first_part.entry(digest_of(&raw)).or_insert(raw.part) == raw.part
            {
                *said.placements.entry(raw.form).or_default() += 1;
                found(raw.form, placement);
            }
        });
        // A search that fails leaves its board empty, and many programs print it all the same.
        said.denial = (has_empty_board && said.placements.is_empty()).then_some(Denial::Impossible);
        Survey { size, said, scanned }
    }

    /// With one square, every `1` looks like a placement. None can be invalid, so it is enough to
    /// know whether there is one.
    fn survey_one_square(&self, text: &str, found: &mut dyn FnMut(Form, Placement)) -> Survey {
        let scanned = scanner::scan_raw(text, 1, &Layout::default(), &mut |_| {});
        let is_denied =
            scanned.prose.denials.keys().any(|skeleton| !self.boilerplate.contains(skeleton));
        let mut said = Said::default();
        for (&form, origins) in self.layout.origins.iter().filter(|_| !is_denied) {
            let is_there = match &self.layout.symbols {
                Some(symbols) if form == Form::Drawing => symbols.has_a_queen(text),
                _ => tokens(text, 1).any(|token| {
                    token.integer() == Some(if form == Form::Chess { 1 } else { origins[1] })
                }),
            };
            if is_there {
                said.placements.insert(form, 1);
                found(form, Placement { line: 1, queens: vec![vec![Square::new(0, 0)]] });
            }
        }
        Survey { size: 1, said, scanned }
    }

    /// A number below the first row or column stands for a queen that is not placed.
    fn placement(&self, raw: &Raw) -> Placement {
        let origins = self.layout.origins.get(&raw.form).copied().unwrap_or_default();
        let index = |value: i128, origin: i128| {
            u32::try_from(value.min(u32::MAX.into()) - origin).ok().map(|index| index as usize)
        };
        let square = |&[row, column]: &[i128; 2]| {
            Some(Square::new(index(row.max(-1), origins[0])?, index(column.max(-1), origins[1])?))
        };
        Placement {
            line: raw.line,
            queens: raw
                .queens
                .iter()
                .map(|queens| queens.iter().filter_map(square).collect())
                .collect(),
        }
    }

    fn counts_in(&self, survey: &Survey) -> Vec<Stated> {
        let mentions = &survey.scanned.prose.mentions;
        let mut found: Vec<_> =
            self.count_places.iter().filter_map(|place| mentions.get(place)).collect();
        if found.is_empty() && self.has_count() {
            // The sentence may differ for this size, as in "1 solution", or share its line with a prompt.
            let is_alike = |place: &Place| {
                self.count_places.iter().any(|known| {
                    place.skeleton.ends_with(&known.skeleton) && place.index == known.index
                })
            };
            let is_count = |(place, mention): &(&Place, &Mention)| {
                let is_heading = mention.placements_before < survey.scanned.placements
                    || survey.size == 1 && !mention.says_total && !self.amounts.is_empty();
                mention.label >= Label::Total && mention.times == 1 && !is_heading
                    || mention.label == Label::Bare && is_alike(place)
            };
            found.extend(
                mentions
                    .iter()
                    .filter(is_count)
                    .map(|(_, mention)| mention)
                    .max_by_key(|mention| mention.label),
            );
        }
        let stated = |mention: &Mention| {
            Some(Stated {
                value: mention.last?,
                all: mention.values.clone(),
                line: mention.line.clone(),
            })
        };
        found.into_iter().filter_map(stated).collect()
    }
}

/// Continues "it prints".
impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for (form, amount) in &self.amounts {
            let amount = match amount {
                Amount::One => "one solution",
                Amount::Some => "some solutions",
                Amount::All => "all solutions",
            };
            let is_from_one = self.layout.origins.get(form).is_some_and(|[_, column]| *column == 1);
            parts.push(format!("{amount} {form}{}", if is_from_one { " from 1" } else { "" }));
        }
        if self.layout.shows_steps || self.layout.shows_arrays {
            parts.push("the steps of its search".into());
        }
        if self.has_count() {
            parts.push("the count".into());
        }
        f.write_str(&if parts.is_empty() {
            "no count and no placement".into()
        } else {
            parts.join(" and ")
        })
    }
}

fn matched(pattern: &Regex, sample: Sampled<'_>) -> Option<Stated> {
    let mut stated = Stated { value: 0, all: Vec::new(), line: String::new() };
    for captures in pattern.captures_iter(sample.text) {
        let number = captures.get(1).or(captures.get(0))?.as_str();
        stated.all.push(
            tokens(number, 0).find(|token| token.is_number()).and_then(|token| token.whole_value()),
        );
        stated.line = captures[0].into();
    }
    Some(Stated { value: (*stated.all.last()?)?, ..stated })
}

fn digest_of(raw: &Raw) -> u128 {
    let numbers = raw.queens.iter().flatten().flatten().copied().chain([raw.form as i128]);
    sha256_prefix(numbers.map(i128::to_le_bytes))
}

fn amount_of(form: Form, surveys: &[Survey]) -> Amount {
    let printed: Vec<_> = surveys
        .iter()
        .map(|survey| survey.said.placements.get(&form).copied().unwrap_or(0))
        .collect();
    match printed[..] {
        _ if printed.iter().all(|&placements| placements <= 1) => Amount::One,
        // No two boards have equally many solutions, so the program stops at a number of its own.
        [_, .., second, largest]
            if second == largest
                && largest > 1
                && printed.iter().all(|&placements| placements <= largest) =>
        {
            Amount::Some
        }
        _ => Amount::All,
    }
}
