//! What an experiment shows, in a few sentences.

use queenlab_core::sys::wording::counted;

use super::groups::Group;
use super::measure::Measure;
use super::race::{self, listed};
use super::standings::Standings;
use super::success::Runs;
use super::summary::{BoardResults, Experiment};
use super::{growth, units};

/// If the time grows by less than this factor per unit of n, its growth is reported as a power of n instead.
const LEAST_TELLING_FACTOR: f64 = 1.2;

pub(super) fn sentences(standings: &Standings<'_>) -> Vec<String> {
    let experiment = standings.scoring.experiment;
    let raced = match (experiment.open_boards(), experiment.named_boards()) {
        ([], only @ [_]) => only,
        (open, _) => open,
    };
    let mut sentences: Vec<_> =
        raced.iter().rev().find_map(|board| race::on(experiment, board)).into_iter().collect();
    // With only two solvers, the sentence about SAT would repeat the first sentence if both are about the
    // same board.
    let is_said = |sentence: &String| {
        experiment.series.len() == 2
            && sentences
                .first()
                .is_some_and(|first| first.split(',').next() == sentence.split(',').next())
    };
    let against_sat = race::against_sat(experiment, raced).filter(|sentence| !is_said(sentence));
    sentences.extend(against_sat);
    sentences.extend(growths(experiment));
    for groups in experiment.families() {
        for of_one_size in groups.chunk_by(|one, other| one.size() == other.size()) {
            sentences.extend(hardest(experiment, of_one_size));
        }
    }
    sentences.extend(leader(standings));
    sentences.extend(successes(experiment));
    if sentences.is_empty() {
        sentences.push("No solver has a time that can be ranked.".into());
    }
    sentences.extend(
        experiment.boards.iter().rev().find_map(|board| smallest_formula(experiment, board)),
    );
    sentences
}

/// A sentence that names the solvers with the fewest and the most clauses on `board`. `None` unless their
/// formulas differ in size.
fn smallest_formula(experiment: &Experiment, board: &BoardResults) -> Option<String> {
    // A solver that splits the problem has many formulas, whose sum is not the size of an encoding.
    let whole = experiment
        .cells(board)
        .filter(|(series, _)| !series.conditions.solver.starts_with("sat-cubes"));
    let sizes = whole
        .filter_map(|(series, cell)| Some((cell.work(Measure::Clauses)? as u64, &series.label)));
    let sizes: Vec<_> = sizes.collect();
    let ((least, smallest), (most, largest)) = (sizes.iter().min()?, sizes.iter().max()?);
    (least < most).then(|| {
        format!(
            "{}, {smallest} has the smallest formula, with {least} clauses, and {largest} the largest, with {most}.",
            race::place(board)
        )
    })
}

fn growths(experiment: &Experiment) -> Vec<String> {
    let mut factors = Vec::new();
    let mut powers = Vec::new();
    let mut unclear = Vec::new();
    for (index, series) in experiment.series.iter().enumerate() {
        let Some(factor) = growth::of_time(experiment, index) else { continue };
        let is_slow = factor.rate.value < LEAST_TELLING_FACTOR;
        match growth::power_of_time(experiment, index).filter(|_| is_slow) {
            Some(power) if power.is_clear => powers.push((power.rate.value, &series.label)),
            None if factor.is_clear => factors.push((factor.rate.value, &series.label)),
            _ => unclear.push(series.label.clone()),
        }
    }
    let sentence = |(opening, mut rates): (&str, Vec<(f64, &String)>)| {
        rates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rates: Vec<_> =
            rates.iter().map(|(rate, label)| format!("{rate:.1} for {label}")).collect();
        (!rates.is_empty()).then(|| format!("{opening} {}.", listed(rates)))
    };
    let kinds = [
        ("With each step in n, the time grows by a factor of", factors),
        ("The time grows about as n to the power", powers),
    ];
    let unclear = (!unclear.is_empty())
        .then(|| format!("The growth of {} cannot be told from these times.", listed(unclear)));
    kinds.into_iter().filter_map(sentence).chain(unclear).collect()
}

/// Sentences on the `groups` of one family and size: at which parameter the boards turn unsolvable, and at
/// which each solver takes longest.
fn hardest(experiment: &Experiment, groups: &[Group<'_>]) -> Option<String> {
    let [first, _, ..] = groups else { return None };
    let mut text =
        format!("In the family {} at n = {}, {}.", first.family(), first.size(), crossing(groups));

    let mut peaks = Vec::new();
    for (index, series) in experiment.series.iter().enumerate().filter(|(_, series)| !series.wrong)
    {
        // A solver with an unknown median at some parameter is left out, since its peak may be there.
        let times: Option<Vec<_>> = groups
            .iter()
            .map(|group| Some((group.median_time(index)?, group.parameter())))
            .collect();
        if let Some((_, parameter)) = times.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0))
        {
            peaks.push(format!("{parameter} for {}", series.label));
        }
    }
    if !peaks.is_empty() {
        text += &format!(" The median time is highest at {}.", listed(peaks));
    }
    Some(text)
}

/// Describes where the share of solvable boards crosses one half. It says only what holds however the
/// undecided boards would turn out.
fn crossing(groups: &[Group<'_>]) -> String {
    let is_above = |group: &Group<'_>| 2 * group.with_solvability(Some(true)) >= group.0.len();
    let is_below = |group: &Group<'_>| 2 * group.with_solvability(Some(false)) > group.0.len();
    let between = |from: usize, to: usize| {
        format!(
            "between the parameters {} and {}",
            groups[from].parameter(),
            groups[to].parameter()
        )
    };
    let falls = (0..groups.len())
        .filter(|&to| is_below(&groups[to]))
        .find_map(|to| Some((groups[..to].iter().rposition(is_above)?, to)));
    let whole_range = between(0, groups.len() - 1);
    match falls {
        Some((from, to)) if from + 1 == to => {
            format!("the share solvable falls below half {}", between(from, to))
        }
        Some((from, to)) => format!(
            "the share solvable falls below half {}, and the crossing lies among the undecided boards",
            between(from, to)
        ),
        None if groups.iter().all(is_above) || groups.iter().all(is_below) => {
            format!("the share solvable does not cross one half {whole_range}")
        }
        None if groups.iter().all(|group| is_above(group) || is_below(group)) => {
            format!("the share solvable rises above one half {whole_range}")
        }
        None => {
            "too many boards are undecided to tell where the share solvable crosses one half".into()
        }
    }
}

/// Sentences with each solver's score over several boards, and with whether the first paired test shows more
/// than noise.
fn leader(standings: &Standings<'_>) -> Vec<String> {
    let experiment = standings.scoring.experiment;
    let boards = experiment.named_boards().len();
    let ranked = standings.solvers.iter().filter(|standing| standing.all.solved > 0);
    let deeds: Vec<_> = ranked
        .map(|standing| {
            let score = standing.all;
            let runs = if score.runs == boards {
                String::new()
            } else {
                format!(" of {}", counted(score.runs, "run"))
            };
            format!(
                "{} solves {}{runs} in {}",
                standing.label(),
                score.solved,
                units::time(score.total_ns)
            )
        })
        .collect();
    if boards < 2 || deeds.is_empty() {
        return Vec::new();
    }
    let tested = standings.tests.first().and_then(|test| {
        let ratio = test.difference?.ratio;
        let [faster, slower] =
            if ratio > 1.0 { [test.other, test.one] } else { [test.one, test.other] };
        let typical =
            Group(standings.scoring.boards).median_time(slower).or(standings.scoring.limit_ns)?;
        let shows_work = race::shows_work(experiment, slower, typical);
        let [faster, slower] = [faster, slower].map(|index| standings.label_of(index));
        Some(match test.is_real {
            true if shows_work => format!(
                "By a paired test, {faster} is faster than {slower}, typically {} times.",
                units::significant(ratio.max(1.0 / ratio))
            ),
            true => {
                format!("{faster} takes less time than {slower}, whose start-up may hide its work.")
            }
            false => format!("A paired test shows no difference between {faster} and {slower}."),
        })
    });
    [format!("Of {}, {}.", counted(boards, "board"), listed(deeds))]
        .into_iter()
        .chain(tested)
        .collect()
}

fn successes(experiment: &Experiment) -> Option<String> {
    let largest = experiment.open_boards().last().filter(|_| experiment.has_giving_up())?;
    let mut rates = Vec::new();
    for index in experiment.incomplete_series() {
        let rate = Runs::with_a_chance(Group(std::slice::from_ref(largest)), index).rate();
        rates.extend(rate.map(|rate| {
            format!("{} for {}", units::percent(rate.share), experiment.series[index].label)
        }));
    }
    (!rates.is_empty()).then(|| {
        format!(
            "At n = {}, the share of runs that find a solution is {}.",
            largest.n,
            listed(rates)
        )
    })
}
