//! Counts that survive an interruption, and that can be split among machines.

mod estimate;
mod mean;
mod merge;
mod plausibility;
mod record;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::board::Problem;
use crate::contract::Context;
use crate::contract::jobs::{Ledger, Resumable};
use crate::error::Result;
use crate::sys::files::{LockedFile, folder_of, visible_entries};
use crate::sys::machine::cpu_name;
pub use estimate::estimate;
pub use merge::merge;
pub use record::Shard;
use record::{Record, refusal};

/// How often the checkpoint is saved, which bounds the finished work that a crash can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Counts the jobs of `shard` that the checkpoint at `path` does not have yet, and returns the sum of all the
/// shard's jobs. However the count ends, the file then has all the jobs that were finished.
pub fn count(
    solver: &dyn Resumable,
    problem: &Problem,
    shard: Shard,
    path: &Path,
    context: &Context,
) -> Result<u128> {
    let existing = Checkpoint::open(path, solver, problem, shard)?;
    let begun_as = match &existing {
        Some(checkpoint) => Some(checkpoint.record.scheme.clone()),
        None => scheme_of_other_shards(problem, shard, path),
    };
    let checkpoint = Mutex::new(existing);
    let writer = CheckpointWriter { problem, shard, path, context, begun_as, checkpoint };
    let outcome = solver.count_jobs(problem, &writer, context);
    let Some(checkpoint) = &mut *writer.checkpoint() else { return outcome.and(Ok(0)) };
    checkpoint.save()?;
    outcome?;
    Ok(checkpoint.record.sum)
}

/// The scheme of another shard of the same count in the folder of `path`, if there is one.
fn scheme_of_other_shards(problem: &Problem, shard: Shard, path: &Path) -> Option<String> {
    if shard == Shard::WHOLE {
        return None;
    }
    let problem_id = problem.digest();
    let files = visible_entries(folder_of(path)).ok()?;
    let is_same_count =
        |other: &Record| other.problem_id == problem_id && other.shard.count == shard.count;
    let other =
        files.iter().filter_map(|file| Record::read_if_checkpoint(file)).find(is_same_count)?;
    Some(other.scheme)
}

/// An open checkpoint file, and the record in memory, which may have progress that is not saved yet.
struct Checkpoint {
    file: LockedFile,
    record: Record,
    saved_at: Instant,
    is_saved: bool,
}

impl Checkpoint {
    fn new(file: LockedFile, record: Record) -> Self {
        Self { file, record, saved_at: Instant::now(), is_saved: true }
    }

    /// Opens the file at `path`, if it exists. It must be for this shard of `problem`, in jobs that `solver`
    /// knows.
    fn open(
        path: &Path,
        solver: &dyn Resumable,
        problem: &Problem,
        shard: Shard,
    ) -> Result<Option<Self>> {
        let Some(file) = LockedFile::open(path)? else { return Ok(None) };
        let record = Record::parse(path, &file.read(record::MAX_BYTES)?)?;
        let Record { size, colors, scheme, .. } = &record;
        let reason = if record.problem_id != problem.digest() {
            format!("is for another problem, with n = {size} and {colors} color(s)")
        } else if record.shard != shard {
            format!("is for shard {}, not {shard}", record.shard)
        } else if !solver.knows(scheme) {
            format!("was begun by another solver or version, as {scheme}; try without --solver")
        } else {
            return Ok(Some(Self::new(file, record)));
        };
        Err(refusal(path, &reason))
    }

    fn save(&mut self) -> Result<()> {
        if !self.is_saved {
            self.file.replace(self.record.to_text().as_bytes())?;
            self.saved_at = Instant::now();
            self.is_saved = true;
        }
        Ok(())
    }
}

/// The ledger of a count with a checkpoint: it asks only for the unfinished jobs, and saves their results.
struct CheckpointWriter<'a> {
    problem: &'a Problem,
    shard: Shard,
    path: &'a Path,
    context: &'a Context,
    begun_as: Option<String>,
    /// The checkpoint. For a new count it is `None` until the solver has said what the jobs are, and the file
    /// is created then.
    checkpoint: Mutex<Option<Checkpoint>>,
}

impl CheckpointWriter<'_> {
    fn checkpoint(&self) -> MutexGuard<'_, Option<Checkpoint>> {
        self.checkpoint.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger for CheckpointWriter<'_> {
    fn pending(&self, scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>> {
        let mut guard = self.checkpoint();
        let scheme = scheme();
        let Checkpoint { record, .. } = match &mut *guard {
            Some(checkpoint) => checkpoint,
            absent => {
                let record = Record::new(self.problem, scheme.clone(), jobs, self.shard);
                let file = LockedFile::create(self.path, record.to_text().as_bytes())?;
                absent.insert(Checkpoint::new(file, record))
            }
        };
        if record.scheme != scheme || record.done.len() != jobs {
            let reason =
                format!("splits the work as {}, and this version as {scheme}", record.scheme);
            return Err(refusal(self.path, &reason));
        }
        let pending: Vec<_> = record.pending().collect();
        if !pending.is_empty() {
            let simd = self.context.simd().unwrap_or_default();
            record.counted_on.insert(format!("{simd} on {}", cpu_name()));
        }
        Ok(pending)
    }

    fn begun_as(&self) -> Option<&str> {
        self.begun_as.as_deref()
    }

    fn record(&self, job: usize, count: u128) -> Result<()> {
        let Some(checkpoint) = &mut *self.checkpoint() else { return Ok(()) };
        checkpoint.record.done[job] = true;
        checkpoint.record.sum += count;
        checkpoint.is_saved = false;
        if checkpoint.saved_at.elapsed() >= SAVE_INTERVAL { checkpoint.save() } else { Ok(()) }
    }
}
