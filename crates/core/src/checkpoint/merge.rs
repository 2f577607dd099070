//! Adding up the shards of one count.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::plausibility;
use super::record::{MAX_BYTES, Record, Shard};
use crate::board::Problem;
use crate::board::published::{all_published, published_count, require_published};
use crate::contract::Context;
use crate::error::{Error, Result};
use crate::sys::files;
use crate::sys::wording::{counted, joined};

/// The most faults that an error message describes. For the rest it gives only their number.
const MAX_FAULTS_SHOWN: usize = 10;

/// What all shards of one count have in common.
#[derive(PartialEq, Eq, Hash)]
struct Split {
    problem_id: String,
    size: usize,
    colors: usize,
    scheme: String,
    shards: usize,
    jobs: usize,
}

/// The part of one checkpoint that merging needs. The rest is not kept, since there may be thousands of
/// files.
struct Part {
    name: String,
    split: Split,
    shard: Shard,
    jobs_left: usize,
    sum: u128,
    file_id: Option<String>,
    counted_on: BTreeSet<String>,
}

pub struct Merged {
    pub total: u128,
    /// Notes for the user on which further checks of the total were made, and which were not possible.
    pub notes: Vec<String>,
}

impl Part {
    fn read(path: &Path) -> Result<Self> {
        let record = Record::parse(path, &files::read(path, MAX_BYTES)?)?;
        let jobs_left = record.pending().count();
        let Record { problem_id, size, colors, scheme, shard, done, sum, file_id, counted_on } =
            record;
        let split =
            Split { problem_id, size, colors, scheme, shards: shard.count, jobs: done.len() };
        let name = path.display().to_string();
        Ok(Self { name, split, shard, jobs_left, sum, file_id, counted_on })
    }
}

/// Adds up the checkpoints in `paths`, which must be the shards of one count, all finished. A shard may have
/// been counted more than once. If `expected` is given, the files must be for that problem.
pub fn merge(paths: &[PathBuf], expected: Option<&Problem>, context: &Context) -> Result<Merged> {
    let parts = paths.iter().map(|path| Part::read(path)).collect::<Result<Vec<_>>>()?;
    if let Some(expected_id) = expected.map(Problem::digest)
        && let Some(other) = parts.iter().find(|part| part.split.problem_id != expected_id)
    {
        let (name, size) = (&other.name, other.split.size);
        let message = format!("cannot merge: {name} is for another problem, with n = {size}");
        return Err(Error::Input(message));
    }
    // If the files belong to different counts, the count with the most files is taken to be the intended one,
    // and the other files are reported.
    let mut votes = HashMap::new();
    for part in &parts {
        *votes.entry(&part.split).or_insert(0) += 1;
    }
    let Some(reference) = parts.iter().rev().max_by_key(|part| votes[&part.split]) else {
        return Err(Error::Input("there are no files to merge".into()));
    };

    refuse_any(faults_in(&parts, reference), Error::Input)?;
    let mut by_shard: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for part in &parts {
        by_shard.entry(part.shard.index).or_default().push(part);
    }
    let counts: Vec<_> = by_shard.into_values().collect();
    refuse_any(counts.iter().filter_map(|same| difference_in(same)).collect(), Error::Check)?;

    let total = counts.iter().map(|same| same[0].sum).sum();
    let mut notes: Vec<_> = note_on_repeats(&counts, &reference.split).into_iter().collect();
    match expected.cloned().or_else(|| reference.split.open_board()) {
        Some(problem) if published_count(&problem).is_some() => {
            require_published("the sum of the shards", &problem, total)?;
        }
        Some(problem) => {
            notes.push(plausibility::check(&problem, total, reference.split.jobs, context)?)
        }
        None => notes.push(
            "to hold the total against a Monte Carlo estimate, give the problem after --".into(),
        ),
    }
    Ok(Merged { total, notes })
}

impl Split {
    /// The problem, if it is an open board with well-known rules. Any other board cannot be rebuilt, since the files hold only its
    /// digest.
    fn open_board(&self) -> Option<Problem> {
        let board = Problem::open(self.size);
        let board = if self.colors == 2 { board.with_two_colors().ok()? } else { board };
        let with_rules = |(rules, _): (&str, _)| board.clone().with_rules(rules.parse().ok()?).ok();
        all_published().filter_map(with_rules).find(|board| board.digest() == self.problem_id)
    }
}

fn refuse_any(mut faults: Vec<String>, error: fn(String) -> Error) -> Result<()> {
    if faults.is_empty() {
        return Ok(());
    }
    if faults.len() > MAX_FAULTS_SHOWN {
        let more = faults.split_off(MAX_FAULTS_SHOWN).len();
        faults.push(format!("and {more} more"));
    }
    Err(error(format!("cannot merge: {}", faults.join("; "))))
}

/// An error message if the files in `same`, which are separate counts of one shard, do not all have the same
/// sum.
fn difference_in(same: &[&Part]) -> Option<String> {
    let Part { shard, sum, .. } = same[0];
    if same.iter().all(|part| part.sum == *sum) {
        return None;
    }
    let sums = joined(same.iter().map(|part| format!("{} in {}", part.sum, part.name)), " and to ");
    Some(format!(
        "shard {shard} adds up to {sums}, so a count is wrong; count it again, and leave out the file that differs"
    ))
}

/// A note on how many shards were counted more than once, if any were. `counts` holds the files of each
/// shard.
fn note_on_repeats(counts: &[Vec<&Part>], split: &Split) -> Option<String> {
    let repeated: Vec<_> = counts.iter().filter(|same| same.len() > 1).collect();
    if repeated.is_empty() {
        return None;
    }
    let used_other_hardware = |same: &[&Part]| {
        let known = || same.iter().map(|part| &part.counted_on).filter(|set| !set.is_empty());
        known().any(|one| known().any(|other| one.is_disjoint(other)))
    };
    let on_other_hardware = repeated.iter().filter(|same| used_other_hardware(same)).count();
    let jobs: usize = repeated.iter().map(|same| same[0].shard.share_of(split.jobs)).sum();
    // The percentage is rounded down, so that "100%" means all jobs.
    let percent = (10_000 * jobs as u64 / split.jobs.max(1) as u64) as f64 / 100.0;
    Some(format!(
        "{} of {} ({percent}% of the jobs) had the same sum when counted again, {on_other_hardware} of them on another CPU model or vector path",
        repeated.len(),
        counted(split.shards, "shard")
    ))
}

/// The reasons why `parts` are not a complete set of finished shards of the count that `reference` belongs to.
fn faults_in(parts: &[Part], reference: &Part) -> Vec<String> {
    let mut faults = Vec::new();
    let mut file_of_shard = HashMap::new();
    for Part { name, split, shard, jobs_left, file_id, .. } in parts {
        if split.problem_id != reference.split.problem_id {
            faults.push(format!("{name} is for another problem than {}", reference.name));
        } else if split.shards == reference.split.shards && split.scheme != reference.split.scheme {
            faults.push(format!(
                "{name} is cut as {}, and {} as {}; count it again, in the folder of the others or with their --solver",
                split.scheme, reference.name, reference.split.scheme
            ));
        } else if *split != reference.split {
            faults.push(format!(
                "{name} (shard {shard}) is from another split of the work than {} (shard {})",
                reference.name, reference.shard
            ));
        } else if let Some(earlier) = file_of_shard.insert((shard.index, file_id), name) {
            faults.push(format!(
                "shard {shard} is repeated, in {earlier} and {name}, and nothing shows that they were counted apart; to check a shard, count it into a new file"
            ));
        } else if *jobs_left > 0 {
            faults.push(format!("{name} is unfinished, with {jobs_left} jobs left"));
        }
    }
    let shards = reference.split.shards;
    let present: BTreeSet<_> = file_of_shard.keys().map(|(index, _)| index).collect();
    let missing = (1..=shards).filter(|index| !present.contains(index));
    faults.extend(missing.map(|index| format!("shard {index}/{shards} is missing")));
    faults
}
