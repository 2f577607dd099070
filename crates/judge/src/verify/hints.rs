//! Guessing a program's mistake. A hint is given only if it predicts every answer that was seen, and no other
//! known mistake does.

use std::collections::{BTreeMap, BTreeSet};

use queenlab_core::board::published::all_published;
use queenlab_core::board::{Problem, Rules, Solution, Square, validate};
use queenlab_core::contract::{Context, Task};
use queenlab_core::solvers::known::known_count;
use queenlab_core::solvers::{default_solver, unique};
use queenlab_reader::{Amount, Meaning, Reading, Role, SizedOutput};

use super::generate::Kind;
use super::search_bugs::{self, BUGS, Bug};
use crate::check::LARGEST_USUAL;
use crate::formats::contests::{Case, Claim};

pub(super) const LEFT_OVER: &str =
    "Each case alone is answered rightly: is something left over from the case before?";
pub(super) const STATE_SURVIVES: &str = "Each call alone is answered rightly: does a static or global variable keep its value from one call to the next?";

/// The number of answers that a hint should explain, since fewer could match a mistake by chance.
const LEAST_OBSERVATIONS: usize = 3;

/// A program's answer to one case that was its whole input.
pub(super) struct Observation {
    problem: Problem,
    /// The count that the program states, or else the number of solutions in what is meant as a full list.
    count: Option<i128>,
    /// The program's first placement, if that has one queen in each row.
    first: Option<Solution>,
    has_placements: bool,
}

impl Observation {
    pub fn from_claim(case: &Case, claim: Claim) -> Self {
        let listed = (case.task == Task::List).then_some(claim.solutions.len() as i128);
        let count = claim.count.and_then(|count| count.try_into().ok()).or(listed);
        let first = claim.solutions.into_iter().next();
        Self { problem: case.problem.clone(), count, has_placements: first.is_some(), first }
    }

    /// Reads the answer in the `output` for an open board. Returns `None` if the program refused the size.
    pub fn from_output(reading: &Reading, output: SizedOutput<'_>) -> Option<Self> {
        let mut first = None;
        let mut by_form = BTreeMap::new();
        let parsed = reading.read(output, &mut |shown| {
            if shown.role == Role::Answer && !shown.placement.queens[0].is_empty() {
                *by_form.entry(shown.form).or_insert(0) += 1;
                first.get_or_insert(shown.placement);
            }
        });
        let listed = by_form.into_values().max().unwrap_or(0);
        let lists_all = reading.amount == Amount::All || (reading.has_count() && listed == 0);
        let stated = parsed.counts.iter().find(|count| !count.is_up_to_symmetry);
        if parsed.message.is_some_and(|message| message.meaning == Meaning::Refusal) {
            return None;
        }
        Some(Self {
            problem: Problem::open_with(output.size, output.rules),
            count: stated.map(|count| count.value).or(lists_all.then_some(listed)),
            has_placements: first.is_some(),
            first: first.and_then(|placement| placement.to_solution(output.size).ok()),
        })
    }

    fn fits(&self, bug: Bug) -> bool {
        let found = bug.search(&self.problem);
        // Many programs fill the board column by column.
        let is_the_first = |shown: &Solution| {
            found.first.as_ref().is_some_and(|first| shown == first || *shown == first.transposed())
        };
        match (self.count, &self.first) {
            (Some(count), _) => count == found.count,
            (None, Some(shown)) => is_the_first(shown),
            (None, None) => self.has_placements == (found.count > 0),
        }
    }
}

/// The count that a program with some mistake would give.
type Mistake = fn(&Problem) -> Option<u128>;

const MISTAKES: [(&str, Mistake); 8] = [
    ("The counts are one too high: does the counter start at 1?", |problem| {
        Some(count(problem)? + 1)
    }),
    (
        "These are the counts up to rotation and reflection, but all solutions are wanted.",
        |problem| unique::classes(count(problem)?, problem, &Context::new()).ok(),
    ),
    ("Only n = 1 is wrong. One queen on one square is a solution.", |problem| {
        if problem.size() == 1 { Some(0) } else { count(problem) }
    }),
    ("The counts are exactly double: is a symmetry counted twice?", |problem| {
        Some(2 * count(problem)?)
    }),
    ("The counts are exactly half: is a symmetry used but not made up for?", |problem| {
        Some(count(problem)? / 2)
    }),
    ("The counts are n! times too large: is each order of the same queens counted?", |problem| {
        let orders: u128 = (1..=problem.size() as u128).product();
        Some(count(problem)? * orders.pow(problem.colors() as u32))
    }),
    (
        "On odd boards, the solutions that start in the middle column are doubled, but they have no separate mirror image to make up for.",
        |problem| Some(2 * starting_left_of(problem, problem.size().div_ceil(2))?),
    ),
    ("On odd boards, the solutions that start in the middle column are left out.", |problem| {
        Some(2 * starting_left_of(problem, problem.size() / 2)?)
    }),
];

/// Mistakes that are considered only if some of the tested boards have blocked squares.
const MISTAKES_WITH_A_GRID: [(&str, Mistake); 4] = [
    (
        "The program takes the board to be mirror-symmetric, which blocked squares can spoil.",
        |problem| {
            let (half, larger_half) = (problem.size() / 2, problem.size().div_ceil(2));
            Some(starting_left_of(problem, half)? + starting_left_of(problem, larger_half)?)
        },
    ),
    ("The answers are right if the symbols for free and blocked squares are swapped.", |problem| {
        let free = Square::all(problem.size()).filter(|&square| !problem.is_blocked(square));
        count(&problem.without_marks().with_blocked(free).ok()?)
    }),
    ("The answers are those of an open board: are the blocked squares ignored?", |problem| {
        count(&problem.without_marks())
    }),
    ("The answers are those of one color, but this format asks for two.", |problem| {
        let in_one_color = Kind { colors: 1, rules: problem.rules() };
        count(&in_one_color.board(problem.size(), problem.blocked(), &[]).ok()?)
    }),
];

/// The hint for the one mistake that explains all of `observations`, at least one of which is a wrong answer.
/// `by_size` is what the size of the failing board suggests, if no known mistake fits.
pub(super) fn explain(observations: &[Observation], by_size: Option<String>) -> Option<String> {
    let known = [miscounts(observations), search_bugs(observations)].concat();
    let known = known.into_iter().chain(swapped_axes(observations)).map(String::from);
    let mut fitting: BTreeSet<_> = known.chain(narrow_counter(observations)).collect();
    let mistake = match fitting.len() {
        0 => by_size,
        1 => fitting.pop_first(),
        _ => None,
    };
    match (mistake, other_rules(observations)) {
        (Some(mistake), Some(rules)) => Some(format!("{mistake} {rules}")),
        (mistake, rules) => mistake.or(rules),
    }
}

/// The hint that the counts are those of other rules, which may be a mistake or what the author meant.
fn other_rules(observations: &[Observation]) -> Option<String> {
    let counts = counts(observations);
    // A program that finds nothing would have the counts of several rules on small boards.
    if counts.len() < LEAST_OBSERVATIONS || counts.iter().all(|&(_, claimed)| claimed <= 1) {
        return None;
    }
    let asked = counts[0].0.rules();
    let predicts = |&rules: &Rules| {
        counts.iter().all(|&(problem, claimed)| {
            let problem = problem.clone().with_rules(rules).ok();
            let count = problem.and_then(|it| known_count(&it).or_else(|| count(&it)));
            count.is_some_and(|count| count as i128 == claimed)
        })
    };
    let regions = if asked.has_regions() { "regions+" } else { "" };
    let mut all = all_published().filter_map(|(name, _)| format!("{regions}{name}").parse().ok());
    let rules = all.find(predicts)?;
    let advice = format!("if those are meant, say --rules {rules}");
    (rules != asked).then(|| format!("These are the counts of the rules {rules}; {advice}."))
}

fn counts(observations: &[Observation]) -> Vec<(&Problem, i128)> {
    observations.iter().filter_map(|seen| Some((&seen.problem, seen.count?))).collect()
}

fn narrow_counter(observations: &[Observation]) -> Option<String> {
    let mut errors = Vec::new();
    for (problem, claimed) in counts(observations) {
        errors.push((count(problem)? as i128).saturating_sub(claimed));
    }
    if errors.iter().all(|&error| error == 0) {
        return None;
    }
    let fits = |bits: &u32| errors.iter().all(|&error| error >= 0 && error % (1 << bits) == 0);
    let bits = [32, 16, 8].into_iter().find(fits)?;
    let remedy = if bits == 32 { "64-bit" } else { "wider" };
    Some(format!(
        "The count is right but for its high bits: the counter has only {bits} bits. Use a {remedy} type."
    ))
}

fn miscounts(observations: &[Observation]) -> Vec<&'static str> {
    let mut counts = counts(observations);
    // Many programs handle n = 1 as a special case, so a right answer there rules out no mistake.
    counts.retain(|&(problem, claimed)| problem.size() > 1 || claimed != 1);
    let predicts = |mistake: Mistake| {
        counts.iter().all(|&(problem, claimed)| {
            mistake(problem).is_some_and(|count| count as i128 == claimed)
        })
    };
    if counts.len() < LEAST_OBSERVATIONS || predicts(count) {
        return Vec::new();
    }
    let has_a_grid = counts.iter().any(|(problem, _)| !problem.blocked().is_empty());
    let has_two_colors = counts.iter().all(|(problem, _)| problem.colors() == 2);
    if has_two_colors && predicts(|problem| Some(count(problem)? / 2)) {
        return vec!["The counts are exactly half: are the two colors not told apart?"];
    }
    let with_a_grid: &[_] = if has_a_grid { &MISTAKES_WITH_A_GRID } else { &[] };
    let all = MISTAKES.iter().chain(with_a_grid);
    all.filter(|(_, mistake)| predicts(*mistake)).map(|&(hint, _)| hint).collect()
}

fn search_bugs(observations: &[Observation]) -> Vec<&'static str> {
    let is_small = |seen: &&Observation| {
        let problem = &seen.problem;
        problem.rules().is_plain()
            && problem.colors() == 1
            && problem.size() <= search_bugs::MAX_SIZE
    };
    let small: Vec<_> = observations.iter().filter(is_small).collect();
    let has_enough_evidence = small.len() >= LEAST_OBSERVATIONS
        || small.iter().any(|seen| seen.first.is_some() || seen.count > Some(1));
    let no_bug = Bug::Diagonals(|queen, square, _| search_bugs::attacks(queen, square));
    let fits_all = |bug| small.iter().all(|seen| seen.fits(bug));
    if !has_enough_evidence || fits_all(no_bug) {
        return Vec::new();
    }
    BUGS.into_iter().filter(|&(_, bug)| fits_all(bug)).map(|(hint, _)| hint).collect()
}

fn swapped_axes(observations: &[Observation]) -> Option<&'static str> {
    let solves_transposed = |seen: &Observation| {
        let is_valid = |first: &Solution| validate(&seen.problem, &first.transposed()).is_ok();
        !seen.problem.is_open() && seen.first.as_ref().is_some_and(is_valid)
    };
    (observations.len() >= LEAST_OBSERVATIONS && observations.iter().all(solves_transposed))
        .then_some("The answers are right if rows and columns are swapped.")
}

/// The hint for a program that fails on an input of several cases, although it answers each one correctly
/// alone.
pub(super) fn for_several_cases(cases: &[Case], claims: Option<&[Claim]>) -> &'static str {
    let mut total = 0;
    let is_running_total = |(case, claim): (&Case, &Claim)| {
        total += count(&case.problem).unwrap_or(0);
        claim.count == Some(total)
    };
    match claims {
        Some(claims) if cases.iter().zip(claims).all(is_running_total) => {
            "The counts add up from case to case: reset the counter."
        }
        Some(_) => LEFT_OVER,
        None => "Each case alone is answered rightly: does the program go on to the next case?",
    }
}

/// The hint for a program whose smallest failing board has this `size`: its arrays may have a fixed length.
pub(super) fn for_size(size: usize) -> Option<String> {
    let last = size.checked_sub(1).filter(|&last| last >= LARGEST_USUAL)?;
    Some(format!(
        "Everything up to n = {last} passes: is an array made for a board of at most {last}x{last}?"
    ))
}

fn count(problem: &Problem) -> Option<u128> {
    default_solver().count(problem, &Context::new()).ok()
}

/// The number of solutions whose queen in the first row stands left of `column`, or `None` with two colors.
fn starting_left_of(problem: &Problem, column: usize) -> Option<u128> {
    if problem.colors() != 1 {
        return None;
    }
    let ruled_out = (column..problem.size()).map(|column| (0, column));
    count(&problem.clone().with_blocked(ruled_out).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint_for(counts: &[(usize, i128)]) -> Option<String> {
        let seen = |&(size, count): &(usize, i128)| Observation {
            problem: Problem::open(size),
            count: Some(count),
            first: None,
            has_placements: false,
        };
        explain(&counts.iter().map(seen).collect::<Vec<_>>(), None)
    }

    #[test]
    fn a_hint_is_given_only_if_one_mistake_fits() {
        // The counts up to symmetry are also half the counts here.
        assert_eq!(hint_for(&[(2, 0), (3, 0), (4, 1)]), None);
        assert!(hint_for(&[(4, 1), (5, 5), (6, 2)]).unwrap().contains("exactly half"));
    }
}
