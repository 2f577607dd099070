//! Grouping rows by experiment, series and board as they are read, so that only comparable samples are
//! pooled.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use queenlab_core::contract::Task;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::joined;

use super::cell::{Samples, TimeKind};
use super::studies::Studies;
use super::summary::{BoardResults, Conditions, Experiment, Origin, Series, Summary, Variant};
use crate::measurements::{Clock, Evidence, Row, Status, Verdict};

/// The most pairs of a solver and a board in one report, and the most solvers.
const MAX_CELLS: usize = 1_000_000;
const MAX_SERIES: usize = 1000;

/// Collects measurement rows one at a time. `into_summary` then turns them into the statistics of a report.
#[derive(Default)]
pub(crate) struct Pool {
    /// The key is whether the task is `first`, and the variant. So the experiments that count sort
    /// first.
    experiments: BTreeMap<(bool, Variant), ExperimentPool>,
    studies: Studies,
    time: TimeKind,
}

#[derive(Default)]
struct ExperimentPool {
    /// The series, in the order in which they first appeared.
    series: Vec<Series>,
    /// The index into `series`, by the conditions and by whether the rows come from a shard.
    series_numbers: HashMap<(Conditions, bool), usize>,
    /// The samples of each board, by the number of the series.
    boards: HashMap<BoardKey, Vec<Samples>>,
    /// The evidence about each board's answer, by the digest of the board's content.
    evidence: HashMap<String, Evidence>,
}

#[derive(PartialEq, Eq, Hash)]
struct BoardKey {
    name: String,
    id: String,
    n: usize,
    origin: Option<Origin>,
}

impl Pool {
    pub fn new(time: TimeKind) -> Self {
        Self { time, ..Self::default() }
    }

    /// Says that the rows are those of one run of `compare`, which may be one shard of a study.
    pub fn for_one_run(mut self, was_interrupted: bool) -> Self {
        self.studies.expect_one_run(was_interrupted);
        self
    }

    pub fn from_rows(rows: &[Row]) -> Self {
        let mut pool = Self::default();
        rows.iter().for_each(|row| pool.add(row));
        pool
    }

    pub fn add(&mut self, row: &Row) {
        self.studies.add(row);
        self.experiments
            .entry((row.task != Task::Count, Variant::from_row(row)))
            .or_default()
            .add(row, self.time);
    }

    pub fn require_room(&self) -> Result<()> {
        let series: usize = self.experiments.values().map(|pool| pool.series.len()).sum();
        let cells: usize =
            self.experiments.values().map(|pool| pool.series.len() * pool.boards.len()).sum();
        if series > MAX_SERIES || cells > MAX_CELLS {
            return Err(Error::Limit(format!(
                "a report takes up to {MAX_SERIES} solvers, and {MAX_CELLS} pairs of a solver and a board"
            )));
        }
        Ok(())
    }

    /// Computes the summary. Answers are judged against each other again, since the rows may come from
    /// several runs. Solvers are listed in the order of `preferred`, and the others by name.
    pub(super) fn into_summary(self, preferred: &[&str]) -> Summary {
        let experiments = self.experiments.into_iter().map(|((is_first, variant), pool)| {
            let task = if is_first { Task::First } else { Task::Count };
            pool.into_experiment(task, variant, self.time, preferred)
        });
        Summary::new(experiments.collect(), self.studies)
    }
}

impl ExperimentPool {
    fn add(&mut self, row: &Row, time: TimeKind) {
        let clock = if time == TimeKind::Reported { Clock::Solver } else { row.clock };
        let key = (Conditions { clock, ..Conditions::from_row(row) }, row.shard.is_some());
        let number = *self.series_numbers.entry(key).or_insert_with_key(|(conditions, _)| {
            self.series.push(Series::new(conditions.clone()));
            self.series.len() - 1
        });
        let series = &mut self.series[number];
        if !row.simd.is_empty() {
            series.simd.insert(row.simd.clone());
        }
        if !row.inference.is_empty() {
            series.inference.clone_from(&row.inference);
        }
        series.jobs.extend(row.jobs);
        if let (Status::Ok, Some(wall), Some(reported)) = (row.status, row.time_ns, row.reported_ns)
        {
            series.start_up_ns = series.start_up_ns.min(wall.saturating_sub(reported) as f64);
        }
        if let (Status::Ok, Some(wall), Some(cpu)) = (row.status, row.time_ns, row.cpu_ns)
            && time == TimeKind::Wall
        {
            let solves = row.iterations.unwrap_or(1) as f64;
            series.wall_ns += wall as f64 * solves;
            series.cpu_ns += cpu as f64 * solves;
        }
        self.evidence.entry(row.problem_id.clone()).or_default().add_row(row);

        let board = BoardKey {
            name: row.problem.clone(),
            id: row.problem_id.clone(),
            n: row.n,
            origin: Origin::from_row(row),
        };
        let cells = self.boards.entry(board).or_default();
        if cells.len() <= number {
            cells.reserve_exact(number + 1 - cells.len());
            cells.resize_with(number + 1, Samples::default);
        }
        cells[number].add(row, time);
    }

    /// For each series whose rows come from shards, the name of its CPU, by the index of the series.
    fn machines_of_shards(&self) -> HashMap<usize, String> {
        let sharded = self.series_numbers.iter().filter(|((_, is_sharded), _)| *is_sharded);
        sharded.map(|((conditions, _), &number)| (number, conditions.cpu.clone())).collect()
    }

    fn into_experiment(
        self,
        task: Task,
        variant: Variant,
        time: TimeKind,
        preferred: &[&str],
    ) -> Experiment {
        // A solver's shards are merged into one series even if they ran on different machines. That is fair,
        // since all solvers on a board ran on the same machine, that of the board's shard.
        let machine_of = self.machines_of_shards();
        let shard_machines: BTreeSet<_> = machine_of.values().collect();
        let mut by_conditions: BTreeMap<_, (Series, Vec<usize>)> = BTreeMap::new();
        for (number, mut series) in self.series.into_iter().enumerate() {
            if machine_of.contains_key(&number) {
                series.conditions.cpu = joined(&shard_machines, " and ");
            }
            let place = preferred.iter().position(|name| *name == series.conditions.solver);
            let key = (place.unwrap_or(usize::MAX), series.conditions.clone());
            let new = || (Series::new(series.conditions.clone()), Vec::new());
            let (whole, numbers) = by_conditions.entry(key).or_insert_with(new);
            whole.join(series);
            numbers.push(number);
        }

        let mut boards = Vec::new();
        let mut boards_that_moved = 0;
        for (BoardKey { name, id, n, origin }, mut samples) in self.boards {
            let present = (0..samples.len()).filter(|&number| !samples[number].is_empty());
            let machines: BTreeSet<_> =
                present.filter_map(|number| machine_of.get(&number)).collect();
            boards_that_moved += usize::from(machines.len() > 1);

            let mut cells = Vec::with_capacity(by_conditions.len());
            for (series, numbers) in by_conditions.values_mut() {
                let mut merged = Samples::default();
                for &number in numbers.iter() {
                    merged.join(samples.get_mut(number).map(std::mem::take).unwrap_or_default());
                }
                let cell = (!merged.is_empty()).then(|| merged.into_cell(&self.evidence[&id]));
                series.wrong |=
                    cell.as_ref().is_some_and(|cell| cell.verdict() == Some(Verdict::Wrong));
                cells.push(cell);
            }
            let answers = cells.iter().flatten().flat_map(|cell| &cell.answers);
            let answer = answers.copied().min().filter(|(verdict, _)| *verdict != Verdict::Wrong);
            boards.push(BoardResults { name, id, n, origin, cells, answer });
        }
        boards.sort_unstable_by(BoardResults::order);
        Experiment {
            task,
            variant,
            time,
            series: by_conditions.into_values().map(|(series, _)| series).collect(),
            boards,
            shard_machines: shard_machines.len(),
            boards_that_moved,
        }
    }
}
