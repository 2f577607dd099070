//! Counts that survive an interruption, and that can be split among machines.

mod estimate;
mod merge;
mod plausibility;
mod record;
mod sample;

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
    let mut existing = None;
    if let Some(file) = LockedFile::open(path)? {
        let record = Record::parse(path, &file.read(record::MAX_BYTES)?)?;
        if record.problem_id != problem.digest() {
            let size = record.size;
            let colors = record.colors;
            return Err(refusal(
                path,
                &format!("is for another problem, with n = {size} and {colors} color(s)"),
            ));
        }
        if record.shard != shard {
            return Err(refusal(path, &format!("is for shard {}, not {shard}", record.shard)));
        }
        existing = Some(Open { file, record, saved_at: Instant::now(), is_saved: true });
    }
    let begun_as = match &existing {
        Some(Open { record, .. }) if !solver.knows(&record.scheme) => {
            let reason = format!(
                "was begun by another solver or version, as {}; try without --solver",
                record.scheme
            );
            return Err(refusal(path, &reason));
        }
        Some(Open { record, .. }) => Some(record.scheme.clone()),
        None => scheme_of_other_shards(problem, shard, path),
    };
    let keeper = Keeper { problem, shard, path, context, begun_as, open: Mutex::new(existing) };
    let counted = solver.count_jobs(problem, &keeper, context);
    let mut open = keeper.open();
    let saved = open.as_mut().map_or(Ok(()), Open::save);
    saved.and(counted).map(|_| open.as_ref().map_or(0, |open| open.record.sum))
}

/// The scheme of another shard of the same count in the folder of `path`, if there is one.
fn scheme_of_other_shards(problem: &Problem, shard: Shard, path: &Path) -> Option<String> {
    if shard == Shard::WHOLE {
        return None;
    }
    let problem_id = problem.digest();
    let files = visible_entries(folder_of(path)).ok()?;
    let mut records = files.iter().filter_map(|file| Record::in_file(file));
    records
        .find(|other| other.problem_id == problem_id && other.shard.count == shard.count)
        .map(|other| other.scheme)
}

/// An open checkpoint file, and the record in memory, which may have progress that is not saved yet.
struct Open {
    file: LockedFile,
    record: Record,
    saved_at: Instant,
    is_saved: bool,
}

impl Open {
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
struct Keeper<'a> {
    problem: &'a Problem,
    shard: Shard,
    path: &'a Path,
    context: &'a Context,
    begun_as: Option<String>,
    /// The checkpoint. For a new count it is `None` until the solver has said what the jobs are, and the file
    /// is created then.
    open: Mutex<Option<Open>>,
}

impl Keeper<'_> {
    fn open(&self) -> MutexGuard<'_, Option<Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger for Keeper<'_> {
    fn pending(&self, scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>> {
        let mut guard = self.open();
        let scheme = scheme();
        let open = match &mut *guard {
            Some(open) => open,
            absent => {
                let record = Record::new(self.problem, scheme.clone(), jobs, self.shard);
                let file = LockedFile::create(self.path, record.to_text().as_bytes())?;
                absent.insert(Open { file, record, saved_at: Instant::now(), is_saved: true })
            }
        };
        if (&open.record.scheme, open.record.done.len()) != (&scheme, jobs) {
            let theirs = &open.record.scheme;
            return Err(refusal(
                self.path,
                &format!("splits the work as {theirs}, and this version as {scheme}"),
            ));
        }
        let pending: Vec<_> = open.record.pending().collect();
        if !pending.is_empty() {
            let path = self.context.simd().unwrap_or_default();
            open.record.counted_on.insert(format!("{path} on {}", cpu_name()));
        }
        Ok(pending)
    }

    fn begun_as(&self) -> Option<&str> {
        self.begun_as.as_deref()
    }

    fn record(&self, job: usize, count: u128) -> Result<()> {
        let Some(open) = &mut *self.open() else { return Ok(()) };
        open.record.done[job] = true;
        open.is_saved = false;
        open.record.sum += count;
        if open.saved_at.elapsed() >= SAVE_INTERVAL { open.save() } else { Ok(()) }
    }
}
