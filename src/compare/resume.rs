//! Checking, for `--resume`, that the rows already in the CSV belong to this comparison.

use std::collections::{BTreeSet, HashMap};

use queenlab_core::checkpoint::Shard;
use queenlab_core::contract::nanoseconds;
use queenlab_core::error::{Error, Result};
use queenlab_core::instances::Instance;
use queenlab_core::sys::wording::printable;

use super::Comparison;
use super::rows::SolverIdentity;
use crate::measurements::{Clock, Row, Status};

impl Comparison<'_> {
    /// Refuses to continue `rows` that were taken under other settings, by another program of the
    /// same name, or on another board of the same name. Returns notes for the user.
    pub(crate) fn require_same_settings<'r>(
        &self,
        rows: impl Iterator<Item = &'r Row>,
    ) -> Result<BTreeSet<String>> {
        let identities = self.identities();
        let mut boards = HashMap::new();
        for Instance { name, problem, .. } in &self.instances {
            boards.insert((name.as_str(), problem.size()), problem.digest());
        }
        let mut notes = BTreeSet::new();
        for row in rows {
            if let Some(setting) = self.different_setting(row) {
                return Err(made_with(setting));
            }
            if boards.get(&(row.problem.as_str(), row.n)).is_some_and(|id| *id != row.problem_id) {
                return Err(made_with(format!("another board in {}", row.problem)));
            }
            let namesake = identities.iter().find(|identity| identity.solver.name() == row.solver);
            let Some(identity) = namesake else { continue };
            let command_is_unknown = row.clock == Clock::Process && row.setup.is_empty();
            if identity.matches(row) {
                // Rows of schemas before 3 hold the thread count of the run, even for a solver that could
                // not use it. So both numbers are accepted.
                if ![self.threads, self.threads_for(identity.solver)].contains(&row.threads) {
                    return Err(made_with(format!("--threads {}", row.threads)));
                }
            } else if command_is_unknown {
                notes.insert(format!(
                    "the CSV does not say which command {} was, so those rows are kept apart and its samples are taken anew",
                    row.solver
                ));
            } else {
                return Err(made_with(different_solver(identity, row)));
            }
        }
        Ok(notes)
    }

    /// Describes the first setting in which `row` differs from this comparison, if there is one.
    fn different_setting(&self, row: &Row) -> Option<String> {
        let shard = row.shard.zip(row.shards).map(|(index, count)| Shard { index, count });
        if shard != self.shard {
            Some(shard.map_or("no --shard".into(), |shard| format!("--shard {shard}")))
        } else if shard.is_some() && row.study != printable(&self.study) {
            // With another command, this shard would get other boards, or would not match the other shards.
            Some(format!("`{}`", row.study))
        } else if row.task != self.task {
            Some(format!("--task {}", row.task))
        } else if row.unique != self.unique {
            Some(if row.unique { "--unique" } else { "no --unique" }.into())
        } else if !self.instances.iter().any(|instance| instance.problem.colors() == row.colors) {
            Some(if row.colors == 2 { "--two-color" } else { "one color" }.into())
        } else if !self.instances.iter().any(|it| it.problem.rules().to_string() == row.rules) {
            Some(format!("--rules {}", row.rules))
        } else if row.clock == Clock::Solver && row.threads != self.threads {
            Some(format!("--threads {}", row.threads))
        } else if row.seed.is_some_and(|seed| seed != self.seed_for(row.round)) {
            Some("another --seed".into())
        } else if row.status == Status::Timeout && row.timeout_ns > Some(nanoseconds(self.timeout))
        {
            Some("a longer --timeout".into())
        } else if row.memory_limit_bytes != self.memory_bytes {
            let flag =
                row.memory_limit_bytes.map(|bytes| format!("--memory {}", bytes / 1_000_000));
            Some(flag.unwrap_or("no --memory".into()))
        } else {
            None
        }
    }
}

fn made_with(setting: String) -> Error {
    Error::Input(format!("--resume needs the same settings, but the CSV was made with {setting}"))
}

/// Describes how the solver that took `row` differs from `identity`, which has the same name.
fn different_solver(identity: &SolverIdentity<'_>, row: &Row) -> String {
    let SolverIdentity { setup, engine_version: version, build, .. } = identity;
    let name = &row.solver;
    if row.setup != *setup {
        format!("{name} as {:?}, not {setup:?}", row.setup)
    } else if row.engine_version != *version {
        format!("another version of {name} ({}, and now {version})", row.engine_version)
    } else {
        format!("another build of {name} ({}, and now {build})", row.build)
    }
}
