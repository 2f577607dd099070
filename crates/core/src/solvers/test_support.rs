//! What the tests of `join` and `parity` share.

use std::sync::Mutex;

use super::Registry;
use crate::board::Problem;
use crate::contract::Context;
use crate::contract::jobs::Ledger;
use crate::error::Result;
use crate::sys::simd::SimdPath;

/// A ledger that asks for all jobs, and keeps the count of each.
#[derive(Default)]
struct JobCounts(Mutex<Vec<(usize, u128)>>);

impl Ledger for JobCounts {
    fn pending(&self, _scheme: &dyn Fn() -> String, jobs: usize) -> Result<Vec<usize>> {
        Ok((0..jobs).collect())
    }

    fn record(&self, job: usize, count: u128) -> Result<()> {
        self.0.lock().unwrap().push((job, count));
        Ok(())
    }
}

/// Asserts that `count_on` gives the count of the solver `witness` on every vector path, and the same sum for
/// each job. Returns that count.
pub(super) fn assert_paths_agree(
    count_on: fn(SimdPath, &Problem, &dyn Ledger, &Context) -> Result<u128>,
    problem: &Problem,
    witness: &str,
) -> u128 {
    let registry = Registry::standard();
    let expected = registry.get(witness).unwrap().count(problem, &Context::new()).unwrap();
    let mut first_jobs = None;
    for (path, threads) in SimdPath::available().into_iter().zip(1..) {
        let ledger = JobCounts::default();
        let count = count_on(path, problem, &ledger, &Context::new().with_threads(threads));
        assert_eq!(count.unwrap(), expected, "{path:?} on\n{problem}");
        let mut jobs = ledger.0.into_inner().unwrap();
        jobs.sort_unstable();
        assert_eq!(&jobs, first_jobs.get_or_insert_with(|| jobs.clone()), "{path:?} on\n{problem}");
    }
    expected
}
