//! Timing the correct submissions, so that those with the same task can be ranked.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use queenlab_core::error::Result;

use super::graded::Grade;
use super::meter::{self, Measurement};
use super::part_mark::RIGHT;
use crate::formats::gradebook::Gradebook;
use crate::verify::Examination;

const FLAT_TIME: &str = "time does not grow with n";
/// Every program is timed once. Where noise would matter, which is among the `LEADERS` and for the flag, the
/// time is the best of `RUNS` runs. A run that takes longer than `SHORT` is not repeated.
const RUNS: usize = 3;
const LEADERS: usize = 10;
const SHORT: Duration = Duration::from_millis(500);
/// From this board size on, every real search takes measurably longer than it does on the smallest board.
const LARGE_SIZE: usize = 13;
/// A time counts as grown if it exceeds the time on the smallest board both by this duration and by
/// `MIN_GROWTH_SHARE` of that time.
const MIN_GROWTH: Duration = Duration::from_millis(3);
const MIN_GROWTH_SHARE: f64 = 0.25;

/// Times the first part of each correct submission, and flags those whose time does not grow with n. If rows
/// of `earlier` with the same task stay in the table, the new submissions are timed at the same board size as
/// those, so that the times are comparable.
pub(super) fn measure(grades: &mut [Grade<'_>], earlier: &Gradebook) -> Result<()> {
    let mut by_task: BTreeMap<String, Vec<&mut Grade<'_>>> = BTreeMap::new();
    for grade in grades.iter_mut().filter(|grade| grade.marks.verdict() == RIGHT) {
        by_task.entry(grade.task()).or_default().push(grade);
    }
    for (task, mut group) in by_task {
        let is_replaced = |row| group.iter().any(|grade| grade.student.owns(row));
        let mut kept =
            earlier.rows.iter().filter(|row| row.get("task") == task && !is_replaced(row));
        let earlier_size = kept.find_map(|row| row.measurement("n")).map(|size| size as usize);
        let size = earlier_size.or_else(|| common_size(&group));
        if let Some(size) = size {
            for grade in &mut group {
                grade.cost = grade.cost_at(size, 1)?.map(|cost| (size, cost));
            }
            group.sort_by_key(|grade| grade.cost.map_or(Duration::MAX, |(_, cost)| cost.time));
            for grade in group.iter_mut().take(LEADERS) {
                if let Some((_, first)) = grade.cost
                    && first.time <= SHORT
                    && let Some(again) = grade.cost_at(size, RUNS - 1)?
                    && again.time < first.time
                {
                    grade.cost = Some((size, again));
                }
            }
        }
        for grade in group {
            if grade.is_flat()? {
                grade.marks.flags.push(FLAT_TIME);
            }
        }
    }
    Ok(())
}

/// The board size at which most of the `group` is right, and the largest such size if there is a tie. A
/// program with a hard-coded size has no vote, so that it does not force a small size on the others.
fn common_size(group: &[&mut Grade<'_>]) -> Option<usize> {
    let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
    for examination in group.iter().filter_map(|grade| grade.timed_part()) {
        for &size in examination.right_at.keys() {
            *votes.entry(size).or_default() += usize::from(!examination.has_fixed_size);
        }
    }
    votes.into_iter().max_by_key(|&(size, votes)| (votes, size)).map(|(size, _)| size)
}

impl Grade<'_> {
    fn cost_at(&self, size: usize, most_runs: usize) -> Result<Option<Measurement>> {
        let Some(Examination { program: Some(program), right_at, .. }) = self.timed_part() else {
            return Ok(None);
        };
        let Some(call) = right_at.get(&size) else { return Ok(None) };
        let bounds = self.marks.assignment.parts[0].settings.limits.bounds();
        let mut runs = Vec::new();
        for _ in 0..most_runs {
            let Some(run) = meter::measure(program, call, bounds)? else { break };
            runs.push(run);
            if run.time > SHORT {
                break;
            }
        }
        Ok(runs.into_iter().min_by_key(|run| run.time))
    }

    /// Whether a program that counts or lists all solutions takes no longer on large boards than on the
    /// smallest, which suggests that it looks its answers up.
    fn is_flat(&self) -> Result<bool> {
        let Some(examination) = self.timed_part() else { return Ok(false) };
        let sizes = examination.sizes();
        let Some(&large) = sizes.iter().find(|&&size| size >= LARGE_SIZE) else { return Ok(false) };
        let smallest = sizes[0];
        if !examination.searches_everything || examination.has_fixed_size || smallest == large {
            return Ok(false);
        }
        let Some(start_up) = self.cost_at(smallest, RUNS)? else { return Ok(false) };

        // The smaller size is tried first, since it is quicker and already shows growth for most programs.
        for size in BTreeSet::from([large, sizes[sizes.len() - 1]]) {
            if self.cost_at(size, RUNS)?.is_none_or(|cost| has_grown(start_up.time, cost.time)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn has_grown(start_up: Duration, time: Duration) -> bool {
    time > start_up + MIN_GROWTH.max(start_up.mul_f64(MIN_GROWTH_SHARE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_jitter_of_a_start_is_not_growth() {
        let grown = |start_up, time| {
            has_grown(Duration::from_millis(start_up), Duration::from_millis(time))
        };
        assert!(!grown(1, 3) && !grown(100, 120));
        assert!(grown(1, 30) && grown(100, 200));
    }
}
