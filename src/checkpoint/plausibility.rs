//! Holding a total that nobody has published against a Monte Carlo estimate.
//!
//! The estimate comes from random paths through the tree of `propagate` (Knuth, 1975), which shares
//! no code with the solvers that write checkpoints. It finds a gross error, such as an overflow or
//! a wrong symmetry factor. Only a second count finds a small one.

use super::sample::Mean;
use crate::board::Problem;
use crate::contract::{Context, parallel};
use crate::error::{Error, Result};
use crate::solvers::Propagate;

/// The paths are taken in so many independent batches, whose spread gives the standard error.
const BATCHES: u64 = 128;
/// A longer count deserves a closer look, so a batch has a path for each so many jobs.
const JOBS_PER_PATH: usize = 16;
const FEWEST_PATHS: usize = 500;
const MOST_PATHS: usize = 100_000;
/// With a greater relative error, a few lucky paths make the estimate, and its error means little.
const ROUGHEST: f64 = 0.05;
/// A right total is this many standard errors off less than once in a million merges.
const TOLERANCE: f64 = 6.0;

/// Says how `total` compares, or fails if it cannot be right. The count had so many `jobs`.
pub(super) fn check(
    problem: &Problem,
    total: u128,
    jobs: usize,
    context: &Context,
) -> Result<String> {
    let paths = (jobs / JOBS_PER_PATH).clamp(FEWEST_PATHS, MOST_PATHS);
    let estimates = parallel::map(context, &Vec::from_iter(0..BATCHES), |&seed| {
        Ok(Propagate::estimate(problem, paths, &context.reseeded(seed))?.solutions)
    })?;
    let Mean { value, error } = Mean::of(&estimates);
    if value == 0.0 || error > ROUGHEST * value {
        return Ok("a Monte Carlo estimate is too rough on this board to check the total".into());
    }
    // If all paths agree, what is left is the rounding of floats.
    let margin = TOLERANCE * error + 1e-9 * value;
    let estimate = format!(
        "a Monte Carlo estimate of {value:.4e}, whose standard error is {:.2}%",
        100.0 * error / value
    );
    let excess = total as f64 - value;
    if excess.abs() <= margin {
        Ok(format!("the total agrees with {estimate}"))
    } else if excess > 0.0 && !problem.is_open() {
        // Blocked squares can hide most solutions where no random path gets.
        Ok(format!(
            "the total is far above {estimate}; the estimate may have missed rare paths, so count again with another solver"
        ))
    } else {
        let side = if excess > 0.0 { "above" } else { "below" };
        Err(Error::Check(format!(
            "the sum of the shards is {total}, which is far {side} {estimate}"
        )))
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
