//! Why some figures of a report may mislead.

use std::collections::BTreeSet;

use queenlab_core::sys::wording::{counted, joined};

use super::Report;
use super::cell::TimeKind;
use super::scores::Scoring;
use super::summary::{Series, Summary};
use super::units;
use crate::measurements::Clock;

/// A solver is taken to have waited, as on a busy machine, if its total wall time is more than this many
/// times its CPU time, and also longer by more than `LEAST_WAIT_NS`.
const WAITING_FACTOR: f64 = 1.5;
const LEAST_WAIT_NS: f64 = 0.2e9;

impl Report {
    /// Warnings that say why some figures may mislead.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = self.summary.studies.gaps_in_shards();
        warnings.extend(self.mixed_conditions());
        warnings.extend(self.warnings_about_the_run());
        for experiment in &self.summary.experiments {
            if experiment.boards_that_moved > 0 {
                warnings.push(format!(
                    "the solvers did not share a machine on {}, since a shard went on elsewhere",
                    counted(experiment.boards_that_moved, "board")
                ));
            } else if experiment.shard_machines > 1 {
                warnings.push(format!(
                    "the shards ran on {} kinds of machine, so compare solvers with each other, and not boards",
                    experiment.shard_machines
                ));
            }
        }
        if self.summary.experiments.iter().any(|experiment| experiment.time == TimeKind::Cpu) {
            warnings.push("these are CPU times, but the time limits were wall times".into());
        }
        if self.summary.experiments.iter().any(|experiment| experiment.time == TimeKind::Reported) {
            warnings.push("engines report their times in their own ways, some only to 10 ms; a 0 is taken for 1 ms, and the limits were wall times".into());
        }
        warnings
    }

    /// The warnings that can arise from a single run of `compare`, about things that its tables do not show.
    pub(crate) fn warnings_about_the_run(&self) -> Vec<String> {
        let has_waited = |series: &&Series| {
            series.wall_ns > WAITING_FACTOR * series.cpu_ns
                && series.wall_ns > series.cpu_ns + LEAST_WAIT_NS
        };
        let waiting: BTreeSet<_> =
            self.summary.series().filter(has_waited).map(|series| &series.label).collect();
        let mut warnings = Vec::new();
        if !waiting.is_empty() {
            warnings.push(format!(
                "the wall time of {} is far above the CPU time, as on a busy machine; `report --time cpu` ranks by CPU time",
                joined(waiting, ", ")
            ));
        }
        for scoring in self.summary.experiments.iter().map(Scoring::new) {
            if let Some(limit) = scoring.limit_that_cuts_runs_short() {
                warnings.push(format!(
                    "the time limits differ, so all runs are scored at the limit of {}, and a slower one counts as unsolved",
                    units::time(limit)
                ));
            }
        }
        warnings
    }

    fn mixed_conditions(&self) -> Vec<String> {
        let all = || self.summary.series().chain(self.baseline.iter().flat_map(Summary::series));
        let mut warnings = Vec::new();
        let programs = all().filter(|series| series.conditions.clock == Clock::Process);
        let programs: BTreeSet<_> = programs.map(|series| &series.label).collect();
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
        warn_if_mixed("numbers of jobs", &|series| {
            series.jobs.iter().map(usize::to_string).collect()
        });
        warn_if_mixed("machines", &|series| vec![self.summary.machine_of(series)]);
        warn_if_mixed("vector instructions", &|series| series.simd.iter().cloned().collect());
        warnings
    }
}
