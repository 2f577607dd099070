//! Checking a total for which no count is published against a Monte Carlo estimate.
//!
//! The estimate comes from random paths through the tree of `propagate` (Knuth, 1975), which shares
//! no code with the solvers that write checkpoints. It finds a gross error, such as an overflow or
//! a wrong symmetry factor. Only a second count finds a small one.

use super::mean::Mean;
use crate::board::Problem;
use crate::contract::{Context, parallel};
use crate::error::{Error, Result};
use crate::solvers::Propagate;

/// The number of independent batches of random paths. The spread of their estimates gives the standard error.
const BATCHES: u64 = 128;
/// A longer count deserves a more precise estimate, so each batch has one path for every `JOBS_PER_PATH` jobs
/// of the count, within the two bounds below.
const JOBS_PER_PATH: usize = 16;
const MIN_PATHS: usize = 500;
const MAX_PATHS: usize = 100_000;
/// The largest relative standard error at which the estimate is used. Above it, a few lucky paths dominate
/// the estimate, and its error means little.
const MAX_RELATIVE_ERROR: f64 = 0.05;
/// The number of standard errors by which the total may differ from the estimate. A correct total is further
/// off in less than one in a million merges.
const TOLERANCE: f64 = 6.0;

/// Returns a note on how `total` compares with the estimate, or fails if the total cannot be right. `jobs` is
/// the number of jobs in the count.
pub(super) fn check(
    problem: &Problem,
    total: u128,
    jobs: usize,
    context: &Context,
) -> Result<String> {
    let paths = (jobs / JOBS_PER_PATH).clamp(MIN_PATHS, MAX_PATHS);
    let estimates = parallel::map(context, &(0..BATCHES).collect::<Vec<_>>(), |&seed| {
        Ok(Propagate::estimate(problem, paths, &context.reseeded(seed))?.solutions)
    })?;
    let Mean { value, error } = Mean::from_values(&estimates);
    if value == 0.0 || error > MAX_RELATIVE_ERROR * value {
        return Ok("a Monte Carlo estimate is too rough on this board to check the total".into());
    }
    // The second term allows for floating-point rounding, since the standard error is 0 if all paths agree.
    let margin = TOLERANCE * error + 1e-9 * value;
    let percent = 100.0 * error / value;
    let estimate =
        format!("a Monte Carlo estimate of {value:.4e}, whose standard error is {percent:.2}%");
    let excess = total as f64 - value;
    if excess.abs() <= margin {
        Ok(format!("the total agrees with {estimate}"))
    } else if excess > 0.0 && !(problem.is_open() && problem.rules().is_plain()) {
        // This is only a note: on a board with blocked squares or other rules, most solutions may lie in branches that no
        // random path reaches.
        Ok(format!(
            "the total is far above {estimate}; the estimate may have missed rare paths, so count again with another solver"
        ))
    } else {
        let side = if excess > 0.0 { "above" } else { "below" };
        let message = format!("the sum of the shards is {total}, which is far {side} {estimate}");
        Err(Error::Check(message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::published::published_count;

    #[test]
    fn published_counts_pass_and_an_overflow_does_not() {
        let context = Context::new().with_threads(2);
        for size in [1, 4, 8, 21] {
            let problem = Problem::open(size);
            let total = published_count(&problem).unwrap();
            assert!(check(&problem, total, 0, &context).unwrap().contains("agrees"), "n = {size}");
        }
        let problem = Problem::open(20);
        let overflowed = published_count(&problem).unwrap() % (1 << 32);
        assert!(matches!(check(&problem, overflowed, 0, &context), Err(Error::Check(_))));
    }
}
