//! One output, read with a layout alone: its answers, and all the text around them.

use std::collections::{BTreeMap, BTreeSet};

use super::scanner::{self, Raw, Scanned};
use super::steps::Sieve;
use super::tokens::tokens;
use super::{Denial, Form, Layout, Sampled};
use crate::board::Square;
use crate::formats::placements::Placement;

pub(super) struct Survey {
    pub size: usize,
    /// How many placements are answers.
    pub answers: BTreeMap<Form, usize>,
    pub steps: usize,
    /// A search that fails leaves its board empty, and many programs print it all the same.
    pub has_only_empty_boards: bool,
    pub scanned: Scanned,
}

impl Survey {
    /// Passes each answer in `sample` to `found`.
    pub fn of(
        sample: Sampled<'_>,
        layout: &Layout,
        found: &mut dyn FnMut(Form, Placement),
    ) -> Self {
        let mut answers = BTreeMap::new();
        let mut hand_on = |answer: Option<Raw>| {
            if let Some(raw) = answer {
                *answers.entry(raw.form).or_default() += 1;
                let colors = raw.queens.iter();
                let queens = colors.map(|pairs| layout.squares_of(raw.form, pairs).collect());
                found(raw.form, Placement { line: raw.line, queens: queens.collect() });
            }
        };
        let mut sieve = Sieve::new(layout, sample.size);
        let scanned =
            scanner::scan(sample.text, sample.size, layout, &mut |raw| hand_on(sieve.sift(raw)));
        hand_on(sieve.finish());
        Self {
            size: sample.size,
            has_only_empty_boards: sieve.has_seen_an_empty_board && answers.is_empty(),
            answers,
            steps: sieve.steps,
            scanned,
        }
    }

    /// With one square, every `1` looks like a placement. None can be invalid, so it is enough to
    /// know whether there is one.
    pub fn of_one_square(
        text: &str,
        layout: &Layout,
        boilerplate: &BTreeSet<String>,
        found: &mut dyn FnMut(Form, Placement),
    ) -> Self {
        let mut survey = Self::of(Sampled { size: 1, text }, &Layout::default(), &mut |_, _| {});
        if survey.denial(boilerplate).is_some() {
            return survey;
        }
        for (&form, &[_, first_column]) in &layout.origins {
            let written = if form == Form::Chess { 1 } else { first_column };
            let is_there = match &layout.symbols {
                Some(symbols) if form == Form::Drawing => symbols.has_a_queen(text),
                _ => tokens(text, 1).any(|token| token.integer() == Some(written)),
            };
            if is_there {
                survey.answers.insert(form, 1);
                found(form, Placement { line: 1, queens: vec![vec![Square::new(0, 0)]] });
            }
        }
        survey
    }

    /// The skeletons of the lines that deny something, with what they deny.
    pub fn denials(&self) -> impl Iterator<Item = (&String, Denial)> {
        let remarks = self.scanned.prose.remarks.iter();
        remarks.filter_map(|(skeleton, remark)| Some((skeleton, remark.denial?)))
    }

    /// The most modest denial, but for the lines with the skeletons in `boilerplate`.
    pub fn denial(&self, boilerplate: &BTreeSet<String>) -> Option<Denial> {
        let meant = self.denials().filter(|(skeleton, _)| !boilerplate.contains(*skeleton));
        let by_board = self.has_only_empty_boards.then_some(Denial::Impossible);
        meant.map(|(_, denial)| denial).chain(by_board).max()
    }
}
