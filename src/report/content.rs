//! The content of a report and the list of its tables, independent of the output format.

use super::baseline::Changes;
use super::finding::Finding;
use super::groups::Detail;
use super::standings::{Pair, Standings};
use super::summary::{Experiment, Summary};
use super::table::Table;
use super::{details, growth, overview, success, transition, work};

pub(super) struct Content {
    pub summary: Summary,
    pub finding: Finding,
    /// An earlier run to compare with.
    pub baseline: Option<Summary>,
    pub detail: Detail,
    /// The two solvers of the paired test and the scatter plot, if the user has named them.
    pub pair: Option<Pair>,
    /// Whether the rows' wall times have been replaced by their CPU times.
    pub has_cpu_times: bool,
}

impl Content {
    pub fn standings<'a>(&self, experiment: &'a Experiment) -> Standings<'a> {
        Standings::new(experiment, self.pair.as_ref())
    }

    pub fn changes(&self, experiment: &Experiment) -> Option<Changes> {
        self.baseline.as_ref().map(|earlier| Changes::since(earlier, experiment))
    }

    /// The few tables that `queenlab compare` prints when it ends.
    pub fn main_tables(&self, experiment: &Experiment) -> Vec<Table> {
        let mut tables: Vec<_> = overview::table(experiment, self.detail).into_iter().collect();
        tables.extend(transition::tables(experiment));
        if experiment.has_many_boards() {
            tables.extend(self.standings(experiment).tables().into_iter().next());
        }
        tables.extend(success::table(experiment).filter(|_| experiment.has_giving_up()));
        tables
    }

    /// All tables of a full report on `experiment`, in order. Text, Markdown, LaTeX and HTML all use this
    /// list.
    pub fn tables(&self, experiment: &Experiment, detail: Detail) -> Vec<Table> {
        let mut tables: Vec<_> = overview::table(experiment, detail).into_iter().collect();
        tables.extend(self.changes(experiment).map(|changes| changes.table));
        tables.extend(growth::time_table(experiment));
        tables.extend(details::table(experiment, detail));
        tables.extend(transition::tables(experiment));
        tables.extend(self.standings(experiment).tables());
        tables.extend(success::table(experiment));
        tables.extend(work::tables(experiment));
        tables.extend(growth::work_table(experiment));
        tables
    }
}
