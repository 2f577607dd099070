//! Counting one job. The members of its tile are prepared once, and the queries of each unit are tested
//! against them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cluster::{Member, Tree};
use super::dense::{self, PairCounter};
use super::lanes::{LaneOrder, Members};
use super::plan::{Job, LARGEST_CACHED, Plan};
use super::runs;
use super::sparse::{self, QueryLayout, Walk};
use super::split::{Choice, Reach, Shade, Split};
use super::sub_board::ByKey;
use super::weights::{ProductTally, Unit, WeightTally};
use crate::contract::Context;
use crate::error::Result;
use crate::sys::simd::Isa;

/// The number of weights that a slice should hold (see `slice_length`). Smaller slices miss the cache less
/// often, but the table of every block is filled again for each slice. The unit tests use small slices, so
/// that even boards that are quick to count have several.
const CELLS_PER_SLICE: usize = if cfg!(test) { 1 << 12 } else { 3 << 19 };

/// The placements of both shades on one choice of odd rows.
pub(super) struct Queries {
    roomy: runs::Queries,
    crowded: CrowdedQueries,
}

enum CrowdedQueries {
    Dense(runs::Queries),
    Sparse(sparse::Queries),
    /// The roomy shade has no placement on these rows, so every product is 0 and the crowded shade is not
    /// listed.
    Skipped,
}

impl Queries {
    fn new<I: Isa>(split: &Split, odd_rows: Choice) -> Self {
        let roomy = runs::Queries::new::<I>(&split.roomy.queries, split.roomy.query_rows(odd_rows));
        let rows = split.crowded.query_rows(odd_rows);
        let crowded = if roomy.is_empty() {
            CrowdedQueries::Skipped
        } else if split.is_sparse {
            CrowdedQueries::Sparse(sparse::Queries::new(&split.crowded.queries, rows))
        } else {
            CrowdedQueries::Dense(runs::Queries::new::<I>(&split.crowded.queries, rows))
        };
        Self { roomy, crowded }
    }
}

/// Counts jobs, and holds the data that all jobs of one count share.
pub(super) struct Counter<'a, I> {
    isa: I,
    plan: &'a Plan,
    context: &'a Context,
    /// The queries, indexed by split and by choice of odd rows. The cache is not used above `LARGEST_CACHED`.
    cache: Vec<Vec<OnceLock<Arc<Queries>>>>,
}

/// The buffers that a thread reuses from one job to the next.
#[derive(Default)]
pub(super) struct Scratch {
    dense: dense::Scratch,
    sparse: sparse::Scratch,
    weights: Vec<u32>,
}

/// One choice of even rows in a tile, with the roomy shade's placements on it.
struct Side<I: Isa> {
    even_rows: Choice,
    reach: Reach,
    /// The roomy shade's members, with one entry for each slice of their keys. A dense split has only one
    /// slice.
    roomy: Vec<Members<I>>,
}

impl<'a, I: Isa> Counter<'a, I> {
    pub fn new(isa: I, plan: &'a Plan, context: &'a Context) -> Self {
        let cache =
            plan.splits.iter().map(|split| vec![OnceLock::new(); split.odd_rows.len()]).collect();
        Self { isa, plan, context, cache }
    }

    pub fn count(&self, job: &Job<'_>, scratch: &mut Scratch) -> Result<u128> {
        let split = job.split;
        let order = if split.is_sparse { LaneOrder::ByKey } else { LaneOrder::ByLength };
        let mut sides = Vec::new();
        for &even_rows in job.even_rows {
            self.context.check()?;
            let Some(reach) = split.reach(even_rows, None) else { continue };
            let list = diagonals_of(&split.roomy, even_rows);
            let keys = reach.keys_of(&split.roomy.members);
            let members = |slice| {
                Members::new(self.isa, self.plan.size, &list, overlap(&keys, &slice), order)
            };
            let roomy: Vec<_> = slices(job).map(members).collect();
            if !roomy.iter().all(Members::is_empty) {
                sides.push(Side { even_rows, reach, roomy });
            }
        }
        if split.is_sparse {
            self.count_sparse(job, &sides, scratch)
        } else {
            self.count_dense(job, &sides, scratch)
        }
    }

    fn queries(&self, job: &Job<'_>, odd_rows: usize) -> Arc<Queries> {
        let new = || Arc::new(Queries::new::<I>(job.split, job.split.odd_rows[odd_rows]));
        if self.plan.size <= LARGEST_CACHED {
            Arc::clone(self.cache[job.split_number][odd_rows].get_or_init(new))
        } else {
            new()
        }
    }

    fn count_dense(&self, job: &Job<'_>, sides: &[Side<I>], scratch: &mut Scratch) -> Result<u128> {
        let Scratch { dense, weights, .. } = scratch;
        let mut pairs = PairCounter { isa: self.isa, context: self.context, scratch: dense };
        let Split { roomy, crowded, .. } = job.split;
        let mut prepared = Vec::new();
        for side in sides {
            self.context.check()?;
            let keys = side.reach.keys_of(&crowded.members);
            let list = diagonals_of(crowded, side.even_rows);
            let members = Members::new(self.isa, self.plan.size, &list, keys, LaneOrder::ByLength);
            let mut lane_of = vec![0; roomy.members.keys];
            side.roomy[0].keys.iter().enumerate().for_each(|(lane, &key)| lane_of[key] = lane);
            if !members.is_empty() {
                prepared.push((side, members, lane_of));
            }
        }
        if prepared.is_empty() {
            return Ok(0);
        }

        let row_length = roomy.members.keys;
        let mut sum = 0;
        for odd_rows in job.odd_rows.clone() {
            let queries = self.queries(job, odd_rows);
            let CrowdedQueries::Dense(crowded_queries) = &queries.crowded else { continue };
            for (side, members, lane_of) in
                prepared.iter().filter(|(side, ..)| side.reach.odd_rows.contains(&odd_rows))
            {
                let unit =
                    Unit { even_rows: side.even_rows, odd_rows: job.split.odd_rows[odd_rows] };
                let rows = side.reach.keys_of(&roomy.queries);
                weights.clear();
                weights.resize(rows.end * row_length, 0);
                let (keys, table) = (&side.roomy[0].keys, &mut weights[rows.start * row_length..]);
                let mut tally =
                    WeightTally::new(job.split, unit, keys, rows.clone(), table, row_length);
                pairs.count(&side.roomy[0], &queries.roomy, rows, &mut tally)?;

                let (lanes, lane_keys) = (keys.len(), &members.keys);
                let mut product =
                    ProductTally { weights, row_length, lane_keys, lane_of, lanes, sum: 0 };
                let query_keys = side.reach.keys_of(&crowded.queries);
                pairs.count(members, crowded_queries, query_keys, &mut product)?;
                sum += product.sum;
            }
        }
        Ok(sum)
    }

    /// Counts a job of a sparse split. The crowded shade's members of all `sides` go into one tree, because
    /// with more members to choose from, those of a block have more diagonals in common.
    fn count_sparse(
        &self,
        job: &Job<'_>,
        sides: &[Side<I>],
        scratch: &mut Scratch,
    ) -> Result<u128> {
        let Scratch { dense, sparse, weights } = scratch;
        let mut pairs = PairCounter { isa: self.isa, context: self.context, scratch: dense };
        let split = job.split;
        let Split { roomy, crowded, .. } = split;
        let row_length = slice_length(job);
        let unit_length = roomy.queries.keys * row_length;
        let mut members = Vec::new();
        for (index, side) in sides.iter().enumerate() {
            self.context.check()?;
            let keys = side.reach.keys_of(&crowded.members);
            crowded.members.placements(crowded.member_rows(side.even_rows), |placement| {
                if keys.contains(&placement.key) {
                    let weights = (index * unit_length + placement.key * row_length) as u32;
                    members.push(Member { diagonals: placement.diagonals, weights });
                }
            });
        }
        if members.is_empty() {
            return Ok(0);
        }
        let layout = QueryLayout::new(&crowded.queries, crowded.query_rows(split.odd_rows[0]));
        let tree = Tree::new(self.isa, &mut members, layout.pivots());
        drop(members);
        weights.resize(sides.len() * unit_length, 0);

        let mut sum = 0;
        for odd_rows in job.odd_rows.clone() {
            self.context.check()?;
            let choice = split.odd_rows[odd_rows];
            let reaches: Vec<_> =
                sides.iter().map(|side| split.reach(side.even_rows, Some(choice))).collect();
            let Some(joint) = reaches.iter().flatten().cloned().reduce(Reach::join) else {
                continue;
            };
            let queries = self.queries(job, odd_rows);
            let CrowdedQueries::Sparse(crowded_queries) = &queries.crowded else { continue };
            for (number, slice) in slices(job).enumerate() {
                let keys = overlap(&joint.keys_of(&crowded.queries), &slice);
                if crowded_queries.with_keys(&keys).is_empty() {
                    continue;
                }
                for ((side, reach), weights) in
                    sides.iter().zip(&reaches).zip(weights.chunks_mut(unit_length))
                {
                    let all_rows = side.reach.keys_of(&roomy.queries);
                    weights[all_rows.start * row_length..all_rows.end * row_length].fill(0);
                    let Some(reach) = reach else { continue };
                    let members = &side.roomy[number];
                    let Some(first_key) = members.keys.first() else { continue };
                    let rows = reach.keys_of(&roomy.queries);
                    let weights = &mut weights[rows.start * row_length + first_key - slice.start..];
                    let unit = Unit { even_rows: side.even_rows, odd_rows: choice };
                    let lane_keys = &members.keys;
                    let mut tally =
                        WeightTally::new(split, unit, lane_keys, rows.clone(), weights, row_length);
                    pairs.count(members, &queries.roomy, rows, &mut tally)?;
                }
                sum += Walk {
                    isa: self.isa,
                    tree: &tree,
                    queries: crowded_queries,
                    weights,
                    first_key: slice.start,
                    context: self.context,
                    scratch: sparse,
                }
                .sum(&keys)?;
            }
        }
        Ok(sum)
    }
}

fn diagonals_of(shade: &Shade, even_rows: Choice) -> ByKey<u64> {
    ByKey::placements(&shade.members, shade.member_rows(even_rows), |placement| placement.diagonals)
}

/// The number of keys in a slice. The weights of a sparse split are read in random order, so they are
/// computed and used in *slices* that stay in the cache. A slice is a range of the keys of the roomy shade's
/// members.
fn slice_length(job: &Job<'_>) -> usize {
    let Split { roomy, is_sparse, .. } = job.split;
    let cells = job.even_rows.len() * roomy.queries.keys * roomy.members.keys;
    let slices = if *is_sparse { cells.div_ceil(CELLS_PER_SLICE) } else { 1 };
    // A length that is not a multiple of 64 would leave lanes of the widest vector empty.
    roomy.members.keys.div_ceil(slices).next_multiple_of(64).min(roomy.members.keys)
}

fn slices(job: &Job<'_>) -> impl Iterator<Item = Range<usize>> {
    let (length, keys) = (slice_length(job), job.split.roomy.members.keys);
    (0..keys).step_by(length).map(move |start| start..keys.min(start + length))
}

/// The part of `keys` that is in `slice`. Even if it is empty, it lies within the slice.
fn overlap(keys: &Range<usize>, slice: &Range<usize>) -> Range<usize> {
    keys.start.clamp(slice.start, slice.end)..keys.end.clamp(slice.start, slice.end)
}
