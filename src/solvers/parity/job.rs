//! Counting one job: the members of its tile are prepared once, and the queries of each unit meet them.

use std::sync::{Arc, OnceLock};

use super::cluster::{Member, Tree};
use super::dense::{self, LaneOrder, Members, PairCounter};
use super::plan::{Job, LARGEST_CACHED, Plan};
use super::sparse::{self, Layout, Walk};
use super::split::{Choice, Reach, Split};
use super::weights::{Multiply, Unit, Weigh};
use crate::contract::Context;
use crate::error::Result;
use crate::sys::simd::Isa;

/// The placements of both colors on one choice of odd rows.
pub(super) struct Queries {
    roomy: dense::Queries,
    crowded: CrowdedQueries,
}

enum CrowdedQueries {
    Dense(dense::Queries),
    Sparse(sparse::Queries),
    /// The roomy color has no placement on these rows.
    Needless,
}

impl Queries {
    fn new<I: Isa>(split: &Split, odd_rows: Choice) -> Self {
        let roomy =
            dense::Queries::new::<I>(&split.roomy.queries, split.roomy.query_rows(odd_rows));
        let rows = split.crowded.query_rows(odd_rows);
        let crowded = if roomy.is_empty() {
            CrowdedQueries::Needless
        } else if split.is_sparse {
            CrowdedQueries::Sparse(sparse::Queries::new(&split.crowded.queries, rows))
        } else {
            CrowdedQueries::Dense(dense::Queries::new::<I>(&split.crowded.queries, rows))
        };
        Self { roomy, crowded }
    }
}

/// What the jobs of a count share.
pub(super) struct Counter<'a, I> {
    isa: I,
    plan: &'a Plan,
    context: &'a Context,
    /// By split and choice of odd rows. It stays empty for a large board.
    cache: Vec<Vec<OnceLock<Arc<Queries>>>>,
}

/// The memory that a thread uses again for each job.
#[derive(Default)]
pub(super) struct Scratch {
    dense: dense::Scratch,
    sparse: sparse::Scratch,
    weights: Vec<u32>,
}

/// One choice of even rows in a tile, with the roomy color's placements on it.
struct Side<I: Isa> {
    even_rows: Choice,
    reach: Reach,
    roomy: Members<I>,
}

impl<'a, I: Isa> Counter<'a, I> {
    pub fn new(isa: I, plan: &'a Plan, context: &'a Context) -> Self {
        let cache =
            plan.splits.iter().map(|split| vec![OnceLock::new(); split.odd_rows.len()]).collect();
        Self { isa, plan, context, cache }
    }

    pub fn count(&self, number: usize, scratch: &mut Scratch) -> Result<u128> {
        let job = self.plan.job(number);
        let split = job.split;
        let order = if split.is_sparse { LaneOrder::ByKey } else { LaneOrder::ByLength };
        let mut sides = Vec::new();
        for &even_rows in job.even_rows {
            self.context.check()?;
            let Some(reach) = split.reach(even_rows, None) else { continue };
            let board = &split.roomy.members;
            let roomy = Members::new(
                self.isa,
                board,
                split.roomy.member_rows(even_rows),
                reach.keys_of(board),
                order,
            );
            if !roomy.is_empty() {
                sides.push(Side { even_rows, reach, roomy });
            }
        }
        let sum = if split.is_sparse {
            self.count_sparse(&job, &sides, scratch)
        } else {
            self.count_dense(&job, &sides, scratch)
        };
        sum.map(u128::from)
    }

    fn queries(&self, job: &Job<'_>, odd_rows: usize) -> Arc<Queries> {
        let new = || Arc::new(Queries::new::<I>(job.split, job.split.odd_rows[odd_rows]));
        if self.plan.size <= LARGEST_CACHED {
            Arc::clone(self.cache[job.split_number][odd_rows].get_or_init(new))
        } else {
            new()
        }
    }

    fn count_dense(&self, job: &Job<'_>, sides: &[Side<I>], scratch: &mut Scratch) -> Result<u64> {
        let Scratch { dense, weights, .. } = scratch;
        let mut pairs = PairCounter { isa: self.isa, context: self.context, scratch: dense };
        let Split { roomy, crowded, .. } = job.split;
        let mut prepared = Vec::new();
        for side in sides {
            self.context.check()?;
            let keys = side.reach.keys_of(&crowded.members);
            let members = Members::new(
                self.isa,
                &crowded.members,
                crowded.member_rows(side.even_rows),
                keys,
                LaneOrder::ByLength,
            );
            let mut lane_of = vec![0; roomy.members.keys];
            side.roomy.keys.iter().enumerate().for_each(|(lane, &key)| lane_of[key] = lane);
            prepared.extend((!members.is_empty()).then_some((side, members, lane_of)));
        }

        let row_length = roomy.members.keys;
        let mut sum = 0;
        for odd_rows in job.odd_rows.clone().filter(|_| !prepared.is_empty()) {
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
                let mut weigh = Weigh::new(
                    job.split,
                    unit,
                    &side.roomy.keys,
                    rows.clone(),
                    &mut weights[rows.start * row_length..],
                );
                pairs.count(&side.roomy, &queries.roomy, rows, &mut weigh)?;

                let lanes = side.roomy.keys.len();
                let mut product = Multiply {
                    weights,
                    row_length,
                    lane_keys: &members.keys,
                    lane_of,
                    lanes,
                    sum: 0,
                };
                pairs.count(
                    members,
                    crowded_queries,
                    side.reach.keys_of(&crowded.queries),
                    &mut product,
                )?;
                sum += product.sum;
            }
        }
        Ok(sum)
    }

    /// The crowded color's members of all sides share one tree. More members make blocks with more in common.
    fn count_sparse(&self, job: &Job<'_>, sides: &[Side<I>], scratch: &mut Scratch) -> Result<u64> {
        let Scratch { dense, sparse, weights } = scratch;
        let mut pairs = PairCounter { isa: self.isa, context: self.context, scratch: dense };
        let split = job.split;
        let Split { roomy, crowded, .. } = split;
        let row_length = roomy.members.keys;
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
        let layout = Layout::new(&crowded.queries, crowded.query_rows(split.odd_rows[0]));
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
            let keys = joint.keys_of(&crowded.queries);
            if crowded_queries.with_keys(&keys).is_empty() {
                continue;
            }

            for ((side, reach), weights) in
                sides.iter().zip(reaches).zip(weights.chunks_mut(unit_length))
            {
                let all_rows = side.reach.keys_of(&roomy.queries);
                weights[all_rows.start * row_length..all_rows.end * row_length].fill(0);
                let Some(reach) = reach else { continue };
                let rows = reach.keys_of(&roomy.queries);
                let start = rows.start * row_length + side.reach.keys_of(&roomy.members).start;
                let unit = Unit { even_rows: side.even_rows, odd_rows: choice };
                let mut weigh =
                    Weigh::new(split, unit, &side.roomy.keys, rows.clone(), &mut weights[start..]);
                pairs.count(&side.roomy, &queries.roomy, rows, &mut weigh)?;
            }
            sum += Walk {
                isa: self.isa,
                tree: &tree,
                queries: crowded_queries,
                weights,
                context: self.context,
                scratch: sparse,
            }
            .sum(&keys)?;
        }
        Ok(sum)
    }
}
