//! How often a solver that may give up succeeds, and the expected time to a solution, failed runs included.

use super::cell::Cell;
use super::groups::Group;
use super::statistics::Rate;
use super::summary::{Experiment, all_cells};
use super::table::{Align, Table};
use super::units;
use crate::measurements::Status;

/// The runs of one series on some boards.
#[derive(Default)]
pub(super) struct Runs {
    all: usize,
    solved: usize,
    gave_up: usize,
    total_ns: f64,
    /// The total steps of the solved runs, and of the runs that gave up.
    steps_solving: f64,
    steps_giving_up: f64,
    counts_steps: bool,
}

impl Runs {
    pub fn from_cells<'a>(cells: impl Iterator<Item = &'a Cell>) -> Self {
        let mut runs = Self::default();
        for cell in cells {
            runs.all += cell.samples();
            runs.solved += cell.count(Status::Ok);
            runs.gave_up += cell.count(Status::GaveUp);
            runs.total_ns += cell.total_ns;
            runs.steps_solving += cell.steps_solving;
            runs.steps_giving_up += cell.steps_giving_up;
            runs.counts_steps |= cell.counts_steps;
        }
        runs
    }

    /// The runs of series number `index` on the boards of `group`, without the boards that are known to have
    /// no solution.
    pub fn unless_unsolvable(group: Group<'_>, index: usize) -> Self {
        let boards = group.0.iter().filter(|board| board.is_solvable() != Some(false));
        Self::from_cells(boards.filter_map(|board| board.cells[index].as_ref()))
    }

    pub fn rate(&self) -> Option<Rate> {
        Rate::new(self.solved, self.all)
    }

    /// The mean time to a solution, if the solver is started again whenever it fails.
    pub fn expected_ns(&self) -> Option<f64> {
        (self.solved > 0).then(|| self.total_ns / self.solved as f64)
    }
}

impl Experiment {
    pub fn has_giving_up(&self) -> bool {
        all_cells(&self.boards).any(|cell| cell.count(Status::GaveUp) > 0)
    }

    /// The numbers of the series that gave up somewhere, or that count steps as a local search does.
    pub fn incomplete_series(&self) -> Vec<usize> {
        let is_incomplete = |cell: &Cell| cell.counts_steps || cell.count(Status::GaveUp) > 0;
        let ranked = self.ranked_series().map(|(index, _)| index);
        ranked.filter(|&index| self.cells_of(index).any(is_incomplete)).collect()
    }
}

pub(super) fn table(experiment: &Experiment) -> Option<Table> {
    let incomplete = experiment.incomplete_series();
    let mut rows = Vec::new();
    for group in experiment.groups() {
        for &index in &incomplete {
            let runs = Runs::unless_unsolvable(group, index);
            let Some(rate) = runs.rate() else { continue };
            let mean = |steps: f64, count: usize| {
                let is_known = runs.counts_steps && count > 0;
                if is_known { units::significant(steps / count as f64) } else { String::new() }
            };
            rows.push(vec![
                group.label(),
                experiment.series[index].label.clone(),
                runs.all.to_string(),
                units::percent(rate.share),
                units::interval(rate),
                mean(runs.steps_solving, runs.solved),
                mean(runs.steps_giving_up, runs.gave_up),
                runs.expected_ns().map_or(format!("> {}", units::time(runs.total_ns)), units::time),
            ]);
        }
    }
    let columns = [
        experiment.label_column(),
        ("solver", Align::Left),
        ("runs", Align::Right),
        ("solved", Align::Right),
        ("95% interval", Align::Right),
        ("steps if solved", Align::Right),
        ("steps if not", Align::Right),
        ("expected time", Align::Right),
    ];
    let note = "Steps are means. The expected time is that of all runs over the number of solved ones. Boards known to have no solution are left out.";
    let title = format!("{}: success of the incomplete solvers", experiment.title());
    Table::new(title, &columns, rows, note).unless_empty()
}
