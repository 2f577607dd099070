//! Deciding which of the placements in an output are answers, and whether their numbers count from 0 or 1.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::notation::{Form, RawPlacement};
use super::sequences::Pair;
use super::survey::Heading;
use super::{Amount, SizedOutput, words};

/// A slot is taken for a step-by-step trace of a search if its unfinished boards have at least this many
/// different numbers of queens, and the emptiest of them has at most this many queens.
const STAGES: usize = 3;

/// What the placements in one slot are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Each must be a solution, and none may come twice.
    Answer,
    /// They are intermediate states of a search. A valid one counts as an answer, and so does the last one.
    Step,
    /// They are something else, such as clauses or a first guess.
    Side,
}

/// The placements in one slot of one output.
#[derive(Default)]
pub(crate) struct Tally {
    size: usize,
    /// The number of solutions of the board, if it is known.
    count: Option<i128>,
    valid: Vec<RawPlacement>,
    invalid: Vec<RawPlacement>,
    ends_with_a_solution: bool,
    /// The numbers that the slot's solutions use for the first row and column. If they disagree, the lower
    /// origin is kept.
    origin: Option<Pair>,
}

impl Tally {
    fn total(&self) -> usize {
        self.valid.len() + self.invalid.len()
    }

    fn columns(&self) -> impl Iterator<Item = i128> {
        let colors = self.valid.iter().chain(&self.invalid).flat_map(|written| &written.queens);
        colors.flatten().map(|[_, column]| *column)
    }
}

/// The tallies of one output.
pub(crate) struct Tallies<'a> {
    pub output: SizedOutput<'a>,
    pub slots: BTreeMap<Heading, Tally>,
}

impl Tallies<'_> {
    pub fn add(&mut self, heading: &Heading, written: RawPlacement) {
        let empty =
            || Tally { size: self.output.size, count: self.output.count(), ..Tally::default() };
        let tally = self.slots.entry(heading.clone()).or_insert_with(empty);
        let origin = written.origin_as_solution(self.output);
        tally.ends_with_a_solution = origin.is_some();
        tally.origin = tally.origin.into_iter().chain(origin).min();
        let list = if origin.is_some() { &mut tally.valid } else { &mut tally.invalid };
        list.push(written);
    }

    /// The different placements, valid or not.
    pub fn placements(&self) -> HashSet<(Form, &Vec<Vec<Pair>>)> {
        let all = self.slots.values().flat_map(|tally| tally.valid.iter().chain(&tally.invalid));
        all.map(|written| (written.form, &written.queens)).collect()
    }

    /// The number of different solutions, in the form that has the most.
    pub fn solutions(&self) -> usize {
        let valid = || self.slots.values().flat_map(|tally| &tally.valid);
        let in_form = |form| count_different(valid().filter(|written| written.form == form));
        Form::ALL.map(in_form).into_iter().max().unwrap_or(0)
    }

    pub fn has_a_zero(&self) -> bool {
        let mut numbered = self.slots.iter().filter(|(heading, _)| heading.form.uses_numbers());
        numbered.any(|(_, tally)| tally.columns().min() == Some(0))
    }

    /// Whether the output has most of the solutions of a board that has many. No local search finds that
    /// many.
    pub fn is_a_long_list(&self) -> bool {
        self.output
            .count()
            .is_some_and(|count| count >= 40 && 4 * self.solutions() as i128 > 3 * count)
    }
}

/// What is known about the program as a whole.
#[derive(Clone, Copy)]
pub(crate) struct ProgramTraits {
    pub is_local_search: bool,
    pub has_right_count: bool,
    /// Whether the program is known to print a list of solutions, from the user's flags.
    pub is_a_list: bool,
    pub counts_from_one: bool,
}

/// The role of each slot, and what its rows and columns count from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roles(BTreeMap<Heading, (Role, Pair)>);

impl Roles {
    pub fn decide(samples: &[Tallies<'_>], traits: ProgramTraits) -> Self {
        let mut by_slot: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for sample in samples {
            for (heading, tally) in &sample.slots {
                by_slot.entry(heading).or_default().push(tally);
            }
        }
        let has_solutions = samples.iter().any(|sample| sample.solutions() > 0);
        // If one slot has exactly the right list, another that is mostly invalid shows something else.
        let is_the_right_list = |seen: &Vec<&Tally>| {
            has_all_solutions(seen) && seen.iter().all(|tally| tally.invalid.is_empty())
        };
        let has_right_count = traits.has_right_count || by_slot.values().any(is_the_right_list);
        let traits = ProgramTraits { has_right_count, ..traits };
        let decided = by_slot.iter().map(|(&heading, seen)| {
            let role = role(heading, seen, has_solutions, traits);
            (heading.clone(), (role, origin(heading.form, seen, traits.counts_from_one)))
        });
        Self(decided.collect())
    }

    /// The role and the origin of a placement under `heading`. A slot that the samples did not have is taken
    /// for steps of a search. Unless the placement is a solution, it gets the origin that is usual for its
    /// form.
    pub fn role_and_origin(
        &self,
        heading: &Heading,
        written: &RawPlacement,
        output: SizedOutput<'_>,
    ) -> (Role, Pair) {
        self.0.get(heading).copied().unwrap_or_else(|| {
            let origin = written.origin_as_solution(output).or(self.usual_origin(heading.form));
            (Role::Step, origin.unwrap_or_default())
        })
    }

    /// The numbers of the first row and column in the answers or steps that are written in `form`, if there
    /// are any.
    pub fn usual_origin(&self, form: Form) -> Option<Pair> {
        let mut slots = self.0.iter().filter(|(heading, _)| heading.form == form);
        slots.find(|(_, (role, _))| *role != Role::Side).map(|(_, (_, origin))| *origin)
    }

    /// The number of placements that `sample` gives as answers, valid or not.
    pub fn answers_in(&self, sample: &Tallies<'_>) -> usize {
        let in_form = |form| {
            let slots = sample.slots.iter().filter(|(heading, _)| heading.form == form);
            let answers =
                slots.filter(|(heading, _)| matches!(self.0.get(heading), Some((Role::Answer, _))));
            answers.map(|(_, tally)| tally.total()).sum()
        };
        Form::ALL.map(in_form).into_iter().fold(sample.solutions(), usize::max)
    }

    /// How many solutions the program means to print.
    pub fn amount(&self, samples: &[Tallies<'_>], is_local_search: bool) -> Amount {
        // A program that repeats one solution is taken to list all solutions only if it prints as many
        // placements as there are solutions.
        let lists_all =
            |run: &Tallies<'_>| run.output.count() == Some(self.answers_in(run) as i128);
        let has_one_for_each = samples.iter().any(|sample| self.answers_in(sample) > 2)
            && samples.iter().all(lists_all);
        let listed = |sample: &Tallies<'_>| {
            if sample.solutions() == 1 && !has_one_for_each { 1 } else { self.answers_in(sample) }
        };
        let listed: BTreeMap<_, _> =
            samples.iter().map(|sample| (sample.output.size, listed(sample))).collect();
        let most = listed.values().copied().max().unwrap_or(0);
        let lists_classes = listed.iter().all(|(&size, &n)| {
            SizedOutput { size, ..samples[0].output }.classes() == Some(n as i128)
        });
        if self.0.values().all(|(role, _)| *role == Role::Side) {
            Amount::None
        } else if most <= 1 {
            Amount::One
        } else if is_local_search {
            Amount::Some
        } else if most > 2 && lists_classes {
            Amount::Classes
        } else if listed.values().rev().take(2).filter(|&&listed| listed == most).count() == 2 {
            // No two boards have equally many solutions, so equally long lists at the two largest sizes mean
            // that the program stops at a limit of its own.
            Amount::Some
        } else {
            Amount::All
        }
    }
}

fn count_different<'a>(placements: impl IntoIterator<Item = &'a RawPlacement>) -> usize {
    placements.into_iter().map(|written| &written.queens).collect::<HashSet<_>>().len()
}

fn has_all_solutions(seen: &[&Tally]) -> bool {
    seen.iter().all(|it| it.size > 4 && it.count == Some(count_different(&it.valid) as i128))
}

/// Decides the role of the slot under `heading`. `seen` has the tally of each sample with that slot.
fn role(heading: &Heading, seen: &[&Tally], has_solutions: bool, traits: ProgramTraits) -> Role {
    let valid: usize = seen.iter().map(|tally| tally.valid.len()).sum();
    let invalid: usize = seen.iter().map(|tally| tally.invalid.len()).sum();
    let is_a_trace = seen.iter().any(|tally| {
        let placed = tally.invalid.iter().map(RawPlacement::placed);
        let stages: BTreeSet<_> =
            placed.filter(|queens| (1..tally.size).contains(queens)).collect();
        stages.len() >= STAGES && stages.first() <= Some(&STAGES)
    });
    let has_one_for_each_solution = seen.iter().any(|tally| tally.total() > 2)
        && seen.iter().all(|tally| tally.count == Some(tally.total() as i128));
    let ends_at_its_solution =
        seen.iter().all(|tally| count_different(&tally.valid) == 1 && tally.ends_with_a_solution);
    let has_unfinished_boards = |tally: &&Tally| {
        !tally.invalid.is_empty() && tally.invalid.iter().all(|it| it.placed() < tally.size)
    };
    let shows_unfinished_boards_too =
        has_all_solutions(seen) && seen.iter().all(has_unfinished_boards);
    let words = format!("{} {}", heading.above, heading.beside);
    let is_called_unfinished = words::UNFINISHED.is_match(&words);
    let is_called_a_solution = words::SOLVED.is_match(&words) && !is_called_unfinished;
    let is_mostly_invalid = traits.has_right_count && invalid > valid;
    let leads_to_a_solution = !traits.is_a_list && (ends_at_its_solution || is_mostly_invalid);

    if has_one_for_each_solution && (valid > 0 || !has_solutions || heading.form == Form::Drawing) {
        Role::Answer
    } else if is_a_trace || shows_unfinished_boards_too {
        Role::Step
    } else if valid == 0 && (has_solutions || traits.has_right_count) {
        let has_queens = seen.iter().all(|tally| tally.columns().next().is_some());
        let is_offered = is_called_a_solution && has_queens && !traits.is_local_search;
        if is_offered { Role::Answer } else { Role::Side }
    } else if traits.is_local_search {
        Role::Step
    } else if invalid > 0 && is_called_unfinished {
        if valid == 0 { Role::Side } else { Role::Step }
    } else if invalid > 0 && leads_to_a_solution {
        Role::Step
    } else {
        Role::Answer
    }
}

/// The numbers of the first row and column in a slot, as its solutions show them. Without a solution, numbers
/// are taken to count from 1 if no column is 0 and, in a list of columns, one equals the size of the board.
/// A declared `from_one` overrides both. A list of columns does not write its rows, so those count from 0.
fn origin(form: Form, seen: &[&Tally], from_one: bool) -> Pair {
    let has_a_zero = seen.iter().any(|tally| tally.columns().any(|column| column <= 0));
    let has_the_size = seen.iter().any(|tally| tally.columns().max() == Some(tally.size as i128));
    match (seen.iter().find_map(|tally| tally.origin), form) {
        (Some(origin), _) if !from_one => origin,
        (_, Form::Columns) if from_one || (has_the_size && !has_a_zero) => [0, 1],
        (_, Form::Pairs) if from_one || !has_a_zero => [1, 1],
        _ => [0, 0],
    }
}
