//! The size of a search tree, estimated from random paths through it (Knuth, 1975).

use crate::sys::bits::ones;

/// Estimates the number of ways to put queens in the first 0, 1, 2, ... of `rows`, each of which is a mask of
/// allowed columns. The estimate comes from `paths` random paths, and is unbiased and repeatable. The last
/// entry is 0 if no path reached the last row.
pub(crate) fn placements_by_depth(rows: &[u64], paths: usize) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut totals = vec![0.0; rows.len() + 1];
    totals[0] = 1.0;
    for _ in 0..paths {
        let mut columns = 0;
        let mut rightward = 0;
        let mut leftward = 0;
        let mut weight = 1.0 / paths as f64;
        for (allowed, total) in rows.iter().zip(&mut totals[1..]) {
            let open = allowed & !(columns | rightward | leftward);
            let choices = open.count_ones() as usize;
            let Some(column) = ones(open).nth(random.usize(..choices.max(1))) else { break };
            weight *= choices as f64;
            *total += weight;
            let queen = 1 << column;
            columns |= queen;
            rightward = (rightward | queen) << 1;
            leftward = (leftward | queen) >> 1;
        }
    }
    totals
}

/// The estimated number of ways to fill all of `rows`.
pub(crate) fn placements(rows: &[u64], paths: usize) -> f64 {
    placements_by_depth(rows, paths)[rows.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_are_near_the_published_depth_profile() {
        // OEIS A319284, n = 8.
        let published = [1.0, 8.0, 42.0, 140.0, 344.0, 568.0, 550.0, 312.0, 92.0];
        for (estimate, truth) in placements_by_depth(&[0xff; 8], 20_000).into_iter().zip(published)
        {
            assert!((estimate / truth - 1.0).abs() < 0.1, "{estimate} for {truth}");
        }
    }
}
