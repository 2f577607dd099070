//! Which plots an experiment has, and their points.

use super::plot::{Curve, Plot, Point, Quantity, Trust};
use crate::report::groups::Group;
use crate::report::measure::Measure;
use crate::report::paired::typical_time;
use crate::report::scores::Scoring;
use crate::report::standings::Standings;
use crate::report::statistics::{Rate, Times};
use crate::report::success::Runs;
use crate::report::summary::{BoardResults, Experiment, Series};
use crate::report::transition;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum PlotKind {
    /// Time against n, or against the parameter of a family
    Time,
    /// The boards solved within each time
    Cactus,
    /// The times of two solvers against each other, with a point for each board
    Scatter,
    /// Search nodes
    Nodes,
    /// Clauses and variables
    Formula,
    /// Consistency checks
    Checks,
    /// The steps of local searches
    Steps,
    /// The decisions of SAT solvers and engines
    Decisions,
    /// The values that SAT solvers propagated
    Propagations,
    /// The conflicts of SAT solvers and engines
    Conflicts,
    /// The success rate of the solvers that may give up
    Success,
    /// The share of a family's boards that are solvable, with the time and the nodes below it
    Transition,
}

/// Groups of boards, each at a position on an x axis (n, or the parameter of a family). One sweep gives
/// several plots, such as those of the time and of the nodes.
struct Sweep<'a> {
    experiment: &'a Experiment,
    /// The start of the title of each plot.
    subject: String,
    x_label: String,
    groups: Vec<(f64, Group<'a>)>,
    is_family: bool,
}

/// The plots that the experiment has data for, or only those of `kind` if one is given. The most informative
/// comes first.
pub(in crate::report) fn for_standings(
    standings: &Standings<'_>,
    kind: Option<PlotKind>,
) -> Vec<Plot> {
    let experiment = standings.scoring.experiment;
    let is_wanted = |candidate: PlotKind| kind.is_none_or(|kind| kind == candidate);
    let mut plots = Vec::new();
    for sweep in sweeps(experiment) {
        let is_transition = sweep.is_family && is_wanted(PlotKind::Transition);
        if is_transition {
            plots.push(sweep.solvable());
        }
        if is_transition || is_wanted(PlotKind::Time) {
            plots.push(sweep.time());
        }
        if is_wanted(PlotKind::Success) && experiment.has_giving_up() {
            plots.push(sweep.success());
        }
        for measure in Measure::ALL {
            let is_part_of_transition = is_transition && measure == Measure::Nodes;
            if is_part_of_transition || is_wanted(kind_of(measure)) {
                plots.push(sweep.work(measure));
            }
        }
    }
    if is_wanted(PlotKind::Cactus) {
        plots.push(cactus(&standings.scoring));
    }
    // Open boards have a curve against n, which says more. They get a scatter plot only on request.
    let has_named_boards = experiment.named_boards().len() > 1;
    if kind.map_or(has_named_boards, |kind| kind == PlotKind::Scatter) {
        plots.extend(scatter(standings));
    }
    plots.retain(|plot| !plot.curves.is_empty());
    plots
}

fn kind_of(measure: Measure) -> PlotKind {
    match measure {
        Measure::Nodes => PlotKind::Nodes,
        Measure::Checks => PlotKind::Checks,
        Measure::Steps => PlotKind::Steps,
        Measure::Decisions => PlotKind::Decisions,
        Measure::Propagations => PlotKind::Propagations,
        Measure::Conflicts => PlotKind::Conflicts,
        Measure::Clauses | Measure::Variables => PlotKind::Formula,
    }
}

/// The sweeps of `experiment`: the open boards along n, and each family along its parameter, once for each
/// size. A family with several sizes and a single parameter runs along n instead.
fn sweeps(experiment: &Experiment) -> Vec<Sweep<'_>> {
    let open = experiment.open_boards().chunks(1).map(Group);
    let mut sweeps = vec![Sweep {
        experiment,
        subject: experiment.title(),
        x_label: "n".into(),
        groups: open.map(|group| (group.size() as f64, group)).collect(),
        is_family: false,
    }];
    for groups in experiment.families() {
        let family = groups[0].family();
        let parameter = groups[0].parameter();
        let sweep = |setting: String, x_label: &str, groups| Sweep {
            experiment,
            subject: format!("{}, {family} {setting}", experiment.title()),
            x_label: x_label.into(),
            groups,
            is_family: true,
        };
        if groups.len() > 1 && groups.iter().all(|group| group.parameter() == parameter) {
            let by_size = groups.iter().map(|&group| (group.size() as f64, group)).collect();
            sweeps.push(sweep(parameter.to_string(), "n", by_size));
            continue;
        }
        for same_size in groups.chunk_by(|one, other| one.size() == other.size()) {
            let by_parameter = same_size.iter().map(|&group| (group.parameter(), group)).collect();
            sweeps.push(sweep(format!("at n = {}", same_size[0].size()), family, by_parameter));
        }
    }
    sweeps
}

/// One curve for each series that has any points. `points` returns the points for the index of a series.
fn curves(experiment: &Experiment, points: impl Fn(usize) -> Vec<Point>) -> Vec<Curve> {
    let curve = |(index, series): (usize, &Series)| {
        Curve::new(&series.label, series.style, points(index), series.wrong)
    };
    experiment.series.iter().enumerate().filter_map(curve).collect()
}

fn point_of_rate(x: f64, rate: Rate) -> Point {
    Point { range: Some((rate.low, rate.high)), ..Point::at(x, rate.share) }
}

impl Sweep<'_> {
    /// A plot with a curve for each series. `point` is called with an x value, the group at that x and the
    /// index of a series, and returns that series' point if it has one.
    fn plot(
        &self,
        what: &str,
        y_label: &'static str,
        quantity: Quantity,
        point: impl Fn(f64, Group<'_>, usize) -> Option<Point>,
    ) -> Plot {
        let points =
            |index| self.groups.iter().filter_map(|&(x, group)| point(x, group, index)).collect();
        Plot {
            title: format!("{}: {what}", self.subject),
            x_label: self.x_label.clone(),
            y_label: y_label.into(),
            quantity,
            is_scatter: false,
            curves: curves(self.experiment, points),
        }
    }

    fn time(&self) -> Plot {
        self.plot("time", "median time", Quantity::Time, |x, group, index| {
            if let [board] = group.0
                && let Some(cell) = &board.cells[index]
                && let Some(times) = cell.times
            {
                let range = Some((times.min, cell.limit_ns.unwrap_or(times.max)));
                let trust = if cell.is_sound() { Trust::Sound } else { Trust::Disputed };
                return Some(Point { range, trust, ..Point::at(x, times.median) });
            }
            match group.median_time(index) {
                Some(median) => Some(Point::at(x, median)),
                None if group.mostly_gave_up(index) => None,
                None => {
                    Some(Point { trust: Trust::TimedOut, ..Point::at(x, group.limit_ns(index)?) })
                }
            }
        })
    }

    fn work(&self, measure: Measure) -> Plot {
        self.plot(measure.title(), measure.name(), Quantity::Number, |x, group, index| {
            let work = group.median_work(index, measure).filter(|&work| work > 0.0)?;
            let is_sound = group.cells(index).all(|cell| cell.is_sound());
            let trust = if is_sound { Trust::Sound } else { Trust::Disputed };
            Some(Point { trust, ..Point::at(x, work) })
        })
    }

    fn success(&self) -> Plot {
        let incomplete = self.experiment.incomplete_series();
        self.plot("success rate", "runs solved", Quantity::Share, |x, group, index| {
            if !incomplete.contains(&index) {
                return None;
            }
            Some(point_of_rate(x, Runs::unless_unsolvable(group, index).rate()?))
        })
    }

    fn solvable(&self) -> Plot {
        /// The number of the style that is black, with filled circles.
        const PLAIN_STYLE: usize = 180;
        let point =
            |&(x, group): &(f64, Group<'_>)| Some(point_of_rate(x, transition::solvable(group)?));
        let points = self.groups.iter().filter_map(point).collect();
        let curve = Curve::new("solvable", PLAIN_STYLE, points, false);
        Plot {
            title: format!("{}: share solvable", self.subject),
            x_label: self.x_label.clone(),
            y_label: "share of the decided boards".into(),
            is_scatter: false,
            quantity: Quantity::Share,
            curves: curve.into_iter().collect(),
        }
    }
}

/// The cactus plot: for each number of boards, the time per board that a solver needs to solve that many.
/// Runs are held to the same limit as in the table of scores.
fn cactus(scoring: &Scoring<'_>) -> Plot {
    let (experiment, boards) = (scoring.experiment, scoring.experiment.named_boards());
    let points = |index: usize| {
        let median = |board: &BoardResults| {
            // A solver that gave a wrong answer has no scores, but is named in the legend.
            if experiment.series[index].wrong {
                return board.sound_time(index);
            }
            let times = scoring.times(board, index);
            let solved: Vec<_> = times.iter().flatten().copied().collect();
            board
                .sound_time(index)
                .and(Times::new(&solved, times.len() - solved.len()))
                .map(|it| it.median)
        };
        let mut medians: Vec<_> = boards.iter().filter_map(median).collect();
        medians.sort_by(f64::total_cmp);
        (1..).zip(medians).map(|(solved, median)| Point::at(f64::from(solved), median)).collect()
    };
    Plot {
        title: format!("{}: boards solved, of {}", experiment.title(), boards.len()),
        x_label: "boards solved".into(),
        y_label: "time allowed per board".into(),
        is_scatter: false,
        quantity: Quantity::Time,
        curves: curves(experiment, points),
    }
}

/// The scatter plot of the times of the two solvers in the first paired test. Solvable, unsolvable and
/// undecided boards each form their own set of points.
fn scatter(standings: &Standings<'_>) -> Option<Plot> {
    /// The solvability, label and style number of each kind of board. The styles are filled blue circles,
    /// hollow orange squares, and gray triangles.
    const KINDS: [(Option<bool>, &str, usize); 3] =
        [(Some(true), "solvable", 0), (Some(false), "unsolvable", 56), (None, "undecided", 32)];
    let (scoring, test) = (&standings.scoring, standings.tests.first()?);
    let point = |board: &BoardResults| {
        let times = [test.other, test.one].map(|index| scoring.times(board, index));
        let [x, y] = times.each_ref().map(|times| typical_time(scoring, times));
        let is_a_bound = times.map(|times| times.contains(&None));
        Some(Point { name: Some(board.description()), is_a_bound, ..Point::at(x?, y?) })
    };
    let curve = |(kind, label, style): (_, &str, _)| {
        let boards = scoring.boards.iter().filter(|board| board.is_solvable() == kind);
        let mut points: Vec<_> = boards.filter_map(point).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        Curve::new(label, style, points, false)
    };
    Some(Plot {
        title: format!("{}: the time on each board", scoring.experiment.title()),
        x_label: standings.label_of(test.other).into(),
        y_label: standings.label_of(test.one).into(),
        quantity: Quantity::Time,
        is_scatter: true,
        curves: KINDS.into_iter().filter_map(curve).collect(),
    })
}
