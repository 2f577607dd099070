//! What a report says, in whatever form it is written.

use std::collections::BTreeSet;

use super::finding::Finding;
use super::summary::{Series, Summary};
use super::table::Table;
use super::{baseline, details, overview};
use crate::sys::wording::joined;

pub(super) struct Content {
    pub summary: Summary,
    pub finding: Finding,
    /// An earlier run to compare with.
    pub baseline: Option<Summary>,
}

impl Content {
    /// Why some times may not be comparable.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut warn_if_mixed = |what: &str, values_of: fn(&Series) -> Vec<String>| {
            let series =
                self.summary.series().chain(self.baseline.iter().flat_map(Summary::series));
            let values: BTreeSet<_> =
                series.flat_map(values_of).filter(|value| !value.is_empty()).collect();
            if values.len() > 1 {
                warnings.push(format!("these times mix {what}: {}", joined(values, "; ")));
            }
        };
        warn_if_mixed("clocks (a process's time includes its start-up)", |series| {
            vec![series.conditions.clock.to_string()]
        });
        warn_if_mixed("thread counts", |series| vec![series.conditions.threads.to_string()]);
        warn_if_mixed("machines", |series| vec![series.conditions.cpu.clone()]);
        warn_if_mixed("vector instructions", |series| series.simd.iter().cloned().collect());
        warnings
    }

    pub fn tables(&self) -> Vec<Table> {
        let mut tables = Vec::new();
        for experiment in &self.summary.experiments {
            tables.push(overview::table(experiment));
            tables
                .extend(self.baseline.as_ref().map(|earlier| baseline::table(experiment, earlier)));
            tables.extend(details::growth_table(experiment));
            tables.push(details::table(experiment));
        }
        tables
    }
}
