//! The studies (the `compare` commands) that the rows came from, and whether all their shards are present.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use queenlab_core::checkpoint::Shard;
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::wording::{counted, joined};

use crate::measurements::Row;

/// The most shards that a message names.
const MOST_NAMED: usize = 20;

#[derive(Default)]
pub(super) struct Studies {
    pub commands: BTreeSet<String>,
    /// The studies that were split into shards, by their command and their number of shards.
    sharded: BTreeMap<(String, usize), Shards>,
}

#[derive(Default)]
struct Shards {
    /// The number of boards in the whole study.
    boards: usize,
    /// For each shard number, the name and the size of each board that has a row.
    seen: BTreeMap<usize, HashSet<(String, usize)>>,
}

impl Studies {
    pub fn add(&mut self, row: &Row) {
        if !row.study.is_empty() && !self.commands.contains(&row.study) {
            self.commands.insert(row.study.clone());
        }
        if let Some((index, count)) = row.shard.zip(row.shards) {
            let shards = self.sharded.entry((row.study.clone(), count)).or_default();
            shards.boards = row.boards.unwrap_or(0);
            shards.seen.entry(index).or_default().insert((row.problem.clone(), row.n));
        }
    }

    /// Returns an error if there are several sharded studies and one of them lacks a shard. Several complete
    /// studies may share a report, but the shards of one study cannot fill the gaps of another.
    pub fn require_matching_shards(&self) -> Result<()> {
        let lacks_a_shard =
            self.sharded.iter().any(|((_, count), shards)| shards.seen.len() < *count);
        if self.sharded.len() < 2 || !lacks_a_shard {
            return Ok(());
        }
        let studies = self.sharded.iter().take(2).map(|((command, count), shards)| {
            format!("{} of `{command}`", named(shards.seen.keys().copied(), *count))
        });
        Err(Error::Input(format!(
            "these are shards of different studies, so they cannot be joined: {}",
            joined(studies, "; ")
        )))
    }

    /// A warning for the shards that are missing, and one for each shard that is unfinished.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (&(_, count), shards) in &self.sharded {
            let missing = count - shards.seen.len();
            if missing > 0 {
                let indices = (1..=count).filter(|index| !shards.seen.contains_key(index));
                let verb = if missing == 1 { "is" } else { "are" };
                warnings.push(format!("{} {verb} missing", named(indices, count)));
            }
            for (&index, seen) in &shards.seen {
                let shard = Shard { index, count };
                let lacking = shard.share_of(shards.boards).saturating_sub(seen.len());
                if lacking > 0 {
                    let boards = counted(lacking, "board");
                    warnings.push(format!("shard {shard} is unfinished: it lacks {boards}"));
                }
            }
        }
        warnings
    }
}

/// Names the shards with these `indices`, as in "shard 2/4" or "shards 2/4, 3/4".
fn named(indices: impl Iterator<Item = usize>, count: usize) -> String {
    let mut names: Vec<_> =
        indices.take(MOST_NAMED + 1).map(|index| format!("{index}/{count}")).collect();
    if let Some(last) = names.get_mut(MOST_NAMED) {
        *last = "and more".into();
    }
    format!("shard{} {}", if names.len() == 1 { "" } else { "s" }, names.join(", "))
}
