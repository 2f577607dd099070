//! Running the jobs of a count, of which an earlier run may have done some.

use super::{Context, parallel};
use crate::board::Problem;
use crate::error::Result;
use crate::sys::digest::sha256_hex;

/// A solver that cuts a count into jobs, which are the same on every computer.
pub trait Resumable {
    /// Counts the jobs that `ledger` lists as pending, and returns the sum of their counts.
    fn count_jobs(&self, problem: &Problem, ledger: &dyn Ledger, context: &Context)
    -> Result<u128>;

    /// The approximate peak memory of a count, in bytes. `problem` must be one that the solver has accepted.
    fn bytes(&self, problem: &Problem, threads: usize) -> f64;

    /// Whether this solver can cut a count into jobs in the way that is named `scheme`.
    fn knows(&self, scheme: &str) -> bool;
}

/// Says which jobs of a count to do, and is told their results.
pub trait Ledger: Sync {
    /// The indices of the jobs that are still to be done, out of `jobs` in all. `scheme` returns the name of
    /// the way in which the count was cut into jobs.
    fn pending(&self, scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>>;

    /// Is told the `count` of a finished job, on that job's thread. After an error no further job starts.
    fn record(&self, job: usize, count: u128) -> Result<()>;

    /// Is called just before a job starts, on its thread. After an error no further job starts.
    fn begin(&self) -> Result<()> {
        Ok(())
    }

    /// The scheme under which this count, or another shard of it, was begun.
    fn begun_as(&self) -> Option<&str> {
        None
    }
}

/// The ledger of a count without a checkpoint: it asks for all jobs and records nothing.
pub(crate) struct NoCheckpoint;

impl Ledger for NoCheckpoint {
    fn pending(&self, _scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>> {
        Ok((0..jobs).collect())
    }

    fn record(&self, _job: usize, _count: u128) -> Result<()> {
        Ok(())
    }
}

/// The name of a scheme, which is a way to cut a count into jobs. It is `name` followed by a digest of what
/// the jobs consist of, so that a change in them cannot go unnoticed.
///
/// Checkpoints store this. A change in what any job adds up to needs a new name, and the old
/// scheme must then stay available for the files that use it.
pub(crate) fn scheme(name: &str, content: impl Iterator<Item = impl AsRef<[u8]>>) -> String {
    format!("{name}-{:.8}", sha256_hex(content))
}

/// Runs `count` on each of the `pending` jobs in parallel, records the results in `ledger`, and returns their
/// sum. Each thread gets its own working memory from `new_scratch`.
pub(crate) fn run<Scratch: Send>(
    pending: &[usize],
    ledger: &dyn Ledger,
    context: &Context,
    new_scratch: impl Fn() -> Scratch + Sync,
    count: impl Fn(&mut Scratch, usize) -> Result<u128> + Sync,
) -> Result<u128> {
    parallel::sum(context, pending.len(), new_scratch, |scratch, index| {
        ledger.begin()?;
        let count = count(scratch, pending[index])?;
        ledger.record(pending[index], count)?;
        Ok(count)
    })
}
