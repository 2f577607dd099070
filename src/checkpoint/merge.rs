//! Adding up the shards of one count.

use std::collections::HashMap;
use std::path::PathBuf;

use super::record::{MAX_BYTES, Record};
use crate::formats::text::read_bytes;
use crate::{Error, Problem, Result};

/// More faults than this are only counted.
const FAULTS_NAMED: usize = 10;

/// The total, and the problem if it is an open board of one color. The files must be each shard of
/// one count exactly once, all finished.
pub(crate) fn merge(paths: &[PathBuf]) -> Result<(u128, Option<Problem>)> {
    // Only what merging needs is kept of each file, since there may be thousands.
    let mut shards = Vec::new();
    for path in paths {
        let record = Record::parse(path, &read_bytes(path, MAX_BYTES)?.1)?;
        let (left, jobs) = (record.pending().count(), record.done.len());
        shards.push((path.display(), Record { done: Vec::new(), ..record }, jobs, left));
    }
    // The count that most files belong to is taken for the one that is meant.
    let kind = |record: &Record, jobs: usize| {
        (record.problem_id.clone(), record.scheme.clone(), record.shard.count, jobs)
    };
    let mut votes = HashMap::new();
    shards
        .iter()
        .for_each(|(_, record, jobs, _)| *votes.entry(kind(record, *jobs)).or_insert(0) += 1);
    let leader = shards.iter().rev().max_by_key(|(_, record, jobs, _)| votes[&kind(record, *jobs)]);
    let (leader_name, leader, leader_jobs, _) =
        leader.ok_or_else(|| Error::Input("there are no files to merge".into()))?;

    let (mut holders, mut faults, mut total) = (HashMap::new(), Vec::new(), 0);
    for (name, record, jobs, left) in &shards {
        let shard = record.shard;
        if record.problem_id != leader.problem_id {
            faults.push(format!("{name} is for another problem than {leader_name}"));
        } else if kind(record, *jobs) != kind(leader, *leader_jobs) {
            faults.push(format!("{name} (shard {shard}) is from another split of the work than {leader_name} (shard {})", leader.shard));
        } else if let Some(earlier) = holders.insert(shard.index, name) {
            faults.push(format!("shard {shard} is repeated, in {earlier} and {name}"));
        } else if *left > 0 {
            faults.push(format!("{name} is unfinished, with {left} jobs left"));
        } else {
            total += record.sum;
        }
    }
    let missing = (1..=leader.shard.count).filter(|index| !holders.contains_key(index));
    faults.extend(missing.map(|index| format!("shard {index}/{} is missing", leader.shard.count)));
    if faults.len() > FAULTS_NAMED {
        let more = faults.split_off(FAULTS_NAMED).len();
        faults.push(format!("and {more} more"));
    }
    match faults.is_empty() {
        true => Ok((
            total,
            Some(Problem::open(leader.size)).filter(|open| open.digest() == leader.problem_id),
        )),
        false => Err(Error::Input(format!("cannot merge: {}", faults.join("; ")))),
    }
}
