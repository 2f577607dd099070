//! Deciding which of the placements in an output are answers, and whether their numbers count from 0 or 1.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use super::notation::{Form, RawPlacement};
use super::sequences::Pair;
use super::survey::Heading;
use super::{Amount, Declared, SizedOutput, words};
use crate::ranking::commonest_first;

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

/// A placement in a sample. `origin` has the numbers of its first row and column, if it is a solution.
pub(crate) struct Seen {
    pub heading: Heading,
    pub written: RawPlacement,
    pub origin: Option<Pair>,
}

/// The placements of one sample, or those in one of its slots.
pub(crate) struct Tally<'a> {
    pub output: SizedOutput<'a>,
    pub seen: Vec<Rc<Seen>>,
}

impl Tally<'_> {
    fn placements(&self, are_valid: bool) -> impl Iterator<Item = &RawPlacement> {
        self.seen.iter().filter(move |it| it.origin.is_some() == are_valid).map(|it| &it.written)
    }

    fn columns(&self) -> impl Iterator<Item = i128> {
        self.seen.iter().flat_map(|it| &it.written.queens).flatten().map(|[_, column]| *column)
    }

    /// The numbers of queens on its invalid placements.
    fn stages(&self) -> BTreeSet<usize> {
        self.placements(false).map(RawPlacement::placed).collect()
    }

    /// The different placements, valid or not.
    pub fn different(&self) -> HashSet<(Form, &Vec<Vec<Pair>>)> {
        self.seen.iter().map(|it| (it.written.form, &it.written.queens)).collect()
    }

    /// The number of different solutions, in the form that has the most.
    pub fn solutions(&self) -> usize {
        let valid: HashSet<_> = self.placements(true).map(|it| (it.form, &it.queens)).collect();
        most_in_one_form(valid.into_iter().map(|(form, _)| form))
    }

    pub fn has_a_zero(&self) -> bool {
        let mut numbered = self.seen.iter().filter(|it| it.written.form.uses_numbers());
        numbered.any(|it| it.written.queens.iter().flatten().any(|[_, column]| *column == 0))
    }

    /// Whether it has most of the solutions of a board that has many. No local search finds that many.
    pub fn is_a_long_list(&self) -> bool {
        let solutions = self.solutions() as i128;
        self.output.count().is_some_and(|count| count >= 40 && 4 * solutions > 3 * count)
    }
}

/// What is known about the program as a whole.
#[derive(Clone, Copy)]
pub(crate) struct ProgramTraits<'a> {
    pub is_local_search: bool,
    pub has_right_count: bool,
    pub declared: &'a Declared,
}

/// The role of each slot, and what its rows and columns count from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roles(BTreeMap<Heading, (Role, Pair)>);

impl Roles {
    pub fn decide(samples: &[Tally<'_>], traits: ProgramTraits<'_>) -> Self {
        let mut by_slot: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Tally { output, seen } in samples {
            let mut slots: BTreeMap<_, Vec<_>> = BTreeMap::new();
            seen.iter().for_each(|it| slots.entry(&it.heading).or_default().push(Rc::clone(it)));
            for (heading, seen) in slots {
                by_slot.entry(heading).or_default().push(Tally { output: *output, seen });
            }
        }
        let has_solutions = samples.iter().any(|sample| sample.solutions() > 0);
        // If one slot has exactly the right list, another that is mostly invalid shows something else.
        let is_the_right_list = |slot: &Vec<Tally<'_>>| {
            has_all_solutions(slot) && slot.iter().all(|it| it.placements(false).next().is_none())
        };
        let has_right_count = traits.has_right_count || by_slot.values().any(is_the_right_list);
        let traits = ProgramTraits { has_right_count, ..traits };
        let decided = by_slot.iter().map(|(&heading, slot)| {
            let role = role(heading, slot, has_solutions, traits);
            (heading.clone(), (role, origin(heading.form, slot, traits.declared.counts_from_one)))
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
    pub fn answers_in(&self, sample: &Tally<'_>) -> usize {
        let is_an_answer = |it: &&Rc<Seen>| self.0[&it.heading].0 == Role::Answer;
        let answers = sample.seen.iter().filter(is_an_answer).map(|it| it.written.form);
        most_in_one_form(answers).max(sample.solutions())
    }

    /// How many solutions the program means to print.
    pub fn amount(&self, samples: &[Tally<'_>], is_local_search: bool) -> Amount {
        // A program that repeats one solution is taken to list all solutions only if it prints as many
        // placements as there are solutions.
        let has_one_for_each = has_one_for_each_solution(samples, |sample| self.answers_in(sample));
        let listed = |sample: &Tally<'_>| {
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

/// How often the commonest of `forms` comes.
fn most_in_one_form(forms: impl Iterator<Item = Form>) -> usize {
    commonest_first(forms).first().map_or(0, |&(_, times)| times)
}

fn has_all_solutions(slot: &[Tally<'_>]) -> bool {
    slot.iter().all(|it| it.output.size > 4 && it.output.count() == Some(it.solutions() as i128))
}

/// Whether each of `tallies` has as many `placements` as its board has solutions, and not just by chance.
fn has_one_for_each_solution(
    tallies: &[Tally<'_>],
    placements: impl Fn(&Tally<'_>) -> usize,
) -> bool {
    tallies.iter().any(|tally| placements(tally) > 2)
        && tallies.iter().all(|tally| tally.output.count() == Some(placements(tally) as i128))
}

/// Decides the role of the `slot` under `heading`, from its tally in each sample that has it.
fn role(
    heading: &Heading,
    slot: &[Tally<'_>],
    has_solutions: bool,
    traits: ProgramTraits<'_>,
) -> Role {
    let [valid, invalid] =
        [true, false].map(|are_valid| slot.iter().flat_map(|it| it.placements(are_valid)).count());
    let is_a_trace = slot.iter().any(|tally| {
        let mut stages = tally.stages();
        stages.retain(|queens| (1..tally.output.size).contains(queens));
        stages.len() >= STAGES && stages.first() <= Some(&STAGES)
    });
    let is_a_list = has_one_for_each_solution(slot, |tally| tally.seen.len());
    let ends_well = |tally: &Tally<'_>| tally.seen.last().is_some_and(|last| last.origin.is_some());
    let ends_at_its_solution = slot.iter().all(|tally| tally.solutions() == 1 && ends_well(tally));
    let has_unfinished_boards =
        |it: &Tally<'_>| it.stages().last().is_some_and(|&most| most < it.output.size);
    let shows_unfinished_boards_too =
        has_all_solutions(slot) && slot.iter().all(has_unfinished_boards);
    let words = format!("{} {}", heading.above, heading.beside);
    let is_called_unfinished = words::UNFINISHED.is_match(&words);
    let is_called_a_solution = words::SOLVED.is_match(&words) && !is_called_unfinished;
    let is_mostly_invalid = traits.has_right_count && invalid > valid;
    let leads_to_a_solution =
        traits.declared.amount <= Some(Amount::One) && (ends_at_its_solution || is_mostly_invalid);

    if is_a_list && (valid > 0 || !has_solutions || heading.form == Form::Drawing) {
        Role::Answer
    } else if is_a_trace || shows_unfinished_boards_too {
        Role::Step
    } else if valid == 0 && (has_solutions || traits.has_right_count) {
        let has_queens = slot.iter().all(|tally| tally.columns().next().is_some());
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
fn origin(form: Form, slot: &[Tally<'_>], from_one: bool) -> Pair {
    let has_a_zero = slot.iter().any(|tally| tally.columns().any(|column| column <= 0));
    let has_the_size = slot.iter().any(|it| it.columns().max() == Some(it.output.size as i128));
    // If the solutions of one output disagree, the lower origin is kept.
    match (slot.iter().find_map(|tally| tally.seen.iter().filter_map(|it| it.origin).min()), form) {
        (Some(origin), _) if !from_one => origin,
        (_, Form::Columns) if from_one || (has_the_size && !has_a_zero) => [0, 1],
        (_, Form::Pairs) if from_one || !has_a_zero => [1, 1],
        _ => [0, 0],
    }
}
