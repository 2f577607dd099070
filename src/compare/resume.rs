//! Checking, for `--resume`, that the rows already in the CSV belong to this comparison.

use std::collections::{BTreeSet, HashMap};

use queenlab_core::checkpoint::Shard;
use queenlab_core::contract::nanoseconds;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::printable;

use super::Comparison;
use super::rows::Entrant;
use crate::instances::Instance;
use crate::measurements::{Clock, Row, Status};

impl Comparison<'_> {
    /// Refuses to continue `rows` that were taken under other settings, by another program of the
    /// same name, or on another board of the same name. Returns notes for the user.
    pub(crate) fn require_same_settings(&self, rows: &[Row]) -> Result<Vec<String>> {
        let entrants = self.entrants();
        let mut boards = HashMap::new();
        for Instance { name, problem, .. } in &self.instances {
            boards.insert((name.as_str(), problem.size()), problem.digest());
        }
        let mut notes = BTreeSet::new();
        for row in rows {
            let mut difference = self.other_setting(row);
            if boards.get(&(row.problem.as_str(), row.n)).is_some_and(|id| *id != row.problem_id) {
                difference = difference.or(Some(format!("another board in {}", row.problem)));
            }
            match entrants.iter().find(|entrant| entrant.solver.name() == row.solver) {
                Some(entrant) if entrant.took(row) => {
                    // Rows of schemas before 3 hold the thread count of the run, even for a solver that could
                    // not use it. So both numbers are accepted.
                    let threads = [self.threads, self.threads_of(entrant.solver)];
                    if !threads.contains(&row.threads) {
                        difference = difference.or(Some(format!("--threads {}", row.threads)));
                    }
                }
                Some(_) if row.clock == Clock::Process && row.setup.is_empty() => {
                    notes.insert(format!(
                        "the CSV does not say which command {} was, so those rows are kept apart and its samples are taken anew",
                        row.solver
                    ));
                }
                Some(entrant) => difference = difference.or(Some(other_entrant(entrant, row))),
                None => {}
            }
            if let Some(setting) = difference {
                return Err(Error::Input(format!(
                    "--resume needs the same settings, but the CSV was made with {setting}"
                )));
            }
        }
        Ok(notes.into_iter().collect())
    }

    /// Describes the first setting in which `row` differs from this comparison, if there is one.
    fn other_setting(&self, row: &Row) -> Option<String> {
        let shard = row.shard.zip(row.shards).map(|(index, count)| Shard { index, count });
        if shard != self.shard {
            Some(shard.map_or("no --shard".into(), |shard| format!("--shard {shard}")))
        } else if shard.is_some() && row.study != printable(&self.study) {
            // With another command, this shard would get other boards, or would not match the other shards.
            Some(format!("`{}`", row.study))
        } else if row.task != self.task {
            Some(format!("--task {}", row.task))
        } else if !self.instances.iter().any(|instance| instance.problem.colors() == row.colors) {
            Some(if row.colors == 2 { "--two-color" } else { "one color" }.into())
        } else if row.clock == Clock::Solver && row.threads != self.threads {
            Some(format!("--threads {}", row.threads))
        } else if row.seed.is_some_and(|seed| seed != self.seed_of(row.round)) {
            Some("another --seed".into())
        } else if row.status == Status::Timeout && row.timeout_ns > Some(nanoseconds(self.timeout))
        {
            Some("a longer --timeout".into())
        } else if row.memory_limit_bytes != self.memory_bytes {
            let megabytes = row.memory_limit_bytes.map(|bytes| bytes / 1_000_000);
            Some(
                megabytes.map_or("no --memory".into(), |megabytes| format!("--memory {megabytes}")),
            )
        } else {
            None
        }
    }
}

/// Describes how the solver that took `row` differs from `entrant`, which has the same name.
fn other_entrant(entrant: &Entrant<'_>, row: &Row) -> String {
    if row.setup == entrant.setup && row.engine_version == entrant.engine_version {
        format!("another build of {} ({}, and now {})", row.solver, row.build, entrant.build)
    } else if row.setup == entrant.setup {
        format!(
            "another version of {} ({}, and now {})",
            row.solver, row.engine_version, entrant.engine_version
        )
    } else {
        format!("{} as {:?}, not {:?}", row.solver, row.setup, entrant.setup)
    }
}
