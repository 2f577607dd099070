//! Scores over many boards, as in a SAT competition: the runs solved, PAR-2 and the virtual best solver.

use super::cell::{Cell, Run, TimeKind};
use super::summary::{BoardResults, Experiment, all_cells};
use crate::measurements::{Status, Verdict};

/// PAR-2 (penalized average runtime) is the mean time, with an unsolved run counted as this many times the
/// time limit.
const PENALTY: f64 = 2.0;

/// The runs of one solver on one board. Each is its time, or `None` if it is unsolved.
pub(super) type Times = Vec<Option<f64>>;

/// The boards that are scored, and the one time limit that all runs are held to.
pub(super) struct Scoring<'a> {
    pub experiment: &'a Experiment,
    /// The boards from files and random families, or the open boards if there are no others.
    pub boards: &'a [BoardResults],
    /// The common time limit. It is the shortest limit that any run exceeded, since that run's result beyond
    /// it is unknown. If no run timed out, it is the longest limit. `None` if no row shows a limit.
    pub limit_ns: Option<f64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    pub boards: usize,
    pub runs: usize,
    pub solved: usize,
    /// The sum of the times of the solved runs.
    pub total_ns: f64,
    /// The PAR-2 score. `None` if there is no run, or if a run is unsolved and the time limit is unknown.
    pub par2_ns: Option<f64>,
}

impl<'a> Scoring<'a> {
    pub fn new(experiment: &'a Experiment) -> Self {
        let named = experiment.named_boards();
        let boards = if named.is_empty() { experiment.open_boards() } else { named };
        let exceeded = all_cells(boards).filter_map(|cell| cell.wall_limit_ns).reduce(f64::min);
        let longest = all_cells(boards)
            .filter_map(|cell| cell.longest_limit_ns.or(cell.times.map(|times| times.max)));
        let is_known = all_cells(boards).any(|cell| cell.longest_limit_ns.is_some());
        let longest = if is_known { longest.reduce(f64::max) } else { None };
        Self { experiment, boards, limit_ns: exceeded.or(longest) }
    }

    /// The common time limit, if some run had a longer one.
    pub fn limit_that_cuts_runs_short(&self) -> Option<f64> {
        let longest =
            |cell: &Cell| cell.longest_limit_ns.or(cell.timed_runs().into_iter().reduce(f64::max));
        self.limit_ns
            .filter(|&limit| all_cells(self.boards).any(|cell| longest(cell) > Some(limit)))
    }

    /// The runs of series number `index` on `board`. There are none if it never got the board or
    /// declined it. A board that was skipped after a time-out on a smaller one is one unsolved run.
    pub fn times(&self, board: &BoardResults, index: usize) -> Times {
        let Some(cell) = &board.cells[index] else { return Times::new() };
        let is_trusted =
            !self.experiment.series[index].wrong && cell.verdict() < Some(Verdict::Disputed);
        let is_solved = |run: &Run| {
            let is_in_time = self.limit_ns.is_none_or(|limit| run.wall_ns <= Some(limit));
            is_trusted && run.status == Status::Ok && is_in_time
        };
        let runs = cell.runs.iter().filter(|run| run.status != Status::Unsupported);
        runs.map(|run| if is_solved(run) { run.time_ns } else { None }).collect()
    }

    /// The least time that an unsolved run would have needed. A limit on the wall time gives no such bound
    /// for CPU time.
    pub fn least_unsolved_ns(&self) -> Option<f64> {
        if self.experiment.time == TimeKind::Wall { self.limit_ns } else { None }
    }

    /// The mean of `times`, with the penalty for each unsolved run. If the time limit is unknown, the penalty
    /// is infinite.
    fn par2(&self, times: &Times) -> f64 {
        let penalty = self.limit_ns.map_or(f64::INFINITY, |limit| PENALTY * limit);
        times.iter().map(|time| time.unwrap_or(penalty)).sum::<f64>() / times.len() as f64
    }

    /// The number of the series that does best on `board`, if any has run there.
    pub fn best_on(&self, board: &BoardResults) -> Option<usize> {
        let all = (0..board.cells.len()).map(|index| (index, self.times(board, index)));
        let merits = all
            .filter(|(_, times)| !times.is_empty())
            .map(|(index, times)| (index, times.iter().all(Option::is_none), self.par2(&times)));
        merits.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(index, ..)| index)
    }

    /// The score of the runs on several boards. Each board weighs the same in PAR-2, since a count
    /// that times out gets fewer rounds than one that does not.
    pub fn score<'t>(&self, boards: impl Iterator<Item = &'t Times>) -> Score {
        let mut score = Score::default();
        let mut sum = 0.0;
        for times in boards.filter(|times| !times.is_empty()) {
            score.boards += 1;
            score.runs += times.len();
            score.solved += times.iter().flatten().count();
            score.total_ns += times.iter().flatten().sum::<f64>();
            sum += self.par2(times);
        }
        Score { par2_ns: Some(sum / score.boards as f64).filter(|mean| mean.is_finite()), ..score }
    }
}
