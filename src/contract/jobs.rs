//! Running the jobs of a count, of which an earlier run may have done some.

use super::{Context, parallel};
use crate::board::Problem;
use crate::error::Result;
use crate::sys::digest::sha256_hex;

/// A solver that cuts a count into jobs, which are the same on every computer.
pub(crate) trait Resumable {
    /// The sum of the jobs that `ledger` asks for.
    fn count_jobs(&self, problem: &Problem, ledger: &dyn Ledger, context: &Context)
    -> Result<u128>;

    /// About the most memory that a count takes, on a problem that it has accepted.
    fn bytes(&self, problem: &Problem, threads: usize) -> f64;

    /// Whether it cuts work as `scheme` names.
    fn knows(&self, scheme: &str) -> bool;
}

/// Says which jobs of a count to do, and is told their results.
pub(crate) trait Ledger: Sync {
    /// Those of the `jobs` jobs that are still to be done. `scheme` names how the work was cut.
    fn pending(&self, scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>>;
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

/// Does all jobs and keeps nothing.
pub(crate) struct Everything;

impl Ledger for Everything {
    fn pending(&self, _scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>> {
        Ok((0..jobs).collect())
    }

    fn record(&self, _job: usize, _count: u128) -> Result<()> {
        Ok(())
    }
}

/// `name` with a digest of what the jobs consist of, so that a change in them cannot go unnoticed.
///
/// Checkpoints store this. A change in what any job adds up to needs a new name, and the old
/// scheme must then stay available for the files that use it.
pub(crate) fn scheme<Bytes: AsRef<[u8]>>(
    name: &str,
    content: impl Iterator<Item = Bytes>,
) -> String {
    format!("{name}-{:.8}", sha256_hex(content))
}

/// The sum of `count` over the `pending` jobs.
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
        ledger.record(pending[index], count).map(|()| count)
    })
}
