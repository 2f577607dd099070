//! What an experiment shows, as the few findings that a page starts with. wording.rs has their sentences.

mod duel;
mod race;
mod wording;

pub(super) use duel::Duel;
pub(super) use race::shows_work;

use super::groups::Group;
use super::growth;
use super::measure::Measure;
use super::scores::Score;
use super::standings::Standings;
use super::success::Runs;
use super::summary::{BoardResults, Experiment};
use race::Race;

/// If the time grows by less than this factor per unit of n, its growth is reported as a power of n instead.
const LEAST_EXPONENTIAL_FACTOR: f64 = 1.2;
/// The solvers whose names start with this split a problem into many formulas, whose sum is not the size of
/// an encoding.
const SPLITTING_SOLVER: &str = "sat-cubes";

/// A figure, and the label of the solver that it is about.
type Labelled<'a, T> = (T, &'a str);

pub(super) enum Highlight<'a> {
    Race(Race<'a>),
    Duel(Duel<'a>),
    GrowthFactors(Vec<Labelled<'a, f64>>),
    GrowthPowers(Vec<Labelled<'a, f64>>),
    UnclearGrowth(Vec<&'a str>),
    /// `peaks` has the parameter at which each solver takes longest.
    Transition {
        family: &'a str,
        size: usize,
        crossing: Crossing,
        peaks: Vec<Labelled<'a, f64>>,
    },
    Scores {
        boards: usize,
        scores: Vec<Labelled<'a, Score>>,
    },
    PairedLead {
        faster: &'a str,
        slower: &'a str,
        ratio: f64,
    },
    PairedLeadOverStartUp {
        faster: &'a str,
        slower: &'a str,
    },
    PairedUndecided {
        faster: &'a str,
        slower: &'a str,
    },
    SuccessRates {
        size: usize,
        shares: Vec<Labelled<'a, f64>>,
    },
    NothingRanked,
    FormulaSizes {
        board: &'a BoardResults,
        smallest: Labelled<'a, u64>,
        largest: Labelled<'a, u64>,
    },
}

/// How the share of solvable boards crosses one half, between two parameters of a family.
pub(super) enum Crossing {
    Falls([f64; 2]),
    FallsAmongUndecided([f64; 2]),
    Absent([f64; 2]),
    Rises([f64; 2]),
    Unknown,
}

pub(super) fn find<'a>(standings: &'a Standings<'a>) -> Vec<Highlight<'a>> {
    let experiment = standings.scoring.experiment;
    let raced = match (experiment.open_boards(), experiment.named_boards()) {
        ([], only @ [_]) => only,
        (open, _) => open,
    };
    let race = raced.iter().rev().find_map(|board| Race::on(experiment, board));
    let mut highlights = Vec::new();
    highlights.extend(race.map(Highlight::Race));
    highlights.extend(Duel::new(experiment).map(Highlight::Duel));
    add_growths(&mut highlights, experiment);
    for groups in experiment.families() {
        for same_size in groups.chunk_by(|one, other| one.size() == other.size()) {
            highlights.extend(transition(experiment, same_size));
        }
    }
    if let Some(scores) = scores(standings) {
        highlights.push(scores);
        highlights.extend(first_paired_test(standings));
    }
    highlights.extend(success_rates(experiment));
    if highlights.is_empty() {
        highlights.push(Highlight::NothingRanked);
    }
    let mut boards = experiment.boards.iter().rev();
    highlights.extend(boards.find_map(|board| formula_sizes(experiment, board)));
    highlights
}

/// The solvers with the fewest and the most clauses on `board`. `None` unless their formulas differ in size.
fn formula_sizes<'a>(experiment: &'a Experiment, board: &'a BoardResults) -> Option<Highlight<'a>> {
    let sizes: Vec<_> = experiment
        .cells(board)
        .filter(|(series, _)| !series.conditions.solver.starts_with(SPLITTING_SOLVER))
        .filter_map(|(series, cell)| Some((cell.work(Measure::Clauses)? as u64, &*series.label)))
        .collect();
    let (smallest, largest) = (*sizes.iter().min()?, *sizes.iter().max()?);
    (smallest.0 < largest.0).then_some(Highlight::FormulaSizes { board, smallest, largest })
}

fn add_growths<'a>(highlights: &mut Vec<Highlight<'a>>, experiment: &'a Experiment) {
    let (mut factors, mut powers, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
    for (index, series) in experiment.series.iter().enumerate() {
        let Some(factor) = growth::time_factor(experiment, index) else { continue };
        let is_slow = factor.rate.value < LEAST_EXPONENTIAL_FACTOR;
        let power = if is_slow { growth::time_power(experiment, index) } else { None };
        match power {
            Some(power) if power.is_clear => powers.push((power.rate.value, &*series.label)),
            None if factor.is_clear => factors.push((factor.rate.value, &*series.label)),
            _ => unclear.push(&*series.label),
        }
    }
    factors.sort_by(|a, b| a.0.total_cmp(&b.0));
    powers.sort_by(|a, b| a.0.total_cmp(&b.0));
    if !factors.is_empty() {
        highlights.push(Highlight::GrowthFactors(factors));
    }
    if !powers.is_empty() {
        highlights.push(Highlight::GrowthPowers(powers));
    }
    if !unclear.is_empty() {
        highlights.push(Highlight::UnclearGrowth(unclear));
    }
}

/// For the `groups` of one family and size: at which parameter the boards turn unsolvable, and at which each
/// solver takes longest.
fn transition<'a>(experiment: &'a Experiment, groups: &[Group<'a>]) -> Option<Highlight<'a>> {
    let [first, _, ..] = groups else { return None };
    let peaks = experiment.ranked_series().filter_map(|(index, series)| {
        // A solver with an unknown median at some parameter is left out, since its peak may be there.
        let times = groups.iter().map(|group| Some((group.median_time(index)?, group.parameter())));
        let times: Vec<_> = times.collect::<Option<_>>()?;
        let (_, parameter) = times.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((parameter, &*series.label))
    });
    let (family, size) = (first.family(), first.size());
    Some(Highlight::Transition { family, size, crossing: crossing(groups), peaks: peaks.collect() })
}

/// Finds where the share of solvable boards crosses one half. The result holds however the undecided boards
/// would turn out.
fn crossing(groups: &[Group<'_>]) -> Crossing {
    let is_above = |group: &Group<'_>| 2 * group.with_solvability(Some(true)) >= group.0.len();
    let is_below = |group: &Group<'_>| 2 * group.with_solvability(Some(false)) > group.0.len();
    let between = |from: usize, to: usize| [groups[from].parameter(), groups[to].parameter()];
    let falls = (0..groups.len())
        .filter(|&to| is_below(&groups[to]))
        .find_map(|to| Some((groups[..to].iter().rposition(is_above)?, to)));
    let stays_on_one_side = groups.iter().all(is_above) || groups.iter().all(is_below);
    let is_decided = groups.iter().all(|group| is_above(group) || is_below(group));
    match falls {
        Some((from, to)) if from + 1 == to => Crossing::Falls(between(from, to)),
        Some((from, to)) => Crossing::FallsAmongUndecided(between(from, to)),
        None if stays_on_one_side => Crossing::Absent(between(0, groups.len() - 1)),
        None if is_decided => Crossing::Rises(between(0, groups.len() - 1)),
        None => Crossing::Unknown,
    }
}

/// The score of each solver that solved anything, if there are several boards.
fn scores<'a>(standings: &'a Standings<'a>) -> Option<Highlight<'a>> {
    let boards = standings.scoring.experiment.named_boards().len();
    let ranked = standings.solvers.iter().filter(|standing| standing.all.solved > 0);
    let scores: Vec<_> = ranked.map(|standing| (standing.all, standing.label())).collect();
    (boards >= 2 && !scores.is_empty()).then_some(Highlight::Scores { boards, scores })
}

fn first_paired_test<'a>(standings: &Standings<'a>) -> Option<Highlight<'a>> {
    let test = standings.tests.first()?;
    let ratio = test.difference?.ratio;
    let [faster, slower] =
        if ratio > 1.0 { [test.other, test.one] } else { [test.one, test.other] };
    let [faster, slower] = [faster, slower].map(|index| standings.label_of(index));
    Some(if !test.is_real {
        Highlight::PairedUndecided { faster, slower }
    } else if !test.is_start_up {
        Highlight::PairedLead { faster, slower, ratio: ratio.max(1.0 / ratio) }
    } else {
        Highlight::PairedLeadOverStartUp { faster, slower }
    })
}

/// The success of each incomplete solver on the largest open board, if any run gave up.
fn success_rates(experiment: &Experiment) -> Option<Highlight<'_>> {
    let largest = experiment.open_boards().last()?;
    let share = |index: usize| {
        let rate = Runs::unless_unsolvable(Group(std::slice::from_ref(largest)), index).rate()?;
        Some((rate.share, &*experiment.series[index].label))
    };
    let shares: Vec<_> = experiment.incomplete_series().into_iter().filter_map(share).collect();
    let is_worth_showing = experiment.has_giving_up() && !shares.is_empty();
    is_worth_showing.then_some(Highlight::SuccessRates { size: largest.n, shares })
}
