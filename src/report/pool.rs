//! Sorting rows, as they are read, by what can be compared with what.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::cell::Samples;
use super::summary::{BoardResults, Conditions, Experiment, Origin, Series, Summary};
use crate::check::Evidence;
use crate::contract::Task;
use crate::error::{Error, Result};
use crate::formats::measurements::{Row, Verdict};

/// The most pairs of a solver and a board in one report, and the most solvers.
const MAX_CELLS: usize = 1_000_000;
const MAX_SERIES: usize = 1000;

/// Rows by task and number of colors. Counts come first.
#[derive(Default)]
pub(crate) struct Pool(BTreeMap<(bool, usize), ExperimentPool>);

#[derive(Default)]
struct ExperimentPool {
    /// In the order in which they first appeared.
    series: Vec<Series>,
    series_numbers: HashMap<Conditions, usize>,
    /// The samples of each board, by the number of the series.
    boards: HashMap<BoardKey, Vec<Samples>>,
    /// By the content of the board.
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
    pub fn of(rows: &[Row]) -> Self {
        let mut pool = Self::default();
        rows.iter().for_each(|row| pool.add(row));
        pool
    }

    pub fn add(&mut self, row: &Row) {
        self.0.entry((row.task != Task::Count, row.colors)).or_default().add(row);
    }

    pub fn require_room(&self) -> Result<()> {
        let series: usize = self.0.values().map(|pool| pool.series.len()).sum();
        let cells: usize = self.0.values().map(|pool| pool.series.len() * pool.boards.len()).sum();
        if series > MAX_SERIES || cells > MAX_CELLS {
            return Err(Error::Limit(format!(
                "a report takes up to {MAX_SERIES} solvers, and {MAX_CELLS} pairs of a solver and a board"
            )));
        }
        Ok(())
    }

    /// Answers are judged against each other again, since the rows may come from several runs.
    /// Solvers are in the order of `preferred`, and then by name.
    pub(super) fn into_summary(self, preferred: &[&str]) -> Summary {
        let experiments = self.0.into_iter().map(|((is_first, colors), pool)| {
            pool.into_experiment(
                if is_first { Task::First } else { Task::Count },
                colors,
                preferred,
            )
        });
        Summary::new(experiments.collect())
    }
}

impl ExperimentPool {
    fn add(&mut self, row: &Row) {
        let number =
            *self.series_numbers.entry(Conditions::of(row)).or_insert_with_key(|conditions| {
                self.series.push(Series {
                    conditions: conditions.clone(),
                    label: row.solver.clone(),
                    style: 0,
                    simd: BTreeSet::new(),
                    wrong: false,
                });
                self.series.len() - 1
            });
        if !row.simd.is_empty() {
            self.series[number].simd.insert(row.simd.clone());
        }
        self.evidence.entry(row.problem_id.clone()).or_default().add_row(row);

        let board = BoardKey {
            name: row.problem.clone(),
            id: row.problem_id.clone(),
            n: row.n,
            origin: Origin::of(row),
        };
        let cells = self.boards.entry(board).or_default();
        if cells.len() <= number {
            cells.reserve_exact(number + 1 - cells.len());
            cells.resize_with(number + 1, Samples::default);
        }
        cells[number].add(row);
    }

    fn into_experiment(self, task: Task, colors: usize, preferred: &[&str]) -> Experiment {
        let mut numbered: Vec<_> = self.series.into_iter().enumerate().collect();
        numbered.sort_by_cached_key(|(_, series)| {
            let place = preferred.iter().position(|name| *name == series.conditions.solver);
            (place.unwrap_or(usize::MAX), series.conditions.clone())
        });

        let mut boards = Vec::new();
        for (BoardKey { name, id, n, origin }, mut samples) in self.boards {
            let mut cells = Vec::with_capacity(numbered.len());
            for (number, series) in &mut numbered {
                let own =
                    samples.get_mut(*number).map(std::mem::take).filter(|own| !own.is_empty());
                let cell = own.map(|own| own.into_cell(&self.evidence[&id]));
                series.wrong |=
                    cell.as_ref().is_some_and(|cell| cell.verdict() == Some(Verdict::Wrong));
                cells.push(cell);
            }
            boards.push(BoardResults { name, id, n, origin, cells });
        }
        boards.sort_unstable_by(BoardResults::order);
        Experiment {
            task,
            colors,
            series: numbered.into_iter().map(|(_, series)| series).collect(),
            boards,
        }
    }
}
