//! One reading of a program's output, which is settled first and then kept for every size.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use regex::Regex;

use super::counts::{self, Counting};
use super::steps::Steps;
use super::survey::Survey;
use super::tokens::tokens;
use super::{Denial, Form, Layout, Said, Sampled};
use crate::formats::placements::Placement;

/// How many of the solutions a program prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Amount {
    One,
    /// Any number of them.
    Some,
    All,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub layout: Layout,
    pub amounts: BTreeMap<Form, Amount>,
    counting: Counting,
    /// Whether it gives different answers for one size, as a local search does.
    is_random: bool,
    /// Whether what looks like its count stays the same while its placements change.
    has_steady_count: bool,
    /// Whether only one size was seen, so that nothing shows how the output changes with n.
    is_from_one_size: bool,
    /// Whether the user says that placements are not to be looked for.
    ignores_placements: bool,
    /// Whether the user says that it finds one solution, which it may then show again and again.
    allows_repeats: bool,
    /// The skeletons of negative remarks that are printed along with answers too, and so deny nothing.
    boilerplate: BTreeSet<String>,
}

impl Reading {
    /// The reading of a program that printed `samples`. It may find no answer in them.
    pub fn settle(samples: &[Sampled<'_>]) -> Self {
        let mut by_size = samples.to_vec();
        by_size.sort_by_key(|sample| Reverse(sample.size));
        let mut layouts = by_size.iter().map(|sample| Layout::learn(sample.text, sample.size));
        let layout = layouts.find(|layout| layout.forms().next().is_some());
        Self::with_layout(layout.unwrap_or_default(), samples)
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
        reading.learn_from(samples);
        reading
    }

    /// Whether it would matter if the program's placements changed from run to run.
    pub fn could_be_random(&self) -> bool {
        self.layout.forms().next().is_some()
            && (self.layout.may_show_states || self.amount() < Some(Amount::All))
    }

    /// Settles it anew from the same `samples` if `reruns`, which are all for one size, show that
    /// the program's placements are a matter of chance.
    pub fn allow_for_chance(&mut self, samples: &[Sampled<'_>], reruns: &[Sampled<'_>]) {
        let placements = reruns.iter().map(|rerun| self.layout.digest_of(*rerun));
        if BTreeSet::from_iter(placements).len() <= 1 {
            return;
        }
        let counts = reruns.iter().map(|rerun| {
            let said = self.read(*rerun, &mut |_, _| {});
            Vec::from_iter(said.counts.iter().map(|count| count.value))
        });
        self.has_steady_count = self.has_count() && BTreeSet::from_iter(counts).len() == 1;
        if self.layout.may_show_states {
            self.layout.steps = Steps::States;
        }
        self.is_random = true;
        self.learn_from(samples);
    }

    /// Settles it anew, now that the user says whether `samples` are the states of a local search.
    pub fn insist_on_states(&mut self, are_states: bool, samples: &[Sampled<'_>]) {
        if are_states != (self.layout.steps == Steps::States) {
            self.layout.steps = if are_states { Steps::States } else { Steps::None };
            self.learn_from(samples);
        }
    }

    fn learn_from(&mut self, samples: &[Sampled<'_>]) {
        let survey = |sample: &Sampled<'_>| Survey::of(*sample, &self.layout, &mut |_, _| {});
        let mut surveys: Vec<_> = samples.iter().map(survey).collect();
        surveys.sort_by_key(|survey| survey.size);
        // A local search cannot know that it has found all solutions.
        let most = if self.is_local_search() { Amount::Some } else { Amount::All };
        let forms = surveys.iter().flat_map(|survey| survey.answers.keys());
        self.amounts = forms.map(|&form| (form, amount_of(form, &surveys).min(most))).collect();
        // Nor has it a count to give, though it prints numbers of all kinds.
        let is_in_doubt = self.is_local_search() && !self.has_steady_count;
        self.counting = Counting::At(counts::places(&surveys, self.amount(), is_in_doubt));
        if surveys.len() > 1 {
            self.boilerplate = self.denials_in_every_answer(&surveys);
        }
    }

    fn denials_in_every_answer(&self, surveys: &[Survey]) -> BTreeSet<String> {
        let has_answer = |survey: &&Survey| {
            let counts = self.counting.find(survey, "", self.amount());
            !survey.answers.is_empty() || counts.iter().any(|count| count.value > 0)
        };
        let denials = surveys.iter().filter(has_answer).map(|survey| {
            BTreeSet::from_iter(survey.denials().map(|(skeleton, _)| skeleton.clone()))
        });
        denials.reduce(|common, next| &common & &next).unwrap_or_default()
    }

    /// The most that is printed in any form.
    pub fn amount(&self) -> Option<Amount> {
        self.amounts.values().copied().max()
    }

    pub fn has_count(&self) -> bool {
        !matches!(&self.counting, Counting::At(places) if places.is_empty())
    }

    pub fn finds_nothing(&self) -> bool {
        !self.has_count() && self.amounts.is_empty()
    }

    pub fn is_random(&self) -> bool {
        self.is_random
    }

    fn is_local_search(&self) -> bool {
        self.is_random || self.layout.steps == Steps::States
    }

    pub fn is_from_one_size(&self) -> bool {
        self.is_from_one_size
    }

    pub fn allows_repeats(&self) -> bool {
        self.allows_repeats
    }

    /// The count is the last match of `pattern`, or of its first group.
    pub fn set_answer(&mut self, pattern: Regex) {
        self.counting = Counting::Matching(pattern);
    }

    /// The user says what is printed: so many solutions or none, and a count or none.
    pub fn insist_on(&mut self, amount: Option<Amount>, has_count: bool) {
        self.is_from_one_size = false;
        if !has_count {
            self.counting = Counting::default();
        } else if !self.has_count() {
            self.counting = Counting::Somewhere;
        }
        self.ignores_placements = amount.is_none();
        self.allows_repeats = amount == Some(Amount::One);
        let mut forms: Vec<_> = self.amounts.keys().copied().collect();
        if forms.is_empty() {
            forms.push(Form::Drawing);
        }
        self.amounts = forms.into_iter().filter_map(|form| Some((form, amount?))).collect();
    }

    /// Reads `sample`, and passes each placement to `found`.
    pub fn read(&self, sample: Sampled<'_>, found: &mut dyn FnMut(Form, Placement)) -> Said {
        let mut ignore = |_, _| {};
        let found = if self.ignores_placements { &mut ignore } else { found };
        let survey = if sample.size == 1 {
            Survey::of_one_square(sample.text, &self.layout, &self.boilerplate, found)
        } else {
            Survey::of(sample, &self.layout, found)
        };
        let mut counts = self.counting.find(&survey, sample.text, self.amount());
        let mut denial = survey.denial(&self.boilerplate);
        // Contests ask for -1 where there is no solution.
        if counts.extract_if(.., |count| count.value == -1).count() > 0 {
            denial = denial.max(Some(Denial::Impossible));
        }
        let mut said = Said {
            placements: survey.answers.clone(),
            unfinished: survey.steps,
            counts,
            denial,
            denies_flatly: survey.scanned.prose.denies_flatly,
            oddity: survey.scanned.oddity.clone().filter(|_| !self.ignores_placements),
            lines_of_text: survey.scanned.prose.lines,
            ..Said::default()
        };
        self.weigh_failure(&survey, &mut said);
        said
    }

    /// Finds out whether a program that looks for one solution says that it has not found one.
    fn weigh_failure(&self, survey: &Survey, said: &mut Said) {
        let gives_at_most_one = said.placements.values().all(|&answers| answers <= 1);
        if self.amount() == Some(Amount::All) || !said.counts.is_empty() || !gives_at_most_one {
            return;
        }
        // It must be about the last placement, which may follow it in each of its forms.
        let forms = self.layout.forms().count().max(1);
        let admission = survey.scanned.prose.admission.as_ref().filter(|admission| {
            admission.placements_before + forms >= survey.scanned.placements
                && (self.is_local_search() || !admission.is_only_a_number)
        });
        said.admission = admission.map(|admission| admission.skeleton.clone());
        // From a complete search, "not found" says more than that it stopped looking.
        said.has_given_up = said.denial == Some(Denial::GaveUp)
            || self.is_local_search()
                && (said.denial == Some(Denial::NotFound) || admission.is_some());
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
            let origin = if is_from_one { " from 1" } else { "" };
            parts.push(if self.layout.numbers_its_squares {
                format!("{amount} as numbered squares{origin}")
            } else {
                format!("{amount} {form}{origin}")
            });
        }
        if self.layout.steps != Steps::None || self.layout.shows_arrays {
            parts.push("the steps of its search".into());
        }
        if self.has_count() {
            parts.push("the count".into());
        }
        if parts.is_empty() {
            parts.push("no count and no placement".into());
        }
        f.write_str(&parts.join(" and "))
    }
}

/// `surveys` are in the order of their sizes.
fn amount_of(form: Form, surveys: &[Survey]) -> Amount {
    let printed: Vec<_> =
        surveys.iter().map(|survey| survey.answers.get(&form).copied().unwrap_or(0)).collect();
    let most = printed.iter().copied().max().unwrap_or(0);
    match printed[..] {
        _ if most <= 1 => Amount::One,
        // No two boards have equally many solutions, so the program stops at a number of its own.
        [_, .., second, largest] if second == most && largest == most => Amount::Some,
        _ => Amount::All,
    }
}
