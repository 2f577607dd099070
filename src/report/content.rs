//! What a report says, in whatever form it is written.

use std::collections::BTreeSet;

use super::finding::Finding;
use super::groups::Detail;
use super::summary::{Experiment, Series, Summary};
use super::table::Table;
use super::{baseline, details, growth, overview, standings, success, transition, work};
use crate::formats::measurements::Clock;
use crate::sys::wording::joined;

pub(super) struct Content {
    pub summary: Summary,
    pub finding: Finding,
    /// An earlier run to compare with.
    pub baseline: Option<Summary>,
    pub detail: Detail,
}

impl Content {
    /// Why some times may not be comparable.
    pub fn warnings(&self) -> Vec<String> {
        let all = || self.summary.series().chain(self.baseline.iter().flat_map(Summary::series));
        let mut warnings = Vec::new();
        let programs = all().filter(|series| series.conditions.clock == Clock::Process);
        let programs = BTreeSet::from_iter(programs.map(|series| &series.label));
        if !programs.is_empty() && all().any(|series| series.conditions.clock == Clock::Solver) {
            warnings.push(format!(
                "the times of {} include starting a program, and the others do not, so compare only long ones",
                joined(programs, ", ")
            ));
        }
        let mut warn_if_mixed = |what: &str, values_of: &dyn Fn(&Series) -> Vec<String>| {
            let values: BTreeSet<_> =
                all().flat_map(values_of).filter(|value| !value.is_empty()).collect();
            if values.len() > 1 {
                warnings.push(format!("these times mix {what}: {}", joined(values, "; ")));
            }
        };
        warn_if_mixed("thread counts", &|series| vec![series.conditions.threads.to_string()]);
        warn_if_mixed("machines", &|series| vec![self.summary.machine_of(series)]);
        warn_if_mixed("vector instructions", &|series| series.simd.iter().cloned().collect());
        warnings
    }

    /// The few tables that `compare` ends with.
    pub fn main_tables(&self, experiment: &Experiment) -> Vec<Table> {
        let mut tables = Vec::from_iter(overview::table(experiment, self.detail));
        tables.extend(transition::tables(experiment));
        tables.extend(standings::table(experiment).filter(|_| experiment.has_many_boards()));
        tables.extend(success::table(experiment).filter(|_| experiment.has_giving_up()));
        tables
    }

    pub fn tables(&self, experiment: &Experiment, detail: Detail) -> Vec<Table> {
        let mut tables = Vec::from_iter(overview::table(experiment, detail));
        tables.extend(self.baseline.as_ref().map(|earlier| baseline::table(experiment, earlier)));
        tables.extend(growth::time_table(experiment));
        tables.extend(details::table(experiment, detail));
        tables.extend(transition::tables(experiment));
        tables.extend(standings::table(experiment));
        tables.extend(success::table(experiment));
        tables.extend(work::tables(experiment));
        tables.extend(growth::work_table(experiment));
        tables
    }
}
